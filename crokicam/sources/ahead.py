"""Decoding on another core, ahead of whoever reads the frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Frames cross between the threads in batches, as each crossing wakes the other thread.
BATCHES_AHEAD = 8


def read_ahead(items: Iterator[T], most: int) -> Generator[T, None, None]:
    """Yield the same items, of which another thread keeps about `most` ready."""
    size = max(most // BATCHES_AHEAD, 1)
    worker, batches = ThreadPoolExecutor(1, "decoder"), deque[Future[list[T]]]()
    try:
        while True:
            while len(batches) * size < most:
                batches.append(worker.submit(lambda: list(islice(items, size))))
            if not (batch := batches.popleft().result()):
                return
            yield from batch
    finally:
        worker.shutdown(cancel_futures=True)
