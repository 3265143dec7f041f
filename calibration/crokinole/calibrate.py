"""From a picture to a checked calibration."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import NO_HINTS, CalibrationError, Hints
from calibration.camera import Camera
from calibration.crokinole import markings
from calibration.crokinole.board import OUTER_LINE_MM, CrokinoleCalibration, directions
from calibration.crokinole.fit import FIT, Fit, Model
from calibration.crokinole.landmarks import landmarks_near
from calibration.crokinole.search import search, settle
from calibration.plan import shrink, shrunk_size, size_of
from calibration.pose import locate, with_same_lens


@dataclass(frozen=True)
class ViewLimits:
    longest_side_px: int = 2600  # finer than this, a picture shows only more grain
    least_in_view: float = 0.85  # of the scoring area; with less, a score would mean little
    # From overhead, at the far side of the outer line. Past this, a disc hides five times its height of the board.
    steepest_degrees: float = 79.0
    least_px_per_mm: float = 0.25  # a disc is then eight pixels across
    refit_reach_mm: float = 12.0  # a board that has moved farther is searched for afresh


LIMITS = ViewLimits()
NO_BOARD = "No crokinole board found. Keep the whole outer line in view, in even light."


def calibrate(image: Image, hints: Hints = NO_HINTS) -> CrokinoleCalibration:
    """Find the board, unaided or from the four points of `hints`."""
    work = _working_copy(image)
    if hints.points_px is None:
        fit: Fit | None = _search(work)
    else:
        fit = search(work, Camera(size_of(image), _view(hints.points_px)).resized(size_of(work)))
    if fit is None:
        message = "No rings fit those four points. Put each where a quadrant line meets the outer line."
        raise CalibrationError("bad_points", message)
    return _finish(work, fit, size_of(image), hints, None)


def refit(image: Image, calibration: CrokinoleCalibration, hints: Hints = NO_HINTS) -> CrokinoleCalibration:
    """Find the same board after it or the camera has moved. Its axes stay with the same seats."""
    work, old = _working_copy(image), calibration.camera
    scale = OUTER_LINE_MM / calibration.rings_mm[2]
    camera, rings_mm = old.resized(size_of(work)).scaled(scale), np.multiply(calibration.rings_mm, scale)
    start = Model(camera, rings_mm, calibration.surface_mm * scale, painted=calibration.painted)
    windows_mm = (LIMITS.refit_reach_mm, *FIT.windows_mm)
    near = settle(work, start, None, windows_mm) or settle(work, start, landmarks_near(work, camera, rings_mm))
    if near and near.evidence.is_convincing:
        fit = near.fit
        if old.size_px == size_of(image):
            hints = with_same_lens(hints, old)
    else:  # so far from before, this may be another camera altogether
        fit = _search(work)
    hints = replace(hints, size_mm=hints.size_mm or 2 * calibration.rings_mm[2])
    return _finish(work, fit, size_of(image), hints, camera)


def _search(image: Image) -> Fit:
    if fit := search(image):
        return fit
    raise CalibrationError("no_board", NO_BOARD)


def _working_copy(image: Image) -> Image:
    return shrink(image, shrunk_size(size_of(image), 1 / math.ceil(max(image.shape[:2]) / LIMITS.longest_side_px)))


def _view(points_px: tuple[tuple[float, float], ...]) -> Array:
    """Return the homography from the unit circle to four points, given in any order."""
    points = np.array(points_px, np.float32)
    if points.shape == (4, 2) and np.isfinite(points).all():
        hull = cv2.convexHull(points).reshape(-1, 2)
        if len(hull) == 4 and cv2.contourArea(hull) > 0.1 * np.ptp(points, axis=0).max() ** 2:
            return np.asarray(cv2.getPerspectiveTransform(directions(4).astype(np.float32), hull))
    raise CalibrationError("bad_points", "Give the four points where the quadrant lines meet the outer line.")


def _finish(image: Image, fit: Fit, size_px: tuple[int, int], hints: Hints, old: Camera | None) -> CrokinoleCalibration:
    """Turn and scale the fit, place the camera, and measure the rest of the board."""
    turn = _turn(image, fit, old)
    scale = (hints.size_mm or 2 * OUTER_LINE_MM) / (2 * OUTER_LINE_MM)
    fit_mm = markings.misfit_mm(fit) * scale
    camera = locate(fit.camera.turned(turn).resized(size_px).scaled(scale), hints, fit_mm)
    _check_view(camera, scale)
    inner, middle, outer = map(float, fit.rings_mm * scale)
    inner_width, middle_width, outer_width = map(float, markings.line_widths(image, fit) * scale)
    surface_mm = markings.surface_radius(image, fit)
    return CrokinoleCalibration(
        camera=camera,
        fit_mm=fit_mm,
        rings_mm=(inner, middle, outer),
        line_widths_mm=(inner_width, middle_width, outer_width),
        strays_mm=markings.strays(fit, turn) * scale,
        surface_mm=surface_mm * scale,
        line_doubts_mm=markings.line_doubts(fit, turn) * scale,
        rim_strays_mm=markings.trace_rim(image, fit.camera.turned(turn), surface_mm).offsets_mm[0] * scale,
        painted=fit.model.painted,
    )


def _turn(image: Image, fit: Fit, old: Camera | None) -> float:
    """Choose, of the four turns that put the quadrant lines on the diagonals, the nearest to before or to upright."""
    camera = fit.camera
    centre_px = camera.to_px((0, 0))
    rightward = np.array([10.0, 0]) if old is None else old.to_px((10, 0)) - old.to_px((0, 0))
    x, y = camera.to_mm(centre_px + rightward)
    wanted = math.atan2(y, x)
    # Another camera's picture says nothing of where this one's quadrant lines are.
    is_same_view = old is not None and _shift_mm(old, camera) < 4 * LIMITS.refit_reach_mm
    quadrant_rad = markings.quadrant_angle(image, fit, wanted + math.pi / 4 if is_same_view else None)
    return wanted + (quadrant_rad - wanted) % (math.pi / 2) - math.pi / 4


def _shift_mm(old: Camera, new: Camera) -> float:
    """Return how far the outer line has moved across the board, at most."""
    radii_mm = np.linalg.norm(new.to_mm(old.to_px(directions(8) * OUTER_LINE_MM)), axis=1)
    return float(np.abs(radii_mm - OUTER_LINE_MM).max())


def _check_view(camera: Camera, scale: float) -> None:
    """Raise CalibrationError if too little of the board is in view, or it is seen from too low or too far."""
    equal_areas = np.sqrt(np.linspace(0.025, 0.975, 20))[:, None, None] * directions(72) * OUTER_LINE_MM * scale
    in_view = camera.sees(camera.to_px(equal_areas)).mean()
    if in_view < LIMITS.least_in_view:
        message = f"Only {in_view:.0%} of the board is in the picture. Step back until the whole outer line is in view."
        raise CalibrationError("partial_board", message)
    x, y, z = camera.position_mm
    if math.degrees(math.atan2(math.hypot(x, y) + OUTER_LINE_MM * scale, z)) > LIMITS.steepest_degrees:
        raise CalibrationError("no_board", "The board is seen from too low down to score. Hold the camera higher.")
    if camera.px_per_mm() * scale < LIMITS.least_px_per_mm:
        raise CalibrationError("no_board", "The board is too small in the picture to score. Move closer.")
