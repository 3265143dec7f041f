"""Turn an open file, stream or device into frames, through PyAV."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from calibration.arrays import Image
from crokicam.errors import CrokicamError
from crokicam.sources.fields import deinterlaced
from crokicam.sources.hdr import Hdr
from crokicam.sources.pictures import BT601, BT709, BT2020, PlanarFrame, PlaneLayout
from crokicam.sources.skimming import Skimmer

USUAL_FPS = 30.0
# 8K. One frame beyond that would not fit a small computer's memory beside the decoder's own.
MOST_PIXELS = 8192 * 4320
# Damage smears over every frame until the next key frame. Some streams never send one, and heal by degrees.
LONGEST_HEALING_S = 10.0
# A step back this long is the start of a joined recording. A shorter one is a frame out of order.
CLOCK_RESTART_S = 2.0
# A file with no index can only be sought roughly, so a seek that lands too late is tried again this much earlier.
SEEK_MARGINS_S = (0.0, 2.0, 12.0, 60.0)
# Long enough to hold every frame that is stored ahead of the one shown last.
TAIL_S = 5.0
# Cameras write tags in any encoding. Before version 19, PyAV refuses those that are not UTF-8 unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}

_STANDARDS = {1: BT709, 9: BT2020, 10: BT2020}  # by FFmpeg's AVColorSpace
_FULL_RANGE = 2  # FFmpeg's AVCOL_RANGE_JPEG
_ATTACHED_PICTURE = 0x400  # FFmpeg's disposition of cover art
_NO_TIMESTAMPS = 0x80  # FFmpeg's AVFMT_NOTIMESTAMPS


def open_input(url: str, options: dict[str, str], timeouts_s: tuple[float, float] | None = None) -> InputContainer:
    """Open a file or a stream for reading. The time-outs are for connecting and for each read."""
    container: InputContainer = av.open(url, options=options, timeout=timeouts_s, **_ANY_TAGS)
    return container


class Decoder:
    """The frames of a container's first video stream. Damaged ones are skipped, and counted in the next good one."""

    def __init__(self, container: InputContainer, name: str) -> None:
        streams = [
            stream
            for stream in container.streams.video
            if stream.codec_context is not None and not stream.disposition.value & _ATTACHED_PICTURE
        ]
        # FFmpeg would play a text file as a scrolling terminal.
        if not streams or container.format.name == "tty":
            raise CrokicamError("no_video", f"{name} holds no video. Give a recording of the board, such as an MP4.")
        self.container = container
        self.stream = streams[0]
        if self.stream.codec_context.width * self.stream.codec_context.height > MOST_PIXELS:
            raise CrokicamError("too_large", f"{name} is larger than 8K, the limit. Export it at a smaller size.")
        self.fps = float(self.stream.average_rate or self.stream.guessed_rate or USUAL_FPS)
        self.skimmer: Skimmer | None = None
        self.timed_out = False
        self.time_s = 0.0  # of the latest frame, good or not
        self.origin_s: float | None = None  # the container's own time of the first frame
        self._damaged_s: float | None = None  # when damage began, until a good frame follows
        self._quarter_turns, self._is_mirrored = 0, False
        self._is_interlaced = self._ends_in_part_packet = False

    @property
    def stated_length_s(self) -> float | None:
        if self.stream.duration and self.stream.time_base:
            return float(self.stream.duration * self.stream.time_base)
        return (self.container.duration or 0) / av.time_base or None

    @property
    def is_unfinished(self) -> bool:
        """Whether it is a Matroska file with no length, which its recorder writes as it closes the file."""
        return "matroska" in self.container.format.name and not self.container.duration

    @property
    def is_cut_off(self) -> bool:
        """Whether the file ended in damage, or part of the way through a frame."""
        return self._ends_in_part_packet or self._damaged_s is not None

    def skip_deblocking(self) -> None:
        """Save a fifth of the work, for frames that are only to be refereed. Call it before any is decoded.

        No error may build up. H.264 encoders build no P-frame from a B-frame, so all of those are left unsmoothed.
        HEVC encoders do, so elsewhere it is only the frames that no other is built from.
        """
        codec = self.stream.codec_context
        codec.options = {"skip_loop_filter": "bidir" if codec.name == "h264" else "noref"}

    def seek(self, time_s: float) -> None:
        """Go on from the last key frame before `time_s`. A stream with no clock stays at its start."""
        if self.container.format.flags & _NO_TIMESTAMPS or self.stream.time_base is None:
            return
        next(iter(self), None)  # the first frame sets the clock's origin
        origin_s = self.origin_s or 0.0
        with suppress(av.FFmpegError):
            for margin_s in SEEK_MARGINS_S:
                stamp = int((origin_s + time_s - margin_s) / self.stream.time_base)
                self.container.seek(stamp, stream=self.stream)
                key = next((packet for packet in self.container.demux(self.stream) if packet.is_keyframe), None)
                if key is not None and key.pts is not None and key.pts * self.stream.time_base <= origin_s + time_s:
                    break
            self.container.seek(stamp, stream=self.stream)
        self.time_s = -1 / self.fps

    def measure_length_s(self) -> float:
        """Measure from the first frame to the end of the last, by the packets' times. This uses the decoder up."""
        self.seek(max((self.stated_length_s or 0.0) - TAIL_S, 0.0))
        count, last_s = 0, None
        with suppress(av.FFmpegError, IndexError):
            for packet in self.container.demux(self.stream):
                count += packet.size > 0
                if self.origin_s is not None and packet.pts is not None and packet.time_base:
                    last_s = max(last_s or 0.0, float(packet.pts * packet.time_base) - self.origin_s)
        return count / self.fps if last_s is None else last_s + 1 / self.fps

    def __iter__(self) -> Generator[PlanarFrame, None, None]:
        return self.frames(self._packets())

    def frames(self, packets: Iterable[av.Packet[av.VideoStream] | None]) -> Generator[PlanarFrame, None, None]:
        """Decode packets of `stream` that the caller has read. None stands for packets that were lost."""
        dropped, layout, kind, self._damaged_s = 0, None, None, None
        for picture in deinterlaced(self._pictures(packets)):
            if picture is not None:
                self._advance(picture)
            is_healing = self._damaged_s is not None and self.time_s - self._damaged_s < LONGEST_HEALING_S
            if picture is None or picture.is_corrupt or (is_healing and not picture.key_frame):
                self._damaged_s = self._damaged_s if dropped else self.time_s
                dropped += 1
            else:
                self._damaged_s = None
                # Working a layout out takes a twentieth as long as decoding, and it seldom changes.
                new_kind = picture.width, picture.height, picture.format.name, picture.colorspace, picture.color_range
                if layout is None or new_kind != kind or picture.key_frame:
                    layout, kind = self._layout_of(picture), new_kind
                yield PlanarFrame(_planes(picture, layout.bits), layout, self.time_s, dropped=dropped)
                dropped = 0

    def _layout_of(self, picture: av.VideoFrame) -> PlaneLayout:
        aspect = float(self.stream.sample_aspect_ratio or 1)
        hdr = Hdr.tagged(self.stream.codec_context.color_trc, self.stream.codec_context.color_primaries)
        return _layout_of(picture, self._quarter_turns, aspect, hdr, self._is_mirrored)

    def _packets(self) -> Iterator[av.Packet[av.VideoStream] | None]:
        try:
            for packet in self.container.demux(self.stream):
                self._ends_in_part_packet = packet.is_corrupt if packet.size else self._ends_in_part_packet
                yield packet
        except (av.FFmpegError, IndexError) as error:  # PyAV raises IndexError when damage looks like a new stream
            self.timed_out = isinstance(error, av.ExitError | TimeoutError)
            yield None

    def _pictures(self, packets: Iterable[av.Packet[av.VideoStream] | None]) -> Iterator[av.VideoFrame | None]:
        """Decode packets to frames, yielding None for a packet that could not be read or decoded."""
        for packet in packets:
            if self.skimmer and packet is not None:
                # Deinterlacing a frame needs its neighbours.
                skips = self.skimmer.may_skip(packet) and not self._is_interlaced
                self.stream.codec_context.skip_frame = "NONREF" if skips else "DEFAULT"
            try:
                pictures = None if packet is None else self.stream.decode(packet)
            except av.FFmpegError:
                pictures = None
            self._is_interlaced |= any(picture.interlaced_frame for picture in pictures or ())
            yield from [None] if pictures is None else pictures

    def _advance(self, picture: av.VideoFrame) -> None:
        stamp_s = None if picture.pts is None else picture.time
        if self.origin_s is None:
            self.origin_s = stamp_s or 0.0
            self._quarter_turns, self._is_mirrored = _orientation(picture)
        elif stamp_s is not None and stamp_s - self.origin_s > self.time_s:
            self.time_s = stamp_s - self.origin_s
        else:  # a raw stream has no clock
            self.time_s += 1 / self.fps
            if stamp_s is not None and stamp_s - self.origin_s < self.time_s - CLOCK_RESTART_S:
                self.origin_s = stamp_s - self.time_s


