"""A command-line flag that belongs to one game."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class PhotoFlag:
    """Says something that a photo cannot show. `--help` lists every game's, so declaring one imports nothing heavy."""

    name: str
    option: str  # the field of the game's `PhotoGame.options` that it sets
    metavar: str
    help: str
    parse: Callable[[str], object] = str  # raises ValueError, with what to write instead
    is_per_round: bool = False  # it tells of one round, so a command that scores several takes it once for each
