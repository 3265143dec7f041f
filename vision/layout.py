"""The shape of a board in millimetres: where pieces slide, where they are shot from, and where they sink."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array

# Regulation sizes, as shares of the outer line's radius or of half the carrom square.
_DISC_SHARE, _HOLE_SHARE = 15.875 / 304.8, 17.45 / 304.8
_COIN_SHARE, _STRIKER_SHARE = 15.5 / 370, 20.65 / 370
# The base lines run this share of the way to their corner.
_BASE_LINE_SHARE = 0.85


@dataclass(frozen=True)
class RoundLayout:
    """A crokinole board. The methods take points of any leading shape."""

    rings_mm: tuple[float, float, float] = (101.6, 203.2, 304.8)
    line_widths_mm: tuple[float, float, float] = (1.6, 1.6, 1.6)
    surface_mm: float = 330.2
    shape: Literal["round"] = "round"

    @property
    def radius_mm(self) -> float:
        return _DISC_SHARE * self.rings_mm[2]

    @property
    def shot_radius_mm(self) -> float:
        return self.radius_mm

    def depth_mm(self, points_mm: ArrayLike) -> Array:
        """How far inside the edge of the surface; negative outside."""
        return self.surface_mm - _length(points_mm)

    def launch_gap_mm(self, points_mm: ArrayLike) -> Array:
        """How far from the nearest place that a shot may be played from."""
        return np.abs(_length(points_mm) - self.rings_mm[2])

    def sink_gap_mm(self, points_mm: ArrayLike) -> Array:
        """How far from the rim of the hole; negative over it."""
        return _length(points_mm) - _HOLE_SHARE * self.rings_mm[2]


@dataclass(frozen=True)
class SquareLayout:
    """A carrom board, with the same methods. Its sinks are the pockets."""

    half_mm: float = 370.0
    base_lines_mm: tuple[float, float] = (238.0, 270.0)
    pocket_mm: float = 53.7  # how far a pocket reaches from its corner, along the diagonal
    shape: Literal["square"] = "square"

    @property
    def radius_mm(self) -> float:
        return _COIN_SHARE * self.half_mm

    @property
    def shot_radius_mm(self) -> float:
        return _STRIKER_SHARE * self.half_mm

    def depth_mm(self, points_mm: ArrayLike) -> Array:
        return np.asarray(self.half_mm - np.abs(points_mm).max(axis=-1))

    def launch_gap_mm(self, points_mm: ArrayLike) -> Array:
        sizes = np.abs(points_mm)
        past_end_mm = np.maximum(sizes.min(axis=-1) - _BASE_LINE_SHARE * self.base_lines_mm[1], 0)
        return np.asarray(np.hypot(sizes.max(axis=-1) - sum(self.base_lines_mm) / 2, past_end_mm))

    def sink_gap_mm(self, points_mm: ArrayLike) -> Array:
        radius_mm = self.pocket_mm / (1 + math.sqrt(2))
        return _length(np.maximum(self.half_mm - radius_mm - np.abs(points_mm), 0)) - radius_mm


Layout = RoundLayout | SquareLayout


def _length(points_mm: ArrayLike) -> Array:
    points = np.asarray(points_mm, float)
    return np.asarray(np.hypot(points[..., 0], points[..., 1]))
