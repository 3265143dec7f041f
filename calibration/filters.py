"""Small measurements that the searches for a board and for its pieces share."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array


def log_levels(levels: Array) -> Array:
    """Convert 8-bit levels to ln(level + 16). Light scales brightness, so a mark's contrast is then the same in shade.

    The 16 keeps noise in the dark from counting as contrast.
    """
    return np.log(levels.astype(np.float32) + 16)


def nearby_max(values: Array, rows: int, columns: int) -> Array:
    """Return the largest value in a window about each element. A 1-D array counts as one row."""
    return cv2.dilate(np.atleast_2d(values), np.ones((rows, columns), np.uint8)).reshape(values.shape)


def is_peak(values: Array, rows: int, columns: int) -> Array:
    """Mark the elements that are the largest in a window about them."""
    return np.asarray(values >= nearby_max(values, rows, columns))
