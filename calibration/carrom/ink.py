"""How strongly each pixel looks printed, whatever the wood and the light."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.plan import shrink, size_of


@dataclass(frozen=True)
class InkParameters:
    """Lengths are for a picture about 1000 pixels long."""

    line_window_px: int = 13  # over twice a line's width and under a coin's, so lines stand out and coins don't
    groove_px: int = 5
    # The same for the red base circles, in a picture shrunk by this factor.
    spot_window_px: int = 19
    spot_shrink: int = 4
    # Contrast, as a share of the local brightness, that counts as half inked. Worn print has about this much.
    half_inked: float = 0.08
    half_red: float = 0.12
    black_level: float = 25.0  # grey levels added to every brightness, so that noise in the dark is not contrast


INK = InkParameters()


def line_ink(image: Image) -> Array:
    """Score each pixel from 0 to 1 for being a thin mark, dark or light."""
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (0, 0), 0.7)
    ground = cv2.medianBlur(grey, INK.line_window_px)
    contrast = cv2.absdiff(grey, ground).astype(np.float32) / (ground.astype(np.float32) + INK.black_level)
    ink = _saturated(contrast, INK.half_inked)
    # The turned grooves of a wooden coin are far bolder than worn print, but they fill a patch, which no line does.
    dense = cv2.morphologyEx((ink > 0.25).astype(np.uint8), cv2.MORPH_CLOSE, _disc(INK.groove_px))
    patches = cv2.dilate(cv2.erode(dense, _disc(INK.line_window_px + 2)), _disc(INK.line_window_px + 2 * INK.groove_px))
    return np.asarray(ink * (1 - patches))


def spot_ink(image: Image) -> Array:
    """Score each pixel from 0 to 1 for being in a patch, up to a coin's size, that is redder than its surroundings."""
    width, height = size_of(image)
    red, green = image[..., 2].astype(np.float32), image[..., 1].astype(np.float32)
    redness = (red - green) / (red + green + 2 * INK.black_level)
    coarse = shrink((redness * 127 + 128).astype(np.uint8), (width // INK.spot_shrink, height // INK.spot_shrink))
    ground = cv2.resize((cv2.medianBlur(coarse, INK.spot_window_px).astype(np.float32) - 127.5) / 127, (width, height))
    return _saturated(2 * np.maximum(cv2.GaussianBlur(redness - ground, (0, 0), 1.0), 0), INK.half_red)


def _disc(width_px: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width_px, width_px))


def _saturated(contrast: Array, half: float) -> Array:
    """Map contrast c to c^2 / (c^2 + half^2). Faint and bold print then count about alike, and grain hardly at all."""
    squared = contrast * contrast
    return np.asarray(squared / (squared + half * half))
