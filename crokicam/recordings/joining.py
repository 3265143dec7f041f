"""Passes from one watcher of a recording to another, which began later, at a moment when the two agree."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from crokicam.errors import CrokicamError
from crokicam.recordings.moments import Moment
from crokicam.watch import ObserverStatus
from vision.motion.tints import examples_on, has_weak_tints_of
from vision.observation import Observation, RestingBoard, RestingPiece

# Two readings of one piece, or two fits of one camera, agree to this.
SAME_PLACE_MM = 1.0
# Two watchers may read the same rest in frames this far apart.
SAME_REST_S = 0.15
# A board that has been left alone for this long is in a break.
BREAK_S = 20.0
# One that has been empty for this long may be about to get other pieces, so the last colours need not be waited for.
EMPTY_S = 3.0
# The colours that are in play are those of the latest readings. So many span two shots by each side.
RECENT_READINGS = 8


class Strand:
    """One watcher's moments, read as far as they are asked for."""

    def __init__(self, moments: Generator[Moment, None, None]) -> None:
        self._moments = moments
        self._next: Moment | None = None
        self._now: Moment | None = None
        self._recent = deque[Observation](maxlen=RECENT_READINGS)
        self._taken_over_s: float | None = None  # the last reading of the strand before, until this one's next
        self.has_ended = False

    def until(self, time_s: float) -> Iterator[Moment]:
        """Yield the moments up to this time that have not been yielded yet."""
        while moment := self._next or next(self._moments, None):
            if moment.time_s > time_s:
                self._next = moment
                return
            self._now, self._next = self._carried_on(moment), None
            self._recent += moment.observations
            yield self._now
        self.has_ended = True

    def take_over(self, earlier: Strand) -> bool:
        """Catch up with another strand, and carry on from it if the two now agree. Return whether they do."""
        assert earlier._now
        with suppress(CrokicamError):  # a damaged file may be read from its start, and yet not from the middle
            deque(self.until(earlier._now.time_s), maxlen=0)
        if self.has_ended or not (self._now and self._recent and earlier._recent):
            return False
        theirs, own = earlier._recent[-1], self._recent[-1]
        quiet_s = self._now.time_s - theirs.after.time_s
        is_cleared = quiet_s > EMPTY_S and not _in_play(theirs.after)
        is_in_step = (
            not own.gaps
            and own.after.time_s - theirs.after.time_s < SAME_REST_S
            and _colours_in(self._recent) >= _colours_in(earlier._recent)
        )
        # After a long break it may begin as any recording does, knowing nothing of the pieces.
        is_ready = quiet_s > BREAK_S or (
            (is_in_step or is_cleared) and has_weak_tints_of(self._now.tints, earlier._now.tints)
        )
        if is_ready and _end_alike(theirs, own) and _views_agree(earlier._now, self._now):
            self._taken_over_s = theirs.after.time_s
        return self._taken_over_s is not None

    def close(self) -> None:
        """Stop the watcher, and let go of what it saw."""
        self._moments.close()
        self._recent.clear()
        self._now = self._next = None

    def _carried_on(self, moment: Moment) -> Moment:
        """Have the first observation after a takeover begin when the other strand's last one ended."""
        if self._taken_over_s is None or not moment.observations:
            return moment
        first, *rest = moment.observations
        before, self._taken_over_s = replace(first.before, time_s=self._taken_over_s), None
        return moment._replace(observations=(replace(first, before=before), *rest))


def _views_agree(earlier: Moment, later: Moment) -> bool:
    """Whether both watchers are between shots, with the board in the same place and the same way round."""
    return (
        earlier.status is later.status
        and later.status in (ObserverStatus.AT_REST, ObserverStatus.HANDS)
        and earlier.calibration is not None
        and later.calibration is not None
        and earlier.calibration.distance_mm(later.calibration) < SAME_PLACE_MM
    )


def _colours_in(observations: Iterable[Observation]) -> set[str]:
    """Return the names of the colours that a watcher has learnt from these. It may miss a streak of any other."""
    return {piece.label for observation in observations for piece in examples_on(observation.after)}


def _end_alike(earlier: Observation, later: Observation) -> bool:
    """Whether two observations end with the same board, at rest.

    If the later strand's ended first, its next would repeat a little of what the earlier has told.
    """
    if later.after.time_s < earlier.after.time_s or not (earlier.is_at_rest and later.is_at_rest):
        return False
    theirs, own = _in_play(earlier.after), _in_play(later.after)
    return len(theirs) == len(own) and all(any(_is_same(piece, other) for other in own) for piece in theirs)


def _in_play(board: RestingBoard) -> list[RestingPiece]:
    return [piece for piece in board.pieces if piece.is_on_board]


def _is_same(one: RestingPiece, other: RestingPiece) -> bool:
    is_alike = (one.label, one.place, one.is_hidden) == (other.label, other.place, other.is_hidden)
    return is_alike and math.dist(one.mm, other.mm) < SAME_PLACE_MM
