"""From a picture to a checked calibration."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import CalibrationError, Hints
from calibration.camera import Camera
from calibration.crokinole import markings
from calibration.crokinole.board import OUTER_LINE_MM, CrokinoleCalibration, directions
from calibration.crokinole.fit import WINDOWS_MM, Fit, refine
from calibration.crokinole.search import guesses, oddness
from calibration.crokinole.trace import trace
from calibration.plan import shrink, shrunk_size, size_of
from calibration.pose import locate

# Finer than this, a picture shows only more grain.
LONGEST_SIDE_PX = 2600
# Shares of the way round on which a line must be found: every ring, and the three on average.
LEAST_COVER, LEAST_MEAN_COVER = 0.35, 0.55
# A fit this good is taken without another look at the picture, and one this good without another guess.
CONVINCING, BEYOND_DOUBT = 2.7, 3.5
# Quadrant lines this deep, as a share of a ring's depth, are surely there.
PLAIN_QUADRANT_LINES = 0.3
# The share of the way round on which the hole's rim must show.
LEAST_HOLE = 0.4
# With less of the scoring area in view, a score would mean little.
LEAST_IN_VIEW = 0.85
# Past this tilt, discs hide each other and the lines behind them.
STEEPEST_DEGREES = 76.0
# A disc is then eight pixels across.
LEAST_PX_PER_MM = 0.25
# A saved fit holds while its lines have moved less than this, on average over any side of the board.
STILL_MM, STILL_PX = 0.15, 0.15

NO_HINTS = Hints()
NO_BOARD = "No crokinole board found. Keep the whole outer line in view, in even light."


def calibrate(image: Image, hints: Hints = NO_HINTS) -> CrokinoleCalibration:
    """Find the board, unaided or from the four points of `hints`."""
    work = _working_copy(image)
    view = None if hints.points_px is None else Camera(size_of(image), _view(hints.points_px)).resized(size_of(work))
    return _finish(work, _search(work, view), size_of(image), hints, None)


def refit(image: Image, calibration: CrokinoleCalibration, hints: Hints = NO_HINTS) -> CrokinoleCalibration:
    """Find the same board after it or the camera has moved. Its axes stay with the same seats."""
    work, old = _working_copy(image), calibration.camera
    scale = calibration.rings_mm[2] / OUTER_LINE_MM
    start = _scaled(old.resized(size_of(work)), 1 / scale)
    fit = refine(work, start, np.array(calibration.rings_mm) / scale, (12.0, *WINDOWS_MM))
    if fit is None or _merit(work, fit) < CONVINCING:
        # So far from before, this may be another camera altogether.
        fit = _search(work, None)
    elif old.size_px == size_of(image) and not (hints.focal_px or hints.camera_height_mm):
        hints = _with_same_lens(hints, old)
    hints = replace(hints, size_mm=hints.size_mm or 2 * calibration.rings_mm[2])
    return _finish(work, fit, size_of(image), hints, start)


def fits(image: Image, calibration: CrokinoleCalibration) -> bool:
    """Whether the lines still lie where the calibration has them. Discs and hands on the board do not matter."""
    camera, count = calibration.camera, calibration.strays_mm.shape[1]
    if size_of(image) != camera.size_px:
        return False
    traced = trace(image, camera, np.array(calibration.rings_mm), 2.5, count, width=1)
    moves_mm, mm_per_px = traced.offsets_mm - calibration.strays_mm, 1 / float(camera.px_per_mm())
    near = traced.found & (np.abs(moves_mm) < 0.7 + 0.4 * mm_per_px)
    if near.sum() < LEAST_MEAN_COVER * max(traced.in_view.sum(), count):
        return False
    x, y = directions(count)[np.nonzero(near)[1]].T
    shifts = np.linalg.lstsq(np.stack([x, y, np.ones_like(x), x * x - y * y, 2 * x * y], 1), moves_mm[near], rcond=None)
    return bool(np.linalg.norm(shifts[0]) < STILL_MM + STILL_PX * mm_per_px)


def _with_same_lens(hints: Hints, old: Camera) -> Hints:
    """A bump does not change the focal length, so keep it if it was well known."""
    if old.height_error > 0.06:
        return hints
    x, y, z = old.position_mm
    # The first two columns of a homography times the camera's foot, plus the third, is the focal length's multiple.
    view = np.array([[1, 0, -old.centre_px[0]], [0, 1, -old.centre_px[1]], [0, 0, 1]]) @ old.homography
    down = view @ (x, y, 1)
    lens = np.column_stack([view[:, :2], down / z])
    squares = (lens * lens).sum(axis=1)
    return replace(hints, focal_px=math.sqrt(squares[:2].mean() / squares[2]))


def _working_copy(image: Image) -> Image:
    return shrink(image, shrunk_size(size_of(image), 1 / math.ceil(max(image.shape[:2]) / LONGEST_SIDE_PX)))


def _view(points_px: tuple[tuple[float, float], ...]) -> Array:
    points = np.array(points_px, np.float32)
    if points.shape == (4, 2) and np.isfinite(points).all():
        hull = cv2.convexHull(points).reshape(-1, 2)
        if len(hull) == 4 and cv2.contourArea(hull) > 0.1 * np.ptp(points, axis=0).max() ** 2:
            return np.asarray(cv2.getPerspectiveTransform(directions(4).astype(np.float32), hull))
    raise CalibrationError("bad_points", "Give the four points where the quadrant lines meet the outer line.")


def _search(image: Image, view: Camera | None) -> Fit:
    best, best_merit = None, 0.0
    for batch in guesses(image, None if view is None else view.homography):
        for guess in batch:
            fit = refine(image, guess.camera, guess.rings_mm)
            merit = 0.0 if fit is None or not _agrees(fit, view) else _merit(image, fit)
            if merit > best_merit:
                best, best_merit = fit, merit
            if best_merit >= BEYOND_DOUBT:
                break
        if best_merit >= CONVINCING:
            break
    if best is not None:
        return best
    if view is None:
        raise CalibrationError("no_board", NO_BOARD)
    raise CalibrationError(
        "bad_points", "No rings fit those four points. Put each where a quadrant line meets the outer line."
    )


def _agrees(fit: Fit, view: Camera | None) -> bool:
    """Whether the outer line is the one that the user pointed at."""
    if view is None:
        return True
    radii = np.linalg.norm(fit.camera.to_mm(view.to_px(directions(4))), axis=1)
    misses = radii / OUTER_LINE_MM - 1
    return bool(abs(misses.mean()) < 0.07 and np.abs(misses).max() < 0.2)


def _merit(image: Image, fit: Fit) -> float:
    """Up to 3 for rings found all the way round in one ink, and 1 for quadrant lines. 0 is no board."""
    covers, depths = fit.covers, fit.trace.usual_depths
    if covers.min() < LEAST_COVER or covers.mean() < LEAST_MEAN_COVER:
        return 0.0
    quadrants = min(markings.quadrant_lines(image, fit)[1] / PLAIN_QUADRANT_LINES, 1)
    # Plates, targets and table mats have rings too. Without quadrant lines, it takes a hole and no further rings.
    if quadrants < 0.8 and (markings.hole_share(image, fit) < LEAST_HOLE or _has_more_rings(image, fit)):
        return 0.0
    unlike = 0.3 * abs(math.log(depths[2] / depths[1]))
    # The board's edge can pass for the outer line, but has the ditch on its other side.
    edge_like = min(markings.step_across_outer_line(image, fit), 0.8)
    return float(covers.sum() + quadrants - unlike - edge_like - oddness(fit.rings_mm))


def _has_more_rings(image: Image, fit: Fit) -> bool:
    """Whether there are rings of the same ink in both zones, or two more outside."""
    traced = trace(image, fit.camera, OUTER_LINE_MM * np.array([3, 5, 8, 10]) / 6, 42, 36, width=1, ink=fit.trace.ink)
    ringed = (np.quantile(traced.depths, 0.2, axis=1) > 0.5 * fit.trace.usual_depths[1]).reshape(2, 2)
    return bool(ringed.all(axis=1).any())


def _finish(image: Image, fit: Fit, size_px: tuple[int, int], hints: Hints, old: Camera | None) -> CrokinoleCalibration:
    turn = _turn(fit.camera, markings.quadrant_lines(image, fit)[0], old)
    scale = (hints.size_mm or 2 * OUTER_LINE_MM) / (2 * OUTER_LINE_MM)
    fit_mm = float(np.sqrt(np.mean(fit.trace.offsets_mm[fit.on_line] ** 2)) * scale)
    camera = locate(_scaled(fit.camera.turned(turn).resized(size_px), scale), hints, fit_mm)
    _check_view(camera, scale)
    inner, middle, outer = map(float, fit.rings_mm * scale)
    widths = markings.line_widths(image, fit) * scale
    return CrokinoleCalibration(
        camera=camera,
        fit_mm=fit_mm,
        rings_mm=(inner, middle, outer),
        line_widths_mm=(float(widths[0]), float(widths[1]), float(widths[2])),
        strays_mm=markings.strays(fit, turn) * scale,
        surface_mm=markings.surface_radius(image, fit) * scale,
    )


def _turn(camera: Camera, quadrant_rad: float, old: Camera | None) -> float:
    """Of the four turns that put the quadrant lines on the diagonals, the nearest to before, or to upright."""
    centre_px = camera.to_px((0, 0))
    rightward = np.array([10.0, 0]) if old is None else old.to_px((10, 0)) - old.to_px((0, 0))
    x, y = camera.to_mm(centre_px + rightward)
    wanted = math.atan2(y, x)
    return wanted + (quadrant_rad - wanted) % (math.pi / 2) - math.pi / 4


def _scaled(camera: Camera, scale: float) -> Camera:
    return replace(camera, homography=camera.homography @ np.diag([1 / scale, 1 / scale, 1]))


def _check_view(camera: Camera, scale: float) -> None:
    equal_areas = np.sqrt(np.linspace(0.025, 0.975, 20))[:, None, None] * directions(72) * OUTER_LINE_MM * scale
    in_view = camera.sees(camera.to_px(equal_areas)).mean()
    if in_view < LEAST_IN_VIEW:
        message = f"Only {in_view:.0%} of the board is in the picture. Step back until the whole outer line is in view."
        raise CalibrationError("partial_board", message)
    if camera.tilt_degrees > STEEPEST_DEGREES:
        raise CalibrationError("no_board", "The board is seen from too low down to score. Hold the camera higher.")
    if camera.px_per_mm() * scale < LEAST_PX_PER_MM:
        raise CalibrationError("no_board", "The board is too small in the picture to score. Move closer.")
