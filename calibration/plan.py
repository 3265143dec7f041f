"""The board as it would look from straight above, with a known scale."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from calibration.camera import Camera

# The map is smooth, so it is computed at every eighth pixel and interpolated.
KNOT_PX = 8
# OpenCV samples the end of each row without its vector path, so rows shorter than this are joined.
SHORT_ROW = 64


class Plan:
    """A square view of the plane `height_mm` above the surface, centred on the board, with y up.

    Building one costs more than using it, so keep it for as long as the camera stays put.
    """

    def __init__(self, camera: Camera, reach_mm: float, mm_per_px: float, height_mm: float = 0.0) -> None:
        knots = math.ceil(2 * reach_mm / mm_per_px / KNOT_PX)
        self.size_px = knots * KNOT_PX
        self.mm_per_px = mm_per_px
        steps = (np.arange(-1, knots + 1) + 0.5) * KNOT_PX - 0.5
        self.source_px = between_knots(
            camera.to_px(self.to_mm(np.stack(np.meshgrid(steps, steps), axis=-1)), height_mm)
        )
        self.in_view = cv2.inRange(self.source_px, np.zeros(2), np.array(camera.size_px, float) - 1) > 0

    def view(self, image: Image) -> Image:
        """Resample a picture of the camera's size. Shrink the picture first if the plan is far coarser."""
        return resampled(image, self.source_px)

    def to_mm(self, plan_px: ArrayLike) -> Array:
        return np.asarray((np.asarray(plan_px, float) - (self.size_px - 1) / 2) * (self.mm_per_px, -self.mm_per_px))

    def to_px(self, points_mm: ArrayLike) -> Array:
        return np.asarray(np.asarray(points_mm, float) / (self.mm_per_px, -self.mm_per_px) + (self.size_px - 1) / 2)


def between_knots(knots_px: Array) -> Array:
    """Interpolate a map to every pixel. It is given at every KNOT_PX, with one knot to spare on each side."""
    knots_px, inner = np.clip(np.nan_to_num(knots_px), -3e4, 3e4).astype(np.float32), slice(KNOT_PX, -KNOT_PX)
    return np.ascontiguousarray(cv2.resize(knots_px, None, fx=KNOT_PX, fy=KNOT_PX)[inner, inner])


def resampled(image: Image, source_px: Array) -> Image:
    """Return a new picture, each of whose pixels comes from a point of this one."""
    if image.shape[2:] == (3,) and 6 * math.prod(source_px.shape[:2]) > math.prod(image.shape[:2]):
        # OpenCV samples four channels over twice as fast as three, which repays converting a small picture.
        return cv2.cvtColor(sample(cv2.cvtColor(image, cv2.COLOR_BGR2BGRA), source_px), cv2.COLOR_BGRA2BGR)
    return sample(image, source_px)


def sample(image: Image, points_px: Array) -> Image:
    """Return the picture's colour at each of a grid of points; past its edge, the edge's colour."""
    rows = points_px.astype(np.float32, copy=False).reshape(-1, points_px.shape[-2], 2)
    if rows.shape[1] < SHORT_ROW:
        rows = rows.reshape(-1, math.gcd(len(rows), 120) * rows.shape[1], 2)
    most_rows = 32000  # OpenCV's limit is 32767
    parts = [
        cv2.remap(image, rows[at : at + most_rows], None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for at in range(0, len(rows), most_rows)
    ]
    values = parts[0] if len(parts) == 1 else np.concatenate(parts)
    return np.asarray(values).reshape(points_px.shape[:-1] + image.shape[2:])


def shrunk_size(size_px: tuple[int, int], scale: float) -> tuple[int, int]:
    """Return a picture's size at `scale`, never larger than it is."""
    scale = min(scale, 1.0)
    return max(1, round(size_px[0] * scale)), max(1, round(size_px[1] * scale))


def shrink(image: Image, size_px: tuple[int, int]) -> Image:
    return image if size_px == size_of(image) else cv2.resize(image, size_px, interpolation=cv2.INTER_AREA)


def size_of(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]
