"""Recorded play: a video file, the chapter files of one recording, or a folder of frames."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TypeVar

from crokicam.cores import usable_cores
from crokicam.errors import CrokicamError
from crokicam.sources.ahead import read_ahead
from crokicam.sources.chapters import LENGTH_SLACK_S, Chapter, chapters_of, is_video, open_video
from crokicam.sources.decoding import USUAL_FPS, Decoder
from crokicam.sources.folders import photos_in
from crokicam.sources.frame import Frame
from crokicam.sources.pauses import with_pauses_filled
from crokicam.sources.photos import read_photo
from crokicam.sources.pictures import ArrayFrame, PlanarFrame
from crokicam.sources.skimming import Skimmer

# Of a chapter's damaged stretches, those after this many share one warning.
MOST_DAMAGE_LISTED = 5
# Times are stored to the millisecond, so a frame this close to the start counts as at it.
ROUNDING_S = 0.001
# Decoding runs this far ahead, to go on while a shot is followed and read: 110 MB, or a second of 1080p.
PIXELS_AHEAD = 60_000_000
# Motion is nearly always watched at a quarter of a recording's size or less.
HALVINGS_AHEAD = 2
# Two cores are kept busy by one decoder and its reader, for frames of up to this many pixels.
LIGHT_PIXELS = 1280 * 1024

T = TypeVar("T")
Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


@dataclass(frozen=True)
class Fault:
    """Something wrong with the files, and the moment in the recording from which play may have been lost."""

    message: str
    time_s: float


class Recording(ABC):
    """Frames in order, to be read once. `faults` grows as they are read."""

    is_timed: bool  # False when the times are only a count of pictures, which may be far apart

    def __init__(self, name: str, fps: float, duration_s: float | None, start_s: float, end_s: float | None) -> None:
        self.name, self.fps = name, fps
        self.duration_s = duration_s  # of the whole recording, whatever part is picked
        self.start_s, self.end_s = start_s, math.inf if end_s is None else end_s
        self.faults: list[Fault] = []
        self.is_skimming = False  # set it while every other frame is enough. It takes effect a few frames later
        self.wants_repeats = True  # clear it before reading if a frame that shows nothing new may be left out
        check_part(start_s, end_s)
        if start_s and duration_s is not None and start_s >= duration_s:
            raise CrokicamError("bad_option", f"{name} ends at {clock(duration_s)}, before {clock(start_s)}.")
        self._frames = self._read()

    def __iter__(self) -> Iterator[Frame]:
        return self._frames

    def close(self) -> None:
        self._frames.close()

    @property
    def last_s(self) -> float:
        """Where the picked part ends, or infinity if that is unknown."""
        return min(self.end_s, self.duration_s or math.inf)

    def share_done(self, time_s: float) -> float | None:
        """Return how much of the picked part lies before `time_s`, or None if its length is unknown."""
        end_s = self.last_s
        return None if math.isinf(end_s) else min(max(time_s - self.start_s, 0) / (end_s - self.start_s), 1.0)

    @abstractmethod
    def _read(self) -> Generator[Frame, None, None]: ...

    def _picked(self, timed: Iterable[tuple[float, T]]) -> Iterator[T]:
        """Yield the items whose times lie in the picked part, and read no further. Raises CrokicamError for none."""
        is_empty = True
        for time_s, item in timed:
            if time_s >= self.end_s - ROUNDING_S:
                break
            if time_s >= self.start_s - ROUNDING_S:
                is_empty = False
                yield item
        if is_empty:
            until = "on" if math.isinf(self.end_s) else f"to {clock(self.end_s)}"
            raise CrokicamError("bad_option", f"{self.name} has no frame from {clock(self.start_s)} {until}.")


@contextmanager
def open_recording(
    paths: Paths, fps: float = USUAL_FPS, *, start_s: float = 0.0, end_s: float | None = None
) -> Iterator[Recording]:
    """Open a video, its chapter files in order, a folder of frames taken at `fps`, or one photo.

    Only the frames from `start_s` up to `end_s` are read. Their times are still those of the whole recording.
    """
    files = as_paths(paths)
    recording: Recording
    if len(files) == 1 and not is_video(files[0]):
        recording = _Stills(files[0], fps, start_s, end_s)
    else:
        recording = Video(chapters_of(files), start_s, end_s, is_exact=False)
    with closing(recording):
        yield recording


def check_part(start_s: float, end_s: float | None) -> None:
    if not 0 <= start_s < (math.inf if end_s is None else end_s):
        raise CrokicamError("bad_option", "The start must be 0 or later, and the end must come after it.")


def as_paths(paths: Paths) -> list[Path]:
    files = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    if not files:
        raise CrokicamError("bad_option", "No recording was given.")
    return files


class Video(Recording):
    is_timed = True

    def __init__(
        self, chapters: Sequence[Chapter], start_s: float = 0.0, end_s: float | None = None, is_exact: bool = True
    ) -> None:
        """Frames that are to be published must be exact."""
        super().__init__(chapters[0].path.name, chapters[0].fps, chapters[-1].end_s, start_s, end_s)
        self.chapters, self._is_exact = chapters, is_exact
        self.cores = usable_cores()  # lower it before reading, if others are read beside it
        for before, after in pairwise(chapters):
            # Only a warning, as an editor stamps a file with the time of its export.
            if before.recorded_at and after.recorded_at and after.recorded_at < before.recorded_at:
                message = f"{after.path.name} was recorded before {before.path.name}. Check the order of the files."
                self.faults.append(Fault(message, after.start_s))

    def planar_frames(self) -> Iterator[PlanarFrame]:
        """Return the same frames, as the planes that they were decoded to."""
        return (frame for frame in self if isinstance(frame, PlanarFrame))

    def _read(self) -> Generator[PlanarFrame, None, None]:
        with closing(self._read_chapters()) as frames:
            yield from self._picked((frame.time_s, frame) for frame in frames)

    def _read_chapters(self) -> Generator[PlanarFrame, None, None]:
        for chapter in self.chapters:
            if chapter.start_s < self.end_s and (chapter is self.chapters[-1] or self.start_s < (chapter.end_s or 0)):
                yield from self._read_chapter(chapter)

    def _read_chapter(self, chapter: Chapter) -> Iterator[PlanarFrame]:
        with open_video(chapter.path, chapter.span) as decoder:
            if not self._is_exact:
                decoder.skip_deblocking()
            time_s, damaged = chapter.start_s, 0
            with closing(self._decoded(chapter, decoder)) as frames:
                for frame in with_pauses_filled(frames, chapter.fps) if chapter.pauses_when_still else frames:
                    last_s, time_s = time_s, chapter.start_s + frame.time_s
                    if frame.dropped and time_s > self.start_s:
                        damaged += 1
                        self.faults += _damage(chapter, damaged, last_s, time_s)
                    yield replace(frame, time_s=time_s) if chapter.start_s else frame
            self.faults += self._cut_off(chapter, decoder, time_s)

    def _decoded(self, chapter: Chapter, decoder: Decoder) -> Generator[PlanarFrame, None, None]:
        """Decode from just before the start, on the other cores if there are any, and skim while that is asked for."""
        cores = self.cores
        reads_ahead = cores > 1 and not self._is_exact
        is_one_enough = cores == 1 or (reads_ahead and cores == 2 and math.prod(chapter.size_px) <= LIGHT_PIXELS)
        decoder.stream.codec_context.thread_type = "NONE" if is_one_enough else "AUTO"
        if self.start_s > chapter.start_s:
            decoder.seek(self.start_s - chapter.start_s)
        skimmer = decoder.skimmer = Skimmer(chapter.fps, float(decoder.stream.time_base or 0), self.wants_repeats)
        frames = iter(decoder)
        if reads_ahead:
            frames = self._read_ahead(chapter, frames)
        with closing(frames):
            for frame in frames:
                if not skimmer.leaves_out(chapter.origin_s + frame.time_s):
                    yield frame
                    skimmer.ask(chapter.origin_s + frame.time_s, self.is_skimming)

    def _read_ahead(self, chapter: Chapter, frames: Iterator[PlanarFrame]) -> Generator[PlanarFrame, None, None]:
        """Yield the same frames. The thread starts after the first that is picked, which may be all that is read."""
        for frame in frames:
            yield frame
            if chapter.start_s + frame.time_s >= self.start_s - ROUNDING_S:
                break
        yield from read_ahead(
            map(_with_luma_halved, frames), max(PIXELS_AHEAD // math.prod(chapter.size_px), 1), owner=self
        )

    def _cut_off(self, chapter: Chapter, decoder: Decoder, last_s: float) -> Iterator[Fault]:
        stated_s = chapter.end_s
        is_short = stated_s is not None and last_s + 1 / chapter.fps + LENGTH_SLACK_S < stated_s
        if is_short or decoder.is_cut_off:
            length = f" of {clock(stated_s)}" if stated_s and is_short else ""
            yield Fault(f"{chapter.path.name} is cut off or damaged: it stopped at {clock(last_s)}{length}.", last_s)
        elif decoder.is_unfinished:
            yield Fault(
                f"{chapter.path.name} was never finished, and may be cut off: it stopped at {clock(last_s)}.", last_s
            )


def _damage(chapter: Chapter, count: int, start_s: float, end_s: float) -> Iterator[Fault]:
    """Yield any warning for the latest of so many damaged stretches."""
    name = chapter.path.name
    if count <= MOST_DAMAGE_LISTED:
        yield Fault(f"{name} is damaged from {clock(start_s)} to {clock(end_s)}; play there was not seen.", start_s)
    elif count == MOST_DAMAGE_LISTED + 1:
        yield Fault(f"{name} is damaged in more places, from {clock(start_s)} on.", start_s)


def _with_luma_halved(frame: PlanarFrame) -> PlanarFrame:
    """Shrink a frame while it is in the decoder's cache, which costs a third of what it would cost its reader."""
    frame.halved_luma(HALVINGS_AHEAD)
    return frame


