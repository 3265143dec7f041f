"""A crokinole board as measured in one view."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from calibration.board import Calibration
from rules.crokinole.layout import HOLE_MM as HOLE_MM
from rules.crokinole.layout import SURFACE_MM as SURFACE_MM
from rules.crokinole.layout import layout
from rules.layout import Layout

# A regulation board's radii.
OUTER_LINE_MM = 304.8
REGULATION_RINGS_MM = OUTER_LINE_MM * np.array([1, 2, 3]) / 3
# On any board, the surface ends between these distances past the outer line.
MARGINS_MM = (7.0, 48.0)
# How well the middle of a bold line is measured: one standard deviation, in millimetres plus pixels.
LINE_ERROR_MM, LINE_ERROR_PX = 0.08, 0.08
# The ditch's outer wall, in radii of the outer line.
DITCH_REACH = 1.27


@dataclass(frozen=True, eq=False)
class CrokinoleCalibration(Calibration):
    """A crokinole board in one view. The quadrant lines lie on the diagonals, so the four seats are on the axes."""

    rings_mm: tuple[float, float, float]  # to the middle of the inner, middle and outer line
    line_widths_mm: tuple[float, float, float]
    # How far each printed line strays outward from its circle, at even steps anticlockwise from the x axis.
    strays_mm: Array
    surface_mm: float  # to the edge of the playing surface
    # In the same steps: the doubt about each line's place that comes of not seeing it, as a standard deviation.
    line_doubts_mm: Array = field(default_factory=lambda: np.zeros((3, 1)))
    # How far the surface's edge is seen outward of `surface_mm`, in the same steps. Version 1 profiles lack it.
    rim_strays_mm: Array | None = None
    painted: bool = False  # the zones differ in colour, and have no lines between them

    def line_error_mm(self, ring_indexes: ArrayLike, points_mm: ArrayLike) -> Array:
        """Return one standard deviation of where a line (0 is the inner) lies beside each point, along the radius.

        It grows with the depth of a pixel there, and where the line is faint, hidden or burnt out.
        """
        points = np.asarray(points_mm, float)
        angles = np.arctan2(points[..., 1], points[..., 0])
        steps = self.line_doubts_mm.shape[1]
        doubts_mm = self.line_doubts_mm[
            np.asarray(ring_indexes), np.round(angles / (2 * np.pi) * steps).astype(int) % steps
        ]
        mm_per_px = self.camera.mm_per_px_along(points, np.stack([np.cos(angles), np.sin(angles)], axis=-1))
        return np.asarray(
            np.sqrt((LINE_ERROR_MM + LINE_ERROR_PX * mm_per_px) ** 2 + (self.fit_mm / 2) ** 2 + doubts_mm**2)
        )

    @cached_property
    def layout(self) -> Layout:
        return layout(self.rings_mm, self.line_widths_mm, self.surface_mm)

    @property
    def reach_mm(self) -> float:
        return self.rings_mm[2] * DITCH_REACH

    def lines_mm(self) -> list[Array]:
        circle = directions(181, endpoint=True)
        spokes = self.handles_mm() / self.rings_mm[2]
        return [circle * radius for radius in self.rings_mm] + [np.outer(self.rings_mm[1:], spoke) for spoke in spokes]

    def handles_mm(self) -> Array:
        return directions(8)[1::2] * self.rings_mm[2]


def oddness(rings_mm: Array) -> float:
    """Return how far the rings are from regulation. It settles ties, as between the outer line and the board's edge."""
    return float(np.abs(rings_mm[:2] / rings_mm[2] - (1 / 3, 2 / 3)).sum() * 2)


@lru_cache(maxsize=32)
def directions(count: int, endpoint: bool = False) -> Array:
    """Return `count` unit vectors, at even steps anticlockwise from the x axis."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=endpoint)
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    vectors.flags.writeable = False
    return vectors
