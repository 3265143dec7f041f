"""A frame that its camera has also shrunk, in hardware."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from calibration.arrays import Image
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import PlanarFrame, resample

# Motion is watched at a quarter of a Pi camera's size, unless the board is small in the picture.
SHRINK = 4


@dataclass(frozen=True, eq=False)
class TwoStreamFrame(PlanarFrame):
    """Small views come from the small stream, so watching for motion never reads the full picture."""

    small_stream: PlanarFrame = field(kw_only=True)

    def small(self, size_px: tuple[int, int]) -> Image:
        return self.small_stream.small(size_px) if self._is_small(size_px) else super().small(size_px)

    def grey(self, size_px: tuple[int, int]) -> Image:
        return self.small_stream.grey(size_px) if self._is_small(size_px) else super().grey(size_px)

    def warped(self, size_px: tuple[int, int], warp: Callable[[Image], Image]) -> Image:
        return self.small_stream.warped(size_px, warp) if self._is_small(size_px) else super().warped(size_px, warp)

    def reduced(self, size_px: tuple[int, int]) -> Frame:
        return replace(self.small_stream, time_s=self.time_s) if self._is_small(size_px) else self

    def _is_small(self, size_px: tuple[int, int]) -> bool:
        return SHRINK * size_px[0] <= self.size_px[0]


def small_stream_of(half: PlanarFrame) -> PlanarFrame:
    """Make a quarter-size frame with colour for every pixel from a half-size YUV 4:2:0 one, in half the memory."""
    luma, blue, red = half.planes
    size_px = blue.shape[1], blue.shape[0]
    planes = resample(luma, size_px), blue.copy(), red.copy()
    return PlanarFrame(planes, replace(half.layout, size_px=size_px), half.time_s)
