"""What a game gives to the coach, and the plain data that the coach gives back. Every figure is simulated.

Places are in the board's frame, as in the match's log, and angles run anticlockwise from the x axis.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.layout import Point

if TYPE_CHECKING:
    from crokicam.drills.drill import Drill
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
class Goal:
    """What a fair shot must do, to have come off."""

    takes_out: int = 0  # opposing pieces
    sinks: bool = False  # one of the player's own
    stays_for: int = 0  # the least that the shot piece is left worth


@dataclass(frozen=True)
class Exercise:
    """A position, and the shot to practise in it."""

    words: str
    goal: Goal
    lying: tuple[tuple[bool, Point], ...]  # whether each piece is the player's own, and where it lies
    path: tuple[Point, ...]  # of the shot piece, from its start


@dataclass(frozen=True)
class Advice:
    win: float  # the shooter's chance of the round after the shot, errors included, with a tie as a half
    shot: AimedShot
    kind: str  # a key of the game's `kinds`
    words: str  # such as "Take out the 10 and stay in the 15"
    goal: Goal | None  # what the words ask for. None if the piece is given up
    trails: tuple[Trail, ...]  # of each piece that moves when it comes off, from time 0. The shot piece is first


@dataclass(frozen=True)
class Execution:
    """How a shot differed from the one that the player most likely meant."""

    meant: AimedShot
    win: float  # the shooter's chance with the shot that was meant
    left_degrees: float  # negative if it went to the right
    harder_share: float  # negative if it was too soft


@dataclass(frozen=True)
class ShotAnalysis:
    """One shot beside the best one. The chances are the shooter's."""

    round: int
    shot: int  # its id in the log, as `round` is
    team: int
    seat: int
    lying: tuple[tuple[int, Point], ...]  # each piece in play before it, as its team and place
    before: float  # with the best shot
    after: float
    kind: str  # of the best shot: what the position asked for
    best: Advice
    execution: Execution | None  # None if the shot's path was not seen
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


# By seat: that player's earlier matches, each with their seat in it.
Earlier = Mapping[int, Sequence[tuple["MatchState", int]]]


class CoachGame(ABC):
    kinds: Mapping[str, ShotKind]
    fit_labels: Mapping[str, str]  # for each field of `FittedBoard` that means something on this board

    @abstractmethod
    def advise(self, position: object, source: str) -> Advice:
        """Find the best shot in a position given as JSON data. `source` names it in errors."""

    @abstractmethod
    def fit(self, state: MatchState, earlier: Earlier | None = None) -> Fits:
        """Fit the board to this match's tracks, and each player to those and their earlier ones."""

    @abstractmethod
    def chance(self, state: MatchState, fits: Fits | None) -> float | None:
        """Estimate the first side's chance of the round on show. None if the log does not know how it stands."""

    @abstractmethod
    def chances(self, state: MatchState, fits: Fits | None) -> dict[int, tuple[float, float]]:
        """Estimate that chance before and after each shot that `analyse` would take, by its id, without simulating."""

    @abstractmethod
    def drill(self, exercise: Exercise) -> Drill:
        """Make the drill of setting that position up, and playing its shot."""

    @abstractmethod
    def analyse(self, state: MatchState, fits: Fits) -> list[ShotAnalysis]:
        """Analyse each shot of the rounds that count, where the log knows the board before and after it."""
