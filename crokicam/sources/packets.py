"""Video that is kept as it was encoded, and decoded only if somebody asks to see it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from threading import Lock
from typing import Any, Literal

import av

from crokicam.sources.decoding import MOST_PIXELS, frame_of
from crokicam.sources.pictures import PlanarFrame

# Motion JPEG is not among them, as a copy of it would be many times the size of one encoded afresh.
Codec = Literal["h264", "hevc", "vp8", "vp9"]
# From the flick to the ruling, with time for a hand to get out of the way.
TAPE_S = 20.0
# Sixteen seconds of a phone's video.
TAPE_BYTES = 12_000_000


@dataclass(frozen=True)
class Coding:
    """What a decoder must be told. Packets with different codings cannot be decoded together."""

    codec: Codec
    extradata: bytes = b""


@dataclass(frozen=True, slots=True)
class Packet:
    """One encoded frame."""

    coding: Coding
    time_s: float
    is_key: bool
    data: bytes


class Tape:
    """The latest packets, in the order of decoding. It always begins with a key frame. Any thread may use it."""

    def __init__(self) -> None:
        self._groups: deque[list[Packet]] = deque()  # each begins with a key frame
        self._size_bytes = 0
        self._lock = Lock()

    def __bool__(self) -> bool:
        return bool(self._groups)

    def add(self, packet: Packet) -> None:
        with self._lock:
            # A phone's new take has an equal coding, and may have another size of picture.
            if self._groups and packet.coding is not self._groups[0][0].coding:
                self._groups.clear()
                self._size_bytes = 0
            if packet.is_key:
                self._groups.append([])
            if not self._groups:
                return
            self._groups[-1].append(packet)
            self._size_bytes += len(packet.data)
            while self._size_bytes > TAPE_BYTES or self._has_stale_group(packet.time_s):
                self._size_bytes -= sum(len(each.data) for each in self._groups.popleft())

    def between(self, start_s: float, end_s: float) -> tuple[Packet, ...]:
        """Return the packets needed to show this stretch, or as much of it as is still here."""
        with self._lock:
            packets = list(chain.from_iterable(self._groups))
        first = max((at for at, each in enumerate(packets) if each.is_key and each.time_s <= start_s), default=0)
        last = max((at for at, each in enumerate(packets) if each.time_s <= end_s), default=-1)
        return tuple(packets[first : last + 1])

    def _has_stale_group(self, now_s: float) -> bool:
        return len(self._groups) > 1 and self._groups[1][0].time_s < now_s - TAPE_S


def decoded(packets: Sequence[Packet]) -> Iterator[PlanarFrame]:
    """Decode packets of one coding. Those that are damaged are left out."""
    if not packets:
        return
    decoder = av.VideoCodecContext.create(packets[0].coding.codec, "r")
    decoder.options = {"max_pixels": str(MOST_PIXELS)}
    if packets[0].coding.extradata:
        decoder.extradata = packets[0].coding.extradata
    for packet in chain(_for_ffmpeg(packets), [None]):
        with suppress(av.FFmpegError):
            for picture in decoder.decode(packet):
                if picture.pts is not None and not picture.is_corrupt:
                    yield frame_of(picture, picture.pts / av.time_base)


def _for_ffmpeg(packets: Iterable[Packet]) -> Iterator[av.Packet[Any]]:
    for each in packets:
        packet = av.Packet(each.data)
        packet.pts = round(each.time_s * av.time_base)
        yield packet
