"""The one place that picks the game.

Each game is a folder with a module per job. A module is imported only when its job is asked for, so listing matches
never loads OpenCV.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any, Literal

from crokicam.errors import CrokicamError

GAMES = ("crokinole", "carrom")
DEFAULT_GAME = GAMES[0]


def part_of(game: str, job: Literal["photo", "match", "referee", "broadcast"]) -> Any:
    """The `GAME` object of `crokicam.games.<game>.<job>`."""
    if game not in GAMES:
        raise CrokicamError("unknown_game", f"There is no game called {game!r}. Choose {' or '.join(GAMES)}.")
    return import_module(f"{__name__}.{game}.{job}").GAME
