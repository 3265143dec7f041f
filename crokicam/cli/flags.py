"""Flags that several commands share."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from crokicam.errors import CrokicamError
from crokicam.games import GAMES


def _known_game(name: str | None) -> str | None:
    if name is not None and name.lower() not in GAMES:
        raise typer.BadParameter(f"choose {' or '.join(GAMES)}.")
    return name and name.lower()


GAME = typer.Option("--game", metavar="|".join(GAMES), callback=_known_game, help="The game on the board.")
Game = Annotated[str, GAME]
CalibrationFile = Annotated[
    Path | None,
    typer.Option("--calibration", metavar="FILE", help="A profile saved by `crokicam calibrate`."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for other programs.")]
CameraHeight = Annotated[
    float | None,
    typer.Option("--camera-height", metavar="MM", help="From the playing surface up to the lens. Sharpens line calls."),
]
BoardSize = Annotated[
    float | None,
    typer.Option(
        "--board-size",
        metavar="MM",
        help="Across a round board's outer line, or a square board's surface, if it is not regulation.",
    ),
]
Points = Annotated[
    str | None,
    typer.Option(
        "--points",
        metavar='"X,Y X,Y X,Y X,Y"',
        help="If the board is not found: four pixels, in order round it. On a round board, where the quadrant "
        "lines meet the outer line. On a square one, the surface's corners.",
    ),
]


def seconds_in(text: str) -> float:
    from crokicam.sources.recording import parse_clock

    with as_usage():
        return parse_clock(text)


Start = Annotated[
    float | None, typer.Option(metavar="TIME", parser=seconds_in, help="Begin here in the recording, as 95 or 1:35.")
]
End = Annotated[float | None, typer.Option(metavar="TIME", parser=seconds_in, help="Stop here in the recording.")]


def four_points(text: str | None) -> list[tuple[float, float]] | None:
    if text is None:
        return None
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 8:
        raise typer.BadParameter('give four points, as in "210,190 790,205 805,800 195,785".', param_hint="--points")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


@contextmanager
def as_usage() -> Iterator[None]:
    """Report a setting that the block refuses as wrong usage of the command, which exits with 2."""
    try:
        yield
    except CrokicamError as error:
        if error.kind != "bad_option":
            raise
        raise typer.BadParameter(error.message) from error
