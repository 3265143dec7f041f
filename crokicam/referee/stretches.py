"""Cuts the places at which a piece was seen into straight slides, passing over those that are astray.

Places are complex numbers x + iy, in millimetres.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from crokicam.referee.parameters import STRETCHES


@dataclass(frozen=True)
class Stretch:
    """A slide with nothing hit. At t after its start, the piece has gone speed t - friction t^2 / 2 along `heading`."""

    start_s: float
    end_s: float
    start_mm: complex
    heading: complex  # of length 1
    speed_mm_s: float  # at its start
    friction_mm_s2: float
    points: int
    error_mm_s: float  # one standard deviation of its velocity

    def at(self, times_s: ArrayLike) -> Array:
        """Return where the piece is at these times if it meets nothing, before and after the stretch too."""
        elapsed_s = np.minimum(np.subtract(times_s, self.start_s), self.speed_mm_s / self.friction_mm_s2)
        gone_mm = elapsed_s * (self.speed_mm_s - self.friction_mm_s2 * elapsed_s / 2)
        return np.asarray(self.start_mm + self.heading * gone_mm)

    def velocity_at(self, time_s: float) -> complex:
        return self.heading * max(self.speed_mm_s - self.friction_mm_s2 * (time_s - self.start_s), 0)


def stretches_in(times_s: Array, places_mm: Array, error_mm: float, friction_mm_s2: float) -> list[Stretch]:
    """Return the cheapest division of n points into stretches and lone points, by dynamic programming.

    `error_mm` is one standard deviation of a slow piece's place.
    """
    misfits = _misfits(times_s, places_mm, error_mm, friction_mm_s2)
    costs = STRETCHES.stretch_cost + misfits.sum(axis=2) + _gap_costs(times_s)
    # least[j] is the cheapest division of the first j points, and firsts[j] is where its last part begins.
    least, firsts = np.zeros(len(times_s) + 1), [0]
    for last in range(len(times_s)):
        totals = least[: last + 1] + np.append(costs[:last, last], STRETCHES.lone_cost)
        firsts.append(int(totals.argmin()))
        least[last + 1] = totals.min()
    found, end = [], len(times_s)
    while end:
        first = firsts[end]
        if end - first > 1:
            kept = first + np.flatnonzero(misfits[first, end - 1, first:end] < STRETCHES.astray_cost)
            found.append(_fitted(times_s[kept], places_mm[kept], error_mm, friction_mm_s2))
        end = first
    return found[::-1]


def miss_costs(misses_mm: Array, errors_mm: Array | float) -> Array:
    """Cost of each miss, where none is zero or less. Errors have long tails: Student's t, with 5 degrees of freedom."""
    return np.asarray(3 * np.log1p((np.maximum(misses_mm, 0) / errors_mm) ** 2 / 5))


def _misfits(times_s: Array, places_mm: Array, error_mm: float, friction_mm_s2: float) -> Array:
    """Return the (first, last, point) costs of each point lying on the slide from a first point to a last.

    Friction puts a piece friction (t - first) (last - t) / 2 ahead of one that goes the same way at a steady speed.
    """
    since_s = times_s - times_s[:, None, None]  # (first, 1, point)
    until_s = times_s[:, None] - times_s  # (last, point)
    spans_s = np.maximum(times_s - times_s[:, None], 1e-3)[..., None]  # (first, last, 1)
    chords_mm = (places_mm - places_mm[:, None])[..., None]
    lengths_mm, bows_s2 = np.abs(chords_mm), since_s * until_s / 2
    shares = since_s / spans_s + friction_mm_s2 * bows_s2 / np.maximum(lengths_mm, error_mm)
    misses_mm = np.abs(places_mm[:, None, None] + chords_mm * shares - places_mm)
    errors_mm = error_mm + STRETCHES.blur_s * lengths_mm / spans_s + STRETCHES.drift_mm_s2 * np.abs(bows_s2)
    is_between = (since_s > 0) & (until_s > 0)
    return np.asarray(miss_costs(misses_mm, errors_mm) * is_between)


def _gap_costs(times_s: Array) -> Array:
    """Return the (first, last) costs of a stretch for the time in which its piece was not seen, and may have turned."""
    is_unseen = np.diff(times_s, prepend=times_s[0]) > STRETCHES.unseen_s
    before = np.cumsum(is_unseen)
    # Points on both sides of a gap show that the piece went straight. One point beyond it shows nothing.
    has_loose_end = np.roll(is_unseen, -1)[:, None] | is_unseen
    return np.asarray(STRETCHES.gap_cost * (before - before[:, None] + has_loose_end))


def _fitted(times_s: Array, places_mm: Array, error_mm: float, friction_mm_s2: float) -> Stretch:
    """Fit a slide by least squares: with what friction takes off added back, its places lie on a line in time."""
    elapsed_s, chord_mm = times_s - times_s[0], complex(places_mm[-1] - places_mm[0])
    steady_mm = places_mm + chord_mm / max(abs(chord_mm), 1e-6) * friction_mm_s2 * elapsed_s**2 / 2
    centred_s = elapsed_s - elapsed_s.mean()
    spread_s2 = float(centred_s @ centred_s)
    velocity = complex(centred_s @ steady_mm) / spread_s2
    speed_mm_s = max(abs(velocity), 1e-6)
    error_mm_s = (error_mm + STRETCHES.blur_s * speed_mm_s) / spread_s2**0.5 + STRETCHES.drift_mm_s2 * elapsed_s[-1] / 2
    start_mm = complex(steady_mm.mean()) - velocity * float(elapsed_s.mean())
    first_s, last_s = float(times_s[0]), float(times_s[-1])
    return Stretch(
        first_s, last_s, start_mm, velocity / speed_mm_s, speed_mm_s, friction_mm_s2, len(times_s), float(error_mm_s)
    )
