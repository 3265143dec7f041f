"""The base of every drill, and what its count is made of."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from crokicam.drills.views import PieceView, TargetView
from crokicam.figures.figure import start_of
from crokicam.match import Match, MatchState
from crokicam.match.events import Play
from crokicam.match.views import Point

PlayT = TypeVar("PlayT", bound=Play)
Said = Mapping[int, int]  # by a shot's id, the score that the player has given it


@dataclass
class Set:
    scores: dict[int, int] = field(default_factory=dict)  # by the shot's id, in the order of play
    complete: bool = False


@dataclass(frozen=True)
class Progress:
    sets: Sequence[Set]
    pieces: tuple[PieceView, ...]
    target: TargetView | None = None
    targets: tuple[TargetView, ...] = ()
    path: tuple[Point, ...] = ()
    pieces_left: int | None = None
    message: str = ""


@dataclass(frozen=True)
class Drill(ABC):
    key: str
    game: str
    title: str
    help: str
    size: int | None
    lower_is_better: bool = False
    most: int = 1  # the most that one shot can score
    left_label: str = ""  # in a drill with no `size`, what the pieces still on the board are called

    @abstractmethod
    def progress(self, match: Match, said: Said) -> Progress:
        """Count the sets from a solo match. Sides and fouls mean nothing to a lone player, so only the pieces do."""

    def score_of(self, played: Set) -> int:
        return sum(played.scores.values())


def plays_in(match: Match, kind: type[PlayT]) -> dict[int, PlayT]:
    """Return the events of the open round's shots, by id."""
    sheet = match.ledger.sheets.get(match.state.play.id)
    return {event.id or 0: event for event in sheet.events(kind)} if sheet else {}


def last_start(state: MatchState) -> Point | None:
    """Return the place that the player last shot from."""
    return next(filter(None, map(start_of, reversed(state.play.shots))), None)
