"""The video that the camera page sends: its format, and decoding it.

A request's body is a run of chunks. Each is a header (number, capture time in seconds, 1 for a key frame, length)
and then one frame from the browser's encoder: H.264 in Annex B form, or VP8.
"""

from __future__ import annotations

import math
import struct
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import av

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.feed import PACKETS_HELD
from crokicam.sources.decoding import frame_of
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Coding, Packet

HEADER = struct.Struct(">IdBI")
# Twice what the page asks its camera for. More would not fit a Pi's memory.
MOST_PIXELS = 4_000_000
# A board in a narrower picture could not be read.
LEAST_SIDE_PX = 64

Codec = Literal["h264", "vp8"]


@dataclass(frozen=True)
class Take:
    """An unbroken run of frames from one encoder. Turning or unlocking a phone starts another."""

    phone: str
    id: str
    codec: Codec
    angle_degrees: int = 0  # of the phone's screen


@dataclass(frozen=True)
class Chunk:
    number: int  # counted within its take
    time_s: float
    is_key: bool
    data: bytes


def chunks_in(body: bytes) -> list[Chunk]:
    chunks, start = [], 0
    while start < len(body):
        end = start + HEADER.size
        number, time_s, is_key, length = HEADER.unpack_from(body, start) if end <= len(body) else (0, 0.0, 0, 0)
        if not length or end + length > len(body) or not math.isfinite(time_s):
            raise CrokicamError("bad_video", f"The chunk of video at byte {start} is cut off or has a bad header.")
        chunks.append(Chunk(number, time_s, bool(is_key), body[end : end + length]))
        start = end + length
    return chunks


class TakeDecoder:
    """Decodes one take's chunks in order. After a loss or damage it waits for the next key frame."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self.is_failing = False  # even a key frame could not be decoded
        self._codec = av.VideoCodecContext.create(take.codec, "r")
        self._codec.options = {"max_pixels": str(MOST_PIXELS)}
        self._lost = 0
        self._coding = Coding(take.codec)
        self.packets: deque[Packet] = deque(maxlen=PACKETS_HELD)  # those that were decoded, until they are taken

    def decode(self, chunk: Chunk, lost_before: int) -> Iterator[Frame]:
        self._lost += lost_before
        pictures = self._pictures(chunk) if chunk.is_key or not self._lost else None
        if chunk.is_key:
            self.is_failing = pictures is None
        if pictures is None:
            self._lost += 1
        else:
            self.packets.append(Packet(self._coding, chunk.time_s, chunk.is_key, chunk.data))
        for picture in pictures or ():
            time_s = chunk.time_s if picture.pts is None else picture.pts / av.time_base
            yield frame_of(picture, time_s, self._lost)
            self._lost = 0

    def _pictures(self, chunk: Chunk) -> list[av.VideoFrame] | None:
        packet = av.Packet(chunk.data)
        packet.pts = round(chunk.time_s * av.time_base)
        try:
            pictures = self._codec.decode(packet)
        except av.FFmpegError:
            return None
        is_unusable = any(each.is_corrupt or min(each.width, each.height) < LEAST_SIDE_PX for each in pictures)
        return None if is_unusable else pictures
