"""One model of the view, the lens and the board's circles, fitted to whatever shows of them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.optimize import least_squares

from calibration.arrays import Array, Image, median
from calibration.board import NO_HINTS
from calibration.camera import Camera
from calibration.crokinole.board import HOLE_MM, OUTER_LINE_MM, REGULATION_RINGS_MM, SURFACE_MM, directions
from calibration.crokinole.landmarks import Landmarks
from calibration.crokinole.trace import Trace, trace
from calibration.pose import locate


@dataclass(frozen=True)
class FitParameters:
    windows_mm: tuple[float, ...] = (7.0, 4.0, 2.5)  # how far from the model each pass looks for the lines
    # Directions round each ring, and profiles averaged for each. Faint lines need longer stretches.
    bold_sampling: tuple[int, int] = (180, 3)
    faint_sampling: tuple[int, int] = (72, 11)
    # In a centred view, distortion and the rings' radii look alike, so both are held loosely to what is usual.
    # Wide lenses bend lines outward, often by much; phones correct theirs, and overshoot by little.
    barrel_spread: float = 0.08
    pincushion_spread: float = 0.02
    radius_spread_mm: float = 2.0
    surface_spread_mm: float = 5.0
    peg_height_mm: float = 8.0  # of a peg's middle
    peg_height_spread_mm: float = 5.0
    # Neighbouring directions err together: a whole circle counts as this many measurements.
    measurements_per_circle: int = 30
    least_line_noise_mm: float = 0.08
    # How far a landmark may be from where the lines put it: by the maker's hand, and by the picture's blur.
    landmark_error_mm: float = 1.5
    landmark_error_px: float = 0.8
    wall_error_mm: float = 6.0  # of height, where the surface's side faces the camera and may pass for its rim
    # A line found within this of the model is on it: hand-drawn rings wander so much.
    on_line_mm: float = 0.7
    on_line_px: float = 0.4


FIT = FitParameters()


class Ring(IntEnum):
    INNER = 0
    MIDDLE = 1
    OUTER = 2
    RIM = 3
    HOLE = 4
    PEGS = 5


# The unknowns are seven changes of the view (in millimetres at the outer line), the lens's distortion, the radii of the
# inner line, the middle line and the rim, and the pegs' height. Circles cannot show how the board is turned.
VIEW, DISTORTION, RADII, PEG_HEIGHT, UNKNOWNS = slice(0, 7), 7, slice(8, 11), 11, 12
# For each circle, how its radius follows the three unknown radii.
RADIUS_OF = np.array([(1, 0, 0), (0, 1, 0), (0, 0, 0), (0, 0, 1), (0, 0, 0), (1, 0, 0)], float)


@dataclass(frozen=True)
class Model:
    camera: Camera
    rings_mm: Array
    surface_mm: float = SURFACE_MM
    peg_height_mm: float = FIT.peg_height_mm
    painted: bool = False  # the zones differ in colour, and have no lines between them


@dataclass(frozen=True)
class Fit:
    model: Model
    trace: Trace  # its offsets are from this model
    landmarks: Landmarks | None  # None if they were not looked for
    covariance: Array  # of the unknowns

    @property
    def camera(self) -> Camera:
        return self.model.camera

    @property
    def rings_mm(self) -> Array:
        return self.model.rings_mm

    @cached_property
    def on_line(self) -> Array:
        limit_mm = FIT.on_line_mm + FIT.on_line_px * self.trace.mm_per_px
        return np.asarray(self.trace.found & (np.abs(self.trace.offsets_mm) < limit_mm))

    @property
    def covers(self) -> Array:
        """For each ring, the share of what is in view that has a line on the model."""
        return np.asarray(self.on_line.sum(axis=1) / np.maximum(self.trace.in_view.sum(axis=1), 1))

    def line_errors_mm(self, headings: Array) -> Array:
        """Return one standard deviation of where the model puts each line, in each direction."""
        points_px = self.camera.to_px(self.rings_mm[:, None, None] * headings).reshape(-1, 2)
        marks = _Marks(self.model, points_px, np.repeat(np.arange(3), len(headings)), np.zeros(2))
        jacobian = marks.misses(np.zeros(UNKNOWNS))[1]
        return np.asarray(np.sqrt(((jacobian @ self.covariance) * jacobian).sum(axis=1)).reshape(3, -1))


def refine(
    image: Image, model: Model, landmarks: Landmarks | None = None, windows_mm: tuple[float, ...] = FIT.windows_mm
) -> Fit | None:
    """Return the model that best fits the lines near a rough one, and the landmarks. None if too little shows."""
    count, width = FIT.faint_sampling if landmarks else FIT.bold_sampling
    fixed = _landmark_points(model, landmarks) if landmarks else _Points.none()
    ink = None
    for window_mm in windows_mm:
        traced = trace(image, model.camera, model.rings_mm, window_mm, count, width, ink, model.painted)
        ink, found = traced.ink, traced.found
        if found.sum(axis=1).min() < count / 10 and not (landmarks and landmarks.rim):
            return None
        points_px = model.camera.to_px((model.rings_mm[:, None] + traced.offsets_mm)[..., None] * directions(count))
        for reach_mm in (0.6 * window_mm, 0.17 * window_mm):
            model, covariance = _solve(model, _line_points(model, traced, points_px, reach_mm) + fixed)
            if not _is_possible(model):
                return None
    offsets_mm = np.linalg.norm(model.camera.to_mm(points_px), axis=-1) - model.rings_mm[:, None]
    return Fit(model, replace(traced, offsets_mm=offsets_mm), landmarks, covariance)


@dataclass(frozen=True)
class _Points:
    """Points in the picture that should each lie on one of the board's circles."""

    px: Array
    circles: Array
    errors_mm: Array  # one standard deviation, widened for points that err together
    reaches_mm: Array  # a point that misses by much more than this is ignored
    lean: Array  # of a peg: see Camera.lean

    @staticmethod
    def none() -> _Points:
        return _Points(np.zeros((0, 2)), np.zeros(0, int), np.zeros(0), np.zeros(0), np.zeros(2))

    def __add__(self, other: _Points) -> _Points:
        px, circles, errors_mm, reaches_mm = (
            np.concatenate([getattr(self, name), getattr(other, name)])
            for name in ("px", "circles", "errors_mm", "reaches_mm")
        )
        return _Points(px, circles, errors_mm, reaches_mm, self.lean + other.lean)


