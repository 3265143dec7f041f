"""The whole way that one piece went in a shot: its straight stretches, and the turns between them.

Places are complex numbers x + iy, in millimetres.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest

import numpy as np

from calibration.arrays import Array
from crokicam.referee.parameters import DISTANCES, SLIDING, STRETCHES
from crokicam.referee.runs import Run, speeds_mm_s
from crokicam.referee.stretches import Stretch, stretches_in
from vision.observation import Point


@dataclass(frozen=True, eq=False)
class Turn:
    """The time between two stretches, in which a piece met one thing or several."""

    before: Stretch | None  # None as it sets off
    after: Stretch | None  # None if it is not seen to slide again
    times_s: Array  # (n,): the end of the one, any lone points, and the start of the other
    places_mm: Array  # (n,)

    @cached_property
    def speed_mm_s(self) -> float:
        """About how fast the piece went meanwhile."""
        steps_mm_s = speeds_mm_s(self.times_s, self.places_mm)
        return max(abs(self.incoming_mm_s), abs(self.outgoing_mm_s), *steps_mm_s.tolist())

    @property
    def incoming_mm_s(self) -> complex:
        return self.before.velocity_at(self.before.end_s) if self.before else 0j

    @property
    def outgoing_mm_s(self) -> complex:
        return self.after.velocity_at(self.after.start_s) if self.after else 0j

    @cached_property
    def kick_mm_s(self) -> complex:
        """The change of velocity that friction does not explain."""
        return self.outgoing_mm_s - (self.before.velocity_at(float(self.times_s[-1])) if self.before else 0)

    @cached_property
    def error_mm_s(self) -> float:
        """One standard deviation of the kick."""
        return math.hypot(*(each.error_mm_s for each in (self.before, self.after) if each))

    @property
    def is_from_rest(self) -> bool:
        return abs(self.incoming_mm_s) < SLIDING.stopped_mm_s < abs(self.kick_mm_s) or not self.before

    @cached_property
    def corner(self) -> tuple[float, complex, float]:
        """When and where the stretches come nearest if both are followed on, and by how far they then miss."""
        times_s = np.linspace(self.times_s[0], self.times_s[-1], 21)
        on = self.before.at(times_s) if self.before else np.full(len(times_s), self.places_mm[0])
        back = self.after.at(times_s) if self.after else np.full(len(times_s), self.places_mm[-1])
        nearest = int(np.abs(on - back).argmin())
        return float(times_s[nearest]), complex(on[nearest] + back[nearest]) / 2, float(abs(on - back)[nearest])


class Course:
    """A piece's runs, from where it lay to where it was read. With no run, it lay still or was only nudged."""

    def __init__(
        self,
        start_mm: Point | None,
        runs: Sequence[Run],
        end_mm: Point | None,
        is_struck: bool,
        end_s: float,
        error_mm: float,
    ) -> None:
        self.is_nudged = is_struck and not runs and start_mm is not None
        self.start_mm, self.end_mm = (None if mm is None else complex(*mm) for mm in (start_mm, end_mm))
        self.runs, self.error_mm, self._end_s = runs, error_mm, end_s
        # Each run counts until the next begins.
        points = [
            (time_s, complex(*mm))
            for run, later in zip_longest(runs, runs[1:])
            for time_s, mm in zip(run.times_s.tolist(), run.path_mm.tolist(), strict=True)
            if not later or time_s < later.times_s[0]
        ]
        self.times_s = np.array([time_s for time_s, _ in points], float)
        self.places_mm = np.array([mm for _, mm in points], complex)

    @property
    def first_s(self) -> float:
        """The earliest that a piece with a run may have set off."""
        return float(self._knots[0][0])

    @cached_property
    def turns(self) -> list[Turn]:
        """Each turn in order, from setting off to the end of the last stretch."""
        if not self.runs:
            return []
        times_s, places_mm = self.times_s, self.places_mm
        if self.start_mm is not None and (unseen_mm := abs(places_mm[0] - self.start_mm)) > 0:
            unseen_s = SLIDING.unseen_s / 3 + unseen_mm / STRETCHES.unseen_mm_s
            times_s, places_mm = np.append(times_s[0] - unseen_s, times_s), np.append(self.start_mm, places_mm)
        if self.end_mm is not None and abs(places_mm[-1] - self.end_mm) > DISTANCES.track_end_mm:
            times_s, places_mm = np.append(times_s, self._end_s + 1e-3), np.append(places_mm, self.end_mm)
        turns = []
        for before, after in pairwise([None, *self._stretches, None]):
            is_between = times_s >= (before.end_s if before else -np.inf)
            is_between &= times_s <= (after.start_s if after else np.inf)
            if is_between.sum() > 1:
                turns.append(Turn(before, after, times_s[is_between], places_mm[is_between]))
        return turns

    def at(self, times_s: Array) -> tuple[Array, Array]:
        """Return the piece's places at these times, and how far off each may be. A place is NaN once it has gone."""
        if not self.runs:
            place_mm = self.start_mm if self.start_mm is not None else self.end_mm
            return np.full(len(times_s), np.nan if place_mm is None else place_mm, complex), np.zeros(len(times_s))
        knots_s, knots_mm, slacks_mm = self._knots
        gone = np.nan if self.end_mm is None else self.end_mm
        places_mm = np.interp(times_s, knots_s, knots_mm, left=self.start_mm, right=gone)
        return places_mm, np.interp(times_s, knots_s, slacks_mm, left=0, right=0)

    def unturned_s(self, times_s: Array) -> Array:
        """Return for each time how long the piece is known to have gone straight, both before and after it."""
        known = (each for each in self._stretches if each.points > 2)
        margins_s = [np.minimum(times_s - each.start_s, each.end_s - times_s) for each in known]
        return np.asarray(np.max([np.zeros(len(times_s)), *margins_s], axis=0))

    @cached_property
    def _stretches(self) -> list[Stretch]:
        """The stretches of the time in which the piece was moving."""
        times_s, places_mm = self.times_s, self.places_mm
        if not self.runs:
            return []
        is_away = np.abs(places_mm - places_mm[-1]) > DISTANCES.same_place_mm
        is_moving = np.arange(len(times_s)) <= np.flatnonzero(is_away).max(initial=-1) + 1
        if self.start_mm is not None:
            is_moving &= np.maximum.accumulate(np.abs(places_mm - self.start_mm)) > DISTANCES.same_place_mm
        moving = np.flatnonzero(is_moving)[: STRETCHES.most_points]
        friction_mm_s2 = self.runs[0].friction_mm_s2
        return stretches_in(times_s[moving], places_mm[moving], self.error_mm, friction_mm_s2) if len(moving) else []

    @cached_property
    def _knots(self) -> tuple[Array, Array, Array]:
        """The times, places and slacks between which the course is taken to be straight."""
        knots = [(time_s, mm, 0.0) for time_s, mm in zip(self.times_s.tolist(), self.places_mm.tolist(), strict=True)]
        knots += [(float(turn.times_s[0]), complex(turn.places_mm[0]), 0.0) for turn in self.turns[:1]]
        for stretch in self._stretches:
            is_on = [stretch.start_s <= time_s <= stretch.end_s for time_s, _, _ in knots]
            knots = [(t, complex(stretch.at(t)) if on else mm, 0) for (t, mm, _), on in zip(knots, is_on, strict=True)]
        for turn in self.turns:
            corner_s, corner_mm, miss_mm = turn.corner
            if miss_mm < 3 * self.error_mm + STRETCHES.blur_s * turn.speed_mm_s:
                knots.append((corner_s, corner_mm, miss_mm / 2))
                continue
            if not turn.before:  # it may have lain still for nearly all this time
                knots.append((float(turn.times_s[1]) - 1e-3, complex(turn.places_mm[0]), 0.0))
                continue
            # It turned more than once. In each step it stayed within an ellipse, whose half width is the slack.
            steps_mm, reaches_mm = np.abs(np.diff(turn.places_mm)), turn.speed_mm_s * np.diff(turn.times_s)
            slacks_mm = np.sqrt(np.maximum(reaches_mm**2 - steps_mm**2, 0)) / 2
            middles_s, middles_mm = ((each[1:] + each[:-1]) / 2 for each in (turn.times_s, turn.places_mm))
            knots += zip(middles_s.tolist(), middles_mm.tolist(), slacks_mm.tolist(), strict=True)
        times_s, places_mm, slacks = zip(*sorted(knots, key=lambda knot: knot[0]), strict=True)
        return np.array(times_s), np.array(places_mm), np.array(slacks, float)
