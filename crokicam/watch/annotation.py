"""The referee's calls, drawn over a frame."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from calibration.arrays import Image
from calibration.board import Calibration
from calibration.camera import Camera
from calibration.plan import size_of
from crokicam.match import MatchState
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
LONGEST_NAME = 18


class Annotator(Protocol):
    """What a game draws of its own kind of round."""

    def marks(self, shown: Any, state: MatchState, camera: Camera) -> list[Mark]:
        """The round's pieces, as the match has them."""

    def standing(self, shown: Any, team: int) -> str:
        """What the round stands at for one side, in a few words."""


def annotated(
    image: Image, game: Annotator, state: MatchState, calibration: Calibration | None, is_running: bool
) -> Image:
    """While a shot `is_running`, the last position no longer holds and is left out."""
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
        draw_marks(picture, game.marks(shown, state, camera))
    rows = [(state.name_of(team)[:LONGEST_NAME], game.standing(shown, team), str(state.score[team])) for team in (0, 1)]
    _draw_score(picture, state, rows)
    if shown.shots:
        _draw_caption(picture, shown.shots[-1].reason)
    return picture


def _draw_score(picture: Image, state: MatchState, rows: list[tuple[str, str, str]]) -> None:
    size = _text_px(picture)
    widths = [max(text_width(row[column], size) for row in rows) + size for column in range(3)]
    lefts = np.cumsum([2.4 * size, *widths])
    picture[size // 2 : 4 * size, size // 2 : round(lefts[-1])] = INK[::-1]
    for team, row in enumerate(rows):
        top = size * (0.9 + 1.5 * team)
        centre = (1.45 * size, top + 0.6 * size)
        draw_circle(picture, centre, 0.5 * size, state.teams[team].rgb or INK, -1)
        draw_circle(picture, centre, 0.5 * size, *((DOUBT, 2) if state.play.turn == team else (GREY, 1)))
        for column, text in enumerate(row):
            draw_text(picture, text, (lefts[column], top), size, GREY if column == 1 else WHITE, bold=column == 2)


def _draw_caption(picture: Image, text: str) -> None:
    size, width = _text_px(picture), picture.shape[1]
    size = max(8, min(size, int(size * width / (text_width(text, size) + 2 * size))))
    picture[-2 * size :, : round(text_width(text, size)) + 2 * size] = INK[::-1]
    draw_text(picture, text, (size, len(picture) - 1.6 * size), size)


def _text_px(picture: Image) -> int:
    return max(10, round(len(picture) * TEXT_SHARE))
