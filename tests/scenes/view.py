"""A pinhole camera with a barrel lens."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.camera import Camera


@dataclass(frozen=True)
class View:
    size_px: tuple[int, int] = (1000, 1000)
    distance_mm: float = 900.0  # from the lens to the point aimed at
    tilt_degrees: float = 0.0
    azimuth_degrees: float = 0.0  # where the camera stands, anticlockwise from the seat at -y
    roll_degrees: float = 0.0
    barrel: float = 0.0  # how much farther out a corner's ray points than a perfect lens's would
    span_mm: float = 800.0  # across the picture's shorter side, at the point aimed at
    aim_mm: tuple[float, float] = (0.0, 0.0)

    @property
    def focal_px(self):
        return min(self.size_px) * self.distance_mm / self.span_mm

    @cached_property
    def axes(self):
        """Rows: the picture's right, its down, and the line of sight."""
        tilt, azimuth, roll = np.radians([self.tilt_degrees, self.azimuth_degrees, self.roll_degrees])
        return _about_z(roll) @ _about_x(math.pi - tilt) @ _about_z(-azimuth)

    @cached_property
    def position_mm(self):
        return np.array([*self.aim_mm, 0.0]) - self.distance_mm * self.axes[2]

    def to_px(self, points_mm, height_mm=0.0):
        points = np.asarray(points_mm, float)
        seen = (points - self.position_mm[:2]) @ self.axes[:, :2].T + (height_mm - self.position_mm[2]) * self.axes[
            :, 2
        ]
        straight = self.focal_px * seen[..., :2] / seen[..., 2:]
        reach = (straight**2).sum(axis=-1, keepdims=True) / self._corner_px**2
        share = np.ones_like(reach)
        for _ in range(20):
            share -= (share + self.barrel * reach * share**3 - 1) / (1 + 3 * self.barrel * reach * share**2)
        return straight * share + self._centre_px

    def slopes(self):
        """For every pixel, how far its ray travels in x and in y per millimetre that it descends."""
        u = np.arange(self.size_px[0], dtype=np.float32)[None, :] - float(self._centre_px[0])
        v = np.arange(self.size_px[1], dtype=np.float32)[:, None] - float(self._centre_px[1])
        stretch = (1 + self.barrel * (u * u + v * v) / self._corner_px**2) / self.focal_px
        x, y, z = ((u * right + v * down) * stretch + ahead for right, down, ahead in self.axes.T.tolist())
        descent = np.maximum(-z, 0.02)  # above the horizon, show the far floor
        return x / descent, y / descent

    def camera(self):
        """What a perfect calibration would find."""
        lens = np.array([[self.focal_px, 0, self._centre_px[0]], [0, self.focal_px, self._centre_px[1]], [0, 0, 1]])
        homography = lens @ np.column_stack([self.axes[:, :2], -self.axes @ self.position_mm])
        position = tuple(self.position_mm.tolist())
        return Camera(self.size_px, homography / homography[2, 2], self.barrel, position, height_error=0.02)

    @property
    def _centre_px(self):
        return (np.array(self.size_px) - 1) / 2

    @property
    def _corner_px(self):
        return math.hypot(*self.size_px) / 2


def _about_z(angle):
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _about_x(angle):
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
