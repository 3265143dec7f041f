"""A carrom board as measured in one view."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from calibration.board import Calibration
from rules.carrom.layout import BASE_LINES_MM as BASE_LINES_MM
from rules.carrom.layout import HALF_MM as HALF_MM
from rules.carrom.layout import layout
from rules.layout import Layout

# A regulation board, from its centre.
OUTER_BASE_LINE_MM = BASE_LINES_MM[1]
FRAME_HEIGHT_MM = 22.0
FRAME_WIDTH_MM = 60.0
# A round pocket that touches both sides reaches this many radii from its corner.
POCKET_REACH = 1 + math.sqrt(2)

# Outward from the centre to each seat, anticlockwise from the x axis; and the corner to the left of each.
SIDES = np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])
CORNERS = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])
# Points times these are the same place as seen from each seat, and in a mirror. The first leaves them as they are.
EIGHT_TURNS = np.array([[side, side[::-1] * (-1, 1) * mirror] for mirror in (1, -1) for side in SIDES])


@dataclass(frozen=True, eq=False)
class CarromCalibration(Calibration):
    """A carrom board in one view. Its sides follow the axes, so the four seats are on the axes."""

    half_mm: float  # from the centre to the frame
    base_lines_mm: tuple[float, float]  # to the inner and the outer line
    # Where the surface is seen to end on each of SIDES. A frame on the camera's side hides a strip of it.
    edges_mm: tuple[float, float, float, float]
    pocket_mm: float  # how far a pocket reaches from its corner, along the diagonal

    @cached_property
    def layout(self) -> Layout:
        return layout(self.half_mm, self.base_lines_mm, self.pocket_mm / POCKET_REACH)

    @property
    def reach_mm(self) -> float:
        return self.half_mm + FRAME_WIDTH_MM / 2

    def lines_mm(self) -> list[Array]:
        steps = np.linspace(-1, 1, 21)[:, None]
        return [
            (side + steps * side[::-1]) * distance_mm
            for distance_mm in (*self.base_lines_mm, self.half_mm)
            for side in SIDES
        ]

    def handles_mm(self) -> Array:
        return np.asarray(CORNERS * self.half_mm)

    def to_pocket_mm(self, points_mm: ArrayLike) -> Array:
        """Return how far each point is from the nearest pocket's rim; negative over the pocket."""
        from_corner = self.half_mm - np.abs(np.asarray(points_mm, float))
        radius_mm = self.pocket_mm / POCKET_REACH
        round_pocket = np.linalg.norm(from_corner - radius_mm, axis=-1) - radius_mm
        # Some pockets are a quarter circle about the corner. This much of one lies within either shape.
        quarter = np.linalg.norm(np.maximum(from_corner, 0), axis=-1) - 0.85 * self.pocket_mm
        return np.asarray(np.minimum(round_pocket, quarter))
