"""The stretches of a tracked path over which a piece slid freely."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.arrays import Array
from rules.layout import Point

TrackPoints = Sequence[tuple[float, float, float]]  # (time_s, x_mm, y_mm)

# About how well a camera places a running piece, and how far a point may stray before its leg is taken to have ended.
TRACK_ERROR_MM, _STRAY_MM = 1.0, 2.5
# No board slows a piece by less or more, so anything else is a collision.
_FRICTIONS_MM_S2 = (100.0, 3000.0)
# The tracker often repeats a place while a piece is at rest, or is hard to see.
_AT_REST_MM = 1.0
_LONGEST_PAUSE_S = 0.25


@dataclass(frozen=True, eq=False)
class Leg:
    """A straight run between collisions: the piece is at `middle_mm + along_mm * direction` at each of the times."""

    middle_mm: Array  # (2,)
    direction: Array  # (2,)
    times_s: Array  # (N,)
    along_mm: Array  # (N,)

    def friction(self) -> tuple[float, float]:
        """Its deceleration in mm/s^2 and the standard error of that, from s = s0 + v t - a t^2 / 2. Needs 3 points."""
        times_s = self.times_s - self.times_s.mean()
        solver = np.linalg.pinv(np.column_stack([np.ones(len(times_s)), times_s, -(times_s**2) / 2]))[2]
        return float(solver @ self.along_mm), TRACK_ERROR_MM * float(np.linalg.norm(solver))

    def offsets_mm(self, mm: Point | Array) -> tuple[float, float]:
        """How far a place is along the leg's line from its middle, and how far to the left of the line."""
        (x, y), (ux, uy) = np.subtract(mm, self.middle_mm), self.direction
        return float(x * ux + y * uy), float(y * ux - x * uy)

    def speed_at(self, along_mm: float, friction_mm_s2: float) -> float:
        """The speed that the piece had, or would have had, that far along; 0 if it stops short."""
        speed, place_mm, _ = self.fitted(friction_mm_s2)
        return math.sqrt(max(speed**2 - 2 * friction_mm_s2 * (along_mm - place_mm), 0))

    def fitted(self, friction_mm_s2: float) -> tuple[float, float, float]:
        """With this friction: the speed and the place at the mean time, and the worst point's error."""
        times_s = self.times_s - self.times_s.mean()
        unslowed_mm = self.along_mm + friction_mm_s2 * times_s**2 / 2
        speed, place_mm = times_s @ unslowed_mm / (times_s @ times_s), unslowed_mm.mean()
        return float(speed), float(place_mm), float(np.abs(unslowed_mm - place_mm - speed * times_s).max())


def legs_of(points: TrackPoints) -> list[Leg]:
    """A trail's legs, in order. Its first and last points are places of rest, whose times are not known well."""
    running = [point for before, point in pairwise(points[:-1]) if _has_moved(before, point)]
    return list(_split(np.array(running).reshape(-1, 3)))


def leg_through(points: Array) -> Leg:
    """The straight line nearest to (N, 3) points."""
    middle_mm = points[:, 1:].mean(axis=0)
    offsets_mm = points[:, 1:] - middle_mm
    direction = (offsets_mm @ (offsets_mm[-1] - offsets_mm[0])) @ offsets_mm
    direction = direction / (math.hypot(*direction) or 1)
    return Leg(middle_mm, direction, points[:, 0], offsets_mm @ direction)


def _has_moved(before: tuple[float, float, float], point: tuple[float, float, float]) -> bool:
    return point[0] > before[0] and math.dist(before[1:], point[1:]) > _AT_REST_MM


def _split(points: Array) -> Iterator[Leg]:
    first = 0
    while first + 2 <= len(points):
        end = first + 1
        while end < len(points) and _is_free_run(points[first : end + 1]):
            end += 1
        if end - first >= 2:
            yield leg_through(points[first:end])
        # Two points are always in line, so the second may yet start a longer leg.
        first = end if end - first > 2 else first + 1


def _is_free_run(points: Array) -> bool:
    if not 0 < points[-1, 0] - points[-2, 0] <= _LONGEST_PAUSE_S:
        return False
    leg = leg_through(points)
    aside_mm = (points[:, 1:] - leg.middle_mm) @ (-leg.direction[1], leg.direction[0])
    if np.abs(aside_mm).max() > _STRAY_MM or np.diff(leg.along_mm).min() <= 0:
        return False
    return len(points) == 2 or leg.fitted(float(np.clip(leg.friction()[0], *_FRICTIONS_MM_S2)))[2] <= _STRAY_MM
