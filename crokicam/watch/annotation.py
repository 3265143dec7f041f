"""The referee's calls, drawn over a frame."""

from __future__ import annotations

import numpy as np

from calibration.arrays import Image
from calibration.board import Calibration
from calibration.camera import Camera
from calibration.plan import size_of
from crokicam.match import MatchState
from crokicam.match.calls import call_of
from crokicam.match.scoreboard import BroadcastGame, DrawnPiece, Scoreboard, SideLine, scoreboard_of
from crokicam.photo.drawing import (
    DOUBT,
    GREY,
    INK,
    WHITE,
    draw_circle,
    draw_lines,
    draw_marks,
    draw_path,
    draw_text,
    text_width,
)
from crokicam.photo.results import Mark

# The score bug's lettering, as a share of the picture's height.
TEXT_SHARE = 1 / 38
SMALLEST_TEXT_PX = 8


def annotated(
    image: Image, game: BroadcastGame, state: MatchState, calibration: Calibration | None, is_running: bool
) -> Image:
    """Draws on a copy of the picture. While a shot `is_running`, the last position no longer holds and is left out."""
    picture = image.copy()
    shown = state.shown
    if calibration:
        draw_lines(picture, calibration)
    if calibration and not is_running:
        camera = calibration.camera.resized(size_of(picture))
        for number, trail in reversed(list(enumerate(shown.trails))):
            if len(trail.points) > 1:
                path_px = camera.to_px(np.array(trail.points)[:, 1:])
                draw_path(picture, path_px, INK, 3)
                draw_path(picture, path_px, DOUBT if number else WHITE)
        draw_marks(picture, [_mark(piece, game.piece_radius_mm, camera) for piece in game.pieces(state)])
    _draw_score(picture, scoreboard_of(state, game))
    if shown.shots:
        _draw_caption(picture, call_of(state, game, shown, shown.shots[-1]).text)
    return picture


def _mark(piece: DrawnPiece, radius_mm: float, camera: Camera) -> Mark:
    # The top of a piece is about a third of its radius above the board.
    x, y = camera.to_px(piece.mm, radius_mm / 3).tolist()
    label = "out" if piece.is_out else piece.text + "?" * piece.is_close
    return Mark((x, y), radius_mm * float(camera.px_per_mm(piece.mm)), label, piece.look.rgb, faint=piece.is_out)


def _columns(side: SideLine) -> tuple[str, str, str, str]:
    small = [f"{figure.label}: {figure.value}" for figure in side.figures] + ([side.badge.text] if side.badge else [])
    return side.name, "   ".join(small), str(side.main.value), side.main.caption


def _draw_score(picture: Image, board: Scoreboard) -> None:
    rows = [_columns(side) for side in board.sides]

    def widths_at(size: int) -> list[float]:
        return [max(text_width(text, size) for text in column) + size for column in zip(*rows, strict=True)]

    size = _text_px(picture)
    fitting = int(size * picture.shape[1] / (sum(widths_at(size)) + 3 * size))
    size = max(SMALLEST_TEXT_PX, min(size, fitting))
    widths = widths_at(size)
    lefts = np.cumsum([2.4 * size, *widths])
    picture[size // 2 : 4 * size, size // 2 : round(lefts[-1])] = INK[::-1]
    for team, (side, row) in enumerate(zip(board.sides, rows, strict=True)):
        top = size * (0.9 + 1.5 * team)
        centre = (1.45 * size, top + 0.6 * size)
        draw_circle(picture, centre, 0.5 * size, side.look.rgb, -1)
        draw_circle(picture, centre, 0.5 * size, *((DOUBT, 2) if side.is_up else (GREY, 1)))
        for column, text in enumerate(row):
            draw_text(picture, text, (lefts[column], top), size, GREY if column % 2 else WHITE, bold=column == 2)


def _draw_caption(picture: Image, text: str) -> None:
    size, width = _text_px(picture), picture.shape[1]
    size = max(SMALLEST_TEXT_PX, min(size, int(size * width / (text_width(text, size) + 2 * size))))
    picture[-2 * size :, : round(text_width(text, size)) + 2 * size] = INK[::-1]
    draw_text(picture, text, (size, len(picture) - 1.6 * size), size)


def _text_px(picture: Image) -> int:
    return max(10, round(len(picture) * TEXT_SHARE))
