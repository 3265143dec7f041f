"""The motion of one piece: what its track shows, and where physics would take it next."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from calibration.arrays import Array
from crokicam.physics import Constants, Motion, Slider, simulate
from crokicam.referee.parameters import DISTANCES, SLIDING
from rules.layout import Layout
from vision.layout import as_complex
from vision.observation import Point, Track


@dataclass(frozen=True)
class Slowing:
    """The deceleration that was measured over one stretch, with its standard deviation."""

    mm_s2: float
    error_mm_s2: float


@dataclass(frozen=True, eq=False)
class Run:
    """A track, from the last point at which its piece stood still."""

    track: Track
    times_s: Array  # (n,)
    path_mm: Array  # (n, 2)
    layout: Layout
    friction_mm_s2: float

    @classmethod
    def of(cls, track: Track, layout: Layout, friction_mm_s2: float) -> Run:
        has_left = np.hypot(*(track.path_mm - track.path_mm[0]).T) > DISTANCES.same_place_mm
        first = max(int(has_left.argmax()) - 1, 0)
        return cls(track, track.times_s[first:], track.path_mm[first:], layout, friction_mm_s2)

    @cached_property
    def length_mm(self) -> float:
        """The farthest that the piece got from its start."""
        return float(np.hypot(*(self.path_mm - self.path_mm[0]).T).max())

    @property
    def is_long(self) -> bool:
        """Whether it is too long to be noise."""
        return len(self.times_s) > 2 and self.length_mm > SLIDING.heading_mm

    @cached_property
    def velocities_mm_s(self) -> Array:
        """The (n - 1, 2) velocity over each step; one row of zeros for a single point."""
        if len(self.times_s) == 1:
            return np.zeros((1, 2))
        return np.asarray(np.diff(self.path_mm, axis=0) / np.maximum(np.diff(self.times_s), 1e-3)[:, None])

    @cached_property
    def is_kicked(self) -> Array:
        """For each point, whether the velocity changed there by more than friction and error explain."""
        steps = as_complex(self.velocities_mm_s)
        least_mm_s = 2 * SLIDING.stopped_mm_s + SLIDING.kick_share * np.abs(steps[:-1])
        return np.concatenate([[False], np.abs(np.diff(steps)) > least_mm_s, [False]])[: len(self.times_s)]

    @cached_property
    def starts_straight(self) -> bool:
        """Whether its first steps lie along one line."""
        return _starts_straight(as_complex(self.path_mm))

    @cached_property
    def is_straight(self) -> bool:
        """Whether it soon goes along one line, as a piece does and a flickering shadow does not. It may turn first."""
        path = as_complex(self.path_mm)
        turned = (path[first:] for first in range(1, SLIDING.turning_points))
        return self.starts_straight or any(_starts_straight(each, SLIDING.least_fitted_points - 1) for each in turned)

    @cached_property
    def slowings(self) -> list[Slowing]:
        """Fit distance = d + v t - a t^2 / 2 to each stretch between kicks that is long enough, and return each a."""
        found = []
        kicks = [0, *np.flatnonzero(self.is_kicked).tolist(), len(self.times_s) - 1]
        is_sliding = np.hypot(*self.velocities_mm_s.T) > SLIDING.stopped_mm_s
        for first, last in pairwise(kicks):
            # A collision, or the flick, may lie within the steps at either end.
            points = first + 1 + np.flatnonzero(is_sliding[first + 1 : last])
            if len(points) >= SLIDING.least_fitted_points:
                elapsed_s, path = self.times_s[points] - self.times_s[points[0]], self.path_mm[points]
                found.append(_fitted_slowing(elapsed_s, np.hypot(*(path - path[0]).T)))
        return found

    @property
    def last_speed_mm_s(self) -> float:
        return math.hypot(*self.velocities_mm_s[-1])

    @cached_property
    def onward(self) -> Motion:
        """Simulate the piece alone from where it was last seen, past the fixtures and off the cushions or the wall."""
        (x, y), (vx, vy) = self.path_mm[-1].tolist(), self.velocities_mm_s[-1].tolist()
        constants = Constants(self.friction_mm_s2, sinks_within_mm=0, ditch_rebound=SLIDING.wall_rebound)
        return simulate(self.layout, [Slider((x, y), (vx, vy))], constants)

    @cached_property
    def stop_mm(self) -> Point:
        """Where the piece would slide to. Nearly every one that reaches a ditch stays there."""
        if self.layout.has_cushions:
            return self.onward.end[0].mm
        x, y = self.ahead_mm(self.last_speed_mm_s / self.friction_mm_s2 / 2)[-1].tolist()
        return x, y

    def ahead_mm(self, seconds: float) -> Array:
        """Return (9, 2) points on the straight line that it was following when last seen."""
        return np.asarray(self.path_mm[-1] + _NINTHS * seconds * self.velocities_mm_s[-1])

    def at(self, times_s: Array) -> Array:
        """Interpolate the path at these times."""
        return np.column_stack([np.interp(times_s, self.times_s, self.path_mm[:, axis]) for axis in (0, 1)])


_NINTHS = np.linspace(0, 1, 9)[:, None]


def speeds_mm_s(times_s: Array, places_mm: Array) -> Array:
    """Return the speed over each step between places that are complex numbers."""
    return np.asarray(np.abs(np.diff(places_mm)) / np.maximum(np.diff(times_s), 1e-3))


def _starts_straight(path: Array, least_points: int = 3) -> bool:
    """Whether a path of complex numbers begins with a straight stretch that is long enough to give a heading."""
    for count in range(least_points, min(len(path), SLIDING.fitted_points) + 1):
        chord = path[count - 1] - path[0]
        if abs(chord) > SLIDING.heading_mm:
            along = (path[:count] - path[0]) * chord.conjugate() / abs(chord)  # x along the chord, y across it
            return bool(np.diff(along.real).min() > 0 and np.abs(along.imag).max() < DISTANCES.track_end_mm)
    return False


def _fitted_slowing(elapsed_s: Array, distances_mm: Array) -> Slowing:
    design = np.column_stack([np.ones_like(elapsed_s), elapsed_s, -(elapsed_s**2) / 2])  # (n, 3)
    solver = np.linalg.pinv(design)  # (3, n), so the variance of a is that of a point times the last row's squares
    fitted = solver @ distances_mm
    error_mm = math.sqrt(np.sum((design @ fitted - distances_mm) ** 2) / (len(elapsed_s) - 3))
    return Slowing(float(fitted[2]), max(error_mm, SLIDING.least_spot_error_mm) * float(np.linalg.norm(solver[2])))


def segment_gaps_mm(mm: Point | Array, starts: Array, steps: Array) -> Array:
    """Return the distance from a point to each of n segments, given as (n, 2) starts and (n, 2) steps."""
    offsets = starts - mm
    shares = np.clip(-np.sum(offsets * steps, axis=-1) / np.maximum(np.sum(steps * steps, axis=-1), 1e-9), 0, 1)
    return np.asarray(np.hypot(*(offsets + shares[:, None] * steps).T))
