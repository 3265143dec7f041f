"""Paints a board of either game, from the table upward, as one view sees it under one light.

Colours are given as RGB and mixed as light, that is, squared.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tests.scenes import shapes
from tests.scenes.textures import SIDE_MM

WHOLE = (slice(None), slice(None))


@dataclass(frozen=True)
class Light:
    lean: tuple[float, float] = (0.35, -0.3)  # how far a shadow falls, per millimetre of height
    shadow: float = 0.45  # the share of the light that comes straight from the lamp
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)  # RGB gain; lower all three to dim
    falloff: float = 0.12  # the change in brightness from the centre to the edge of the board
    glare: float = 0.0  # 1 burns out to white
    glare_mm: tuple[float, float] = (90.0, 120.0)
    shade: float = 0.0  # the depth of an onlooker's shadow across one side


class Stage:
    def __init__(self, view, light):
        self.view, self.light = view, light
        self.slope_x, self.slope_y = view.slopes()
        self.canvas = np.zeros((3, *self.slope_x.shape), np.float32)  # blue, green, red
        # Set these while painting: where a piece can be seen at all, and where its part below the surface can.
        self.unhidden = np.ones_like(self.slope_x)
        self.sunken = np.ones_like(self.slope_x)
        x, y = self.plane()
        brightness = np.clip(1 - light.falloff * (0.8 * x - 0.6 * y) / 330, 0.5, 1.3)
        self.brightness = brightness * (1 - light.shade * np.clip((0.6 * x + 0.8 * y - 50) / 25, 0, 1))
        self.glare = light.glare * np.exp(-(np.minimum(shapes.circle(0, light.glare_mm)(x, y) / 80, 6) ** 2))

    def plane(self, height_mm=0.0, window=WHOLE):
        """The x and y that each pixel shows of a level plane."""
        x, y, z = self.view.position_mm.tolist()
        drop_mm = z - float(height_mm)
        return x + self.slope_x[window] * drop_mm, y + self.slope_y[window] * drop_mm

    def cover(self, shape, height_mm=0.0, window=WHOLE):
        """The share of each pixel that a level shape covers."""
        distance = shape(*self.plane(height_mm, window))
        return np.clip(0.5 - distance / _per_px(distance), 0, 1)

    def line(self, shape, width_mm, height_mm=0.0, window=WHOLE):
        """The same for a line drawn along the shape's outline."""
        distance, half = shape(*self.plane(height_mm, window)), float(width_mm) / 2
        step = _per_px(distance)
        return np.clip(0.5 - (distance - half) / step, 0, 1) - np.clip(0.5 - (distance + half) / step, 0, 1)

    def wall(self, shape, low_mm, high_mm, window=WHOLE):
        """The same for an upright solid: paint this, and then its top."""
        return np.maximum.reduce([self.cover(shape, height, window) for height in np.linspace(low_mm, high_mm, 4)])

    def texture(self, texture, height_mm=0.0, mm_per_px=1.0):
        """A picture from `textures` laid level, to paint with."""
        x, y = self.plane(height_mm)
        across, down = (np.clip(SIDE_MM / 2 + value / mm_per_px, -4000, 4000) for value in (x, -y))
        seen = cv2.remap(texture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return np.square(np.stack(cv2.split(seen)[::-1]) * np.float32(1 / 255))

    def paint(self, coverage, colour, window=WHOLE, dim=1.0):
        """Lay an RGB colour, or a result of `texture`, over what is there."""
        colour = colour[:, *window] if np.ndim(colour) == 3 else as_light(colour)
        for channel, value in zip(self.canvas[:, *window], colour, strict=True):
            channel += (value * dim - channel) * coverage

    def shadow(self, shape, rise_mm, floor_mm=0.0, window=WHOLE):
        """How much light is left on the floor beside a shape that stands `rise_mm` above it."""
        x, y = self.plane(floor_mm, window)
        distance = shape(x - self.light.lean[0] * rise_mm, y - self.light.lean[1] * rise_mm)
        return 1 - self.light.shadow * np.clip(0.5 - distance / (1.5 + 0.3 * rise_mm), 0, 1)

    def window(self, points_mm, reach_mm, heights_mm=(0.0,)):
        """The part of the picture that holds everything within reach of the points; None if that is out of view."""
        corners = np.reshape(points_mm, (-1, 1, 2)) + reach_mm * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
        px = np.concatenate([self.view.to_px(corners, height).reshape(-1, 2) for height in heights_mm])
        (left, top), (right, bottom) = np.clip([px.min(axis=0) - 2, px.max(axis=0) + 3], 0, self.view.size_px).astype(
            int
        )
        return (slice(top, bottom), slice(left, right)) if right - left > 2 and bottom - top > 2 else None

    def picture(self):
        """The painted board under the light, as BGR. Pieces and hands go on copies of it."""
        return _encode(self._lit(self.canvas, WHOLE, 1.0))

    def darken(self, image, window, left):
        image[window] = image[window] * np.sqrt(left)[..., None] + 0.5

    def lay(self, image, window, coverage, colour):
        """Put something, whose colour is given as light, over a finished picture."""
        under = np.square(np.moveaxis(image[window], -1, 0) * np.float32(1 / 255))
        image[window] = _encode(under + (self._lit(colour, window, 0.25) - under) * coverage)

    def lamp(self):
        """A unit vector toward the lamp."""
        x, y = self.light.lean
        return (np.array([-x, -y, 1]) / math.hypot(x, y, 1)).tolist()

    def _lit(self, colour, window, gloss):
        tint = np.array(self.light.tint[::-1], np.float32)[:, None, None]
        return (colour * self.brightness[window] + gloss * self.glare[window]) * tint


def as_light(rgb):
    return np.square(np.array(rgb[::-1], np.float32) / 255)[:, None, None]


def _per_px(distance):
    across, down = (
        cv2.Sobel(distance, -1, *order, ksize=1, scale=0.5, borderType=cv2.BORDER_REPLICATE)
        for order in ((1, 0), (0, 1))
    )
    return shapes.length(across, down) + 1e-6


def _encode(light):
    return cv2.merge([cv2.convertScaleAbs(np.sqrt(np.maximum(channel, 0)), alpha=255) for channel in light])
