"""Light that changes over part of the board: shadows, and the bands that a lamp's flicker rolls down the picture."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Image
from vision.motion.overhead import Overhead, channels_of
from vision.motion.parameters import CHANGE

# A gain of 1 is stored as this level, so that gains up to 2 fit in a byte.
UNITY = 128
# The side of the median's window, in cells. It passes over a piece, and over the streak of one.
WINDOW_CELLS = 7
_DARKEST, _BRIGHTEST = np.array([UNITY * CHANGE.darkest_shade]), np.array([UNITY * CHANGE.brightest])


def shade_between(overhead: Overhead, cells: Image, earlier: Image) -> Image | None:
    """Return the gain that takes each of the earlier cells to the light in `cells`, or None if it is 1 throughout.

    Both are (n, n, 3), in the same overall light. The model is gain = band(row of the frame) * shadow(place). Light
    scales the three channels alike, which most objects do not, and it falls on more of the board than a piece covers.
    """
    blue, green, red = channels_of(cv2.divide(cells, earlier, scale=UNITY))
    if not _is_uneven(overhead, green):
        return None  # leaving objects out, as below, can only make it more even
    spread = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
    is_grey = cv2.compare(spread, cv2.convertScaleAbs(green, alpha=CHANGE.shade_tint_share), cv2.CMP_LE)
    is_light = cv2.bitwise_and(is_grey, cv2.inRange(green, _DARKEST, _BRIGHTEST))
    gains = cv2.copyTo(green, is_light, np.full_like(green, UNITY))
    if not _is_uneven(overhead, gains):
        return None
    bands = _bands(overhead, gains)
    if bands is None:
        return cv2.medianBlur(gains, WINDOW_CELLS)
    shadows = cv2.copyTo(cv2.divide(green, bands, scale=UNITY), is_light, np.full_like(green, UNITY))
    return cv2.multiply(cv2.medianBlur(shadows, WINDOW_CELLS), bands, scale=1 / UNITY)


def _bands(overhead: Overhead, gains: Image) -> Image | None:
    """Return the gain that each cell shares with its row of the frame, or None unless that is most of the change."""
    rows = np.sort(gains.take(overhead.cells_by_row), axis=1, kind="stable").astype(np.int16)
    middles = rows[:, rows.shape[1] // 2]
    if 2 * np.abs(rows - middles[:, None]).sum() > np.abs(rows - UNITY).sum():
        return None
    return np.asarray(middles.astype(np.uint8).take(overhead.row_of_cell))


def _is_uneven(overhead: Overhead, gains: Image) -> bool:
    """Whether the light has changed over more of the surface than a few pieces cover.

    It has at a cell if most of those round it are brighter, or most are darker, which is quicker than their median.
    """
    step = UNITY * CHANGE.even_light_share
    brighter = cv2.blur(cv2.threshold(gains, UNITY + step, 255, cv2.THRESH_BINARY)[1], (5, 5))
    darker = cv2.blur(cv2.threshold(gains, UNITY - step, 255, cv2.THRESH_BINARY_INV)[1], (5, 5))
    return int(np.count_nonzero((cv2.max(brighter, darker) > 127) & overhead.surface_cells)) > WINDOW_CELLS**2