def _line_points(model: Model, traced: Trace, points_px: Array, reach_mm: float) -> _Points:
    """Take the traced points that show as lying on their lines, with the noise that their scatter suggests."""
    found = traced.found
    rings, blur = np.nonzero(found)[0], traced.blur[found]
    if not len(rings):
        return _Points.none()
    misses_mm = np.hypot(*model.camera.to_mm(points_px[found]).T) - model.rings_mm[rings]
    noise_mm = max(1.5 * float(median(np.abs(misses_mm) / blur)), FIT.least_line_noise_mm)
    errors_mm = noise_mm * blur * math.sqrt(found.shape[1] / FIT.measurements_per_circle)
    return _Points(points_px[found], rings, errors_mm, reach_mm * blur, np.zeros(2))


def _landmark_points(model: Model, landmarks: Landmarks) -> _Points:
    camera = locate(model.camera, NO_HINTS, FIT.landmark_error_mm)
    points = replace(_Points.none(), lean=camera.lean((0, 0)))
    if landmarks.rim:
        points += _on_circle(camera, landmarks.rim.points_px, Ring.RIM, together=6)
    if landmarks.hole_px is not None:
        outline_px = camera.to_px(camera.to_mm(landmarks.hole_px) + HOLE_MM * directions(8))
        points += _on_circle(camera, outline_px, Ring.HOLE, together=4)
    if landmarks.pegs:
        points += _on_circle(camera, landmarks.pegs.points_px, Ring.PEGS, together=3)
    return points


def _on_circle(camera: Camera, points_px: Array, circle: Ring, together: int) -> _Points:
    """Take a landmark's points as lying on one circle. Their errors are shared in groups of `together`."""
    points_mm = camera.to_mm(points_px)
    outward = points_mm / np.linalg.norm(points_mm, axis=1, keepdims=True)
    errors_mm = np.hypot(FIT.landmark_error_mm, FIT.landmark_error_px * camera.mm_per_px_along(points_mm, outward))
    if circle == Ring.RIM:
        errors_mm += FIT.wall_error_mm * np.maximum(-(camera.lean(points_mm) * outward).sum(axis=1), 0)
    return _Points(
        points_px, np.full(len(points_px), circle), errors_mm * math.sqrt(together), 4 * errors_mm, np.zeros(2)
    )


