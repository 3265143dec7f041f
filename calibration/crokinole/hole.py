"""The centre hole: a circle of known size whose inside differs from the wood most of the way round."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.crokinole.board import HOLE_MM, directions
from calibration.filters import is_peak, log_levels
from calibration.plan import sample


@dataclass(frozen=True)
class HoleParameters:
    cell_mm: float = 1.5
    # The colour is compared this far inside and outside the rim.
    inside_mm: float = 3.0
    outside_mm: float = 5.0
    directions: int = 16
    # The rim counts by this share of it that shows least: its lit side may have the wood's own colour.
    weakest_share: float = 0.6
    noise: float = 0.02  # in log colour
    least_contrast: float = 1.3  # over the wood just outside


HOLE = HoleParameters()


def find_holes(image: Image, rough: Camera, reach_mm: tuple[float, float], most: int = 1) -> list[Array]:
    """Return the pixels where the hole may be, the plainest first, within `reach_mm` of the centre in x and y."""
    margin = round((HOLE_MM + 3 * HOLE.outside_mm) / HOLE.cell_mm)
    xs, ys = (np.arange(-n, n + 1) * HOLE.cell_mm for n in (round(mm / HOLE.cell_mm) + margin for mm in reach_mm))
    source_px = rough.to_px(np.stack(np.meshgrid(xs, ys), axis=-1))
    levels = cv2.GaussianBlur(log_levels(sample(image, source_px)), (0, 0), 0.7)

    def circle(radius_mm: float) -> Array:
        """Sample the colours on a circle round every place where the centre may be."""
        corners = (directions(HOLE.directions) * radius_mm / HOLE.cell_mm).round().astype(int) + margin
        return np.stack([levels[y : y + len(ys) - 2 * margin, x : x + len(xs) - 2 * margin] for x, y in corners])

    def difference(one: Array, other: Array) -> Array:
        return np.asarray(np.sqrt(np.square(one - other) @ np.full(3, 1 / 3, np.float32)))

    outside = circle(HOLE_MM + HOLE.outside_mm)
    rims = np.sort(difference(circle(HOLE_MM - HOLE.inside_mm), outside), axis=0)
    ground = difference(outside, circle(HOLE_MM + 2.5 * HOLE.outside_mm))
    ground = np.sort(ground, axis=0)[: round(0.75 * HOLE.directions)].mean(axis=0)
    contrast = rims[: round(HOLE.weakest_share * HOLE.directions)].mean(axis=0) / (ground + HOLE.noise)
    contrast = cv2.GaussianBlur(contrast, (0, 0), 1.0)
    peaks = np.argwhere(is_peak(contrast, 9, 9) & (contrast > HOLE.least_contrast))
    peaks = peaks[np.argsort(-contrast[tuple(peaks.T)])[:most]]
    return [source_px[row + margin, column + margin] for row, column in peaks]
