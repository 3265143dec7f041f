"""A frame that its camera has also shrunk, in hardware."""

from __future__ import annotations

from dataclasses import dataclass, field

from calibration.arrays import Image
from crokicam.sources.pictures import PlanarFrame


@dataclass(frozen=True, eq=False)
class TwoStreamFrame(PlanarFrame):
    """Small views come from the small stream, so watching for motion never reads the full picture."""

    small_stream: PlanarFrame = field(kw_only=True)

    def small(self, size_px: tuple[int, int]) -> Image:
        return self.small_stream.small(size_px) if self._is_small(size_px) else super().small(size_px)

    def grey(self, size_px: tuple[int, int]) -> Image:
        return self.small_stream.grey(size_px) if self._is_small(size_px) else super().grey(size_px)

    def _is_small(self, size_px: tuple[int, int]) -> bool:
        return 2 * size_px[0] <= self.size_px[0]
