"""Mapping HDR pictures (HLG and PQ) to ordinary colour."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.arrays import Array, Image

# Code points of ITU-T H.273, which video, HEIC, AVIF and ICC profiles all use.
PQ, HLG = 16, 18
BT709_PRIMARIES, BT2020_PRIMARIES, P3_PRIMARIES = 1, 9, 12

# ITU-R BT.2408: paper is shown at this level, and only lamps and glare are brighter.
WHITE_NITS = 203
HLG_PEAK_NITS, PQ_PEAK_NITS = 1000, 10000
HLG_SYSTEM_GAMMA = 1.2
DISPLAY_GAMMA = 2.4
# Light up to this share of white is kept as it is. What is brighter is squeezed into the rest, so it keeps some detail.
KNEE = 0.7
# Converting strip by strip keeps the floating-point copy in the cache.
STRIP_ROWS = 32

# Linear RGB in each set of primaries -> linear RGB in BT.709.
_TO_BT709 = {
    BT709_PRIMARIES: np.eye(3),
    BT2020_PRIMARIES: np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]),
    P3_PRIMARIES: np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]]),
}
_LEVELS = np.arange(256) / 255
# A square root is far cheaper than a power, so a table takes it the rest of the way to the display's gamma.
_ROOT_TO_DISPLAY = np.round(255 * _LEVELS ** (2 / DISPLAY_GAMMA)).astype(np.uint8)


@dataclass(frozen=True)
class Hdr:
    transfer: int
    primaries: int

    @classmethod
    def tagged(cls, transfer: int, primaries: int) -> Hdr | None:
        """Return what a file's colour tags describe, or None for an ordinary picture."""
        if transfer not in (PQ, HLG):
            return None
        return cls(transfer, primaries if primaries in _TO_BT709 else BT2020_PRIMARIES)

    def map_colour(self, image: Image) -> None:
        """Turn an 8-bit BGR picture into ordinary colour, in place."""
        light, gamut = _light(self.transfer), _TO_BT709[self.primaries][::-1, ::-1].copy()
        for top in range(0, len(image), STRIP_ROWS):
            strip = image[top : top + STRIP_ROWS]
            linear = cv2.threshold(cv2.transform(cv2.LUT(strip, light), gamut), 0, 0, cv2.THRESH_TOZERO)[1]
            cv2.LUT(cv2.convertScaleAbs(cv2.sqrt(linear), alpha=255), _ROOT_TO_DISPLAY, dst=strip)

    def map_grey(self, luma: Image) -> Image:
        return cv2.LUT(luma, _grey(self.transfer))


@cache
def _light(transfer: int) -> Image:
    """Return, for each 8-bit level, its light as a share of an ordinary display's white."""
    light = (_pq_nits(_LEVELS) if transfer == PQ else _hlg_nits(_LEVELS)) / WHITE_NITS
    squeezed = KNEE + (1 - KNEE) * np.tanh((light - KNEE) / (1 - KNEE))
    return np.where(light > KNEE, squeezed, light).astype(np.float32)


@cache
def _grey(transfer: int) -> Image:
    return cv2.convertScaleAbs(_light(transfer) ** (1 / DISPLAY_GAMMA), alpha=255)


def _hlg_nits(signal: Array) -> Array:
    """ITU-R BT.2100's HLG curve, with the system gamma applied to each channel so that it fits a table."""
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12)
    return np.asarray(HLG_PEAK_NITS * scene**HLG_SYSTEM_GAMMA)


def _pq_nits(signal: Array) -> Array:
    """ITU-R BT.2100's PQ curve."""
    m1, m2, c1, c2, c3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
    root = signal ** (1 / m2)
    return np.asarray(PQ_PEAK_NITS * (np.maximum(root - c1, 0) / (c2 - c3 * root)) ** (1 / m1))
