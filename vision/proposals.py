"""A Hough transform for circles of a piece's size, in colour.

OpenCV's `HoughCircles` thresholds grey edges first, which loses wood on wood and drowns in grain. Here every pixel
votes by the direction of its colour edge, faint or strong, and edges that cut across the circle vote against it.
Grain and printed lines then cancel out.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.filters import is_peak
from vision.patches import SCAN_MM_PER_PX


@dataclass(frozen=True)
class HoughParameters:
    # Votes come from a band of radii, wide enough for small and large pieces, and a side wall seen at a slant.
    radius_mm: float = 16.3
    radius_spread_mm: float = 2.0
    # An edge this strong, in log levels, casts half a vote; none casts more than one.
    half_vote: float = 0.05
    # The share of a perfect circle's votes that makes a place worth a closer look.
    least_votes: float = 0.2
    # Peaks nearer each other than this are one circle.
    apart_mm: float = 9.0


HOUGH = HoughParameters()


def circles_in(levels: Array, allowed: Array, least_votes: float = HOUGH.least_votes) -> Array:
    """Return the pixels of likely circles' centres in the log levels of a plan view, the likeliest first."""
    votes = _votes(levels)
    window_px = 2 * round(HOUGH.apart_mm / SCAN_MM_PER_PX) + 1
    rows, columns = np.nonzero(is_peak(votes, window_px, window_px) & (votes > least_votes) & allowed)
    return np.stack([columns, rows], axis=-1)[np.argsort(-votes[rows, columns])].astype(float)


def _votes(levels: Array) -> Array:
    """Return the share of a perfect circle's votes that each pixel gets as a centre.

    An edge whose normal lies at angle a, at bearing b from the centre, votes its strength times cos 2 (a - b).
    """
    xx, yy, xy = np.zeros((3, *levels.shape[:2]), np.float32)
    for channel in range(3):
        plane = cv2.extractChannel(levels, channel)
        across, down = (cv2.Sobel(plane, cv2.CV_32F, *way, scale=0.25 / 3**0.5) for way in ((1, 0), (0, 1)))
        cv2.accumulateSquare(across, xx)
        cv2.accumulateSquare(down, yy)
        cv2.accumulateProduct(across, down, xy)
    strength = cv2.sqrt(xx + yy)
    scale = 1 / ((strength + HOUGH.half_vote) * (strength + 1e-4))
    height, width = strength.shape
    # Summing the votes is a convolution, which is quickest as a product of spectra.
    reach_px = round((HOUGH.radius_mm + 2 * HOUGH.radius_spread_mm) / SCAN_MM_PER_PX)
    edges = np.zeros((*(cv2.getOptimalDFTSize(size + reach_px) for size in (height, width)), 2), np.float32)
    edges[:height, :width] = cv2.merge([(xx - yy) * scale, 2 * xy * scale])
    product = cv2.mulSpectrums(cv2.dft(edges), _band_spectrum(*edges.shape[:2]), 0, conjB=True)
    return np.ascontiguousarray(cv2.idft(product, flags=cv2.DFT_SCALE)[:height, :width, 0])


@lru_cache(maxsize=4)
def _band_spectrum(rows: int, columns: int) -> Array:
    """Return the spectrum of the band that votes come from, with twice each point's bearing as its phase."""
    x, y = np.meshgrid(*(np.fft.fftfreq(size, 1 / size) * SCAN_MM_PER_PX for size in (columns, rows)))
    band = np.exp(-0.5 * ((np.hypot(x, y) - HOUGH.radius_mm) / HOUGH.radius_spread_mm) ** 2)
    twice = 2 * np.arctan2(y, x)
    kernel = np.dstack([np.cos(twice), np.sin(twice)]) * (band / band.sum())[..., None]
    return np.asarray(cv2.dft(kernel.astype(np.float32)))
