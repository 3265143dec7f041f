"""A crokinole board as measured in one view."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.arrays import Array
from calibration.board import Calibration

OUTER_LINE_MM = 304.8
# The ditch's outer wall, in radii of the outer line.
DITCH_REACH = 1.27


@dataclass(frozen=True, eq=False)
class CrokinoleCalibration(Calibration):
    """The quadrant lines lie on the diagonals, so the four seats are on the axes."""

    rings_mm: tuple[float, float, float]  # to the middle of the inner, middle and outer line
    line_widths_mm: tuple[float, float, float]
    # How far each printed line strays outward from its circle, at even steps anticlockwise from the x axis.
    strays_mm: Array
    surface_mm: float  # to the edge of the playing surface

    @property
    def reach_mm(self) -> float:
        return self.rings_mm[2] * DITCH_REACH

    def lines_mm(self) -> list[Array]:
        circle = directions(181, endpoint=True)
        spokes = self.handles_mm() / self.rings_mm[2]
        return [circle * radius for radius in self.rings_mm] + [np.outer(self.rings_mm[1:], spoke) for spoke in spokes]

    def handles_mm(self) -> Array:
        return directions(8)[1::2] * self.rings_mm[2]


@lru_cache(maxsize=32)
def directions(count: int, endpoint: bool = False) -> Array:
    """Unit vectors at even steps anticlockwise from the x axis."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=endpoint)
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    vectors.flags.writeable = False
    return vectors
