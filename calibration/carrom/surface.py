"""The playing surface by itself: a square of plain wood inside a frame, with a pocket in each corner.

This finds a board whose print is worn away, and gives the search by print a good start from the side.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.optimize import least_squares

from calibration.arrays import Array, Image
from calibration.board import NO_HINTS
from calibration.camera import Camera
from calibration.carrom import squares
from calibration.carrom.board import CORNERS, HALF_MM, SIDES
from calibration.carrom.frame import FRAME, log_colours, pocket_contrasts, seen_edges
from calibration.filters import is_peak, nearby_max
from calibration.plan import size_of
from calibration.pose import locate


@dataclass(frozen=True)
class SurfaceParameters:
    """Colours are compared in log levels."""

    guesses_tried: int = 3
    # Where a guessed edge's colours are read: outside it, inside past the frame's wall and shadow, and well inside.
    sides_mm: tuple[float, float, float] = (10.0, -28.0, -75.0)
    plain_wood: float = 0.15  # how much the wood may change between the frame and the base lines
    # How far inward and outward of its place each pass looks for an edge. A guess may have the frame's outside for one.
    windows_mm: tuple[tuple[float, float], ...] = ((100.0, 40.0), (70.0, 40.0), (16.0, 16.0))
    lost_side_mm: tuple[float, float] = (200.0, 450.0)  # likewise, where a guess has no edge near one of its sides
    same_guess_mm: float = 25.0
    places: int = 40  # along each side, clear of the pockets
    on_edge_mm: float = 2.5
    # The share of a side along which its edge must show to be used, and to count as a sign of a board.
    least_edge_cover: float = 0.4
    plain_edge_cover: float = 0.68
    edge_error_mm: float = 6.0  # of one point, widened because neighbours err together
    corner_spread_mm: float = 120.0  # of a guess, which holds a side that is out of view
    distortion_spread: float = 0.05
    least_pocket: float = 0.13
    # Coins, hands and print aside, this share of the surface is within this of its smoothly changing colour.
    least_plain_share: float = 0.65
    least_plain_margin: float = 0.45  # and this share of the strip along each side
    plain_colour: float = 0.12
    least_px_per_mm: float = 0.17  # a pocket is then seven pixels across; any speck would do for a smaller one
    steepest_degrees: float = 68.0


SURFACE = SurfaceParameters()


@dataclass(frozen=True)
class Surface:
    camera: Camera  # the foot of the frame is at HALF_MM
    edge_covers: Array  # for each of SIDES, the share of it along which the edge shows
    pockets: Array  # for each of CORNERS, how far its colour is from the wood's

    @property
    def merit(self) -> float:
        """Up to 1 for the edges, and 1 for the pockets."""
        return float(self.edge_covers.mean() + np.minimum(self.pockets / (2 * SURFACE.least_pocket), 1).mean())

    @property
    def is_board(self) -> bool:
        """Whether this needs no print to back it up. A hand or the picture's edge may hide a side and a pocket."""
        sides = int((self.edge_covers >= SURFACE.plain_edge_cover).sum())
        pockets = np.minimum(self.pockets / SURFACE.least_pocket, 1) ** 2
        return bool(sides >= 3 and sides + pockets.sum() >= 7)


def find_surface(image: Image, quads_px: Array) -> Surface | None:
    """Return the best surface near any of these anticlockwise quadrilaterals."""
    smooth = cv2.medianBlur(image, 5)  # without lines and grain
    guesses = [Camera(size_of(image), squares.from_corners(quad, CORNERS * HALF_MM)) for quad in quads_px]
    best, tried = None, list[Camera]()
    for index in np.argsort(-_promise(smooth, guesses)):
        corners_px = quads_px[index]
        if any(np.abs(np.abs(other.to_mm(corners_px)) - HALF_MM).max() < SURFACE.same_guess_mm for other in tried):
            continue
        tried.append(guesses[index])
        found = fit_surface(smooth, guesses[index])
        if found and (best is None or found.merit > best.merit):
            best = found
        if len(tried) == SURFACE.guesses_tried or (best and best.merit > 1.8):
            break
    return best


