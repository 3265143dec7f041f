"""Video files, alone or as the chapters that a camera split one recording into."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import av

from crokicam.errors import CrokicamError
from crokicam.sources.decoding import Decoder, open_input
from crokicam.sources.folders import reading
from crokicam.sources.photos import is_photo
from crokicam.sources.timing import cadence_of, clock_restarts

# A whole file's frames can end this long before its stated length, which may be that of its sound.
LENGTH_SLACK_S = 1.0
# A phone slows from 30 to 24 frames a second in dim light. A larger step is another camera, or another setting.
MOST_RATE_RATIO = 1.3
# Less than the difference between 30 and 29.97.
STEADY_RATE_SHARE = 0.0005

ByteSpan = tuple[int, int]


@dataclass(frozen=True)
class Chapter:
    """A file, or one of the recordings that were joined to make it."""

    path: Path
    span: ByteSpan | None
    start_s: float  # in the whole recording
    length_s: float | None  # None for a lone file that does not state it
    fps: float  # that the camera was set to
    pauses_when_still: bool
    is_seekable: bool  # or a later frame is reached only by decoding all before it
    size_px: tuple[int, int]  # upright
    recorded_at: datetime | None
    origin_s: float  # the file's own time of its first frame, by which its sound is placed

    @property
    def end_s(self) -> float | None:
        return None if self.length_s is None else self.start_s + self.length_s


@contextmanager
def open_video(path: Path, span: ByteSpan | None = None) -> Iterator[Decoder]:
    part = "subfile,,start,{},end,{},,:".format(*span) if span else ""
    try:
        # The prefix keeps a name with a colon a name; the list keeps a playlist from reaching the network.
        container = open_input(f"{part}file:{path}", {"protocol_whitelist": "file,subfile"})
    except (av.FFmpegError, UnicodeError) as error:
        raise CrokicamError(
            "unreadable",
            f"{path.name} is not a video, or was cut off before its index was written. Copy or export it again.",
        ) from error
    with container:
        yield Decoder(container, path.name)


def is_video(path: Path) -> bool:
    """False for a folder or a photo. Raises CrokicamError for a file that is missing or empty."""
    with reading(path):
        return not (path.is_dir() or is_photo(path))


def chapters_of(paths: Sequence[Path], is_measured: bool = False) -> list[Chapter]:
    """Place the files end to end, in the order given. Raises CrokicamError if they cannot be one recording.

    With `is_measured`, a lone file too gets its exact length.
    """
    chapters: list[Chapter] = []
    for path in paths:
        if not is_video(path):
            raise CrokicamError("not_chapters", f"{path.name or path} is not a video file.")
        if any(path.samefile(other.path) for other in chapters):
            raise CrokicamError("not_chapters", f"{path.name} is given twice. Name each chapter once, in order.")
        status = path.stat()
        version = status.st_ino, status.st_size, status.st_mtime_ns
        for part in _chapters_in(path, is_measured or len(paths) > 1, version):
            chapter = replace(part, start_s=chapters[-1].end_s or 0.0) if chapters else part
            _check_belongs(chapter, chapters)
            chapters.append(chapter)
    return chapters


# This opens a file two or three times and reads all of a TS file, and each picture and each clip asks for it again.
@lru_cache(maxsize=32)
def _chapters_in(path: Path, is_measured: bool, version: tuple[int, int, int]) -> tuple[Chapter, ...]:
    """Split a file where its clock restarts, since no length or seek holds across that. Each part starts at 0.

    `version` is the file's inode, size and date, which tell the cache when it has changed.
    """
    with open_video(path) as decoder:
        restarts = clock_restarts(decoder.stream)
    if not restarts:
        return (_chapter(path, None, is_measured),)
    return tuple(_chapter(path, span, is_measured=True) for span in pairwise([0, *restarts, path.stat().st_size]))


def _chapter(path: Path, span: ByteSpan | None, is_measured: bool) -> Chapter:
    with open_video(path, span) as decoder:
        first = next(iter(decoder), None)
        if first is None:
            raise CrokicamError("unreadable", f"{path.name} has no frame that can be decoded. Copy it again.")
        length_s, recorded_at, origin_s = decoder.stated_length_s, _recorded_at(decoder), decoder.origin_s or 0.0
        cadence = cadence_of(decoder.stream)
        # Where the two agree, the stated rate is the more exact.
        is_steady = cadence.fps is None or math.isclose(cadence.fps, decoder.fps, rel_tol=STEADY_RATE_SHARE)
        fps = decoder.fps if is_steady else cadence.fps or decoder.fps
    if is_measured:
        # A cut may fall in mid-shot, so the next file must start exactly one frame after this one's last.
        with open_video(path, span) as decoder:
            measured_s = decoder.measure_length_s()
        if length_s is None or measured_s + LENGTH_SLACK_S >= length_s:
            length_s = measured_s
    pauses, is_seekable = cadence.pauses_when_still, cadence.is_seekable
    return Chapter(path, span, 0.0, length_s, fps, pauses, is_seekable, first.size_px, recorded_at, origin_s)


def _recorded_at(decoder: Decoder) -> datetime | None:
    try:
        return datetime.fromisoformat(decoder.container.metadata["creation_time"]).replace(tzinfo=None)
    except (KeyError, ValueError):
        return None


def _check_belongs(chapter: Chapter, earlier: Sequence[Chapter]) -> None:
    if not earlier:
        return
    first, name = earlier[0], chapter.path.name
    if chapter.size_px != first.size_px:
        difference = "it is {} x {} pixels, not {} x {}".format(*chapter.size_px, *first.size_px)
    elif max(chapter.fps, first.fps) > MOST_RATE_RATIO * min(chapter.fps, first.fps):
        difference = f"it has {chapter.fps:.0f} frames a second, not {first.fps:.0f}"
    else:
        return
    if chapter.path == first.path:
        raise CrokicamError("not_chapters", f"{name} joins unlike recordings. Of a later one, {difference}.")
    message = f"{name} is not a chapter of the same recording as {first.path.name}: {difference}. Give it on its own."
    raise CrokicamError("not_chapters", message)
