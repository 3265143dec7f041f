"""One model of the view, the lens and the rings, fitted to the printed lines."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.crokinole.board import OUTER_LINE_MM, directions
from calibration.crokinole.trace import Trace, trace

DIRECTIONS = 180
WINDOWS_MM = (7.0, 4.0, 2.5)
# In a centred view, distortion and the rings' radii look alike, so both are held loosely to what is usual.
# Wide lenses bend lines outward, often by much; phones correct theirs, and overshoot by little.
BARREL_SPREAD, PINCUSHION_SPREAD = 0.08, 0.02
RADIUS_SPREAD_MM = 2.0
# Neighbouring directions err together: this many count as one measurement.
DIRECTIONS_PER_MEASUREMENT = 6
# A line found within this of the model is on it: hand-drawn rings wander so much.
ON_LINE_MM, ON_LINE_PX = 0.7, 0.4


@dataclass(frozen=True)
class Fit:
    camera: Camera
    rings_mm: Array
    trace: Trace  # its offsets are from this model

    @property
    def on_line(self) -> Array:
        limit_mm = ON_LINE_MM + ON_LINE_PX / float(self.camera.px_per_mm())
        return np.asarray(self.trace.found & (np.abs(self.trace.offsets_mm) < limit_mm))

    @property
    def covers(self) -> Array:
        """For each ring, the share of what is in view that has a line on the model."""
        return np.asarray(self.on_line.sum(axis=1) / np.maximum(self.trace.in_view.sum(axis=1), 1))


def refine(image: Image, camera: Camera, rings_mm: Array, windows_mm: tuple[float, ...] = WINDOWS_MM) -> Fit | None:
    """None if there is too little line to fit."""
    ink = None
    for window_mm in windows_mm:
        traced = trace(image, camera, rings_mm, window_mm, DIRECTIONS, ink=ink)
        ink, found = traced.ink, traced.found
        if found.sum(axis=1).min() < DIRECTIONS / 10:
            return None
        points_px = camera.to_px((rings_mm[:, None] + traced.offsets_mm)[..., None] * directions(DIRECTIONS))
        camera, rings_mm = _solve(camera, rings_mm, points_px[found], np.nonzero(found)[0], window_mm)
        if not _is_possible(camera, rings_mm):
            return None
    offsets_mm = np.linalg.norm(camera.to_mm(points_px), axis=-1) - rings_mm[:, None]
    return Fit(camera, rings_mm, replace(traced, offsets_mm=offsets_mm))


def _solve(camera: Camera, rings_mm: Array, points_px: Array, rings: Array, window_mm: float) -> tuple[Camera, Array]:
    """Reweighted Gauss-Newton. Circles cannot show how the board is turned, so that is left as it is."""
    regulation_mm = OUTER_LINE_MM * np.array([1, 2]) / 3
    for reach_mm in window_mm * np.array([1, 0.5, 0.3, 0.2, 0.15]):
        points_mm = camera.to_mm(points_px)
        radii = np.hypot(*points_mm.T)
        misses, (x, y), r = radii - rings_mm[rings], points_mm.T / radii, radii / OUTER_LINE_MM
        bent = np.hypot(*replace(camera, distortion=camera.distortion + 1e-3).to_mm(points_px).T)
        view_slopes = [r * x * x, r * y * y, 2 * r * x * y, x, y, -r * r * x, -r * r * y]
        slopes = np.stack([*view_slopes, (bent - radii) / 1e-3, -1.0 * (rings == 0), -1.0 * (rings == 1)], axis=1)
        noise_mm = max(1.5 * float(np.median(np.abs(misses))), 0.08)
        weights = 1 / (1 + (misses / reach_mm) ** 2) ** 2 / (noise_mm**2 * DIRECTIONS_PER_MEASUREMENT)
        # A toy board's rings are far from regulation, and then say nothing about the lens.
        strays = np.array([camera.distortion, *(rings_mm[:2] - regulation_mm)])
        lens_spread = BARREL_SPREAD if camera.distortion > 0 else PINCUSHION_SPREAD
        holds = 1 / np.array([lens_spread, RADIUS_SPREAD_MM, RADIUS_SPREAD_MM]) ** 2
        holds[1:] /= 1 + (np.abs(strays[1:]).max() / (3 * RADIUS_SPREAD_MM)) ** 6
        normal = slopes.T @ (slopes * weights[:, None]) + np.diag([*[1e-4] * 7, *holds])
        step = -np.linalg.solve(normal, slopes.T @ (weights * misses) + np.concatenate([np.zeros(7), holds * strays]))
        a, b, c, tx, ty, px, py = step[:7] / OUTER_LINE_MM
        nudge = [
            [1 + a, c, tx * OUTER_LINE_MM],
            [c, 1 + b, ty * OUTER_LINE_MM],
            [px / OUTER_LINE_MM, py / OUTER_LINE_MM, 1],
        ]
        homography = camera.homography @ np.linalg.inv(nudge)
        camera = replace(
            camera, homography=homography / homography[2, 2], distortion=float(camera.distortion + step[7])
        )
        rings_mm = rings_mm + np.array([step[8], step[9], 0])
    return camera, rings_mm


def _is_possible(camera: Camera, rings_mm: Array) -> bool:
    """Whether a camera above a board, with an ordinary lens, could see this."""
    view = camera.homography
    horizon_mm = 1 / (np.hypot(view[2, 0], view[2, 1]) + 1e-12)
    return bool(
        np.isfinite(view).all()
        and np.linalg.det(view) < 0
        and horizon_mm > 1.3 * OUTER_LINE_MM
        and -0.14 < camera.distortion < 0.7
        and np.diff([0, *rings_mm]).min() > 0.12 * OUTER_LINE_MM
    )
