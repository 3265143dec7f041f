"""The thread that keeps a camera running, and keeps its frames until they are read."""

from __future__ import annotations

import logging
import time
from contextlib import closing
from dataclasses import replace
from threading import Event, Thread

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.backlog import Backlog
from crokicam.sources.cameras.feed import POLL_S, SILENCE_S, CameraError, Feed, PasswordRefusedError
from crokicam.sources.cameras.patches import Patcher, Patches, can_patch, size_bytes
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Tape
from crokicam.sources.pictures import retimed

# Two whole frames at 2304 x 1296, and a few seconds of play as patches.
BACKLOG_BYTES = 24_000_000
# This many frames wait whole. Later ones wait as patches, or undecoded in their feed.
WHOLE_FRAMES = 2
# A reader that is this far behind a camera of 48 frames a second or more gets every other frame.
THINNED_AFTER_S, THINNED_STEP_S = 0.3, 0.021
RETRY_S = 2.0
# A camera that is still starting may refuse the right password. Some lock an address out after five wrong ones.
PASSWORD_TRIES = 3

log = logging.getLogger(__name__)


class Capture:
    """Frames on one clock that runs on across faults. The first after any loss has `dropped` set."""

    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self.latest: Frame | None = None
        self.tape = Tape()  # the camera's own packets, if it encodes its video
        self.awaits_retry = False  # it will not try the camera again until `retry` is called
        self._status = ("starting", f"Opening {feed.name}.")
        self._started_s = self._arrived_s = 0.0  # when the first and the latest frame came, by time.monotonic
        self._refusals = 0
        self._backlog: Backlog[Frame | Patches] = Backlog(BACKLOG_BYTES)
        self._patcher: Patcher | None = None
        self._taken: Frame | None = None
        self._stop = Event()
        self._wake = Event()
        self._thread = Thread(target=self._run, name="capture", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()
        # A driver that hangs must not hang the exit.
        self._thread.join(SILENCE_S)

    def retry(self) -> None:
        """Try a camera that has failed once more, now."""
        if self.awaits_retry:
            self._wake.set()

    @property
    def status(self) -> tuple[str, str]:
        """The state (starting, running, ended, or a CameraError's kind) and a message."""
        if trouble := self.feed.trouble():
            return trouble.kind, trouble.message
        is_silent = time.monotonic() - self._arrived_s > SILENCE_S and not (self.feed.can_wait or self.feed.behind_s)
        if self._status[0] == "running" and is_silent:
            return "frozen", f"{self.feed.name} has stopped sending pictures."
        return self._status

    @property
    def behind_s(self) -> float:
        """How long the oldest frame that is still to be read has waited."""
        return max(self._backlog.waited_s, self.feed.behind_s)

    def take(self, wait_s: float) -> Frame | None:
        """Return the next frame. Only one thread may call this."""
        if not (taken := self._backlog.take(wait_s)):
            return None
        if isinstance(taken.item, Patches):
            assert self._taken, "patches always follow a frame"
            frame: Frame = taken.item.applied_to(self._taken)
        else:
            frame = taken.item
        self._taken = retimed(frame, frame.time_s, frame.dropped + taken.lost_before) if taken.lost_before else frame
        return self._taken

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._read()
            except PasswordRefusedError as error:
                self._refusals += 1
                self.awaits_retry = self._refusals >= PASSWORD_TRIES
                waiting = " It will not be tried again until you ask, or it might lock this computer out."
                self._report(error.kind, error.message + waiting * self.awaits_retry)
            except CrokicamError as error:
                self._report(error.kind if isinstance(error, CameraError) else "failed", error.message)
            except Exception as error:  # a driver's own; its text might hold the address and so the password
                self._report("failed", f"{self.feed.name} failed with {type(error).__name__}.")
            else:
                self._status = ("ended", f"{self.feed.name} has ended.")
                return
            self._wake.wait(None if self.awaits_retry else RETRY_S)
            self.awaits_retry = False
            self._wake.clear()

    def _report(self, state: str, message: str) -> None:
        if self._status != (state, message):
            log.warning("%s", message)
        self._status = (state, message)

    def _read(self) -> None:
        start_s = None
        with closing(self.feed.frames(self._stop)) as frames:
            for frame in frames:
                dropped = frame.dropped
                if start_s is None:
                    self._refusals, start_s = 0, self._resumed_s()
                    dropped += self.latest is not None  # play may have gone on during the fault
                for packet in self.feed.take_packets():
                    self.tape.add(replace(packet, time_s=start_s + packet.time_s))
                self._put(retimed(frame, start_s + frame.time_s, dropped))
                if self._stop.is_set():
                    return

    def _resumed_s(self) -> float:
        """Return the time of a feed's first frame: now, but never before the last frame that it sent."""
        now_s = time.monotonic()
        if self.latest is None:
            self._started_s = now_s
            return 0.0
        return max(now_s - self._started_s, self.latest.time_s + now_s - self._arrived_s)

    def _put(self, frame: Frame) -> None:
        previous = self.latest
        if previous and self._is_spare(frame, previous):
            return
        can_wait = self.feed.can_wait or self.feed.keeps_backlog
        while can_wait and not self._stop.is_set() and not self._backlog.wait_until_shorter(WHOLE_FRAMES, POLL_S):
            pass
        if can_wait:
            self._backlog.hold(frame)
        elif previous and len(self._backlog) >= WHOLE_FRAMES and can_patch(frame, previous):
            self._patcher = self._patcher or Patcher(previous)
            patches = self._patcher.patches(frame)
            self._backlog.put(patches, patches.size_bytes, is_key=False)
        else:
            self._patcher = None
            self._backlog.put(frame, size_bytes(frame), is_key=True)
        self.latest, self._arrived_s, self._status = frame, time.monotonic(), ("running", "")

    def _is_spare(self, frame: Frame, previous: Frame) -> bool:
        is_close = frame.time_s - previous.time_s < THINNED_STEP_S and not frame.dropped
        return is_close and not self.feed.can_wait and self.behind_s > THINNED_AFTER_S
