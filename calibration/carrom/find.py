"""Find a carrom board in a picture, unaided or from its four corners."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from calibration.arrays import Array, Image
from calibration.board import CalibrationError, Hints
from calibration.camera import Camera, project
from calibration.carrom import squares
from calibration.carrom.board import (
    CORNERS,
    HALF_MM,
    OUTER_BASE_LINE_MM,
    SIDES,
    CarromCalibration,
)
from calibration.carrom.frame import find_frame, find_pockets, is_one_surface, seen_edges
from calibration.carrom.markings import Markings, markings
from calibration.carrom.strays import strays_mm
from calibration.carrom.symmetry import PRINT_MM, Print
from calibration.plan import shrink, shrunk_size, size_of
from calibration.pose import locate

WORKING_PX = 1000
SMALLEST_PICTURE_PX = 120
GUESSES_TRIED = 6
# Cells that divide the print into a whole number of a plan's knots, from the coarsest.
COARSE_MM, MIDDLE_MM, FINE_MM = (2 * PRINT_MM / cells for cells in (64, 128, 256))
# See Markings.merit. No other guess is tried after a plain board.
LEAST_MERIT = 0.12
PLAIN_MERIT = 0.5
PLAIN_LINES = 0.45
NEAR_REGULATION_MM = (OUTER_BASE_LINE_MM - 12, OUTER_BASE_LINE_MM + 12)
# The share of the surface that must be in the picture.
LEAST_IN_VIEW = 0.7
# The base lines may be this far from where a calibration has them before it no longer fits.
MOST_STRAY_MM = 2.0
NO_BOARD = "No carrom board found. Keep the whole playing surface in view, or give its corners with --points."


def calibrate(image: Image, hints: Hints = Hints()) -> CarromCalibration:  # noqa: B008
    """Raises CalibrationError when the picture holds no usable carrom board."""
    if hints.points_px is not None:
        return _from_corners(image, hints)
    return _search(image, hints, None)


def refit(image: Image, calibration: CarromCalibration, hints: Hints = Hints()) -> CarromCalibration:  # noqa: B008
    """The same board after the camera or the board has moved. Each seat keeps its axis."""
    before = calibration.camera.resized(size_of(image))
    found = _search(image, replace(hints, size_mm=2 * calibration.half_mm), before)
    x, y = found.camera.to_mm(before.to_px((100, 0))) - found.camera.to_mm(before.to_px((0, 0)))
    return _turned(found, round(math.atan2(y, x) / (math.pi / 2)))


def fits(image: Image, calibration: CarromCalibration) -> bool:
    """Whether the base lines are still where the calibration has them. A hand may cover some."""
    camera = calibration.camera.resized(size_of(image))
    strays = strays_mm(image, camera, calibration.base_lines_mm)
    near = np.abs(strays) < MOST_STRAY_MM + calibration.fit_mm
    # Opposite sides vouch for one direction between them.
    return bool(min(near[0::2].sum(), near[1::2].sum()) >= 2 and near.sum() >= 0.7 * np.isfinite(strays).sum())


def _search(image: Image, hints: Hints, before: Camera | None) -> CarromCalibration:
    small = _working_copy(image)
    ink = Print(small)
    tried = [] if before is None else [_settle(small, ink, before.resized(size_of(small)))]
    if not tried or tried[0][1].merit < PLAIN_MERIT:
        for guess in _best_guesses(ink, squares.from_lines(small), squares.from_spots(ink.red)):
            tried.append(_settle(small, ink, Camera(size_of(small), guess)))
            if tried[-1][1].merit >= PLAIN_MERIT:
                break
    camera, found = max(tried, key=lambda attempt: attempt[1].merit)
    if found.merit < LEAST_MERIT:
        raise CalibrationError("no_board", NO_BOARD)
    camera = ink.align(camera, FINE_MM, 6, bend=True)
    return _measure(image, camera.resized(size_of(image)), markings(ink, camera, NEAR_REGULATION_MM), hints)


def _working_copy(image: Image) -> Image:
    size_px = shrunk_size(size_of(image), WORKING_PX / max(size_of(image)))
    if min(size_px) < SMALLEST_PICTURE_PX:
        raise CalibrationError("no_board", "The picture is too small or too narrow to show a carrom board.")
    return shrink(image, size_px)


def _best_guesses(ink: Print, *kinds: list[Array]) -> list[Array]:
    """The most symmetric guesses that differ from each other; the best of each kind come first."""
    ranked = [
        (score + (score == scores.max()), guess)
        for guesses in kinds
        if guesses
        for scores in [ink.glance(guesses)]
        for score, guess in zip(scores, guesses, strict=True)
    ]
    corners_mm = CORNERS * OUTER_BASE_LINE_MM
    chosen: list[Array] = []
    for _, guess in sorted(ranked, key=lambda entry: -entry[0]):
        apart = (np.abs(project(np.linalg.inv(other) @ guess, corners_mm)) - OUTER_BASE_LINE_MM for other in chosen)
        if all(np.abs(gaps_mm).max() > 2 * COARSE_MM for gaps_mm in apart):
            chosen.append(guess)
        if len(chosen) == GUESSES_TRIED:
            break
    return chosen


def _settle(image: Image, ink: Print, guess: Camera) -> tuple[Camera, Markings]:
    """Align a guess, and scale it so that its outer base lines are at their regulation place."""
    camera = ink.align(ink.align(guess, COARSE_MM, 6), MIDDLE_MM, 3)
    found = markings(ink, camera)
    if found.base_lines > PLAIN_LINES:  # otherwise they are worn away, and the guess knows better
        camera = _scaled(camera, OUTER_BASE_LINE_MM / found.outer_mm)
    camera = ink.align(ink.align(camera, MIDDLE_MM, 3), MIDDLE_MM, 4, bend=True)
    found = markings(ink, camera, NEAR_REGULATION_MM)
    square = squares.could_be_square(camera.to_px(CORNERS * PRINT_MM), SMALLEST_PICTURE_PX / 2)
    if not square or not is_one_surface(image, camera):
        found = replace(found, agreement=0.0)
    return camera, found


def _measure(image: Image, camera: Camera, found: Markings, hints: Hints) -> CarromCalibration:
    half_mm, edges_mm = find_frame(image, locate(camera, hints))
    steps_mm = np.linspace(-half_mm, half_mm, 21)
    if camera.sees(camera.to_px(np.stack(np.meshgrid(steps_mm, steps_mm), axis=-1))).mean() < LEAST_IN_VIEW:
        raise CalibrationError("partial_board", "Part of the carrom board is outside the picture. Show all of it.")
    scale = _half_mm(hints) / half_mm
    pocket_mm = find_pockets(image, camera, half_mm) * scale
    camera = locate(_scaled(camera, scale), hints)
    lines_mm = (found.inner_mm * scale, found.outer_mm * scale)
    strays = strays_mm(image, camera, lines_mm)
    fit_mm = math.sqrt(np.mean(np.nan_to_num(strays, nan=MOST_STRAY_MM) ** 2))
    right, top, left, bottom = map(float, edges_mm * scale)
    board = CarromCalibration(camera, fit_mm, _half_mm(hints), lines_mm, (right, top, left, bottom), pocket_mm)
    rightward = camera.to_px(SIDES * 100)[:, 0]
    return _turned(board, int(rightward.argmax()))


def _from_corners(image: Image, hints: Hints) -> CarromCalibration:
    """The user's corners are trusted, so this works on a board with no print at all."""
    corners_px = np.array(hints.points_px, float)
    if corners_px.shape != (4, 2) or not np.isfinite(corners_px).all():
        raise CalibrationError("bad_points", "Give four points: the corners of the playing surface.")
    if not squares.could_be_square(corners_px, SMALLEST_PICTURE_PX / 2):
        corners_px = corners_px[[0, 3, 2, 1]]  # given clockwise
    if not squares.could_be_square(corners_px, SMALLEST_PICTURE_PX / 2):
        raise CalibrationError("bad_points", "Those points make no square. Give the surface's four corners in order.")
    half_mm = _half_mm(hints)
    camera = locate(Camera(size_of(image), squares.from_corners(corners_px, CORNERS * half_mm)), hints)
    if not camera.sees(camera.to_px(CORNERS * half_mm / 2)).all():
        raise CalibrationError("bad_points", "Those points put much of the board outside the picture.")
    small = _working_copy(image)
    scale = half_mm / HALF_MM
    found = markings(Print(small), _scaled(camera, 1 / scale).resized(size_of(small)), (230.0, 310.0))
    lines_mm = (found.inner_mm * scale, found.outer_mm * scale)
    right, top, left, bottom = map(float, seen_edges(camera, np.array([half_mm]))[0])
    pocket_mm = find_pockets(image, camera, half_mm)
    return CarromCalibration(camera, MOST_STRAY_MM, half_mm, lines_mm, (right, top, left, bottom), pocket_mm)


def _half_mm(hints: Hints) -> float:
    return hints.size_mm / 2 if hints.size_mm else HALF_MM


def _scaled(camera: Camera, scale: float) -> Camera:
    """The same view with every length on the board `scale` times as many millimetres."""
    return replace(camera, homography=camera.homography @ np.diag([1 / scale, 1 / scale, 1]))


def _turned(board: CarromCalibration, quarters: int) -> CarromCalibration:
    right, top, left, bottom = (board.edges_mm[(side + quarters) % 4] for side in range(4))
    return replace(board, camera=board.camera.turned(quarters * math.pi / 2), edges_mm=(right, top, left, bottom))
