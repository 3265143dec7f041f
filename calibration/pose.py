"""Where the camera stands, from the homography and whatever else is known."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.board import Hints
from calibration.camera import Camera

# Face on, a view gives only focal length over height. People hold or mount a camera about this far
# from a board's centre, give or take this share.
USUAL_DISTANCE_MM = 930.0
DISTANCE_SPREAD = 0.28
# EXIF rounds the focal length to whole millimetres, and makers differ on which side of the frame it refers to.
FOCAL_SPREAD = 0.025
MEASURED_HEIGHT_SPREAD = 0.02
# How far from square and equal a well fitted homography leaves the board's axes.
SKEW_NOISE = 0.0008
# Lines that wander from the model were not drawn true, or the board is warped.
SKEW_PER_FIT_MM = 0.012
# Cropping moves the lens axis off the picture's centre. (Spread in diagonals, cost of assuming it.)
FRAMINGS = ((0.003, 0.0), (0.08, 9.0))


def locate(camera: Camera, hints: Hints, fit_mm: float = 0.05) -> Camera:
    """The camera with its position, and the doubt about its height, filled in."""
    skew_noise = SKEW_NOISE + SKEW_PER_FIT_MM * fit_mm
    fits = [_fit(camera, hints, skew_noise, spread, cost) for spread, cost in FRAMINGS]
    return min(fits, key=lambda fit: fit[0])[1]


def _fit(camera: Camera, hints: Hints, skew_noise: float, axis_spread: float, cost: float) -> tuple[float, Camera]:
    diagonal_px = math.hypot(*camera.size_px)

    def pose(lens: Array) -> tuple[Array, Array]:
        focal_px, (cx, cy) = diagonal_px * math.exp(lens[0]), camera.centre_px + lens[1:] * diagonal_px
        axes = np.array([[1, 0, -cx], [0, 1, -cy], [0, 0, focal_px]]) @ camera.homography
        lengths = np.linalg.norm(axes[:, :2], axis=0)
        x, y, origin = (axes / math.sqrt(lengths.prod())).T
        position = np.array([-x @ origin, -y @ origin, abs(np.linalg.det([x, y, origin]))])
        return position, np.array([2 * x @ y, x @ x - y @ y]) / 2

    def misfit(lens: Array) -> Array:
        position, skew = pose(lens)
        terms = [*skew / skew_noise, *lens[1:] / axis_spread]
        terms.append(math.log(np.linalg.norm(position) / USUAL_DISTANCE_MM) / DISTANCE_SPREAD)
        if hints.camera_height_mm:
            terms.append(math.log(position[2] / hints.camera_height_mm) / MEASURED_HEIGHT_SPREAD)
        elif hints.focal_px:
            # A cropped photo keeps an EXIF focal length that no longer fits its frame.
            spread = FOCAL_SPREAD + 2 * axis_spread * (cost > 0)
            terms.append((lens[0] - math.log(hints.focal_px / diagonal_px)) / spread)
        return np.array(terms)

    lens = np.array([math.log(USUAL_DISTANCE_MM * float(camera.px_per_mm()) / diagonal_px), 0.0, 0.0])
    for _ in range(12):
        now = misfit(lens)
        slopes = np.stack([(misfit(lens + nudge) - now) / 1e-5 for nudge in np.eye(3) * 1e-5], axis=1)
        step = np.clip(np.linalg.lstsq(slopes, -now, rcond=None)[0], -0.3, 0.3)
        lens += step
        if np.abs(step).max() < 1e-3:
            break
    x, y, z = map(float, pose(lens)[0])
    height_error = math.sqrt(np.linalg.inv(slopes.T @ slopes)[0, 0])
    return cost + float(np.sum(misfit(lens) ** 2)), replace(camera, position_mm=(x, y, z), height_error=height_error)
