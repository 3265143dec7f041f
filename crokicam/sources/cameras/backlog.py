"""Video that waits for a slow computer. A late ruling is better than a wrong one, but only up to a point."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass, replace
from threading import Condition
from typing import Generic, TypeVar

# Half a minute of a phone's or a network camera's compressed video.
VIDEO_BYTES = 24_000_000
# About a round, after which the clearing gives time to catch up. A computer that is further behind never will, and it
# serves the players better to ask about what was missed.
LONGEST_WAIT_S = 90.0

Item = TypeVar("Item")


@dataclass(frozen=True)
class Waiting(Generic[Item]):
    item: Item
    size_bytes: int
    since_s: float  # by time.monotonic
    is_key: bool
    lost_before: int  # how many items were given up just before this one


class Backlog(Generic[Item]):
    """A queue between two threads, in which each item but a key frame needs the one before it.

    Past its limits, all that waits is given up at once, as far as the latest key frame: one long gap makes one
    question, and many short ones would spoil every shot.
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
        """Add an item without waiting. After a loss, everything up to the next key frame is lost too."""
        with self._changed:
            if self._is_over_limits(size_bytes) and not is_key:
                self._give_up(max((at for at, each in enumerate(self._waiting) if each.is_key), default=0))
            if self._is_over_limits(size_bytes):
                self._give_up(len(self._waiting))
            self._lost += lost_before
            if self._lost and not is_key:
                self._lost += 1
                return
            self._waiting.append(Waiting(item, size_bytes, time.monotonic(), is_key, self._lost))
            self._size_bytes, self._lost = self._size_bytes + size_bytes, 0
            self._changed.notify_all()

    def hold(self, item: Item) -> None:
        """Add a key frame whatever the limits, for a caller that waits for room instead."""
        with self._changed:
            self._waiting.append(Waiting(item, 0, time.monotonic(), is_key=True, lost_before=0))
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

    def _is_over_limits(self, more_bytes: int) -> bool:
        return self._size_bytes + more_bytes > self._most_bytes or self.waited_s > LONGEST_WAIT_S

    def _give_up(self, count: int) -> None:
        """Drop the oldest `count` items. The next item that is taken says how many were lost."""
        given_up = [self._waiting.popleft() for _ in range(count)]
        self._size_bytes -= sum(each.size_bytes for each in given_up)
        lost = sum(1 + each.lost_before for each in given_up)
        if self._waiting:
            self._waiting[0] = replace(self._waiting[0], lost_before=self._waiting[0].lost_before + lost)
        else:
            self._lost += lost