def fit_surface(smooth: Image, camera: Camera) -> Surface | None:
    """Return the surface near a rough view, or None if it is not plain or no camera could see it so."""
    seen_mm = np.full(4, HALF_MM)
    for window_mm in SURFACE.windows_mm:
        edges = [trace_edge(smooth, camera, side, at_mm, window_mm) for side, at_mm in zip(SIDES, seen_mm, strict=True)]
        lost = [number for number, points in enumerate(edges) if not len(points)]
        if len(lost) > 2:
            return None
        if len(lost) == 1 and window_mm == SURFACE.windows_mm[0]:
            edges[lost[0]] = trace_edge(smooth, camera, SIDES[lost[0]], HALF_MM, SURFACE.lost_side_mm)
        camera = _through(camera, edges, seen_mm)
        if not squares.could_be_square(camera.to_px(CORNERS * HALF_MM)):
            return None
        # The near frame hides a strip, so the square that shows is smaller than the surface.
        camera = locate(camera, NO_HINTS, SURFACE.on_edge_mm)
        if camera.tilt_degrees > SURFACE.steepest_degrees:
            return None
        seen_mm = seen_edges(camera, np.array([HALF_MM]))[0]
        camera = _through(camera, edges, seen_mm)
    if camera.px_per_mm() < SURFACE.least_px_per_mm or not _is_plain(smooth, camera) or _goes_on(smooth, camera):
        return None
    covers = np.array([len(points) / SURFACE.places for points in edges])
    return Surface(camera, covers, pocket_contrasts(smooth, camera, seen_mm))


def trace_edge(image: Image, camera: Camera, side: Array, at_mm: float, window_mm: tuple[float, float]) -> Array:
    """Return the pixels of the first straight change of colour outward on one side; empty if it has none."""
    along = np.linspace(-1, 1, SURFACE.places)
    offsets_mm = np.arange(-window_mm[0] - 8, window_mm[1] + 9)
    points_mm = (at_mm + offsets_mm)[:, None] * side + (0.75 * at_mm * along)[:, None, None] * side[::-1]
    points_px = camera.to_px(points_mm)
    colours = log_colours(image, points_px)
    change = np.linalg.norm(colours[:, 10:-6] - colours[:, 6:-10], axis=-1)
    # Past a bold base line, the wood's colour comes back.
    lasting = np.linalg.norm(colours[:, 16:] - colours[:, :-16], axis=-1)
    peaks = is_peak(change, 1, 7) & camera.sees(points_px[:, 8:-8])
    boldness = np.clip((np.minimum(change, lasting) - FRAME.faint_edge / 3) / (FRAME.bold_edge / 2), 0, 1) * peaks
    weights = np.sqrt(boldness) * (FRAME.behind_edge ** (np.cumsum(boldness, axis=1) - boldness) + 0.1)
    reach = round(SURFACE.on_edge_mm)
    nearby = nearby_max(weights, 1, 2 * reach + 1) + weights
    # Every straight line across the window, by its middle and its slant.
    middles, slants = np.meshgrid(np.arange(0, weights.shape[1], 2), np.linspace(-0.5, 0.5, 41) * min(window_mm[0], 80))
    lines = np.round(middles.reshape(-1, 1) + slants.reshape(-1, 1) * along).astype(int).clip(0, weights.shape[1] - 1)
    rows = np.arange(SURFACE.places)
    line = lines[nearby[rows, lines].sum(axis=1).argmax()]
    weights *= np.abs(np.arange(weights.shape[1]) - line[:, None]) <= reach + 1
    found = weights.max(axis=1) > 0
    if found.mean() < SURFACE.least_edge_cover:
        return np.zeros((0, 2))
    return np.asarray(points_px[rows, weights.argmax(axis=1) + 8][found])


def _through(camera: Camera, edges: list[Array], seen_mm: Array) -> Camera:
    """Return the view and lens that put each side's points at its distance from the centre.

    The nine unknowns are eight entries of a homography, in half sides, and a change of distortion.
    """
    points_px = np.concatenate(edges)
    if not len(points_px):
        return camera
    sides = np.repeat(np.arange(4), [len(points) for points in edges])
    points_mm = camera.to_mm(points_px)
    bending = (replace(camera, distortion=camera.distortion + 0.01).to_mm(points_px) - points_mm) / 0.01
    spreads = np.array([*[SURFACE.corner_spread_mm / HALF_MM] * 8, SURFACE.distortion_spread])

    def nudge(change: Array) -> Array:
        return np.asarray(np.eye(3) + np.append(change[:8], 0).reshape(3, 3))

    def residuals(change: Array) -> Array:
        moved = (points_mm + change[8] * bending) / HALF_MM @ nudge(change)[:, :2].T + nudge(change)[:, 2]
        misses_mm = (moved[:, :2] * SIDES[sides]).sum(axis=1) / moved[:, 2] * HALF_MM - seen_mm[sides]
        departures = np.append(change[:8], camera.distortion + change[8])
        return np.concatenate([misses_mm / SURFACE.edge_error_mm, departures / spreads])

    change = least_squares(residuals, np.zeros(9), method="lm", ftol=1e-3).x
    return camera.corrected(nudge(change), HALF_MM, change[8])


