"""Whatever is printed on a carrom board looks the same from all four seats and in a mirror.

So the board is its own template: the right camera is the one under which the eight views of the print agree.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.carrom.board import CORNERS, OUTER_BASE_LINE_MM
from calibration.carrom.ink import line_ink, spot_ink
from calibration.plan import Plan, sample

# The base lines and the arrows' tips lie within this of the centre, and the frame beyond it.
PRINT_MM = 312.0
# Inside this lie the rosette and stars with any number of points.
CENTRE_MM = 100.0


@dataclass(frozen=True)
class AlignmentParameters:
    # Along the middle of each side, the base lines run straight for this far either way, and start this far out.
    straight_mm: float = 185.0
    band_mm: float = 215.0
    glance_cells: int = 40
    # Wide lenses seldom bend more than this (see Camera.distortion), and none bends far the other way.
    barrel_spread: float = 0.15
    pincushion_spread: float = 0.02
    bow_mm: float = 50.0  # about how far a unit of distortion bows a base line
    cells_per_measurement: float = 50.0  # neighbouring cells err together


ALIGNMENT = AlignmentParameters()


def eight_views(plan: Array) -> Array:
    """Turn and mirror a square plan, or a stack of them along the last axis, in all eight ways."""
    flips = [plan, plan[::-1], plan[:, ::-1], plan[::-1, ::-1]]
    return np.stack(flips + [flip.swapaxes(0, 1) for flip in flips])


def common(plan: Array) -> Array:
    """Return what most of the eight views show: the print without the coins, hands and stains."""
    return np.asarray(np.sort(eight_views(plan), axis=0)[3:5].mean(axis=0))


def agreement(plans: Array) -> Array:
    """Return the share of each plan's pattern that its eight views have in common, from 0 to 1.

    `plans` is (cells, cells, n), and reaches PRINT_MM. Each ring's mean is taken out, or every round thing would pass.
    """
    cells = len(plans)
    steps = np.arange(cells) - (cells - 1) / 2
    rings = np.hypot(steps, steps[:, None]).astype(int).ravel()
    members = (rings[:, None] == np.arange(rings.max() + 1)).astype(np.float32)
    flat = plans.reshape(cells * cells, -1)
    flat = flat - (members.T @ flat / members.sum(axis=0)[:, None])[rings]
    flat[rings < CENTRE_MM / PRINT_MM * cells / 2] = 0
    shared = eight_views(flat.reshape(cells, cells, -1)).mean(axis=0)
    # A blank square agrees with itself, but shows nothing.
    return np.asarray((shared**2).mean(axis=(0, 1)) / ((flat**2).mean(axis=0) + 0.01**2))


class Print:
    """A picture's ink, ready to be looked at through any camera and at any sharpness."""

    def __init__(self, image: Image) -> None:
        self.red = spot_ink(image)
        self.all = np.maximum(line_ink(image), self.red)
        self._pyramid = [self.all]
        for _ in range(5):
            self._pyramid.append(cv2.pyrDown(self._pyramid[-1]))

    def glance(self, homographies: list[Array]) -> Array:
        """Return the agreement under each of many guesses, coarsely."""
        cell_mm = 2 * PRINT_MM / ALIGNMENT.glance_cells
        first_mm = PRINT_MM - cell_mm / 2
        to_mm = np.array([[cell_mm, 0, -first_mm], [0, -cell_mm, first_mm], [0, 0, 1]])
        stack = np.array(homographies)
        px_per_mm = np.sqrt(np.abs(np.linalg.det(stack) / stack[:, 2, 2] ** 3))
        plans = []
        for homography, level in zip(stack @ to_mm, self._level(px_per_mm * cell_mm * 1.3), strict=True):
            homography[:2] /= 2**level
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            plans.append(
                cv2.warpPerspective(self._pyramid[level], homography, (ALIGNMENT.glance_cells,) * 2, flags=flags)
            )
        return agreement(np.stack(plans, axis=-1))

    def view(self, camera: Camera, cell_mm: float, reach_mm: float = PRINT_MM) -> tuple[Plan, Array]:
        """Return a view from above, and the ink in it, blurred to suit its cells."""
        plan = Plan(camera, reach_mm, cell_mm)
        level = int(self._level(camera.px_per_mm() * cell_mm))
        return plan, sample(self._pyramid[level], plan.source_px / 2**level) * plan.in_view

    def align(self, camera: Camera, cell_mm: float, steps: int, bend: bool = False) -> Camera:
        """Move the camera, and with `bend` its lens too, until the views agree and the base lines are straight."""
        for _ in range(steps):
            plan, seen = self.view(camera, cell_mm)
            camera, moved_mm = _step(camera, plan, cv2.GaussianBlur(seen, (0, 0), 1.0), bend)
            if moved_mm < cell_mm / 25:
                break
        return camera

    def _level(self, cell_px: Array) -> Array:
        """Choose the level of the pyramid whose pixels are about this large."""
        return np.asarray(np.clip(np.log2(np.maximum(cell_px, 1e-6)), 0, len(self._pyramid) - 1).astype(int))


