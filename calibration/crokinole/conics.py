"""Ellipses fitted to points, many at a time.

A conic is (a, b, c, d, e, 1), for a (x^2 - y^2) + b xy + c x + d y + e + (x^2 + y^2) = 0. Fixing the last term makes a
fit linear.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array

# Conics are fitted in units of this many pixels, to keep their sums well scaled.
UNIT_PX = 500.0
# Minor over major axis of the flattest ellipse that counts: a circle at 78 degrees of tilt.
FLATTEST = 0.2


@dataclass(frozen=True)
class Ellipse:
    centre: Array
    shape: Array  # takes the unit circle to the ellipse

    @property
    def from_circle(self) -> Array:
        return np.vstack([np.column_stack([self.shape, self.centre]), [0, 0, 1]])

    @property
    def radius_px(self) -> float:
        return float(np.sqrt(np.linalg.det(self.shape)))

    def view(self, centre: Array) -> Array:
        """Return the homography that takes the unit circle to this ellipse, and the origin to `centre` in that circle.

        The homographies that keep the unit circle are the Lorentz boosts. This is the one with velocity `centre`.
        """
        stretch = 1 / math.sqrt(1 - centre @ centre)
        block = np.eye(2) + np.outer(centre, centre) * stretch**2 / (1 + stretch)
        recentre = np.vstack([np.column_stack([block, stretch * centre]), [*stretch * centre, stretch]])
        return np.asarray(self.from_circle @ recentre)


def conic_terms(points_px: Array) -> Array:
    """Return the six terms that a conic's coefficients multiply, for each point."""
    x, y = points_px.T / UNIT_PX
    return np.stack([x * x - y * y, x * y, x, y, np.ones_like(x), x * x + y * y], axis=-1)


def fit_conics(sums: Array) -> Array:
    """Fit (..., 6) conics by least squares, from (..., 6, 6) sums of outer products of `conic_terms`."""
    solved = np.linalg.solve(sums[..., :5, :5] + np.eye(5) * 1e-12, -sums[..., :5, 5:])[..., 0]
    return np.concatenate([solved, np.ones_like(solved[..., :1])], axis=-1)


def are_ellipses(conics: Array) -> Array:
    """Mark the conics that are ellipses no flatter than FLATTEST. The squared axes go as 1 / (1 ± hypot(a, b / 2))."""
    return np.asarray(np.hypot(conics[..., 0], conics[..., 1] / 2) < (1 - FLATTEST**2) / (1 + FLATTEST**2))


def distances_px(conics: Array, terms: Array) -> tuple[Array, Array, Array]:
    """Return each point's distance from each conic, and the x and y of the unit normal there, all (conics, points).

    It is Sampson's distance: |f| / |gradient of f|, where f is the conic's left side.
    """
    a, b, c, d = (conics[..., n, None] for n in range(4))
    x, y = terms[:, 2], terms[:, 3]
    gradient_x, gradient_y = 2 * (1 + a) * x + b * y + c, 2 * (1 - a) * y + b * x + d
    inverse = 1 / np.sqrt(gradient_x * gradient_x + gradient_y * gradient_y + 1e-18)
    return np.abs(conics @ terms.T) * inverse * UNIT_PX, gradient_x * inverse, gradient_y * inverse


def to_ellipse(conic: Array, smallest_px: float) -> Ellipse | None:
    """Convert a conic to an ellipse. Return None if it is no ellipse, or its radius is under `smallest_px`."""
    if not are_ellipses(conic):
        return None
    a, b, c, d, e, _ = conic
    quadratic = np.array([[1 + a, b / 2], [b / 2, 1 - a]])
    centre = np.linalg.solve(quadratic, [-c / 2, -d / 2])
    level = centre @ quadratic @ centre - e
    if level < (smallest_px / UNIT_PX) ** 2:
        return None
    values, vectors = np.linalg.eigh(quadratic / level)
    return Ellipse(centre * UNIT_PX, vectors / np.sqrt(values) @ vectors.T * UNIT_PX)


def unmirrored(homography: Array) -> Array:
    """Return the same circles with the board's y going up, while the picture's rows count down."""
    homography = homography / homography[2, 2]
    return np.asarray(homography @ np.diag([1, -np.sign(np.linalg.det(homography)), 1]))
