"""Writing H.264 and AAC that a browser plays, and that appear under their name only when whole."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer

from crokicam.broadcast.options import Quality
from crokicam.broadcast.planes import PictureFormat, Planes
from crokicam.broadcast.sound import Samples, SoundFormat
from crokicam.errors import CrokicamError
from crokicam.files import drafting
from crokicam.sources.pictures import BT601, BT709, BT2020

CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov"}
# A whole number of ticks to a frame at 24, 25, 30, 50, 60 and 120 a second, and at 23.976, 29.97 and 59.94.
TICK_S = Fraction(1, 120_000)
X264_OPTIONS = {
    Quality.DRAFT: {"preset": "ultrafast", "crf": "25"},
    Quality.GOOD: {"preset": "veryfast", "crf": "20"},
    Quality.BEST: {"preset": "slow", "crf": "17"},
}
# Often enough for a player or an editor to seek quickly.
KEY_FRAME_S = 4
BIT_RATE_PER_CHANNEL = 96_000
_COLOUR_TAGS = {
    BT601: "colormatrix=smpte170m",
    BT709: "colormatrix=bt709:colorprim=bt709:transfer=bt709",
    BT2020: "colormatrix=bt2020nc:colorprim=bt2020:transfer=bt709",
}


class Encoder:
    def __init__(
        self,
        container: OutputContainer,
        picture: PictureFormat,
        fps: float,
        sound: SoundFormat | None,
        quality: Quality,
    ) -> None:
        self._container, self.picture, self.sound = container, picture, sound
        options = {"g": str(max(1, round(KEY_FRAME_S * fps))), "x264-params": _COLOUR_TAGS[picture.standard]}
        rate = Fraction(fps).limit_denominator(1001)
        self._video = container.add_stream("libx264", rate, options=X264_OPTIONS[quality] | options)
        self._video.codec_context.width, self._video.codec_context.height = picture.size_px
        self._video.time_base = self._video.codec_context.time_base = TICK_S
        self._video.codec_context.thread_type = "FRAME"
        self._frame_ticks, self._last_tick = round(1 / rate / TICK_S), -1
        self._samples_written = 0
        self._audio = None
        if sound:
            self._audio = container.add_stream("aac", sound.rate, layout=sound.layout)
            self._audio.codec_context.bit_rate = BIT_RATE_PER_CHANNEL * sound.channels

    def add_picture(self, time_s: float, picture: Planes) -> None:
        frame = av.VideoFrame.from_numpy_buffer(picture.data, "yuv420p")
        frame.pts = self._last_tick = max(round(time_s / TICK_S), self._last_tick + 1)
        frame.time_base = TICK_S
        self._mux_video(frame)

    def add_sound(self, samples: Samples | None) -> None:
        if self._audio and self.sound and samples is not None and samples.size:
            frame = av.AudioFrame.from_ndarray(samples.copy(), "fltp", self.sound.layout)
            frame.sample_rate, frame.time_base = self.sound.rate, Fraction(1, self.sound.rate)
            frame.pts = self._samples_written
            self._samples_written += frame.samples
            self._container.mux(self._audio.encode(frame))

    def finish(self) -> None:
        self._mux_video(None)
        if self._audio:
            self._container.mux(self._audio.encode(None))
        self._container.close()

    def _mux_video(self, frame: av.VideoFrame | None) -> None:
        for packet in self._video.encode(frame):
            packet.duration = self._frame_ticks  # or the last frame would have no length
            self._container.mux(packet)


def check_name(path: Path) -> None:
    if path.suffix.lower() not in CONTAINERS:
        raise CrokicamError("bad_option", f"The video's name must end in one of {', '.join(CONTAINERS)}.")


@contextmanager
def encoding(
    path: Path, picture: PictureFormat, fps: float, sound: SoundFormat | None, quality: Quality
) -> Iterator[Encoder]:
    """Give an encoder for a new video at `path`.

    If the block fails or is interrupted, any file there stays as it was.
    """
    with drafting(path) as draft:
        # With the index at the front, a browser can play the file while it loads.
        container = av.open(f"file:{draft}", "w", CONTAINERS[path.suffix.lower()], options={"movflags": "+faststart"})
        try:
            encoder = Encoder(container, picture, fps, sound, quality)
            yield encoder
            encoder.finish()
        except av.FFmpegError as error:
            raise OSError(error.errno, error.strerror) from error
        finally:
            with suppress(av.FFmpegError):
                container.close()
