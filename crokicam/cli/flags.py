"""Flags that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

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
        "--board-size", metavar="MM", help="Across the outer line (carrom: the surface), if it is not regulation."
    ),
]
