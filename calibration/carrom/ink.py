"""How strongly each pixel looks printed, whatever the wood and the light."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.plan import shrink, size_of

# In a picture about 1000 pixels long: over twice a line's width and under a coin's, so lines stand out and coins don't.
LINE_WINDOW_PX = 13
GROOVE_PX = 5
# The same for the red base circles, in a picture shrunk by SPOT_SHRINK.
SPOT_WINDOW_PX = 19
SPOT_SHRINK = 4
# Contrast, as a share of the local brightness, that counts as half inked. Worn print has about this much.
HALF_INKED = 0.08
HALF_RED = 0.12
# Grey levels added to every brightness, so that noise in the dark is not contrast.
BLACK_LEVEL = 25.0


def line_ink(image: Image) -> Array:
    """From 0 to 1: thin marks, dark or light."""
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (0, 0), 0.7)
    ground = cv2.medianBlur(grey, LINE_WINDOW_PX)
    contrast = cv2.absdiff(grey, ground).astype(np.float32) / (ground.astype(np.float32) + BLACK_LEVEL)
    ink = _saturated(contrast, HALF_INKED)
    # The turned grooves of a wooden coin are far bolder than worn print, but they fill a patch, which no line does.
    dense = cv2.morphologyEx((ink > 0.25).astype(np.uint8), cv2.MORPH_CLOSE, _disc(GROOVE_PX))
    patches = cv2.dilate(cv2.erode(dense, _disc(LINE_WINDOW_PX + 2)), _disc(LINE_WINDOW_PX + 2 * GROOVE_PX))
    return np.asarray(ink * (1 - patches))


def spot_ink(image: Image) -> Array:
    """From 0 to 1: patches up to a coin's size that are redder than what surrounds them."""
    width, height = size_of(image)
    red, green = image[..., 2].astype(np.float32), image[..., 1].astype(np.float32)
    redness = (red - green) / (red + green + 2 * BLACK_LEVEL)
    coarse = shrink((redness * 127 + 128).astype(np.uint8), (width // SPOT_SHRINK, height // SPOT_SHRINK))
    ground = cv2.resize((cv2.medianBlur(coarse, SPOT_WINDOW_PX).astype(np.float32) - 127.5) / 127, (width, height))
    return _saturated(2 * np.maximum(cv2.GaussianBlur(redness - ground, (0, 0), 1.0), 0), HALF_RED)


def _disc(width_px: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width_px, width_px))


def _saturated(contrast: Array, half: float) -> Array:
    """Faint and bold print count about alike, and the wood's grain hardly at all."""
    squared = contrast * contrast
    return np.asarray(squared / (squared + half * half))
