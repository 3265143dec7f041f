"""Video that waits for a slow computer. A late ruling is better than a wrong one, but only up to a point."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass
from threading import Condition
from typing import Generic, TypeVar

# Half a minute of a phone's or a network camera's compressed video.
VIDEO_BYTES = 24_000_000
# By now the players are several shots further on. It serves them better to ask about those, and be up to date.
LONGEST_WAIT_S = 20.0

Item = TypeVar("Item")


@dataclass(frozen=True)
class Waiting(Generic[Item]):
    item: Item
    size_bytes: int
    since_s: float  # by time.monotonic
    lost_before: int  # how many items were given up just before this one


class Backlog(Generic[Item]):
    """A queue between two threads, in which each item but a key frame needs the one before it.

    Past its limits, all that waits is given up at once: one long gap makes one question, and many short ones
    would spoil every shot.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._waiting: deque[Waiting[Item]] = deque()
        self._size_bytes = 0
        self._lost = 0
        self._changed = Condition()

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def waited_s(self) -> float:
        """How long the oldest item has waited."""
        with self._changed:
            return time.monotonic() - self._waiting[0].since_s if self._waiting else 0.0

    def put(self, item: Item, size_bytes: int, is_key: bool, lost_before: int = 0) -> None:
        """Never waits. After a loss, everything up to the next key frame is lost too."""
        with self._changed:
            if self._size_bytes + size_bytes > self._most_bytes or self.waited_s > LONGEST_WAIT_S:
                self._lost += sum(1 + each.lost_before for each in self._waiting)
                self._waiting.clear()
                self._size_bytes = 0
            self._lost += lost_before
            if self._lost and not is_key:
                self._lost += 1
                return
            self._waiting.append(Waiting(item, size_bytes, time.monotonic(), self._lost))
            self._size_bytes, self._lost = self._size_bytes + size_bytes, 0
            self._changed.notify_all()

    def hold(self, item: Item) -> None:
        """Add a key frame whatever the limits, for a caller that waits for room instead."""
        with self._changed:
            self._waiting.append(Waiting(item, 0, time.monotonic(), 0))
            self._changed.notify_all()

    def take(self, wait_s: float) -> Waiting[Item] | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._waiting, wait_s):
                return None
            taken = self._waiting.popleft()
            self._size_bytes -= taken.size_bytes
            self._changed.notify_all()
            return taken

    def wait_until_shorter(self, length: int, wait_s: float) -> bool:
        """Returns whether fewer than `length` items now wait."""
        with self._changed:
            return self._changed.wait_for(lambda: len(self._waiting) < length, wait_s)
