"""A layout's measurements for many points at once. Points are (..., 2) arrays, and each result is (...)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from rules.layout import Circle, LaunchLine, Layout


def depths_mm(layout: Layout, points_mm: ArrayLike) -> Array:
    """Return how far each point is inside the edge of the surface; negative outside."""
    outline = layout.outline
    reach_mm = np.abs(as_complex(points_mm)) if outline.is_round else np.abs(points_mm).max(axis=-1)
    return np.asarray(outline.half_mm - reach_mm)


def gaps_mm(circles: Sequence[Circle], points_mm: ArrayLike) -> Array:
    """Return how far each point is from the rim of the nearest circle: negative inside, and infinite with none."""
    centres, radii_mm = np.array([complex(*each.mm) for each in circles]), [each.radius_mm for each in circles]
    return np.asarray((np.abs(as_complex(points_mm)[..., None] - centres) - radii_mm).min(axis=-1, initial=np.inf))


def launch_gaps_mm(layout: Layout, points_mm: ArrayLike) -> Array:
    """Return how far each point is from the nearest place that a shot may be played from."""
    turns, distances_mm, halves_mm, is_arc = _columns(layout.launch_lines)
    points = as_complex(points_mm)[..., None] * turns  # (..., lines), turned so that each seat lies on the x axis
    on_arc = distances_mm * np.exp(1j * np.angle(points).clip(-halves_mm / distances_mm, halves_mm / distances_mm))
    on_straight = distances_mm + 1j * points.imag.clip(-halves_mm, halves_mm)
    return np.asarray(np.abs(points - np.where(is_arc, on_arc, on_straight)).min(axis=-1))


def as_complex(points_mm: ArrayLike) -> Array:
    """Convert (..., 2) points to (...) numbers x + iy, in which turns and lengths are single operations."""
    return np.ascontiguousarray(points_mm, float).view(complex)[..., 0]


@lru_cache(maxsize=8)
def _columns(lines: tuple[LaunchLine, ...]) -> tuple[Array, Array, Array, Array]:
    rows = [(line.seat_degrees, line.distance_mm, line.half_length_mm, line.is_arc) for line in lines]
    degrees, distances_mm, halves_mm, is_arc = np.transpose(rows)
    return np.exp(-1j * np.radians(degrees)), distances_mm, halves_mm, is_arc > 0