def _promise(smooth: Image, guesses: list[Camera]) -> Array:
    """Return how much each guess looks like a surface: a change of colour at its edge, none inside, and pockets."""
    insets_mm = np.array(SURFACE.sides_mm)[:, None, None, None]
    sides_mm = (HALF_MM + insets_mm) * SIDES[:, None] + np.linspace(-250, 250, 9)[:, None] * SIDES[:, None, ::-1]
    corners_mm = CORNERS[:, None] * (HALF_MM - np.array([(28, 28), (28, 120), (120, 28)]))
    points_mm = np.concatenate([sides_mm.reshape(-1, 2), corners_mm.reshape(-1, 2)])
    mapped = np.column_stack([points_mm, np.ones(len(points_mm))]) @ np.array([g.homography.T for g in guesses])
    colours = log_colours(smooth, mapped[..., :2] / mapped[..., 2:])
    outside, edge, inside = colours[:, :-12].reshape(-1, 3, 4, 9, 3).swapaxes(0, 1)
    steps = np.minimum(np.median(np.linalg.norm(outside - edge, axis=-1), axis=-1) / FRAME.bold_edge, 1)
    plain = np.exp(-np.median(np.linalg.norm(inside - edge, axis=-1), axis=-1) / (2 * SURFACE.plain_wood))
    corners = colours[:, -12:].reshape(-1, 4, 3, 3)
    pockets = np.linalg.norm(corners[:, :, 1:] - corners[:, :, :1], axis=-1).min(axis=-1)
    pockets = np.minimum(pockets / (2 * SURFACE.least_pocket), 1)
    return np.asarray(
        (np.sqrt(steps) + pockets).mean(axis=1) * np.sqrt(steps.min(axis=1) + 0.1) * plain.prod(axis=1) ** 0.5
    )


def _goes_on(smooth: Image, camera: Camera) -> bool:
    """Check whether the same wood lies beyond the edges. They are then base lines, and the pockets their circles."""
    outward_mm = HALF_MM + np.array([-60, 95, 140])[:, None, None, None]
    points_mm = outward_mm * SIDES[:, None] + np.linspace(-250, 250, 11)[:, None] * SIDES[:, None, ::-1]
    inside, *beyond = np.median(log_colours(smooth, camera.to_px(points_mm)), axis=2)
    return bool(np.median(np.linalg.norm(np.array(beyond) - inside, axis=-1).max(axis=0)) < SURFACE.plain_colour)


def _is_plain(smooth: Image, camera: Camera) -> bool:
    """Check whether most of the square is one patch of one colour, under light that changes smoothly."""
    steps = np.linspace(-0.9, 0.9, 24)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1)
    colours = log_colours(smooth, camera.to_px(grid * HALF_MM))
    colours, (x, y) = colours.reshape(-1, 3), grid.reshape(-1, 2).T
    shading = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)
    plain = np.linalg.norm(colours - np.median(colours, axis=0), axis=1) < 3 * SURFACE.plain_colour
    for _ in range(2):
        ground = shading @ np.linalg.lstsq(shading[plain], colours[plain], rcond=None)[0]
        plain = np.linalg.norm(colours - ground, axis=1) < SURFACE.plain_colour
    # A guess that runs on past the frame, to a table of the same wood, is cut in two by it.
    patches = cv2.connectedComponents(plain.reshape(len(steps), -1).astype(np.uint8), connectivity=4)[1].ravel()
    plain &= patches == np.bincount(patches[plain].astype(int), minlength=1).argmax()
    margins = [plain[outward > 0.7].mean() for outward in (x, y, -x, -y)]
    return bool(plain.mean() >= SURFACE.least_plain_share and min(margins) >= SURFACE.least_plain_margin)
