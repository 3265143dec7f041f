"""Decoding on another core, ahead of whoever reads the frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Frames cross between the threads in batches, as each crossing wakes the other thread.
BATCHES_AHEAD = 8


def read_ahead(items: Iterator[T], most: int, owner: object) -> Generator[T, None, None]:
    """Yield the same items, of which another thread keeps about `most` ready.

    `owner` is whatever would close the items' source if it were collected. It is kept alive while that thread reads.
    """
    size = max(most // BATCHES_AHEAD, 1)
    worker, batches = ThreadPoolExecutor(1, "decoder"), deque[Future[list[T]]]()
    try:
        while True:
            while len(batches) * size < most:
                batches.append(worker.submit(lambda _: list(islice(items, size)), owner))
            # It stays in the queue until it is done, so that an interruption waits for it too.
            if not (ready := batches[0].result()):
                return
            batches.popleft()
            yield from ready
    finally:
        worker.shutdown(wait=False, cancel_futures=True)
        wait(batch for batch in batches if not batch.cancelled())