class _Stills(Recording):
    is_timed = False

    def __init__(self, path: Path, fps: float, start_s: float, end_s: float | None) -> None:
        self._paths = photos_in(path) if path.is_dir() else [path]
        super().__init__(path.name, fps, len(self._paths) / fps, start_s, end_s)

    def _read(self) -> Generator[Frame, None, None]:
        picked = list(self._picked((index / self.fps, index) for index in range(len(self._paths))))
        dropped = 0
        for index in picked:
            time_s = index / self.fps
            try:
                photo = read_photo(self._paths[index])
            except CrokicamError as error:
                dropped += 1
                if dropped == len(picked):
                    raise
                self.faults.append(Fault(f"Skipped: {error}", time_s))
            else:
                yield ArrayFrame(photo.image, time_s, photo.focal_px, dropped)
                dropped = 0


def clock(time_s: float) -> str:
    minutes, tenths = divmod(round(time_s * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def parse_clock(text: str) -> float:
    """Seconds from `95`, `1:35.5` or `1:01:35`."""
    if not re.fullmatch(r"\d{1,6}(:[0-5]?\d){0,2}(\.\d+)?", text.strip(), re.ASCII):
        raise CrokicamError("bad_option", f"{text!r} is not a time. Write it as 95, 1:35 or 1:01:35.")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(text.split(":"))))
