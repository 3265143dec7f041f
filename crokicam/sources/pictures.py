"""Frames held in memory: as one BGR array, or as the planes that decoders and cameras produce."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.plan import size_of
from crokicam.sources.frame import Frame
from crokicam.sources.hdr import Hdr

# The shares of red and blue in luma, by colour standard.
BT601 = (0.299, 0.114)
BT709 = (0.2126, 0.0722)
BT2020 = (0.2627, 0.0593)
# Converting strip by strip stays in the cache, and spares a second full-size buffer.
STRIP_ROWS = 120

_ANTICLOCKWISE = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True, eq=False)
class ArrayFrame:
    pixels: Image
    time_s: float
    focal_px: float | None = None
    dropped: int = 0

    @property
    def size_px(self) -> tuple[int, int]:
        return size_of(self.pixels)

    def image(self) -> Image:
        return self.pixels.copy()

    def small(self, size_px: tuple[int, int]) -> Image:
        return resample(self.pixels, size_px)

    def grey(self, size_px: tuple[int, int]) -> Image:
        return cv2.cvtColor(self.small(size_px), cv2.COLOR_BGR2GRAY)

    def warped(self, size_px: tuple[int, int], warp: Callable[[Image], Image]) -> Image:
        return warped_as_four(self.small(size_px), warp)

    def reduced(self, size_px: tuple[int, int]) -> Frame:
        return self


@dataclass(frozen=True)
class PlaneLayout:
    """How stored planes become an upright BGR picture."""

    size_px: tuple[int, int]  # upright, with square pixels
    quarter_turns: int = 0  # anticlockwise
    standard: tuple[float, float] = BT601
    full_range: bool = False
    bits: int = 8
    hdr: Hdr | None = None
    is_mirrored: bool = False  # left to right, before it is turned

    @property
    def is_upright(self) -> bool:
        """Whether the planes are stored the way round that they are shown."""
        return not (self.quarter_turns or self.is_mirrored)


@dataclass(frozen=True, eq=False)
class PlanarFrame:
    """Each view shrinks the planes first and converts after, so a small one never pays for the full picture."""

    planes: tuple[Image, ...]  # Y, Cb, Cr
    layout: PlaneLayout
    time_s: float
    focal_px: float | None = None
    dropped: int = 0
    # The luma as far as it has been halved, by the number of times. Every small view starts from one of these.
    _halved: dict[int, Image] = field(default_factory=dict, init=False, repr=False)

    @property
    def size_px(self) -> tuple[int, int]:
        return self.layout.size_px

    def image(self) -> Image:
        return self.small(self.size_px)

    def small(self, size_px: tuple[int, int]) -> Image:
        image = np.empty((size_px[1], size_px[0], 3), np.uint8)
        strips = zip(*(self._strips(plane, size_px) for plane in self._planes_for(size_px)), strict=True)
        for number, planes in enumerate(strips):
            self._to_bgr(cv2.merge(planes), image[number * STRIP_ROWS :][:STRIP_ROWS])
        return image

    def grey(self, size_px: tuple[int, int]) -> Image:
        luma = self.upright(self._luma_for(size_px), size_px)
        if self.layout.bits > 8:
            luma = cv2.convertScaleAbs(luma, alpha=self._to_eight_bits)
        if not self.layout.full_range:
            luma = cv2.addWeighted(luma, 255 / 219, luma, 0, -16 * 255 / 219)
        return self.layout.hdr.map_grey(luma) if self.layout.hdr else luma

    def warped(self, size_px: tuple[int, int], warp: Callable[[Image], Image]) -> Image:
        luma, blue, red = (self.upright(plane, size_px) for plane in self._planes_for(size_px))
        # Into an aligned array `merge` would write past the cache, and `warp` would take three times as long.
        unaligned = np.empty(4 * luma.nbytes + 2, np.uint8)[2:].view(luma.dtype).reshape(*luma.shape, 4)
        pixels = cv2.cvtColor(warp(cv2.merge([luma, blue, red, red], unaligned)), cv2.COLOR_BGRA2BGR)
        return self._to_bgr(pixels, np.empty(pixels.shape, np.uint8))

    def reduced(self, size_px: tuple[int, int]) -> Frame:
        return self

    def _planes_for(self, size_px: tuple[int, int]) -> tuple[Image, ...]:
        return self._luma_for(size_px), *self.planes[1:]

    def _strips(self, plane: Image, size_px: tuple[int, int]) -> Iterator[Image]:
        """Yield a plane's strips, upright at this size. One of half the height is never enlarged whole."""
        width, height = size_px
        if not self.layout.is_upright or 2 * len(plane) != height or plane.shape[1] > width:
            plane = self.upright(plane, size_px)
            yield from (plane[top : top + STRIP_ROWS] for top in range(0, height, STRIP_ROWS))
            return
        for top in range(0, len(plane), STRIP_ROWS // 2):
            above = min(top, 1)  # with a row to either side, the strips join without a seam
            part = plane[top - above : top + STRIP_ROWS // 2 + 1]
            yield _enlarged(part, (width, 2 * len(part)))[2 * above :][:STRIP_ROWS]

    def _luma_for(self, size_px: tuple[int, int]) -> Image:
        """Return the luma as it is stored, halved as often as leaves it this large."""
        width, height = size_px[::-1] if self.layout.quarter_turns % 2 else size_px
        rows, columns = self.planes[0].shape
        return self.halved_luma(max(min(rows // height, columns // width).bit_length() - 1, 0))

    def halved_luma(self, times: int) -> Image:
        """Return the luma as it is stored, halved so many times. It is kept, and so is each step on the way."""
        if times and times not in self._halved:
            self._halved[times] = _halved(self.halved_luma(times - 1))
        return self._halved[times] if times else self.planes[0]

    def _to_bgr(self, pixels: Image, image: Image) -> Image:
        """Convert Y, Cb and Cr into `image`, and return it."""
        matrix = bgr_matrix(self.layout.standard, self.layout.full_range, self.layout.bits)
        if self.layout.bits > 8:  # rounding the chroma first would stain HDR's pale surfaces pink and green
            cv2.convertScaleAbs(cv2.transform(pixels, matrix), image, self._to_eight_bits)
        else:
            cv2.transform(pixels, matrix, dst=image)
        if self.layout.hdr:
            self.layout.hdr.map_colour(image)
        return image

    @property
    def _to_eight_bits(self) -> float:
        return 2.0 ** (8 - self.layout.bits)

    def upright(self, plane: Image, size_px: tuple[int, int]) -> Image:
        """Return one of the planes, turned and resized."""
        turns = self.layout.quarter_turns
        plane = resample(plane, (size_px[1], size_px[0]) if turns % 2 else size_px)
        plane = cv2.flip(plane, 1) if self.layout.is_mirrored else plane
        return cv2.rotate(plane, _ANTICLOCKWISE[turns]) if turns else plane


def retimed(frame: Frame, time_s: float, dropped: int) -> Frame:
    """Return the same pixels at another place in a sequence."""
    assert isinstance(frame, ArrayFrame | PlanarFrame)
    return replace(frame, time_s=time_s, dropped=dropped)


def halved_to(frame: Frame, most_width_px: int) -> Image:
    width, height = frame.size_px
    while width > most_width_px:
        width, height = width // 2, height // 2
    return frame.small((width, height))


def resample(image: Image, size_px: tuple[int, int]) -> Image:
    """Resize, averaging like INTER_AREA at a fraction of its cost: halving has a vector path, odd ratios don't."""
    while image.shape[1] >= 2 * size_px[0] and image.shape[0] >= 2 * size_px[1]:
        image = _halved(image)
    return image if size_of(image) == size_px else cv2.resize(image, size_px)


def _halved(image: Image) -> Image:
    return cv2.resize(image, (max(image.shape[1] // 2, 1), max(image.shape[0] // 2, 1)))


def _enlarged(plane: Image, size_px: tuple[int, int]) -> Image:
    """Enlarge a plane by linear interpolation. Doubling each pixel and blurring does that in half the time."""
    if size_px != (2 * plane.shape[1], 2 * len(plane)):
        return cv2.resize(plane, size_px)
    doubled = cv2.merge([plane, plane]).reshape(len(plane), -1).repeat(2, axis=0)
    return cv2.GaussianBlur(doubled, (3, 3), 0, borderType=cv2.BORDER_REPLICATE)


def warped_as_four(image: Image, warp: Callable[[Image], Image]) -> Image:
    """Warp a picture of three channels, with a fourth added meanwhile."""
    return cv2.cvtColor(warp(cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)), cv2.COLOR_BGRA2BGR)


@cache
def bgr_matrix(standard: tuple[float, float], full_range: bool, bits: int) -> Array:
    """Return the matrix with which `cv2.transform` turns Y, Cb and Cr into B, G and R of the same depth."""
    red, blue = standard
    green = 1 - red - blue
    from_cb, from_cr = 2 * (1 - blue), 2 * (1 - red)
    matrix = np.array([[1, from_cb, 0], [1, -from_cb * blue / green, -from_cr * red / green], [1, 0, from_cr]])
    if not full_range:
        matrix *= (255 / 219, 255 / 224, 255 / 224)
    return np.column_stack([matrix, -matrix @ (0 if full_range else 16, 128, 128) * 2 ** (bits - 8)])


@cache
def yuv_matrix(standard: tuple[float, float], full_range: bool) -> Array:
    """Return the inverse of `bgr_matrix` for 8 bits: from B, G and R to Y, Cb and Cr."""
    return np.linalg.inv(np.vstack([bgr_matrix(standard, full_range, 8), (0, 0, 0, 1)]))[:3]
