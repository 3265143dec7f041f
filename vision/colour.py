"""The one model of colour, in CIELAB, for photos, tracks and the referee.

Three things change how a piece looks, and each has one function here:

- The light changes. `relit` undoes that, by the colour of the bare board.
- Shade and glare fall on part of the board. They move lightness more than hue, so `appearance` weighs it less.
- Blur mixes a piece with the board. That shortens its `tint` and keeps its direction, which `blur_match` allows for.

A distance between colours is the Euclidean one between their appearances, or between their tints. Arrays are BGR as in
OpenCV, with the channels last. A single `Rgb` is what is stored and shown.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array

Rgb = tuple[int, int, int]
Appearance = tuple[float, float, float]

LIGHTNESS_WEIGHT = 0.55
# From linear sRGB, in the order BGR, to CIE XYZ as shares of the D65 white.
_TO_XYZ = np.array([(0.180423, 0.072169, 0.950227), (0.357580, 0.715160, 0.119193), (0.412453, 0.212671, 0.019334)]) / (
    0.95047,
    1,
    1.08883,
)
# L* = 116 f(Y) - 16, a* = 500 (f(X) - f(Y)), b* = 200 (f(Y) - f(Z)).
_TO_LAB = np.array([(0, 500, 0), (116, -500, 200), (0, 0, -200)])


def to_lab(bgr: ArrayLike) -> Array:
    """Convert (..., 3) sRGB levels to (..., 3) CIELAB.

    It equals scikit-image's `rgb2lab`, which the referee cannot call, as it imports no library of pictures.
    """
    shares = np.minimum(np.maximum(np.divide(bgr, 255), 0), 1)
    xyz = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92) @ _TO_XYZ
    return np.asarray(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116) @ _TO_LAB - (16, 0, 0))


def to_rgb(bgr: ArrayLike) -> Rgb:
    blue, green, red = (min(max(round(value), 0), 255) for value in np.asarray(bgr).tolist())
    return red, green, blue


def relit(colour: ArrayLike, board: ArrayLike, usual_board: ArrayLike) -> Array:
    """Correct a colour that was seen beside `board` to the light in which the board looks like `usual_board`."""
    return np.asarray(np.multiply(colour, np.add(usual_board, 1)) / np.add(board, 1))


def appearance(bgr: ArrayLike, lightness_weight: float = LIGHTNESS_WEIGHT) -> Array:
    """Convert (..., 3) colours to coordinates in which two sides lie over 10 apart, and one side's pieces nearer."""
    return np.asarray(to_lab(bgr) * (lightness_weight, 1, 1))


@lru_cache(maxsize=1024)
def appearance_of(rgb: Rgb, board: Rgb = (0, 0, 0), usual_board: Rgb = (0, 0, 0)) -> Appearance:
    """Return one stored colour's `appearance`, `relit` if the board's two colours are given."""
    lightness, red, yellow = appearance(relit(rgb, board, usual_board)[::-1]).tolist()
    return lightness, red, yellow


def tint(bgr: ArrayLike, board_bgr: ArrayLike) -> Array:
    """Return how (..., 3) colours differ from the board's. Both are in the same light, so lightness counts in full."""
    return np.asarray(to_lab(bgr) - to_lab(board_bgr))


def blur_match(sharp: Array, blurred: Array, least_share: float = 0.0, most_share: float = 1.0) -> tuple[Array, Array]:
    """Fit `blurred = share * sharp` to (..., 3) tints. Return the (...) shares, and the distances that are left."""
    shares = np.vecdot(sharp, blurred) / (np.vecdot(sharp, sharp) + 1e-6)
    shares = np.minimum(np.maximum(shares, least_share), most_share)
    left = blurred - shares[..., None] * sharp
    return shares, np.sqrt(np.vecdot(left, left))


def two_typical(gaps: Array) -> tuple[int, int]:
    """Choose the two pieces that best stand for two sides. `gaps[i, j]` is how far piece j is from piece i's colour.

    These are the two medoids. Every pair is tried, so there is no seed, and a stray piece cannot drag a centre.
    """
    firsts, seconds = np.triu_indices(len(gaps), 1)
    best = np.minimum(gaps[firsts], gaps[seconds]).sum(axis=1).argmin()
    return int(firsts[best]), int(seconds[best])


def side_logit(seen: ArrayLike, first: ArrayLike, second: ArrayLike) -> Array:
    """Return the log odds that (..., 3) appearances are of the first side and not of the second.

    Each side is a round Gaussian, and the two lie four standard deviations apart, so the log odds are
    8 (|seen - second|^2 - |seen - first|^2) / |first - second|^2.
    """
    to_first, to_second, apart = (
        np.sum(np.subtract(one, other) ** 2, axis=-1) for one, other in ((seen, first), (seen, second), (first, second))
    )
    return np.asarray(8 * (to_second - to_first) / (apart + 1))
