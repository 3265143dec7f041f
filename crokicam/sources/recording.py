"""Recorded play: a video file, or a folder of frames."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import av

from crokicam.errors import CrokicamError
from crokicam.sources.decoding import USUAL_FPS, Decoder
from crokicam.sources.folders import photos_in, reading
from crokicam.sources.frame import Frame
from crokicam.sources.photos import is_photo, read_photo
from crokicam.sources.pictures import ArrayFrame

# A whole file's frames can end this long before its stated length, which may be that of its sound.
LENGTH_SLACK_S = 1.0
# More damaged stretches than this are summed up in one warning.
MOST_DAMAGE_LISTED = 5


class Recording(ABC):
    """Frames in order, to be read once. `warnings` is complete when they have all been read."""

    fps: float
    duration_s: float | None
    is_timed: bool  # False when the times are only a count of pictures, which may be far apart
    warnings: list[str]

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...


@contextmanager
def open_recording(path: str | Path, fps: float = USUAL_FPS) -> Iterator[Recording]:
    """Open a video, a folder of frames taken at `fps`, or one photo as a recording of one frame."""
    path = Path(path)
    with reading(path):
        is_folder = path.is_dir()
    if is_folder or is_photo(path):
        yield _Stills(photos_in(path) if is_folder else [path], fps)
        return
    try:
        # The prefix keeps a name with a colon a name; the list keeps a playlist from reaching the network.
        container = av.open(f"file:{path}", options={"protocol_whitelist": "file"}, metadata_errors="ignore")
    except (av.FFmpegError, UnicodeError) as error:
        raise CrokicamError(
            "unreadable",
            f"{path.name} is not a video, or was cut off before its index was written. Copy or export it again.",
        ) from error
    with container:
        yield _Video(Decoder(container, path.name), path.name)


class _Video(Recording):
    is_timed = True

    def __init__(self, decoder: Decoder, name: str) -> None:
        self._decoder, self._name = decoder, name
        stream = decoder.stream
        stream.thread_type = "AUTO"
        self.fps = decoder.fps
        self.warnings = []
        if stream.duration and stream.time_base:
            self.duration_s = float(stream.duration * stream.time_base)
        else:
            self.duration_s = (stream.container.duration or 0) / av.time_base or None  # type: ignore[attr-defined]

    def __iter__(self) -> Iterator[Frame]:
        last = None
        for last in self._decoder:
            yield last
        if last is None:
            raise CrokicamError("unreadable", f"{self._name} has no frame that can be decoded. Copy it again.")
        self.warnings.extend(self._faults(last.time_s))

    def _faults(self, end_s: float) -> Iterator[str]:
        damage = self._decoder.damage
        healed = [(part.start_s, part.end_s) for part in damage if part.end_s is not None]
        for start_s, healed_s in healed[:MOST_DAMAGE_LISTED]:
            yield f"{self._name} is damaged from {clock(start_s)} to {clock(healed_s)}; play there was not seen."
        if len(healed) > MOST_DAMAGE_LISTED:
            yield f"{self._name} is damaged in {len(healed)} places in all."
        is_short = self.duration_s is not None and end_s + 1 / self.fps + LENGTH_SLACK_S < self.duration_s
        if is_short or len(healed) < len(damage):
            length = f" of {clock(self.duration_s)}" if self.duration_s and is_short else ""
            yield f"{self._name} is cut off or damaged: it stopped at {clock(end_s)}{length}."


class _Stills(Recording):
    is_timed = False

    def __init__(self, paths: Sequence[Path], fps: float) -> None:
        self._paths = paths
        self.fps = fps
        self.duration_s = len(paths) / fps
        self.warnings = []

    def __iter__(self) -> Iterator[Frame]:
        dropped = 0
        for index, path in enumerate(self._paths):
            try:
                photo = read_photo(path)
            except CrokicamError as error:
                dropped += 1
                if dropped == len(self._paths):
                    raise
                self.warnings.append(f"Skipped: {error}")
            else:
                yield ArrayFrame(photo.image, index / self.fps, photo.focal_px, dropped)
                dropped = 0


def clock(time_s: float) -> str:
    minutes, tenths = divmod(round(time_s * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
