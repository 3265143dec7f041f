"""One account of what happened between two resting boards."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from crokicam.match.values import Trail
from crokicam.referee.flicks import Flick
from crokicam.referee.parameters import COSTS
from crokicam.referee.runs import Run
from vision.observation import Observation, Point, RestingPiece

# What a game tells its pieces apart by: their side, or their sort.
Kind = str
KindCosts = Mapping[Kind, float]


class Way(Enum):
    """What became of a piece."""

    STAYED = auto()
    # These follow a flick or a strike.
    STOPPED = auto()  # and was seen at rest
    HIDDEN = auto()  # it is on the board, but was not seen there
    SUNK = auto()  # in a sink, and not seen lying there
    OFF = auto()  # over the edge
    CAUGHT = auto()  # a hand had it before the board was read
    # These are the work of hands.
    TAKEN = auto()
    PUT = auto()
    # These are the camera's mistakes.
    FOUND = auto()  # it was there all along
    MISREAD = auto()  # it never was

    @property
    def is_struck(self) -> bool:
        return self in (Way.STOPPED, Way.HIDDEN, Way.SUNK, Way.OFF, Way.CAUGHT)


@dataclass(frozen=True)
class Logged:
    """A piece as the log has it."""

    id: int | None
    kind: Kind
    mm: Point | None
    is_in_play: bool = True  # otherwise it has been ruled off, and may still lie there
    is_beyond_doubt: bool = False  # the camera's not seeing it proves nothing, as for one that a player added


@dataclass(frozen=True)
class Fate:
    """What became of one piece, from where to where, and what that costs."""

    kind: Kind
    way: Way
    before: RestingPiece | None = None
    after: RestingPiece | None = None
    cost: float = 0.0
    run: Run | None = None  # the one that it ended with
    stop_mm: Point | None = None  # for a piece that was not seen at rest
    came_back: bool = False  # it left the surface, and came back by itself
    hit_after: bool = False  # and then touched another piece

    @property
    def mm(self) -> Point | None:
        return self.after.mm if self.after else self.stop_mm


@dataclass(frozen=True)
class Explanation:
    """A fate for every piece, with the flick that set them going."""

    observation: Observation
    fates: tuple[Fate, ...]  # in a shot, the shot piece's first
    cost: float
    flick: Flick | None = None  # None if it was all handling
    team: int = 0

    def lay_before(self) -> Iterator[tuple[RestingPiece, Kind]]:
        """Yield the pieces that were on the board, apart from the one that was shot."""
        for fate in self.fates[self.flick is not None :]:
            piece = fate.after if fate.way is Way.FOUND else fate.before
            if piece and fate.way is not Way.MISREAD:
                yield piece, fate.kind

    def lie_after(self) -> Iterator[tuple[RestingPiece, Kind]]:
        """Yield the pieces that are on the board afterwards, with any that stayed unread."""
        for fate in self.fates:
            piece = fate.after or (fate.before if fate.way is Way.STAYED and fate.cost < COSTS.unexplained else None)
            if piece and fate.way is not Way.MISREAD:
                yield piece, fate.kind

    def trail_of(self, fate: Fate, piece: int | None) -> Trail:
        """Return the path of a piece that ran, from where it lay to where it ended. `piece` is its id in the log."""
        assert self.flick
        is_shot_piece = fate is self.fates[0]
        runs = dict.fromkeys(run for run in (self.flick.run if is_shot_piece else None, fate.run) if run)
        points = sorted(
            (float(t), float(x), float(y)) for run in runs for t, (x, y) in zip(run.times_s, run.path_mm, strict=True)
        )
        if start := self.flick.mm if is_shot_piece else fate.before and fate.before.mm:
            points = [(self.flick.time_s, *start), *(point for point in points if point[0] > self.flick.time_s)]
        if fate.after:
            points.append((points[-1][0] if points else self.observation.after.time_s, *fate.after.mm))
        return Trail(piece=piece, points=tuple(points))
