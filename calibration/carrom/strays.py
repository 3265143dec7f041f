"""How far the printed base lines lie from where a calibration has them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.carrom.board import SIDES
from calibration.plan import sample


@dataclass(frozen=True)
class StrayParameters:
    search_mm: float = 9.0
    step_mm: float = 0.5
    line_eraser_mm: float = 10.0  # wider than the bold outer line
    # A line must stand out from the rest of the strip by this factor, and by this many grey levels.
    least_ratio: float = 1.5
    least_levels: float = 0.7


STRAYS = StrayParameters()


def strays_mm(image: Image, camera: Camera, base_lines_mm: tuple[float, float]) -> Array:
    """Return how far outward the lines lie, as (4 sides, 2 halves). It is NaN where they do not show."""
    reach_mm = STRAYS.search_mm + STRAYS.line_eraser_mm / 2
    offsets_mm = np.arange(-reach_mm, reach_mm + STRAYS.step_mm, STRAYS.step_mm)
    outward_mm = np.add.outer(base_lines_mm, offsets_mm)[..., None, None]
    along_mm = np.linspace(-0.7, 0.7, 48)[:, None] * base_lines_mm[1]
    points_mm = np.stack([outward_mm * side + along_mm * side[::-1] for side in SIDES])
    green = sample(image, camera.to_px(points_mm))[..., 1].astype(np.float32)
    green -= np.median(green, axis=2, keepdims=True)
    # By side, half, line and offset. The middle values leave out coins and lettering.
    profiles = np.sort(green.reshape(4, 2, -1, 2, 24), axis=-1)[..., 5:-5].mean(axis=-1).transpose(0, 3, 1, 2)
    rows = np.ascontiguousarray(profiles.reshape(16, -1))
    eraser = np.ones((1, round(STRAYS.line_eraser_mm / STRAYS.step_mm) + 1), np.uint8)
    dark, light = (cv2.morphologyEx(rows, hat, eraser) for hat in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT))
    ridges = dark if dark.max(axis=1).sum() >= light.max(axis=1).sum() else light
    ridges = cv2.GaussianBlur(ridges, (0, 0), 1 / STRAYS.step_mm, sigmaY=1e-3).reshape(4, 2, 2, -1)
    ridges = ridges.min(axis=2)  # both lines must show, or one could pass for the other
    peaks = ridges.max(axis=-1)
    weights = np.maximum(ridges - 0.7 * peaks[..., None], 0) + 1e-9
    middles_mm = (weights * offsets_mm).sum(axis=-1) / weights.sum(axis=-1)
    return np.where(peaks > STRAYS.least_ratio * np.median(ridges, axis=-1) + STRAYS.least_levels, middles_mm, np.nan)
