"""What every live source offers."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from threading import Event
from typing import Literal

from crokicam.errors import CrokicamError
from crokicam.sources.frame import Frame

# No camera sends fewer than a frame a second, so this much silence is a fault.
SILENCE_S = 3.0


class CameraError(CrokicamError):
    """A camera gives no picture just now. It is worth trying again."""

    def __init__(self, kind: Literal["absent", "busy", "frozen", "lost", "failed"], message: str) -> None:
        super().__init__(kind, message)


class Feed(ABC):
    name: str  # safe to show: never holds a password
    can_wait = False  # a recording loses nothing by waiting for its reader; a camera does
    is_between_shots = True  # set by the reader, so that the exposure never changes during a shot

    @abstractmethod
    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        """Open the source and read it, timed from 0. Raises CameraError on a fault; returns only at a true end."""


def in_real_time(frames: Iterable[Frame], stop: Event) -> Iterator[Frame]:
    """Hold each frame back until its time has come."""
    start_s = None
    for frame in frames:
        if start_s is None:
            start_s = time.monotonic() - frame.time_s
        if stop.wait(start_s + frame.time_s - time.monotonic()):
            return
        yield frame
