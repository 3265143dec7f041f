"""A network camera, over RTSP or HTTP."""

from __future__ import annotations

import errno
import re
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from threading import Event, Thread
from typing import cast, get_args

import av
from av.container import InputContainer

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.backlog import VIDEO_BYTES, Backlog
from crokicam.sources.cameras.feed import (
    PACKETS_HELD,
    POLL_S,
    SILENCE_S,
    CameraError,
    Feed,
    PasswordRefusedError,
    in_real_time,
)
from crokicam.sources.decoding import LONGEST_HEALING_S, Decoder, open_input
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Codec, Coding, Packet

SCHEMES = ("rtsp", "rtsps", "http", "https")
# Long enough for a camera that sends a key frame only every few seconds.
CONNECT_S = 8.0
_OPTIONS = {
    "analyzeduration": "500000",  # microseconds; the default would start play five seconds late
    "allowed_media_types": "video",
    "protocol_whitelist": "rtsp,rtsps,rtp,http,https,httpproxy,tcp,tls,crypto",
}
# Over UDP, hall Wi-Fi loses packets and smears the picture, so it is only for cameras that offer nothing else.
_TCP = _OPTIONS | {"rtsp_transport": "tcp"}
_UDP = _OPTIONS | {"rtsp_transport": "udp", "protocol_whitelist": "rtsp,rtp,tcp,udp", "buffer_size": "4000000"}
# FFmpeg gives these 25 frames a second, whatever the camera sends.
_UNTIMED_FORMATS = ("mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc")
_ARRIVAL_TICK_S = Fraction(1, 90_000)


def public_name(url: str) -> str:
    """Return the scheme and host alone. Cameras take passwords before the host, in the path and in the query."""
    scheme, _, rest = url.partition("://")
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    host = authority.rpartition("@")[2]
    # With a later @ there is no telling where the password ends.
    is_clear = "@" not in rest[len(authority) :] and re.fullmatch(r"([\w.-]+|\[[\w:.%]+\])(:\d+)?", host)
    return f"{scheme.lower()}://{host if is_clear else '...'}"


class StreamFeed(Feed):
    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        if scheme.lower() not in SCHEMES:
            raise CrokicamError("bad_source", f"{scheme}:// is not supported. Use rtsp://, http:// or https://.")
        self._url = f"{scheme.lower()}://{rest}"
        self._reader: _Reader | None = None
        self._copier: _Copier | None = None
        self.name = public_name(url)

    def take_packets(self) -> Iterator[Packet]:
        return self._copier.take() if self._copier else iter(())

    @property
    def behind_s(self) -> float:
        reader = self._reader
        return reader.packets.waited_s if reader else 0.0

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        with self._connect() as container:
            decoder = Decoder(container, self.name)
            decoder.skip_deblocking()
            self.can_wait = bool(container.duration)  # a file on a web server
            self.keeps_backlog = not self.can_wait and container.format.name != "hls"
            if self.keeps_backlog:
                self._copier = _Copier(decoder)
                with _Reader(container, decoder.stream) as self._reader:
                    yield from decoder.frames(map(self._copier.note, self._reader.waiting(stop)))
                timed_out, self._reader = self._reader.timed_out, None
            else:  # these arrive faster than they were played
                yield from in_real_time(decoder, stop)
                timed_out = decoder.timed_out
        if stop.is_set():
            return
        if timed_out:
            raise CameraError("frozen", f"{self.name} has stopped sending pictures. Check the camera and the network.")
        if not self.can_wait:
            raise CameraError("lost", f"The connection to {self.name} was lost. Check the camera and the network.")

    def _connect(self) -> InputContainer:
        # PyAV's errors hold the whole address, so none is quoted or chained.
        error: CameraError
        try:
            return self._open()
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            error = PasswordRefusedError("failed", f"{self.name} refused the user name or password in the address.")
        except av.HTTPNotFoundError:
            error = CameraError("absent", f"{self.name} has no stream at that path. See the camera's manual.")
        except (av.HTTPServerError, av.HTTPOtherClientError):
            error = CameraError("busy", f"{self.name} turned the connection down. Close its other viewers.")
        except av.InvalidDataError:
            error = CameraError("failed", f"{self.name} sends no video. Give the stream's address, not its web page's.")
        except (av.FFmpegError, UnicodeError):
            error = CameraError("absent", f"{self.name} does not answer. Check the address, the power and the network.")
        raise error

    def _open(self) -> InputContainer:
        try:
            return open_input(self._url, _TCP, (CONNECT_S, SILENCE_S))
        except av.FFmpegError as error:
            # A camera turns TCP down with status 461, or by answering with another transport.
            refuses_tcp = error.errno == errno.EPROTONOSUPPORT or isinstance(error, av.InvalidDataError)
            if not (refuses_tcp and self._url.startswith("rtsp://")):
                raise
        return open_input(self._url, _UDP, (CONNECT_S, SILENCE_S))


