"""Comparing and naming the colours of pieces."""

from __future__ import annotations

import colorsys

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from vision.detections import Rgb

# Shadow and glare change lightness far more than hue, so it counts for less.
LIGHTNESS_WEIGHT = 0.55
# The hue at which each name ends, in degrees.
HUES = ((14, "red"), (42, "orange"), (70, "yellow"), (168, "green"), (255, "blue"), (305, "purple"), (342, "pink"))


def to_lab(bgr: ArrayLike) -> Array:
    """CIELAB, a row per colour."""
    shares = np.asarray(bgr, np.float32).reshape(1, -1, 3) / 255
    return np.asarray(cv2.cvtColor(shares.clip(0, 1), cv2.COLOR_BGR2Lab)[0], float) if shares.size else np.zeros((0, 3))


def appearance(bgr: ArrayLike) -> Array:
    """Coordinates in which two teams' colours lie more than about ten apart, and one team's discs nearer."""
    return np.asarray(to_lab(bgr) * (LIGHTNESS_WEIGHT, 1, 1))


def to_rgb(bgr: ArrayLike) -> Rgb:
    blue, green, red = (min(max(round(value), 0), 255) for value in np.asarray(bgr).tolist())
    return red, green, blue


def name_of(rgb: Rgb) -> str:
    """What players would call a disc of this colour."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in rgb))
    hue, chroma = hue * 360, saturation * value
    if chroma < 0.11 and value < 0.45:
        return "black"
    if hue > 290 and 0.1 < saturation < 0.42 and value > 0.75:
        return "pink"
    if saturation < 0.17:
        return "white" if value > 0.58 else "grey"
    # A glossy top mirrors the lamp, which pales red and lifts black to a warm grey.
    if 5 < hue < 45 and (value < 0.52 or (hue < 18 and saturation < (0.45 if hue < 13.5 else 0.62))):
        return "brown" if saturation > (0.25 if value > 0.4 else 0.33) or value >= 0.52 else "black"
    # Varnished wood under a warm lamp is nearly as strong a colour as orange paint.
    if 18 <= hue < 60 and saturation < (0.76 if hue < 43 else 0.42):
        return "natural"
    return next((name for end, name in HUES if hue < end), "red")
