"""All that the product needs of one game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crokicam.drills.drill import Drill
    from crokicam.figures.figure import GameStatistics
    from crokicam.games.coach import CoachGame
    from crokicam.games.flag import PhotoFlag
    from crokicam.games.hall import HallGame
    from crokicam.match.game import MatchGame
    from crokicam.match.scoreboard import BroadcastGame
    from crokicam.photo.game import PhotoGame
    from crokicam.referee import RefereeGame


class Game(ABC):
    """A part for each layer below. A part is imported when first used, so listing matches never loads OpenCV."""

    name: str
    photo_flags: tuple[PhotoFlag, ...] = ()

    def __init__(self, catalogue: Mapping[str, Game]) -> None:
        self._catalogue = catalogue

    @property
    @abstractmethod
    def match(self) -> MatchGame:
        """Its events, and how they add up to a score."""

    @property
    @abstractmethod
    def referee(self) -> RefereeGame:
        """Its physics and rules, as the referee needs them."""

    @property
    @abstractmethod
    def broadcast(self) -> BroadcastGame:
        """How it looks on a scoreboard, and which shots are highlights."""

    @property
    @abstractmethod
    def statistics(self) -> GameStatistics:
        """The figures and shot maps that its players are measured by."""

    @property
    @abstractmethod
    def drills(self) -> tuple[Drill, ...]:
        """Its drills for one player."""

    @property
    @abstractmethod
    def hall(self) -> HallGame:
        """How its tournaments are played and ranked."""

    @property
    def coach(self) -> CoachGame | None:
        """How its positions are valued and its shots chosen, if it has a coach."""
        return None

    @cached_property
    def photo(self) -> PhotoGame[Any]:
        """How its board is found and its pieces are read."""
        others = {name: game._photo for name, game in self._catalogue.items() if game is not self}
        return replace(self._photo(), other_games=others)

    @abstractmethod
    def _photo(self) -> PhotoGame[Any]: ...
