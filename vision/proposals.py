"""A Hough transform for circles of a disc's size, in colour.

OpenCV's `HoughCircles` thresholds grey edges first, which loses wood on wood and drowns in grain. Here every pixel
votes by the direction of its colour edge, faint or strong, and edges that cut across the circle vote against it.
Grain and printed lines then cancel out.
"""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.verifier import LOG_LEVELS

MM_PER_PX = 2.2
# Votes come from a band of radii, wide enough for toy discs, strikers and a side wall seen at a slant.
RADIUS_MM, RADIUS_SPREAD_MM = 16.3, 2.0
# An edge this strong, in log brightness, casts half a vote; none casts more than one.
HALF_VOTE = 0.05
# The share of a perfect circle's votes that makes a place worth a closer look.
LEAST_VOTES = 0.11
APART_MM = 9.0


@lru_cache(maxsize=4)
def _band_spectrum(rows: int, columns: int) -> Array:
    """The circle round each pixel, with twice the direction of its edge as a phase, in the frequency domain."""
    x, y = np.meshgrid(*(np.fft.fftfreq(size, 1 / size) * MM_PER_PX for size in (columns, rows)))
    band = np.exp(-0.5 * ((np.hypot(x, y) - RADIUS_MM) / RADIUS_SPREAD_MM) ** 2)
    twice = 2 * np.arctan2(y, x)
    kernel = np.dstack([np.cos(twice), np.sin(twice)]) * (band / band.sum())[..., None]
    return np.asarray(cv2.dft(kernel.astype(np.float32)))


def votes_for_circles(view: Image) -> Array:
    """For each pixel of a plan view at `MM_PER_PX`, the share of a perfect circle's votes that it gets as a centre."""
    levels = cv2.LUT(view, LOG_LEVELS)
    across = cv2.Sobel(levels, cv2.CV_32F, 1, 0, scale=0.25)
    down = cv2.Sobel(levels, cv2.CV_32F, 0, 1, scale=0.25)
    mean = np.full((1, 3), 1 / 3, np.float32)
    xx, yy, xy = (cv2.transform(cv2.multiply(a, b), mean) for a, b in ((across, across), (down, down), (across, down)))
    strength = cv2.sqrt(xx + yy)
    scale = 1 / ((strength + HALF_VOTE) * (strength + 1e-4))
    height, width = strength.shape
    # Summing the votes is a convolution, which is quickest as a product of spectra.
    reach_px = round((RADIUS_MM + 2 * RADIUS_SPREAD_MM) / MM_PER_PX)
    edges = np.zeros((*(cv2.getOptimalDFTSize(size + reach_px) for size in (height, width)), 2), np.float32)
    edges[:height, :width] = cv2.merge([(xx - yy) * scale, 2 * xy * scale])
    product = cv2.mulSpectrums(cv2.dft(edges), _band_spectrum(*edges.shape[:2]), 0, conjB=True)
    return np.ascontiguousarray(cv2.idft(product, flags=cv2.DFT_SCALE)[:height, :width, 0])


def propose(votes: Array, allowed: Array, most: int) -> Array:
    """Centres of likely circles, the likeliest first."""
    apart = np.ones((2 * round(APART_MM / MM_PER_PX) + 1,) * 2, np.uint8)
    rows, columns = np.nonzero((votes >= cv2.dilate(votes, apart)) & (votes > LEAST_VOTES) & allowed)
    order = np.argsort(-votes[rows, columns])[:most]
    return np.stack([columns, rows], axis=-1)[order].astype(float)
