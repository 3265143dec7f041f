"""What every source of moving pictures yields."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from calibration.arrays import Image


class Frame(Protocol):
    """One upright picture with square pixels. Conversions cost time, so each is made only when asked for."""

    @property
    def time_s(self) -> float:
        """Since the source's first frame, by the source's own clock."""

    @property
    def size_px(self) -> tuple[int, int]: ...

    @property
    def focal_px(self) -> float | None: ...

    @property
    def dropped(self) -> int:
        """How many frames were lost just before this one."""

    def image(self) -> Image:
        """Return the picture at full size, in BGR, as a new array that the caller may change."""

    def small(self, size_px: tuple[int, int]) -> Image:
        """Shrunk, BGR."""

    def grey(self, size_px: tuple[int, int]) -> Image:
        """Shrunk, one channel: the cheapest view. It must not be changed."""

    def warped(self, size_px: tuple[int, int], warp: Callable[[Image], Image]) -> Image:
        """Shrunk and then resampled by `warp`, in BGR. `warp` is given four channels, which OpenCV samples fastest."""

    def reduced(self, size_px: tuple[int, int]) -> Frame:
        """Return a frame with the same views up to this size, in less memory if that takes no work."""