class _Copier:
    """Copies a stream's packets on their way to its decoder, if they are of a kind that is worth keeping."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder, codec = decoder, decoder.stream.codec_context
        is_kept = codec.name in get_args(Codec)
        self._coding = Coding(cast("Codec", codec.name), codec.extradata or b"") if is_kept else None
        self._packets: deque[Packet] = deque(maxlen=PACKETS_HELD)

    def note(self, packet: av.Packet[av.VideoStream] | None) -> av.Packet[av.VideoStream] | None:
        if self._coding and packet is not None:
            # RTSP leaves the first frame untimed.
            stamp_s = float((packet.pts or 0) * (packet.time_base or 0))
            self._packets.append(Packet(self._coding, stamp_s, packet.is_keyframe, bytes(packet)))
        return packet

    def take(self) -> Iterator[Packet]:
        while self._packets:
            packet = self._packets.popleft()
            yield replace(packet, time_s=packet.time_s - (self._decoder.origin_s or 0.0))


class _Reader(Thread):
    """Takes a stream's packets off the network as they come, however slowly they are decoded."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        super().__init__(name="stream", daemon=True)
        self.packets: Backlog[av.Packet[av.VideoStream]] = Backlog(VIDEO_BYTES)
        self.timed_out = False
        self._container, self._stream = container, stream
        self._is_wanted = True
        self._video_s = time.perf_counter()  # when the latest packet came

    def __enter__(self) -> _Reader:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_wanted = False
        self.join()  # the container must not be closed under a read

    def waiting(self, stop: Event) -> Iterator[av.Packet[av.VideoStream] | None]:
        """Yield the packets in order, with None where some were given up, until the stream or the caller stops."""
        while not stop.is_set():
            was_reading = self.is_alive()
            if taken := self.packets.take(POLL_S if was_reading else 0):
                yield from [None, taken.item] if taken.lost_before else [taken.item]
            elif not was_reading:
                return

    def run(self) -> None:
        with suppress(av.FFmpegError, IndexError):  # PyAV raises IndexError when damage looks like a new stream
            self._read()
        self.timed_out = self._is_silent()

    def _is_silent(self) -> bool:
        return time.perf_counter() - self._video_s >= SILENCE_S

    def _read(self) -> None:
        is_untimed = self._container.format.name in _UNTIMED_FORMATS
        key_s = self._video_s
        # All streams are read, as FFmpeg's own time-out never fires while sound keeps coming.
        for packet in self._container.demux():
            if not self._is_wanted:
                return
            if packet.stream.index == self._stream.index and packet.size:
                self._video_s = video_s = time.perf_counter()
                if is_untimed:
                    packet.time_base = _ARRIVAL_TICK_S
                    packet.pts = packet.dts = round(video_s / _ARRIVAL_TICK_S)
                # Some cameras send no key frames, and heal by degrees from any frame.
                is_key = packet.is_keyframe or video_s - key_s > LONGEST_HEALING_S
                key_s = video_s if is_key else key_s
                self.packets.put(cast("av.Packet[av.VideoStream]", packet), packet.size, is_key)
            elif self._is_silent():
                return
