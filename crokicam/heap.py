"""Settings for the heap. By default glibc's suits frames badly: in memory when live, and in time on files."""

from __future__ import annotations

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

# From this size of frame, memory is scarcer than the time that fresh pages cost.
LARGE_FRAME_PIXELS = 2_500_000
LARGE_BLOCK_BYTES, SPARE_BYTES = 700_000, 4_000_000
REUSED_BYTES = 32_000_000  # the most that glibc allows

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # parameters of mallopt


def share_one_heap() -> None:
    """By default each thread has a heap, and each heap keeps the room of the most frames that it ever held."""
    _mallopt(_M_ARENA_MAX, 1)


def reuse_large_blocks() -> None:
    """By default each picture-sized block goes back to the system when it is freed, and its pages are fetched anew."""
    _mallopt(_M_MMAP_THRESHOLD, REUSED_BYTES)
    _mallopt(_M_TRIM_THRESHOLD, 2 * REUSED_BYTES)


@cache
def suit_heap_to(size_px: tuple[int, int]) -> None:
    """For large frames, hand each large block back to the system when it is freed, so that none leaves a hole."""
    if size_px[0] * size_px[1] >= LARGE_FRAME_PIXELS:
        _mallopt(_M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)
        _mallopt(_M_TRIM_THRESHOLD, SPARE_BYTES)


def release_spare_pages() -> None:
    """Hand the free pages inside the heap back to the system. By default only those at its end go."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def loading() -> Iterator[None]:
    """Keep the garbage collector off what the block imports, for good. Libraries make many objects and no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _mallopt(parameter: int, value: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(parameter, value)
