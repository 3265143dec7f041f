"""The pictures that show why: a scored photo with its close calls enlarged, and a calibration to check."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import Calibration
from calibration.camera import Camera
from calibration.plan import shrink, shrunk_size, size_of
from crokicam.photo import drawing
from crokicam.photo.drawing import DOUBT, GREY, INK, LINE, WHITE, draw_circle, draw_path, draw_text
from crokicam.photo.results import Inset, Mark, PhotoScore
from vision.detections import Point

BOARD_PX = 1100  # the longer side of the board's picture
INSET_PX = 232
GAP_PX = 24
CAPTION_PX = 56
TAG_PX = 12  # radius
# An inset shows the piece and this much round it, in radii.
INSET_REACH = 1.6


@dataclass(frozen=True)
class _Crop:
    """A part of the picture, enlarged or shrunk. It converts the camera's pixels to its own."""

    image: Image
    corner_px: Array
    scale: float

    @classmethod
    def of(cls, image: Image, camera: Camera, low_px: Array, high_px: Array, side_px: int) -> _Crop:
        """Cut out the box between two corners in the camera's pixels, scaled so that its longer side is `side_px`."""
        scale = side_px / float(max(high_px - low_px))
        source = shrink(image, shrunk_size(size_of(image), scale * camera.size_px[0] / image.shape[1]))
        zoom = scale * np.divide(camera.size_px, size_of(source))
        matrix = np.column_stack([np.diag(zoom), (zoom - scale) / 2 - low_px * scale])
        width, height = np.maximum(np.rint((high_px - low_px) * scale), 1).astype(int).tolist()
        part = cv2.warpAffine(source, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=INK[::-1])
        return cls(part, low_px, scale)

    def place(self, points_px: Array | Point) -> Array:
        return np.asarray((points_px - self.corner_px) * self.scale)

    def point(self, point_px: Array | Point) -> Point:
        x, y = self.place(point_px).tolist()
        return x, y


def annotate(image: Image, score: PhotoScore) -> Image:
    """Draw the board with its lines and marks, beside the totals, the close calls and the warnings."""
    board, marks = _board(image, score.calibration), score.marks()
    placed = [replace(mark, px=board.point(mark.px), radius_px=mark.radius_px * board.scale) for mark in marks]
    drawing.draw_marks(board.image, placed)
    numbers = {caution: str(number) for number, caution in enumerate(score.cautions(), 1)}
    for warning in score.warnings:
        if warning.px and warning.radius_px:
            centre, radius_px = board.point(warning.px), warning.radius_px * board.scale
            draw_circle(board.image, centre, radius_px, DOUBT, 2)
            _tag(board.image, numbers[warning.sentence], _beside(centre, radius_px, placed))
    insets: list[Image] = []
    for mark, on_board in zip(marks, placed, strict=True):
        if mark.inset:
            letter = chr(ord("A") + len(insets) % 26)
            _tag(board.image, letter, _beside(on_board.px, on_board.radius_px * 1.2 + TAG_PX, placed))
            insets.append(_inset(image, score.calibration.camera, mark, mark.inset, letter))
    return _side_by_side(board.image, _panel(score, insets))


def show_fit(image: Image, calibration: Calibration) -> Image:
    """Draw the fitted lines and the four points over the board, for the user to check."""
    board = _board(image, calibration)
    for handle_px in calibration.camera.to_px(calibration.handles_mm()):
        draw_circle(board.image, board.point(handle_px), 11, DOUBT, 2)
    footer = _blank(board.image.shape[1], CAPTION_PX)
    text = f"The blue lines should lie on the board's own. Fit: {calibration.fit_mm:.2f} mm."
    draw_text(footer, text, (GAP_PX, 15), 21)
    return np.vstack([board.image, footer])


def _board(image: Image, calibration: Calibration) -> _Crop:
    """Crop the picture to the board, and draw the fitted lines on it."""
    camera = calibration.camera
    lines_mm = [drawing.in_steps(line) for line in calibration.lines_mm()]
    outline_mm = np.concatenate(lines_mm)
    outline_px = camera.to_px(outline_mm * calibration.reach_mm / np.abs(outline_mm).max() * 1.08)
    low_px, high_px = np.clip([outline_px.min(axis=0), outline_px.max(axis=0)], 0, np.subtract(camera.size_px, 1))
    board = _Crop.of(image, camera, low_px, high_px, BOARD_PX)
    for line_mm in lines_mm:
        draw_path(board.image, board.place(camera.to_px(line_mm)), LINE)
    return board


