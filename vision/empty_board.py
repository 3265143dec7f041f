"""What a fixed camera's picture of the empty board says about each spot.

Print, a painted hole and a lamp's reflection are in both pictures. A piece, however faint, is in only one.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import Calibration, CalibrationT
from calibration.plan import sample, shrink, shrunk_size, size_of
from vision.finder import Picture, PieceFinder, Spot, sunflower
from vision.patches import LOG_LEVELS, MID_HEIGHT_MM


@dataclass(frozen=True)
class EmptyBoardParameters:
    # The picture is kept about as sharp as the verifier's patches, and small enough for a profile.
    px_per_mm: float = 1.2
    longest_side_px: int = 1920
    jpeg_quality: int = 90
    most_bytes: int = 600_000
    # The pictures are compared out to this many radii, which takes in a piece's shadow and some board to match on.
    reach_radii: float = 1.35
    # In log levels: what noise alone makes of the pattern on bare board.
    noise: float = 0.012
    # A face that is this far from its old colour, in log levels, has changed wholly.
    new_colour: float = 0.18
    # The change, as a share of the pattern that is there now, and the logit that it adds. Sameness is near proof, but
    # a new shadow or a fingertip is a change too.
    changes: tuple[float, float, float] = (0.25, 0.45, 0.7)
    logits: tuple[float, float, float] = (-12.0, 0.0, 3.0)


EMPTY_BOARD = EmptyBoardParameters()


def with_empty_board(calibration: CalibrationT, image: Image) -> CalibrationT:
    """Return the calibration with a small JPEG of its bare board."""
    px_per_mm = float(calibration.camera.resized(size_of(image)).px_per_mm())
    scale = min(EMPTY_BOARD.px_per_mm / px_per_mm, EMPTY_BOARD.longest_side_px / max(size_of(image)))
    small, quality = shrink(image, shrunk_size(size_of(image), scale)), EMPTY_BOARD.jpeg_quality
    while len(jpeg := cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]) > EMPTY_BOARD.most_bytes:
        quality = quality * 2 // 3
    return replace(calibration, empty_board_jpeg=jpeg.tobytes())


def remembered(finder: PieceFinder, calibration: Calibration) -> Picture | None:
    """Return the picture of the empty board, if the calibration has one."""
    if not calibration.empty_board_jpeg:
        return None
    image = cv2.imdecode(np.frombuffer(calibration.empty_board_jpeg, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        return None
    return finder.prepare(cv2.resize(image, finder.fine_camera.size_px, interpolation=cv2.INTER_CUBIC))


def compared_with_empty(finder: PieceFinder, picture: Picture, empty: Picture | None, spots: list[Spot]) -> list[Spot]:
    """Make the spots likelier where the board has changed since it was empty, and far less likely where it has not."""
    if empty is None or not spots:
        return spots
    points_mm = np.array([spot.mm + sunflower(300) * spot.radius_mm * EMPTY_BOARD.reach_radii for spot in spots])
    points_px = finder.camera.to_px(points_mm, MID_HEIGHT_MM)
    now, before = (_pattern(LOG_LEVELS[sample(each.medium, points_px)]) for each in (picture, empty))
    # Exposure and haze change a pattern's contrast a little, and leave its shape.
    gains = np.clip((now * before).sum(axis=1) / ((before * before).sum(axis=1) + 1e-6), 0.8, 1.25)
    left = now - gains[:, None] * before
    # The first half of the points lie on the piece. Its colour counts too, as it may lie on print of its own shape.
    face, surround = np.median(left.reshape(len(spots), 2, -1, 3), axis=2).swapaxes(0, 1)
    recoloured = np.abs(face - surround).max(axis=1) / EMPTY_BOARD.new_colour
    changes = np.maximum(left.std(axis=1) / (now.std(axis=1) + EMPTY_BOARD.noise), recoloured)
    more = np.interp(changes, EMPTY_BOARD.changes, EMPTY_BOARD.logits).tolist()
    return [replace(spot, logit=spot.logit + logit) for spot, logit in zip(spots, more, strict=True)]


def _pattern(levels: Array) -> Array:
    """Take each spot's mean colour out of (spots, points, 3) log levels, and flatten them to a row for each spot."""
    return np.asarray((levels - levels.mean(axis=1, keepdims=True)).reshape(len(levels), -1))
