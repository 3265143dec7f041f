"""A network camera, over RTSP or HTTP."""

from __future__ import annotations

import re
import time
from collections.abc import Generator, Iterable, Iterator
from threading import Event

import av
from av.container import InputContainer

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.feed import SILENCE_S, CameraError, Feed, in_real_time
from crokicam.sources.decoding import Decoder
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import retimed

SCHEMES = ("rtsp", "rtsps", "http", "https")
# Long enough for a camera that sends a key frame only every few seconds.
CONNECT_S = 8.0
_OPTIONS = {
    "rtsp_transport": "tcp",  # over UDP, hall Wi-Fi loses packets and smears the picture
    "analyzeduration": "500000",  # microseconds; the default would start play five seconds late
    "protocol_whitelist": "rtsp,rtsps,rtp,http,https,httpproxy,tcp,tls,crypto",
}
# FFmpeg gives these 25 frames a second, whatever the camera sends.
_UNTIMED_FORMATS = ("mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc")


def public_name(url: str) -> str:
    """The scheme and host alone. Cameras take passwords before the host, in the path and in the query."""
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
        self.name = public_name(url)

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        with self._connect() as container:
            decoder = Decoder(container, self.name)
            self.can_wait = bool(container.duration)  # a file on a web server
            if container.format.name in _UNTIMED_FORMATS:
                yield from _timed_on_arrival(decoder)
            elif self.can_wait or container.format.name == "hls":  # these arrive faster than they were played
                yield from in_real_time(decoder, stop)
            else:
                yield from decoder
        if decoder.timed_out:
            raise CameraError("frozen", f"{self.name} has stopped sending pictures. Check the camera and the network.")
        if not self.can_wait:
            raise CameraError("lost", f"The connection to {self.name} was lost. Check the camera and the network.")

    def _connect(self) -> InputContainer:
        # PyAV's errors hold the whole address, so none is quoted or chained.
        try:
            return av.open(self._url, options=_OPTIONS, timeout=(CONNECT_S, SILENCE_S), metadata_errors="ignore")
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            error = CameraError("failed", f"{self.name} refused the user name or password in the address.")
        except av.HTTPNotFoundError:
            error = CameraError("absent", f"{self.name} has no stream at that path. See the camera's manual.")
        except (av.HTTPServerError, av.HTTPOtherClientError):
            error = CameraError("busy", f"{self.name} turned the connection down. Close its other viewers.")
        except av.InvalidDataError:
            error = CameraError("failed", f"{self.name} sends no video. Give the stream's address, not its web page's.")
        except (av.FFmpegError, UnicodeError):
            error = CameraError("absent", f"{self.name} does not answer. Check the address, the power and the network.")
        raise error


def _timed_on_arrival(frames: Iterable[Frame]) -> Iterator[Frame]:
    start_s = None
    for frame in frames:
        now_s = time.perf_counter()
        start_s = now_s if start_s is None else start_s
        yield retimed(frame, now_s - start_s, frame.dropped)
