"""A phone as the camera. Its page sends video to the server, which hands it to this feed."""

from __future__ import annotations

import math
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from threading import Event, Lock
from typing import Literal

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.backlog import VIDEO_BYTES, Backlog
from crokicam.sources.cameras.feed import POLL_S, SILENCE_S, CameraAdvice, CameraError, Feed
from crokicam.sources.cameras.phone_video import Chunk, Take, TakeDecoder
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Packet

# The page keeps this much video through a Wi-Fi drop, so until then no other phone may simply take its place.
KEPT_PLACE_S = 30.0
# A turn, or a second phone, stays on the console for this long.
MENTIONED_S = 20.0
# The time between two frames is held within these, so that a phone's faulty clock cannot upset the match's.
SHORTEST_STEP_S, LONGEST_STEP_S = 0.001, 3600.0

PhoneState = Literal["filming", "hidden", "interrupted", "focusing", "stopped"]

_NO_PHONE = CameraError("absent", "No phone is filming. Scan the camera's QR code with one, and press Start.")
_OUT_OF_REACH = CameraError("lost", "The phone is out of reach. Check its Wi-Fi. It keeps 30 seconds of play to send.")
_UNREADABLE = CameraError("failed", "The phone's video cannot be decoded. Reload its page, or try another browser.")
_FAULTS: dict[PhoneState, CameraError] = {
    "hidden": CameraError("frozen", "The phone's screen is locked, or shows another app. Open the camera page again."),
    "interrupted": CameraError("busy", "A call or another app has the phone's camera. Filming goes on when it ends."),
    "focusing": CameraError("busy", "The phone is setting its focus and exposure. Wait a moment to shoot."),
    "stopped": _NO_PHONE,
}
_TURNED = CameraAdvice("phone", "The phone was turned. Check that it still sees the whole board.")
_SECOND_PHONE = CameraAdvice("phone", "A second phone asked to be the camera. The first is still in use.")
_REPLACED = CameraAdvice("phone", "Another phone has taken over as the camera.")


class PhoneFeed(Feed):
    """One phone films at a time. `report` and `receive` may be called from any thread, and never wait."""

    name = "Phone"
    keeps_backlog = True

    def __init__(self) -> None:
        self._backlog: Backlog[tuple[Take, Chunk]] = Backlog(VIDEO_BYTES)
        self._lock = Lock()
        self._phone: str | None = None
        self._state: PhoneState = "stopped"
        self._heard_s = self._received_s = -math.inf  # by time.monotonic
        self._take: Take | None = None
        self._last: Chunk | None = None  # of that take, with the phone's own time
        self._time_s = 0.0  # of that chunk, on the feed's clock
        self._mentioned_s: dict[CameraAdvice, float] = {}
        self._decoder: TakeDecoder | None = None

    def report(self, phone: str, state: PhoneState, takes_over: bool = False) -> None:
        """Note what a phone is doing. Raises if it wants to film while another does, unless it `takes_over`."""
        with self._lock:
            if state == "filming":
                self._admit(phone, takes_over)
            if phone == self._phone:
                self._state, self._heard_s = state, time.monotonic()

    def receive(self, take: Take, chunks: Sequence[Chunk]) -> None:
        """Queue a phone's video. Chunks that it has sent before, as it does when an answer is lost, are passed over."""
        with self._lock:
            self._admit(take.phone)
            for chunk in chunks:
                if take != self._take or not self._last or chunk.number > self._last.number:
                    self._queue(take, chunk)
            self._heard_s = time.monotonic()

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        while not stop.is_set():
            if taken := self._backlog.take(POLL_S):
                take, chunk = taken.item
                if not self._decoder or take != self._decoder.take:
                    self._decoder = TakeDecoder(take)
                yield from self._decoder.decode(chunk, taken.lost_before)

    def take_packets(self) -> Iterator[Packet]:
        while self._decoder and self._decoder.packets:
            yield self._decoder.packets.popleft()

    @property
    def behind_s(self) -> float:
        return self._backlog.waited_s

    def trouble(self) -> CameraError | None:
        if self._state != "filming":
            return _FAULTS[self._state]
        if time.monotonic() - self._heard_s > SILENCE_S:
            return _OUT_OF_REACH
        return _UNREADABLE if self._decoder and self._decoder.is_failing else None

    def advice(self) -> list[CameraAdvice]:
        with self._lock:
            return [advice for advice, time_s in self._mentioned_s.items() if time.monotonic() - time_s < MENTIONED_S]

    def _admit(self, phone: str, takes_over: bool = False) -> None:
        if phone == self._phone:
            return
        now_s = time.monotonic()
        is_in_use = self._state in ("filming", "focusing") and now_s - self._heard_s < KEPT_PLACE_S
        if is_in_use and not takes_over:
            self._mentioned_s[_SECOND_PHONE] = now_s
            raise CrokicamError("other_phone", "Another phone is this board's camera.")
        self._mentioned_s = {_REPLACED: now_s} if self._state != "stopped" else {}
        self._phone, self._state = phone, "filming"

    def _queue(self, take: Take, chunk: Chunk) -> None:
        now_s = time.monotonic()
        if take == self._take and self._last:
            step_s, lost = chunk.time_s - self._last.time_s, chunk.number - self._last.number - 1
        elif self._take:  # play may have gone on between two takes
            step_s, lost = now_s - self._received_s, 1
            if take.phone == self._take.phone and take.angle_degrees != self._take.angle_degrees:
                self._mentioned_s[_TURNED] = now_s
        else:  # after a restart of the server, a take may go on from between two key frames
            step_s, lost = 0.0, int(not chunk.is_key)
        self._time_s += min(max(step_s, SHORTEST_STEP_S), LONGEST_STEP_S)
        self._take, self._last, self._received_s = take, chunk, now_s
        self._backlog.put((take, replace(chunk, time_s=self._time_s)), len(chunk.data), chunk.is_key, lost)
