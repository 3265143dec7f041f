"""Where the camera stands, from the homography and whatever else is known."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from calibration.arrays import Array
from calibration.board import Hints
from calibration.camera import Camera


@dataclass(frozen=True)
class PoseParameters:
    """Spreads are one standard deviation, as a share of the quantity."""

    # Face on, a view gives only focal length over height. People hold or mount a camera about this far from the centre.
    usual_distance_mm: float = 930.0
    distance_spread: float = 0.28
    # A camera at the side is as often on a tripod across the room. This is added to the spread at 90 degrees of tilt.
    side_distance_spread: float = 0.6
    # EXIF rounds the focal length to whole millimetres, and makers differ on which side of the frame it refers to.
    focal_spread: float = 0.025
    measured_height_spread: float = 0.02
    # How far from square and equal a well fitted homography leaves the board's axes, and how much further for each
    # millimetre that the lines wander from the model: they were not drawn true, or the board is warped.
    skew_noise: float = 0.0008
    skew_per_fit_mm: float = 0.012
    # How far the lens axis is from the picture's centre, in diagonals, and the cost in chi squared of assuming a crop.
    whole_axis_spread: float = 0.003
    cropped_axis_spread: float = 0.08
    crop_cost: float = 9.0
    # The cost of assuming that the picture was stretched or the board is not true, and the skew that this leaves.
    stretch_cost: float = 16.0
    stretch_noise: float = 0.04
    # No lens that keeps lines straight is shorter than this, in diagonals, give or take this share.
    shortest_focal: float = 0.3
    shortest_focal_spread: float = 0.15
    known_lens_error: float = 0.06  # a camera whose height is known this well has a known focal length


POSE = PoseParameters()


def locate(camera: Camera, hints: Hints, fit_mm: float = 0.05) -> Camera:
    """Return the camera with its position, and the doubt about its height.

    The picture is taken to be whole, unless calling it cropped or stretched explains the view much better.
    """
    skew_noise = POSE.skew_noise + POSE.skew_per_fit_mm * fit_mm
    least_cost, best = _fit(camera, hints, skew_noise, cropped=False)
    for assumed_cost, noise in ((POSE.crop_cost, skew_noise), (POSE.stretch_cost, POSE.stretch_noise)):
        if assumed_cost < least_cost:
            cost, other = _fit(camera, hints, noise, cropped=True)
            if assumed_cost + cost < least_cost:
                least_cost, best = assumed_cost + cost, other
    return best


def with_same_lens(hints: Hints, old: Camera) -> Hints:
    """Keep a well-known focal length unless the hints give a better one, as a bump does not change it."""
    if hints.focal_px or hints.camera_height_mm or old.height_error > POSE.known_lens_error:
        return hints
    x, y, z = old.position_mm
    # With the origin moved under the lens and lengths in heights, the homography is diag(f, f, 1) times a rotation.
    view = np.array([[1, 0, -old.centre_px[0]], [0, 1, -old.centre_px[1]], [0, 0, 1]]) @ old.homography
    lens = np.column_stack([view[:, :2], view @ (x, y, 1) / z])
    squares = (lens * lens).sum(axis=1)
    return replace(hints, focal_px=math.sqrt(squares[:2].mean() / squares[2]))


def _fit(camera: Camera, hints: Hints, skew_noise: float, cropped: bool) -> tuple[float, Camera]:
    """Return the lens under which the board's axes are square and equal, its chi squared, and the camera that it gives.

    The unknowns are the log of the focal length, and the offset of the lens axis, all in diagonals. They give the
    lens's matrix K, and K^-1 H = s [r1 r2 t] for the homography H. Under the right K, r1 and r2 are at right angles
    and equally long: what is left of that is the skew. The camera stands at (-r1.t, -r2.t, |det [r1 r2 t]|).
    """
    diagonal_px = math.hypot(*camera.size_px)
    axis_spread = POSE.cropped_axis_spread if cropped else POSE.whole_axis_spread
    # A cropped photo keeps an EXIF focal length that no longer fits its frame.
    focal_spread = POSE.focal_spread + 2 * axis_spread * cropped
    coarsest, finest = np.linalg.svd(camera.steps_px(), compute_uv=False)[::-1]
    distance_spread = POSE.distance_spread + POSE.side_distance_spread * (1 - coarsest / finest) ** 2

    def pose(lens: Array) -> tuple[Array, Array]:
        focal_px, (cx, cy) = diagonal_px * math.exp(lens[0]), camera.centre_px + lens[1:] * diagonal_px
        axes = np.array([[1, 0, -cx], [0, 1, -cy], [0, 0, focal_px]]) @ camera.homography
        products = axes.T @ axes
        unit = math.sqrt(products[0, 0] * products[1, 1])
        products /= unit
        position = np.array([-products[0, 2], -products[1, 2], abs(np.linalg.det(axes)) / unit**1.5])
        return position, np.array([products[0, 1], (products[0, 0] - products[1, 1]) / 2])

    def residuals(lens: Array) -> Array:
        position, skew = pose(np.clip(lens, -4, 4))
        terms = [*skew / skew_noise, *lens[1:] / axis_spread]
        terms.append(math.log(math.hypot(*position) / POSE.usual_distance_mm) / distance_spread)
        terms.append(min(lens[0] - math.log(POSE.shortest_focal), 0) / POSE.shortest_focal_spread)
        if hints.camera_height_mm:
            terms.append(math.log(position[2] / hints.camera_height_mm) / POSE.measured_height_spread)
        elif hints.focal_px:
            terms.append((lens[0] - math.log(hints.focal_px / diagonal_px)) / focal_spread)
        return np.array(terms)

    start = np.array([math.log(POSE.usual_distance_mm * finest / diagonal_px), 0.0, 0.0])
    solved = least_squares(residuals, start, method="lm", x_scale=[0.3, axis_spread, axis_spread], ftol=1e-4)
    x, y, z = map(float, pose(np.clip(solved.x, -4, 4))[0])
    jacobian = np.asarray(solved.jac)
    height_error = math.sqrt(np.linalg.pinv(jacobian.T @ jacobian)[0, 0])
    return 2 * float(solved.cost), replace(camera, position_mm=(x, y, z), height_error=height_error)
