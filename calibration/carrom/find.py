"""Find a carrom board in a picture, unaided or from its four corners."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Image
from calibration.board import NO_HINTS, CalibrationError, Hints
from calibration.camera import Camera, project
from calibration.carrom import squares
from calibration.carrom.board import (
    BASE_LINES_MM,
    CORNERS,
    HALF_MM,
    OUTER_BASE_LINE_MM,
    SIDES,
    CarromCalibration,
)
from calibration.carrom.frame import FRAME, find_frame, find_pockets, is_one_surface, seen_edges
from calibration.carrom.markings import Markings, markings
from calibration.carrom.strays import strays_mm
from calibration.carrom.surface import Surface, find_surface, trace_edge
from calibration.carrom.symmetry import PRINT_MM, Print
from calibration.plan import shrink, shrunk_size, size_of
from calibration.pose import locate


@dataclass(frozen=True)
class SearchParameters:
    working_px: int = 1000
    smallest_picture_px: int = 120
    guesses_tried: int = 6
    # Merits of the print: see Markings.merit. No other guess is tried after a plain board.
    least_merit: float = 0.12
    fair_merit: float = 0.25
    plain_merit: float = 0.5
    # Evidence of base lines: see Markings. Fainter ones are taken to be at their regulation place.
    faint_lines: float = 0.15
    plain_lines: float = 0.45
    # Print of less than fair merit must put the frame's corners this near a centred square.
    frame_slack_mm: float = 16.0
    # With no frame, it must be seen within this tilt: among steeper views some agree as well by chance.
    face_on_degrees: float = 48.0
    near_regulation_mm: tuple[float, float] = (OUTER_BASE_LINE_MM - 12, OUTER_BASE_LINE_MM + 12)
    base_line_range_mm: tuple[float, float] = (230.0, 310.0)  # of the outer, where the frame gives the scale
    least_in_view: float = 0.7  # the share of the surface that must be in the picture
    steepest_degrees: float = 66.0  # past this, the near frame hides the coins that touch it
    # The base lines, or the frame where none show, may be this far from their place while a calibration fits.
    most_stray_mm: float = 2.0
    most_frame_stray_mm: float = 3.0


SEARCH = SearchParameters()
# Cells that divide the print into a whole number of a plan's knots, from the coarsest.
COARSE_MM, MIDDLE_MM, FINE_MM = (2 * PRINT_MM / cells for cells in (64, 128, 256))
NO_BOARD = "No carrom board found. Keep the whole playing surface in view, or give its corners with --points."


def calibrate(image: Image, hints: Hints = NO_HINTS) -> CarromCalibration:
    """Find the board, unaided or from the corners in `hints`. Raises CalibrationError."""
    if hints.points_px is not None:
        return _from_corners(image, hints)
    return _search(image, hints, None)


def refit(image: Image, calibration: CarromCalibration, hints: Hints = NO_HINTS) -> CarromCalibration:
    """Fit the same board again after the camera or the board has moved. Each seat keeps its axis."""
    before = calibration.camera.resized(size_of(image))
    found = _search(image, replace(hints, size_mm=2 * calibration.half_mm), before)
    x, y = found.camera.to_mm(before.to_px((100, 0))) - found.camera.to_mm(before.to_px((0, 0)))
    return _turned(found, round(math.atan2(y, x) / (math.pi / 2)))


def fits(image: Image, calibration: CarromCalibration) -> bool:
    """Check whether the base lines, or the frame if they are worn away, lie where they did. A hand may cover some."""
    camera = calibration.camera.resized(size_of(image))
    strays = strays_mm(image, camera, calibration.base_lines_mm)
    near = np.abs(strays) < SEARCH.most_stray_mm + calibration.fit_mm
    # Opposite sides vouch for one direction between them.
    if min(near[0::2].sum(), near[1::2].sum()) >= 2 and near.sum() >= 0.7 * np.isfinite(strays).sum():
        return True
    return calibration.fit_mm >= SEARCH.most_stray_mm / 2 and _frame_fits(image, camera, calibration.edges_mm)


def _frame_fits(image: Image, camera: Camera, edges_mm: tuple[float, float, float, float]) -> bool:
    still = []
    for side, at_mm in zip(SIDES, edges_mm, strict=True):
        points_px = trace_edge(image, camera, side, at_mm, (2 * SEARCH.most_frame_stray_mm,) * 2)
        misses_mm = np.abs(camera.to_mm(points_px) @ side - at_mm)
        still.append(len(points_px) > 0 and np.median(misses_mm) < SEARCH.most_frame_stray_mm)
    return sum(still) >= 3


def _search(image: Image, hints: Hints, before: Camera | None) -> CarromCalibration:
    """Find the board by its print, or else by its frame. The view from `before` is tried first."""
    small = _working_copy(image)
    ink, surface = Print(small), None
    tried = [] if before is None else [_settle(small, ink, before.resized(size_of(small)))]
    if not tried or tried[0][1].merit < SEARCH.plain_merit:
        quads_px = squares.find_quadrilaterals(small)
        surface = find_surface(small, quads_px)
        for guess in _guesses(ink, surface, quads_px, size_of(small)):
            tried.append(_settle(small, ink, guess))
            camera, found = tried[-1]
            is_framed = (
                surface and surface.is_board and found.merit >= SEARCH.fair_merit and _agrees(camera, found, surface)
            )
            if is_framed or found.merit >= SEARCH.plain_merit:
                break
    if surface and surface.is_board:
        tried = [(camera, found) for camera, found in tried if _agrees(camera, found, surface)]
    else:
        tried = [(camera, found) for camera, found in tried if found.merit >= SEARCH.fair_merit or _is_face_on(camera)]
    if tried := [attempt for attempt in tried if attempt[1].merit >= SEARCH.least_merit]:
        camera = max(tried, key=lambda attempt: attempt[1].merit)[0]
        camera = ink.align(camera, FINE_MM, 6, bend=True)
        board = _from_print(
            image, camera.resized(size_of(image)), markings(ink, camera, SEARCH.near_regulation_mm), hints
        )
    elif surface and surface.is_board:
        board = _from_frame(image, ink, surface.camera.resized(size_of(image)), hints)
    else:
        raise CalibrationError("no_board", NO_BOARD)
    _check_view(board)
    rightward = board.camera.to_px(SIDES * 100)[:, 0]
    return _turned(board, int(rightward.argmax()))


def _guesses(ink: Print, surface: Surface | None, quads_px: Array, size_px: tuple[int, int]) -> Iterator[Camera]:
    """Yield rough views to try, the likeliest first."""
    if surface and surface.is_board:
        yield surface.camera
    for homography in _best_guesses(ink, squares.from_quadrilaterals(quads_px), squares.from_spots(ink.red)):
        yield Camera(size_px, homography)
    if surface and not surface.is_board:
        yield surface.camera


def _is_face_on(camera: Camera) -> bool:
    longer, shorter = np.linalg.svd(camera.steps_px(), compute_uv=False)
    return bool(shorter > math.cos(math.radians(SEARCH.face_on_degrees)) * longer)


def _agrees(camera: Camera, found: Markings, surface: Surface) -> bool:
    """Check whether a view found from the print fits this frame. The fainter the print, the better it must fit."""
    corners_mm = np.abs(camera.to_mm(surface.camera.to_px(CORNERS * HALF_MM)))
    is_outside = corners_mm.mean() > FRAME.range_mm[0]
    is_square = np.abs(corners_mm - corners_mm.mean()).max() < SEARCH.frame_slack_mm
    return bool(found.merit >= SEARCH.plain_merit or (is_outside and (is_square or found.merit >= SEARCH.fair_merit)))


def _working_copy(image: Image) -> Image:
    size_px = shrunk_size(size_of(image), SEARCH.working_px / max(size_of(image)))
    if min(size_px) < SEARCH.smallest_picture_px:
        raise CalibrationError("no_board", "The picture is too small or too narrow to show a carrom board.")
    return shrink(image, size_px)


def _best_guesses(ink: Print, *kinds: list[Array]) -> list[Array]:
    """Return the most symmetric guesses that differ from each other; the best of each kind come first."""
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
        if len(chosen) == SEARCH.guesses_tried:
            break
    return chosen


def _settle(image: Image, ink: Print, guess: Camera) -> tuple[Camera, Markings]:
    """Align a guess, and scale it so that its outer base lines are at their regulation place."""
    camera = ink.align(ink.align(guess, COARSE_MM, 6), MIDDLE_MM, 3)
    found = markings(ink, camera)
    if found.base_lines > SEARCH.plain_lines:  # otherwise they are worn away, and the guess knows better
        camera = camera.scaled(OUTER_BASE_LINE_MM / found.outer_mm)
    camera = ink.align(ink.align(camera, MIDDLE_MM, 3), MIDDLE_MM, 4, bend=True)
    found = markings(ink, camera, SEARCH.near_regulation_mm)
    square = squares.could_be_square(camera.to_px(CORNERS * PRINT_MM))
    if not square or not is_one_surface(image, camera):
        found = replace(found, agreement=0.0)
    return camera, found


def _from_print(image: Image, camera: Camera, found: Markings, hints: Hints) -> CarromCalibration:
    """Measure the frame round a view that puts the outer base line at its regulation place, and scale to it."""
    strays = strays_mm(image, camera, (found.inner_mm, found.outer_mm))
    fit_mm = math.sqrt(np.mean(np.nan_to_num(strays, nan=SEARCH.most_stray_mm) ** 2))
    half_mm, edges_mm = find_frame(image, locate(camera, hints, fit_mm))
    scale = _half_mm(hints) / half_mm
    pocket_mm = find_pockets(image, camera, half_mm) * scale
    right, top, left, bottom = map(float, edges_mm * scale)
    return CarromCalibration(
        camera=locate(camera.scaled(scale), hints, fit_mm),
        fit_mm=fit_mm * scale,
        half_mm=_half_mm(hints),
        base_lines_mm=(found.inner_mm * scale, found.outer_mm * scale),
        edges_mm=(right, top, left, bottom),
        pocket_mm=pocket_mm,
    )


def _from_frame(image: Image, ink: Print, camera: Camera, hints: Hints) -> CarromCalibration:
    """Measure what print there is inside a view that puts the frame at its regulation place."""
    found = markings(ink, camera.resized(size_of(ink.all)), SEARCH.base_line_range_mm)
    half_mm = _half_mm(hints)
    scale = half_mm / HALF_MM
    pocket_mm = find_pockets(image, camera, HALF_MM) * scale
    camera = locate(camera.scaled(scale), hints, SEARCH.most_stray_mm)
    right, top, left, bottom = map(float, seen_edges(camera, np.array([half_mm]))[0])
    inner_mm, outer_mm = (found.inner_mm, found.outer_mm) if found.base_lines > SEARCH.faint_lines else BASE_LINES_MM
    lines_mm = (inner_mm * scale, outer_mm * scale)
    return CarromCalibration(camera, SEARCH.most_stray_mm, half_mm, lines_mm, (right, top, left, bottom), pocket_mm)


def _check_view(board: CarromCalibration) -> None:
    camera, steps_mm = board.camera, np.linspace(-board.half_mm, board.half_mm, 21)
    if camera.sees(camera.to_px(np.stack(np.meshgrid(steps_mm, steps_mm), axis=-1))).mean() < SEARCH.least_in_view:
        raise CalibrationError("partial_board", "Part of the carrom board is outside the picture. Show all of it.")
    if camera.tilt_degrees > SEARCH.steepest_degrees:
        raise CalibrationError("no_board", "The board is seen from too low down to score. Hold the camera higher.")


def _from_corners(image: Image, hints: Hints) -> CarromCalibration:
    """Fit a board to the user's corners. They are trusted, so this works on a board with no print at all."""
    corners_px = np.array(hints.points_px, float)
    if corners_px.shape != (4, 2) or not np.isfinite(corners_px).all():
        raise CalibrationError("bad_points", "Give four points: the corners of the playing surface.")
    if not squares.could_be_square(corners_px):
        corners_px = corners_px[[0, 3, 2, 1]]  # given clockwise
    if not squares.could_be_square(corners_px):
        raise CalibrationError("bad_points", "Those points make no square. Give the surface's four corners in order.")
    camera = Camera(size_of(image), squares.from_corners(corners_px, CORNERS * HALF_MM))
    if not camera.sees(camera.to_px(CORNERS * HALF_MM / 2)).all():
        raise CalibrationError("bad_points", "Those points put much of the board outside the picture.")
    return _from_frame(image, Print(_working_copy(image)), camera, hints)


def _half_mm(hints: Hints) -> float:
    return hints.size_mm / 2 if hints.size_mm else HALF_MM


def _turned(board: CarromCalibration, quarters: int) -> CarromCalibration:
    """Turn the board's axes anticlockwise by quarter turns."""
    right, top, left, bottom = (board.edges_mm[(side + quarters) % 4] for side in range(4))
    return replace(board, camera=board.camera.turned(quarters * math.pi / 2), edges_mm=(right, top, left, bottom))