class _Marks:
    """How far points miss their circles, for any change to a model."""

    def __init__(self, model: Model, points_px: Array, circles: Array, lean: Array) -> None:
        camera = model.camera
        self._points = camera.to_mm(points_px).T / OUTER_LINE_MM
        bent_mm = replace(camera, distortion=camera.distortion + 1e-3).to_mm(points_px).T
        self._bending = (bent_mm / OUTER_LINE_MM - self._points) / 1e-3
        self._radii_mm = np.array([*model.rings_mm, model.surface_mm, HOLE_MM, model.rings_mm[0]])[circles]
        self._radius_of = RADIUS_OF[circles]
        self._lean = np.outer(lean, circles == Ring.PEGS)
        self._height_mm = model.peg_height_mm

    def misses(self, change: Array) -> tuple[Array, Array]:
        """Return each point's miss after a change, in millimetres outward, and the (points, 12) Jacobian.

        miss = |nudge(point + bending * distortion) - lean * peg height| - radius
        """
        x, y = points = self._points + change[DISTORTION] * self._bending
        nudge = _nudge(change)
        *scaled, depth = nudge[:, :2] @ points + nudge[:, 2:]
        moved = np.array(scaled) / depth
        feet_mm = moved * OUTER_LINE_MM - self._lean * (self._height_mm + change[PEG_HEIGHT])
        radii_mm = np.hypot(*feet_mm) + 1e-9
        u, v = outward = feet_mm / radii_mm
        radial = (outward * moved).sum(axis=0)
        jacobian = np.empty((len(x), UNKNOWNS))
        jacobian[:, VIEW] = (np.array([u * x, v * y, u * y + v * x, u, v, -radial * x, -radial * y]) / depth).T
        jacobian[:, DISTORTION] = (outward * self._bending).sum(axis=0) * OUTER_LINE_MM
        jacobian[:, RADII] = -self._radius_of
        jacobian[:, PEG_HEIGHT] = -(outward * self._lean).sum(axis=0)
        return radii_mm - self._radii_mm - self._radius_of @ change[RADII], jacobian


def _nudge(change: Array) -> Array:
    """Return the homography, in radii of the outer line, that a change of the view applies to what was seen."""
    a, b, c, tx, ty, px, py = change[VIEW] / OUTER_LINE_MM
    return np.array([[1 + a, c, tx], [c, 1 + b, ty], [px, py, 1]])


def _solve(model: Model, points: _Points) -> tuple[Model, Array]:
    """Solve for a better model. Return it, and the covariance of the unknowns."""
    marks = _Marks(model, points.px, points.circles, points.lean)
    departures, spreads = _priors(model)
    jacobians: dict[bytes, Array] = {}

    def residuals(change: Array) -> Array:
        misses_mm, jacobian = marks.misses(change)
        # The Geman-McClure loss. SciPy's own losses would flatten the priors too, and have one scale for all points.
        damping = 1 / np.sqrt(1 + (misses_mm / points.reaches_mm) ** 2)
        jacobian *= (damping**3 / points.errors_mm)[:, None]
        jacobians[change.tobytes()] = np.vstack([jacobian, np.diag(1 / spreads)])
        return np.concatenate([misses_mm * damping / points.errors_mm, (departures + change) / spreads])

    def jacobian_at(change: Array) -> Array:
        if change.tobytes() not in jacobians:
            residuals(change)
        return jacobians[change.tobytes()]

    change = least_squares(residuals, np.zeros(UNKNOWNS), jacobian_at, method="lm", ftol=3e-3, max_nfev=8).x
    inner_mm, middle_mm, surface_mm = change[RADII]
    better = replace(
        model,
        camera=model.camera.corrected(_nudge(change), OUTER_LINE_MM, change[DISTORTION]),
        rings_mm=model.rings_mm + np.array([inner_mm, middle_mm, 0]),
        surface_mm=float(model.surface_mm + surface_mm),
        peg_height_mm=float(model.peg_height_mm + change[PEG_HEIGHT]),
    )
    jacobian = jacobian_at(change)
    return better, np.linalg.inv(jacobian.T @ jacobian)


def _priors(model: Model) -> tuple[Array, Array]:
    """Return how far each unknown is from what is usual, and how far it may be."""
    departures, spreads = np.zeros(UNKNOWNS), np.full(UNKNOWNS, OUTER_LINE_MM / 3)
    departures[DISTORTION] = model.camera.distortion
    spreads[DISTORTION] = FIT.barrel_spread if model.camera.distortion > 0 else FIT.pincushion_spread
    departures[RADII] = *(model.rings_mm - REGULATION_RINGS_MM)[:2], model.surface_mm - SURFACE_MM
    # A toy board's rings are far from regulation, and then say nothing about the lens.
    oddness = np.abs(departures[RADII][:2]).max() / (3 * FIT.radius_spread_mm)
    spreads[RADII] = np.array([FIT.radius_spread_mm, FIT.radius_spread_mm, FIT.surface_spread_mm])
    spreads[RADII] *= math.sqrt(1 + oddness**6)
    departures[PEG_HEIGHT], spreads[PEG_HEIGHT] = model.peg_height_mm - FIT.peg_height_mm, FIT.peg_height_spread_mm
    return departures, spreads


def _is_possible(model: Model) -> bool:
    """Check whether a camera above a board, with an ordinary lens, could see this."""
    view = model.camera.homography
    horizon_mm = 1 / (np.hypot(view[2, 0], view[2, 1]) + 1e-12)
    return bool(
        np.isfinite(view).all()
        and np.linalg.det(view) < 0
        and horizon_mm > 1.3 * OUTER_LINE_MM
        and -0.14 < model.camera.distortion < 0.7
        and model.surface_mm > OUTER_LINE_MM
        and np.diff([0, *model.rings_mm]).min() > 0.12 * OUTER_LINE_MM
    )
