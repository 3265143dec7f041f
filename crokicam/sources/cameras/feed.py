"""What every live source offers."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from threading import Event
from typing import Literal

from crokicam.errors import CrokicamError
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Packet

# No camera sends fewer than a frame a second, so this much silence is a fault.
SILENCE_S = 3.0
# A thread that waits for video, or for room, looks this often whether it should stop.
POLL_S = 0.1
# A feed holds this many packets that have given no frame yet. A decoder never needs more.
PACKETS_HELD = 32


class CameraError(CrokicamError):
    """A camera gives no picture just now. It is worth trying again."""

    def __init__(self, kind: Literal["absent", "busy", "frozen", "lost", "failed"], message: str) -> None:
        super().__init__(kind, message)


class PasswordRefusedError(CameraError):
    """Worth only a few tries, as some cameras lock an address out after several."""


@dataclass(frozen=True)
class CameraAdvice:
    """Something that the players could do to get better calls."""

    kind: Literal["framing", "focus", "light", "fit", "speed", "phone"]
    message: str


class Feed(ABC):
    name: str  # safe to show: never holds a password
    can_wait = False  # a recording loses nothing by waiting for its reader; a camera does
    keeps_backlog = False  # its video waits undecoded, which takes far less memory than frames do
    is_between_shots = True  # set by the reader, so that the exposure never changes during a shot

    @abstractmethod
    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        """Open the source and read it, timed from 0. Raises CameraError on a fault; returns only at a true end."""

    def take_packets(self) -> Iterator[Packet]:
        """Hand over what was decoded for the frames so far, on their clock, if the camera encodes its own video."""
        return iter(())

    @property
    def behind_s(self) -> float:
        """How long the oldest video in the feed's own backlog has waited."""
        return 0.0

    def trouble(self) -> CameraError | None:
        """Why no pictures come, for a feed that waits for them instead of raising."""
        return None

    def advice(self) -> list[CameraAdvice]:
        """Return what the camera knows, and its pictures would not show."""
        return []


def in_real_time(frames: Iterable[Frame], stop: Event) -> Iterator[Frame]:
    """Hold each frame back until its time has come."""
    start_s = None
    for frame in frames:
        if start_s is None:
            start_s = time.monotonic() - frame.time_s
        if stop.wait(start_s + frame.time_s - time.monotonic()):
            return
        yield frame