def _template(plan: Plan, seen: Array) -> Array:
    """Return the mean of the eight views, with the middle of each side's base lines made straight."""
    template = eight_views(seen).mean(axis=0)
    steps_mm = np.abs(plan.to_mm(np.arange(plan.size_px)[:, None])[:, 0])
    band = np.ix_(steps_mm > ALIGNMENT.band_mm, steps_mm < ALIGNMENT.straight_mm)
    template[band] = template[band].mean(axis=1, keepdims=True)
    template.T[band] = template[band]
    return np.asarray(template)


def _step(camera: Camera, plan: Plan, seen: Array, bend: bool) -> tuple[Camera, float]:
    """Take one Gauss-Newton step towards the template. Return the camera, and how far it moved the print.

    The unknowns are a homography's: shift (2), stretch, shear (2) and perspective (2), then the lens's distortion. The
    scale stays as it is, since symmetry says nothing of it. Each cell on an edge of the print gives one equation,
    gradient . displacement = template - seen, with Cauchy's weights against coins and hands. `benchmarks/fitting.py`
    holds this against SciPy's `least_squares` and OpenCV's ECC.
    """
    template = _template(plan, seen)
    gradient_x = cv2.Sobel(template, cv2.CV_32F, 1, 0, scale=1 / 8 / plan.mm_per_px)
    gradient_y = cv2.Sobel(template, cv2.CV_32F, 0, 1, scale=-1 / 8 / plan.mm_per_px)
    steepness = cv2.magnitude(gradient_x, gradient_y)
    rows, columns = np.nonzero((steepness > 0.15 * steepness.max()) & plan.in_view)
    points_mm = plan.to_mm(np.stack([columns, rows], axis=1))
    outside = np.hypot(*points_mm.T) > CENTRE_MM
    at, points_mm = (rows[outside], columns[outside]), points_mm[outside]
    if len(points_mm) < 20:
        return camera, 0.0
    x, y = points_mm.T / OUTER_BASE_LINE_MM
    gx, gy = gradient_x[at], gradient_y[at]
    outward = gx * x + gy * y
    derivatives = [gx, gy, gx * x - gy * y, gx * y, gy * x, -outward * x, -outward * y]
    if bend:
        bending = _bending(camera, plan, gradient_x, gradient_y)
        derivatives.append((bending - _template(plan, bending))[at])  # the template follows the rest
    misfit = template[at] - seen[at]
    weights = 1 / (1 + (misfit / (3 * np.abs(misfit).mean() + 1e-6)) ** 2)
    jacobian = np.stack(derivatives, axis=1)
    normal, descent = jacobian.T @ (jacobian * weights[:, None]), jacobian.T @ (weights * misfit)
    normal += np.eye(len(normal)) * 1e-6 * np.trace(normal[:2, :2])
    if bend:
        spread = ALIGNMENT.barrel_spread if camera.distortion >= 0 else ALIGNMENT.pincushion_spread
        prior_precision = ALIGNMENT.cells_per_measurement * float(np.mean(misfit**2)) / spread**2
        normal[7, 7] += prior_precision
        descent[7] -= prior_precision * camera.distortion
    change = np.linalg.lstsq(normal, descent, rcond=None)[0]
    unit = OUTER_BASE_LINE_MM
    tx, ty, stretch, xy, yx, px, py = change[:7] / unit
    nudge = np.array([[1 + stretch, xy, tx * unit], [yx, 1 - stretch, ty * unit], [px / unit, py / unit, 1]])
    moved_mm = float(np.abs(change[:7]).max())
    if bend:
        camera = _bent(camera, float(np.clip(change[7], -0.06, 0.06)))
        moved_mm = max(moved_mm, abs(change[7]) * ALIGNMENT.bow_mm)
    return replace(camera, homography=camera.homography @ nudge), moved_mm


def _bending(camera: Camera, plan: Plan, gradient_x: Array, gradient_y: Array) -> Array:
    """Return how the view changes per unit of distortion."""
    knots = (np.arange(32) + 0.5) * plan.size_px / 32 - 0.5
    knots_mm = plan.to_mm(np.stack(np.meshgrid(knots, knots), axis=-1))
    shift_mm = (camera.to_mm(_bent(camera, 0.01).to_px(knots_mm)) - knots_mm) / 0.01
    shift_mm = cv2.resize(shift_mm.astype(np.float32), (plan.size_px,) * 2)
    return np.asarray(gradient_x * shift_mm[..., 0] + gradient_y * shift_mm[..., 1])


def _bent(camera: Camera, more: float) -> Camera:
    """Return the camera with more distortion, and the base lines' corners still where they were in the picture."""
    corners_mm = (CORNERS * OUTER_BASE_LINE_MM).astype(np.float32)
    bent = replace(camera, distortion=camera.distortion + more)
    corners_px = bent.undistort(camera.to_px(corners_mm)).astype(np.float32)
    return replace(bent, homography=cv2.getPerspectiveTransform(corners_mm, corners_px))
