"""A command-line flag that belongs to one game."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class PhotoFlag:
    """Says something that a photo cannot show. `--help` lists every game's, so declaring one imports nothing heavy.

    Games that give the same name and option share one flag, which is worded and parsed as the first declares it.
    """

    name: str
    option: str  # the field of the game's `PhotoGame.options` that it sets
    metavar: str = field(compare=False)
    help: str = field(compare=False)
    parse: Callable[[str], object] = field(default=str, compare=False)  # raises ValueError, with what to write instead
    is_per_round: bool = False  # it tells of one round, so a command that scores several takes it once for each
