"""What a game gives to the coach, and the plain data that the coach gives back. Every figure is simulated.

Places are in the board's frame, as in the match's log, and angles run anticlockwise from the x axis.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.layout import Point

if TYPE_CHECKING:
    from crokicam.match import MatchState
    from crokicam.match.values import Trail
    from crokicam.physics.fitting import Estimate, FittedBoard


@dataclass(frozen=True)
class Accuracy:
    """A player's errors, each as one standard deviation."""

    heading_degrees: float
    speed_share: float


@dataclass(frozen=True)
class FittedPlayer:
    heading_degrees: Estimate
    speed_share: Estimate

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy(self.heading_degrees.value, self.speed_share.value)


@dataclass(frozen=True)
class Fits:
    board: FittedBoard
    players: tuple[FittedPlayer, ...]  # by seat


@dataclass(frozen=True)
class AimedShot:
    start_mm: Point
    heading_degrees: float
    speed_mm_s: float


@dataclass(frozen=True)
class Advice:
    win: float  # the shooter's chance of the round after the shot, errors included, with a tie as a half
    shot: AimedShot
    kind: str  # a key of the game's `kinds`
    words: str  # such as "Take out the 10 and stay in the 15"
    trails: tuple[Trail, ...]  # of each piece that moves if it is played exactly, from time 0. The shot piece is first


@dataclass(frozen=True)
class Execution:
    """How a shot differed from the one that the player most likely meant."""

    meant: AimedShot
    win: float  # the shooter's chance with the shot that was meant
    left_degrees: float  # negative if it went to the right
    harder_share: float  # negative if it was too soft


@dataclass(frozen=True)
class ShotAnalysis:
    """The chances and costs are the shooter's. `choice_cost + execution_cost` is `before - after`."""

    round: int
    shot: int  # its id in the log, as `round` is
    team: int
    seat: int
    before: float  # with the best shot
    after: float
    kind: str  # of the best shot: what the position asked for
    best: Advice
    execution: Execution | None  # None, as are the two costs, if the shot's path was not seen
    choice_cost: float | None
    execution_cost: float | None  # negative if it came off better than it usually does
    is_best_better: bool  # by enough to be worth showing
    words: str  # such as "The right shot, 2 degrees to the left"

    @property
    def swing(self) -> float:
        return abs(self.after - self.before)

    def chance_after(self, team: int) -> float:
        return self.after if team == self.team else 1 - self.after


@dataclass(frozen=True)
class ShotKind:
    label: str
    drill: str | None  # the key of the drill that practises it


class CoachGame(ABC):
    kinds: Mapping[str, ShotKind]

    @abstractmethod
    def advise(self, position: object, source: str) -> Advice:
        """The best shot in a position given as JSON data. `source` names it in errors."""

    @abstractmethod
    def fit(self, state: MatchState) -> Fits:
        """The board and the players, as far as this match's tracks show them."""

    @abstractmethod
    def chance(self, state: MatchState, fits: Fits | None) -> float | None:
        """The first side's chance of the round shown, or None if the log does not know how it stands."""

    @abstractmethod
    def analyse(self, state: MatchState, fits: Fits) -> list[ShotAnalysis]:
        """Each shot of a round that counts, for which the log knows the board before and after."""
