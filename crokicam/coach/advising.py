"""Advice on a position in a file."""

from __future__ import annotations

import json
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, game_named
from crokicam.games.coach import Advice
from crokicam.text import read_text

_LIMIT_BYTES = 1 << 18


def advise(path: Path, game: str = DEFAULT_GAME) -> Advice:
    """Find the shot with the best chance of the round. Raises `CrokicamError` for a position that cannot be."""
    coach = game_named(game).coach
    if coach is None:
        raise CrokicamError("no_coach", f"There is no coach for {game}.")
    try:
        position = json.loads(read_text(path, _LIMIT_BYTES, "position"))
    except (ValueError, RecursionError) as error:
        raise CrokicamError("bad_position", f"{path}: This is not valid JSON: {error}.") from None
    if not isinstance(position, dict):
        raise CrokicamError("bad_position", f"{path}: A position is one JSON object, in curly brackets.")
    return coach.advise(position, str(path))
