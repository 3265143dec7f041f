"""How much the server takes on. Each limit keeps a Raspberry Pi free to watch the board."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from crokicam.errors import CrokicamError
from crokicam.web.access import Role

KB = 1000
MB = 1000 * KB
# A correction is under 1 KB, and a whole position about 5.
JSON_BYTES = 64 * KB
# A 50-megapixel phone photo is about 20 MB.
PHOTO_BYTES = 30 * MB
# The camera page sends at most half of this at a time, unless one key frame is larger.
PHONE_VIDEO_BYTES = 2 * MB
# A second or two of slow Wi-Fi, so that progress moves and a dropped piece costs little.
VIDEO_PIECE_BYTES = 4 * MB
# Kept free for each higher role, so that a crowd of spectators locks out neither the overlay nor the players.
RESERVED_PLACES = 4


@dataclass(frozen=True)
class Limits:
    viewers: int = 60  # open pages; each costs a copy of every snapshot
    streams: int = 4  # MJPEG; each costs about 1 MB a second
    # A viewer that takes nothing for this long has gone, and gives up its place. Wi-Fi hiccups are shorter.
    stall_s: float = 20.0
    # Five times a phone's usual video, so that it soon catches up after a Wi-Fi drop.
    phone_bytes_per_s: float = 4 * MB
    phone_requests_per_s: float = 60


class RateLimit:
    """Allows `per_s` on average, and two seconds' worth at once. Used on the web loop only."""

    def __init__(self, per_s: float, message: str) -> None:
        self._per_s, self._message = per_s, message
        self._most = self._left = 2 * per_s
        self._time_s = time.monotonic()

    def spend(self, amount: float) -> None:
        now_s = time.monotonic()
        self._left, self._time_s = min(self._left + (now_s - self._time_s) * self._per_s, self._most), now_s
        if amount > self._left:
            raise CrokicamError("too_fast", self._message)
        self._left -= amount


class Places:
    """Counts the viewers of one kind. Used on the web loop only."""

    def __init__(self, most: int, what: str, reserved: int = 0) -> None:
        self._most = most
        self._what = what
        self._reserved = reserved
        self._taken = 0

    @contextmanager
    def take(self, role: Role) -> Iterator[None]:
        if self._taken >= self._most + self._reserved * role:
            raise CrokicamError(
                "too_many_viewers", f"This board serves {self._most} {self._what} at a time. Close one and try again."
            )
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1