def _orientation(picture: av.VideoFrame) -> tuple[int, bool]:
    """Split a picture's display matrix into anticlockwise quarter turns, and whether it is first mirrored."""
    stored = picture.side_data.get("DISPLAYMATRIX")
    if stored is None:
        return 0, False
    # A stored pixel (x, y) is shown at (a x + c y, b x + d y). Mirroring x first negates a and b.
    (a, b), (c, d) = np.frombuffer(bytes(stored), np.int32).reshape(3, 3)[:2, :2].tolist()
    sign = -1 if a * d - b * c < 0 else 1
    return round(-math.atan2(sign * b, sign * a) / (math.pi / 2)) % 4, sign < 0


def frame_of(picture: av.VideoFrame, time_s: float, dropped: int = 0) -> PlanarFrame:
    """Wrap a decoded picture that is upright and has square pixels, without copying it."""
    layout = _layout_of(picture)
    return PlanarFrame(_planes(picture, layout.bits), layout, time_s, dropped=dropped)


def _layout_of(
    picture: av.VideoFrame,
    quarter_turns: int = 0,
    aspect: float = 1.0,
    hdr: Hdr | None = None,
    is_mirrored: bool = False,
) -> PlaneLayout:
    """Describe the picture's `_planes`. `aspect` is a stored pixel's width over its height."""
    name = picture.format.name
    full_range = not _is_planar_yuv(name) or name.startswith("yuvj") or picture.color_range == _FULL_RANGE
    bits = picture.format.components[0].bits if _is_planar_yuv(name) else 8
    # Stretch, never squeeze, so that no detail is lost.
    width, height = round(picture.width * max(aspect, 1)), round(picture.height / min(aspect, 1))
    size_px = (height, width) if quarter_turns % 2 else (width, height)
    standard = _STANDARDS.get(picture.colorspace, BT601)
    return PlaneLayout(size_px, quarter_turns, standard, full_range, bits, hdr, is_mirrored)


@cache
def _is_planar_yuv(format_name: str) -> bool:
    stored = av.VideoFormat(format_name)
    return format_name.startswith("yuv") and stored.is_planar and not stored.is_big_endian


def _planes(picture: av.VideoFrame, bits: int) -> tuple[Image, ...]:
    """Return views of the decoder's own memory, less the padding of each row. Other formats are converted first."""
    if not _is_planar_yuv(picture.format.name):
        picture = picture.reformat(format="yuvj444p")
    kind, step = (np.uint8, 1) if bits <= 8 else (np.uint16, 2)
    return tuple(
        np.ndarray((plane.height, plane.width), kind, memoryview(plane), strides=(plane.line_size, step))
        for plane in picture.planes[:3]
    )
