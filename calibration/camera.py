"""The map between board millimetres and picture pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array


@dataclass(frozen=True, eq=False)
class Camera:
    """One view of a board.

    Board millimetres have their origin at the centre of the playing surface, with y and height up.
    Pixels count from the centre of the top left one.
    """

    size_px: tuple[int, int]  # width, height
    homography: Array  # the surface -> pixels as a lens without distortion would put them
    # Undistorted radius = r * (1 + distortion * r^2), with r in half diagonals from the picture's centre.
    distortion: float = 0.0
    position_mm: tuple[float, float, float] = (0.0, 0.0, 900.0)
    height_error: float = 0.3  # one standard deviation, as a share of the height

    def to_px(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """Return where points that stand `height_mm` above the surface appear. Both are (..., 2).

        A point p at height h hides the surface at foot + (p - foot) H / (H - h), where the lens is H above `foot`.
        """
        foot, lens_mm = complex(*self.position_mm[:2]), self.position_mm[2]
        # As complex numbers, since numpy is slow along a last axis of two.
        points = np.ascontiguousarray(points_mm, float).view(complex)
        points = foot + (points - foot) * (lens_mm / (lens_mm - np.asarray(height_mm, float)))[..., None]
        x, y, w = self._centred[:, :2] @ points.view(float).reshape(-1, 2).T + self._centred[:, 2:]
        x /= w
        y /= w
        if self.distortion:
            scale = self._distorting(x * x + y * y)
            x *= scale
            y *= scale
        return np.asarray((x + 1j * y + complex(*self.centre_px)).reshape(points.shape).view(float))

    def to_mm(self, points_px: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """Return what the pixels show of the plane `height_mm` above the surface."""
        foot, lens_mm = np.array(self.position_mm[:2]), self.position_mm[2]
        shrink = (1 - np.asarray(height_mm, float) / lens_mm)[..., None]
        return np.asarray(foot + (project(self._inverse, self.undistort(points_px)) - foot) * shrink)

    def lean(self, points_mm: ArrayLike) -> Array:
        """Return how far an upright post at each point seems to lean across the surface, per millimetre of height."""
        return np.asarray((np.asarray(points_mm, float) - self.position_mm[:2]) / self.position_mm[2])

    def px_per_mm(self, points_mm: ArrayLike = (0.0, 0.0)) -> Array:
        """Return the picture's scale at each point, averaged over directions."""
        return np.asarray(np.sqrt(np.abs(cross(*self.steps_px(points_mm)))))

    def mm_per_px_along(self, points_mm: ArrayLike, directions: ArrayLike) -> Array:
        """Return how far a one-pixel error can move each point along a unit direction on the board.

        From the side this is several times larger in depth than across the picture. With J the (2, 2) Jacobian of
        `to_px`, and t at right angles to the direction, it is |J t| / |det J|.
        """
        (across, up), along = self.steps_px(points_mm), np.asarray(directions, float)
        tangent = up * along[..., :1] - across * along[..., 1:]
        return np.asarray(np.hypot(tangent[..., 0], tangent[..., 1]) / np.abs(cross(across, up)))

    def steps_px(self, points_mm: ArrayLike = (0.0, 0.0)) -> tuple[Array, Array]:
        """Return how far the picture of each of (..., 2) points moves for a millimetre along x, and for one along y."""
        corners = self.to_px(np.asarray(points_mm, float)[..., None, :] + [(0, 0), (1, 0), (0, 1)])
        return corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :]

    def sees(self, points_px: ArrayLike) -> Array:
        """Mark the pixels that lie inside the picture."""
        points = np.asarray(points_px, float)
        x, y = points[..., 0], points[..., 1]
        return np.asarray((x >= 0) & (y >= 0) & (x <= self.size_px[0] - 1) & (y <= self.size_px[1] - 1))

    @property
    def tilt_degrees(self) -> float:
        """The angle between straight down and the line of sight to the board's centre."""
        x, y, z = self.position_mm
        return math.degrees(math.atan2(math.hypot(x, y), z))

    def resized(self, size_px: tuple[int, int]) -> Camera:
        """Return the same view for the same picture at another size."""
        return replace(self, size_px=size_px, homography=resizing(self.size_px, size_px) @ self.homography)

    def corrected(self, nudge: Array, unit_mm: float, more_distortion: float) -> Camera:
        """Return the view that moves what this one sees by the homography `nudge`, which works in `unit_mm`."""
        to_mm = np.diag([unit_mm, unit_mm, 1])
        moved = self.homography @ to_mm @ np.linalg.inv(to_mm @ nudge)
        return replace(self, homography=moved / moved[2, 2], distortion=float(self.distortion + more_distortion))

    def scaled(self, scale: float) -> Camera:
        """Return the same view with every length on the board `scale` times as many millimetres."""
        x, y, z = (scale * length_mm for length_mm in self.position_mm)
        return replace(self, homography=self.homography @ np.diag([1 / scale, 1 / scale, 1]), position_mm=(x, y, z))

    def turned(self, angle_rad: float) -> Camera:
        """Return the same view with the board's axes turned anticlockwise."""
        cos, sin = math.cos(angle_rad), math.sin(angle_rad)
        x, y, z = self.position_mm
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return replace(self, homography=self.homography @ turn, position_mm=(cos * x + sin * y, cos * y - sin * x, z))

    def undistort(self, points_px: ArrayLike) -> Array:
        """Return where a lens without distortion would have put these pixels."""
        offsets = np.asarray(points_px, float) - self.centre_px
        radii_squared = (offsets[..., 0] ** 2 + offsets[..., 1] ** 2) / self._half_diagonal_squared_px
        return np.asarray(self.centre_px + offsets * (1 + self.distortion * radii_squared)[..., None])

    def _distorting(self, radii_squared_px: Array) -> Array:
        """Return r / u, the factor that takes an undistorted radius u to the picture's radius r.

        u = r (1 + k r^2) is a cubic in r. With b = u sqrt(27 |k| / 4), its root gives r / u = 3 sinh(asinh(b) / 3) / b,
        or the same with sines where k is negative.
        """
        bend = np.sqrt(radii_squared_px * (6.75 * abs(self.distortion) / self._half_diagonal_squared_px) + 1e-30)
        if self.distortion > 0:
            return np.asarray(3 * np.sinh(np.arcsinh(bend) / 3) / bend)
        # Far outside the picture a pincushion lens folds back on itself, at a bend of 1; stop short of the fold.
        bend = np.minimum(bend, 0.97)
        return np.asarray(3 * np.sin(np.arcsin(bend) / 3) / bend)

    @cached_property
    def centre_px(self) -> Array:
        return np.array([(side - 1) / 2 for side in self.size_px])

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    @cached_property
    def _centred(self) -> Array:
        """The homography, to pixels from the picture's centre."""
        return np.asarray(self.homography - np.outer([*self.centre_px, 0], self.homography[2]))

    @property
    def _half_diagonal_squared_px(self) -> float:
        return (self.size_px[0] ** 2 + self.size_px[1] ** 2) / 4


def resizing(from_px: tuple[int, int], to_px: tuple[int, int]) -> Array:
    """Return the homography from a picture's pixels to those of the same picture at another size."""
    sx, sy = to_px[0] / from_px[0], to_px[1] / from_px[1]
    return np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])


def cross(a: Array, b: Array) -> Array:
    """Return the signed area between (..., 2) vectors."""
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def project(homography: Array, points: Array) -> Array:
    """Apply a homography to points of any leading shape."""
    mapped = points.reshape(-1, 2) @ homography[:, :2].T + homography[:, 2]
    return np.asarray((mapped[:, :2] / mapped[:, 2:]).reshape(points.shape))
