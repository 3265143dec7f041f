"""The thread that keeps a camera running, and never waits for whoever reads it."""

from __future__ import annotations

import logging
import time
from collections import deque
from contextlib import closing
from threading import Condition, Event, Thread

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.feed import SILENCE_S, CameraError, Feed
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import retimed

# About 50 MB of a camera's planes: eleven frames at 2304 x 1296, or 26 at 1280 x 960.
QUEUE_PIXELS = 33_000_000
QUEUE_FRAMES = (4, 60)
RETRY_S = 2.0

log = logging.getLogger(__name__)


class Capture:
    """Frames on one clock that runs on across faults. When the queue is full, the oldest frame is dropped."""

    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self.latest: Frame | None = None
        self.dropped = 0  # by the queue, in all
        self._status = ("starting", f"Opening {feed.name}.")
        self._arrived_s = 0.0
        self._queue: deque[Frame] = deque()
        self._room = QUEUE_FRAMES[0]
        self._changed = Condition()
        self._stop = Event()
        self._thread = Thread(target=self._run, name="capture", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        with self._changed:
            self._changed.notify_all()
        # A driver that hangs must not hang the exit.
        self._thread.join(SILENCE_S)

    @property
    def status(self) -> tuple[str, str]:
        """The state (starting, running, ended, or a CameraError's kind) and a message."""
        is_silent = time.monotonic() - self._arrived_s > SILENCE_S and not self.feed.can_wait
        if self._status[0] == "running" and is_silent:
            return "frozen", f"{self.feed.name} has stopped sending pictures."
        return self._status

    @property
    def backlog(self) -> float:
        """How full the queue is, from 0 to 1."""
        return len(self._queue) / self._room

    def take(self, wait_s: float) -> Frame | None:
        with self._changed:
            if not self._queue:
                self._changed.wait(wait_s)
            if not self._queue:
                return None
            self._changed.notify_all()
            return self._queue.popleft()

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._read()
            except CrokicamError as error:
                self._report(error.kind if isinstance(error, CameraError) else "failed", error.message)
            except Exception as error:  # a driver's own; its text might hold the address and so the password
                self._report("failed", f"{self.feed.name} failed with {type(error).__name__}.")
            else:
                self._status = ("ended", f"{self.feed.name} has ended.")
                return
            self._stop.wait(RETRY_S)

    def _report(self, state: str, message: str) -> None:
        if self._status != (state, message):
            log.warning("%s", message)
        self._status = (state, message)

    def _read(self) -> None:
        start_s = None
        with closing(self.feed.frames(self._stop)) as frames:
            for frame in frames:
                if start_s is None:
                    start_s = self.latest.time_s + time.monotonic() - self._arrived_s if self.latest else 0.0
                self._put(retimed(frame, start_s + frame.time_s, frame.dropped))
                if self._stop.is_set():
                    return

    def _put(self, frame: Frame) -> None:
        width, height = frame.size_px
        with self._changed:
            self._room = min(max(QUEUE_PIXELS // (width * height), QUEUE_FRAMES[0]), QUEUE_FRAMES[1])
            if self.feed.can_wait:
                self._changed.wait_for(lambda: len(self._queue) < self._room or self._stop.is_set())
            while len(self._queue) >= self._room:
                lost, following = self._queue.popleft(), self._queue[0]
                self._queue[0] = retimed(following, following.time_s, following.dropped + lost.dropped + 1)
                self.dropped += 1
            self._queue.append(frame)
            self.latest, self._arrived_s, self._status = frame, time.monotonic(), ("running", "")
            self._changed.notify_all()
