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
        """Where points that stand `height_mm` above the surface appear."""
        foot, lens_mm = np.array(self.position_mm[:2]), self.position_mm[2]
        spread = (lens_mm / (lens_mm - np.asarray(height_mm, float)))[..., None]
        return self.distort(project(self.homography, foot + (np.asarray(points_mm, float) - foot) * spread))

    def to_mm(self, points_px: ArrayLike, height_mm: ArrayLike = 0.0) -> Array:
        """What the pixels show of the plane `height_mm` above the surface."""
        foot, lens_mm = np.array(self.position_mm[:2]), self.position_mm[2]
        shrink = (1 - np.asarray(height_mm, float) / lens_mm)[..., None]
        return np.asarray(foot + (project(self._inverse, self.undistort(points_px)) - foot) * shrink)

    def lean(self, points_mm: ArrayLike) -> Array:
        """How far an upright post at each point seems to lean across the surface, per millimetre of its height."""
        return np.asarray((np.asarray(points_mm, float) - self.position_mm[:2]) / self.position_mm[2])

    def px_per_mm(self, points_mm: ArrayLike = (0.0, 0.0)) -> Array:
        """The picture's scale at each point, averaged over directions."""
        points = np.asarray(points_mm, float)
        corners = self.to_px(points[..., None, :] + [(0, 0), (1, 0), (0, 1)])
        across, up = corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :]
        return np.asarray(np.sqrt(np.abs(across[..., 0] * up[..., 1] - across[..., 1] * up[..., 0])))

    def sees(self, points_px: ArrayLike) -> Array:
        points = np.asarray(points_px, float)
        x, y = points[..., 0], points[..., 1]
        return np.asarray((x >= 0) & (y >= 0) & (x <= self.size_px[0] - 1) & (y <= self.size_px[1] - 1))

    @property
    def tilt_degrees(self) -> float:
        """The angle between straight down and the line of sight to the board's centre."""
        x, y, z = self.position_mm
        return math.degrees(math.atan2(math.hypot(x, y), z))

    def resized(self, size_px: tuple[int, int]) -> Camera:
        """The same view for the same picture at another size."""
        sx, sy = size_px[0] / self.size_px[0], size_px[1] / self.size_px[1]
        scale = np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])
        return replace(self, size_px=size_px, homography=scale @ self.homography)

    def turned(self, angle_rad: float) -> Camera:
        """The same view with the board's axes turned anticlockwise."""
        cos, sin = math.cos(angle_rad), math.sin(angle_rad)
        x, y, z = self.position_mm
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return replace(self, homography=self.homography @ turn, position_mm=(cos * x + sin * y, cos * y - sin * x, z))

    def undistort(self, points_px: ArrayLike) -> Array:
        offsets = np.asarray(points_px, float) - self.centre_px
        return np.asarray(self.centre_px + offsets * (1 + self.distortion * self._radius_squared(offsets))[..., None])

    def distort(self, points_px: Array) -> Array:
        if not self.distortion:
            return points_px
        offsets = points_px - self.centre_px
        # Far outside the picture a pincushion lens folds back on itself; stop short of the fold.
        bend = np.maximum(self.distortion * self._radius_squared(offsets), -0.14)
        scale = 1 / np.cbrt(1 + 3 * bend)
        for _ in range(2):
            cubic = bend * scale * scale
            scale = scale - (scale + cubic * scale - 1) / (1 + 3 * cubic)
        return np.asarray(self.centre_px + offsets * scale[..., None])

    @cached_property
    def centre_px(self) -> Array:
        return np.array([(side - 1) / 2 for side in self.size_px])

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    def _radius_squared(self, offsets: Array) -> Array:
        half_diagonal_squared = (self.size_px[0] ** 2 + self.size_px[1] ** 2) / 4
        return np.asarray((offsets[..., 0] ** 2 + offsets[..., 1] ** 2) / half_diagonal_squared)


def project(homography: Array, points: Array) -> Array:
    """Apply a homography to points of any leading shape."""
    mapped = points.reshape(-1, 2) @ homography[:, :2].T + homography[:, 2]
    return np.asarray((mapped[:, :2] / mapped[:, 2:]).reshape(points.shape))
