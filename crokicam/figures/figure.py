"""What a figure is, and what a game provides so that its players can be measured."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple

from typing_extensions import TypeVar

from crokicam.figures.views import FigureKind, Finding, MapMark, ShotFacts, Usual
from crokicam.match.rounds import Played, Round
from crokicam.match.views import Point

RoundT = TypeVar("RoundT", bound=Round, default=Any)


@dataclass(frozen=True)
class PlayerPart(Generic[RoundT]):
    """One player's part in a match, or one whole side's."""

    rounds: Sequence[RoundT]  # those that count
    team: int
    seats: frozenset[int]  # whose shots are theirs. Empty if the log cannot tell their shots from a partner's
    is_whole_side: bool

    def took(self, shot: Played) -> bool:
        return shot.seat in self.seats

    @cached_property
    def finished_rounds(self) -> list[RoundT]:
        return [played for played in self.rounds if played.complete]


@dataclass(frozen=True)
class Figure(Generic[RoundT]):
    """One statistic. `observe` gives a number for each shot or round that it rests on, and none for unseen ones."""

    key: str
    label: str
    kind: FigureKind
    basis: str  # what one of those is, in the singular
    observe: Callable[[PlayerPart[RoundT]], Iterable[float]]
    unit: str = ""
    usual: Usual | None = None
    lower_is_better: bool = False


class Sums(NamedTuple):
    """The count, sum, sum of squares and maximum of a figure's observations."""

    size: float
    total: float
    squares: float
    best: float

    @classmethod
    def of(cls, observations: Iterable[float]) -> Sums:
        values = [float(value) for value in observations]
        return cls(len(values), sum(values), sum(value**2 for value in values), max(values, default=0))

    @property
    def mean(self) -> float:
        return self.total / self.size

    def value(self, kind: FigureKind) -> float | None:
        if not self.size:
            return None
        return round({"count": self.total, "best": self.best}.get(kind, self.mean), 4)

    def standard_errors_above(self, other: Sums) -> float:
        """Return the two-sample z statistic of the means, using the variance of both samples together."""
        size, total = self.size + other.size, self.total + other.total
        variance = (self.squares + other.squares) / size - (total / size) ** 2
        if variance <= 0:
            return 0
        return (self.mean - other.mean) / math.sqrt(variance * (1 / self.size + 1 / other.size))


@dataclass(frozen=True)
class MapLayer:
    key: str
    label: str
    help: str
    finding: Callable[[Sequence[MapMark]], Finding | None]
    hole_reach_mm: float | None = None  # for shots at a central hole: how far round it the map shows


class GameStatistics(ABC, Generic[RoundT]):
    layers: ClassVar[tuple[MapLayer, ...]]
    facts_view: ClassVar[type[ShotFacts]]
    figures: tuple[Figure[RoundT], ...]  # the first is the game's headline

    @abstractmethod
    def marks(self, part: PlayerPart[RoundT]) -> Iterable[MapMark]:
        """Yield the player's shots for the shot map, as seen from their seat."""

    @abstractmethod
    def facts(self, played: RoundT) -> Sequence[ShotFacts]:
        """Return the game's own columns for each of the round's shots."""

    def sums(self, part: PlayerPart[RoundT]) -> list[Sums]:
        return [Sums.of(figure.observe(part)) for figure in self.figures]


def start_of(shot: Played) -> Point | None:
    """Return where a shot started. In older logs that is the first point of its first trail."""
    if shot.start_mm is None and shot.trails and shot.trails[0].points:
        return shot.trails[0].points[0][1:]
    return shot.start_mm


def from_seat(mm: Point, start_mm: Point) -> Point:
    """Turn a place with the board, by quarters, until the shot's start is at the bottom."""
    quarters = round(math.atan2(start_mm[0], -start_mm[1]) / (math.pi / 2))
    turned = complex(*mm) * (-1j) ** (quarters % 4)
    return round(turned.real, 1) + 0.0, round(turned.imag, 1) + 0.0
