"""The courses of all the pieces in one account of a shot, and how near each comes to the board's parts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.referee.courses import Course
from rules.layout import Layout
from vision.layout import depths_mm, gaps_mm

# Courses are compared this often, in which the fastest piece goes less than its own radius.
STEP_S = 0.003


@dataclass(frozen=True)
class Traffic:
    """Places are arrays of complex numbers, as a course gives them."""

    layout: Layout
    courses: tuple[Course, ...]  # the shot piece's first

    def others(self, course: Course) -> list[Course]:
        """Return the courses of the other pieces that were ever seen."""
        return [each for each in self.courses if each is not course and (each.runs or each.start_mm is not None)]

    def depths_mm(self, places_mm: Array) -> Array:
        return depths_mm(self.layout, _as_points(places_mm))

    def fixture_gaps_mm(self, places_mm: Array) -> Array:
        """Return how far a piece at each place is from touching a fixture."""
        return gaps_mm(self.layout.fixtures, _as_points(places_mm)) - self.layout.radius_mm

    def clearances_mm(self, course: Course, times_s: Array, places_mm: Array) -> Array:
        """Return how far a piece at these times and places is from touching any fixture or other piece."""
        least_mm = self.fixture_gaps_mm(places_mm)
        for other in self.others(course):
            others_mm, slacks_mm = other.at(times_s)
            least_mm = np.fmin(least_mm, np.abs(places_mm - others_mm) - 2 * self.layout.radius_mm - slacks_mm / 2)
        return least_mm


def _as_points(places_mm: Array) -> Array:
    return np.stack([places_mm.real, places_mm.imag], axis=-1)