def _inset(image: Image, camera: Camera, mark: Mark, inset: Inset, letter: str) -> Image:
    """Draw a close call enlarged, with the piece's bottom edge, the line and a caption."""
    reach_px = INSET_REACH * mark.radius_px
    crop = _Crop.of(image, camera, np.subtract(mark.px, reach_px), np.add(mark.px, reach_px), INSET_PX)
    angles = np.linspace(0, 2 * math.pi, 73)
    base_mm = inset.mm + inset.base_radius_mm * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    draw_path(crop.image, crop.place(camera.to_px(inset.limit_mm)), LINE)
    draw_path(crop.image, crop.place(camera.to_px(base_mm)), DOUBT)
    _tag(crop.image, letter, (20, 20))
    card = np.vstack([crop.image, _blank(INSET_PX, CAPTION_PX)])
    headline, _, measure = inset.caption.partition("\n")
    draw_text(card, headline, (0, INSET_PX + 6), 20)
    draw_text(card, measure, (0, INSET_PX + 32), 16, GREY)
    return card


def _tag(image: Image, text: str, at_px: Point) -> None:
    draw_circle(image, at_px, TAG_PX, DOUBT, cv2.FILLED)
    draw_text(image, text, at_px, 17, INK, centred=True, bold=True)


def _beside(centre_px: Point, radius_px: float, marks: list[Mark]) -> Point:
    """Choose the corner of a circle where a tag hides the fewest marks, or the upper right if all are free."""
    step = radius_px * math.sqrt(0.5)
    corners = [(centre_px[0] + x * step, centre_px[1] + y * step) for y in (-1, 1) for x in (1, -1)]
    others = [mark for mark in marks if mark.px != centre_px]
    return max(corners, key=lambda at: min([TAG_PX, *(math.dist(at, mark.px) - mark.radius_px for mark in others)]))


def _panel(score: PhotoScore, insets: list[Image]) -> Image:
    """Draw the totals, then the close calls, then the warnings, in a column."""
    columns = max(2, math.ceil(len(insets) / 2.5))
    width = columns * (INSET_PX + GAP_PX) - GAP_PX
    blocks = []
    for row in score.rows():
        block = _blank(width, 62)
        draw_circle(block, (24, 31), 22, row.rgb or INK, cv2.FILLED)
        draw_circle(block, (24, 31), 22, GREY)
        draw_text(block, row.name[:1].upper() + row.name[1:], (62, 11), 32)
        draw_text(block, str(row.points), (width - drawing.text_width(str(row.points), 54) - 4, -3), 54, bold=True)
        blocks += [block, *_paragraph(row.detail, width, 62), _blank(width, GAP_PX)]
    if insets:
        key = "Close calls. Amber is the bottom edge, and blue is the side of the line that it must clear."
        blocks += [*_paragraph(key, width), _blank(width, 10)]
    for start in range(0, len(insets), columns):
        block = _blank(width, INSET_PX + CAPTION_PX + 12)
        for column, card in enumerate(insets[start : start + columns]):
            block[: card.shape[0], column * (INSET_PX + GAP_PX) :][:, :INSET_PX] = card
        blocks.append(block)
    for number, caution in enumerate(score.cautions(), 1):
        lines = list(_paragraph(caution, width, 36, WHITE))
        _tag(lines[0], str(number), (13, 13))
        blocks += [*lines, _blank(width, 12)]
    return cv2.copyMakeBorder(np.vstack(blocks), GAP_PX, GAP_PX, GAP_PX, GAP_PX, cv2.BORDER_CONSTANT, value=INK[::-1])


def _paragraph(text: str, width_px: int, indent_px: int = 0, rgb: tuple[int, int, int] = GREY) -> Iterator[Image]:
    """Wrap the text to the width, and yield a picture of each line."""
    size_px, lines = 18, [""]
    for word in text.split():
        if lines[-1] and drawing.text_width(lines[-1] + word, size_px) > width_px - indent_px:
            lines.append("")
        lines[-1] += f"{word} "
    for line in lines:
        block = _blank(width_px, 27)
        draw_text(block, line, (indent_px, 2), size_px, rgb)
        yield block


def _side_by_side(*parts: Image) -> Image:
    height = max(part.shape[0] for part in parts)
    return np.hstack([np.vstack([part, _blank(part.shape[1], height - part.shape[0])]) for part in parts])


def _blank(width_px: int, height_px: int) -> Image:
    return np.full((height_px, width_px, 3), INK[::-1], np.uint8)
