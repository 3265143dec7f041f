"""A later part of a video, watched here or by another process."""

from __future__ import annotations

import pickle
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice

from calibration.board import Calibration, Hints
from crokicam.games import game_named
from crokicam.recordings.moments import Moment, moments_of
from crokicam.sources.chapters import Chapter
from crokicam.sources.recording import Video
from crokicam.watch import Watcher
from crokicam.workers import command_for, start_worker


@dataclass(frozen=True)
class Opening:
    """When the board was first found, and where."""

    time_s: float
    calibration: Calibration


@dataclass(frozen=True)
class Part:
    """A video from some time on, with all that is needed to watch it."""

    game: str
    hints: Hints
    chapters: tuple[Chapter, ...]
    opening: Opening
    start_s: float
    end_s: float  # of the whole, as a part is watched until another takes over
    cores: int

    def moments(self) -> Generator[Moment, None, None]:
        """Watch the part, after the opening frame, which shows the board the same way round and most of it bare."""
        watcher = Watcher(game_named(self.game), self.opening.calibration, self.hints)
        with closing(moments_of(Video(self.chapters, self.opening.time_s, is_exact=False), watcher)) as opening:
            next(opening)
        video = Video(self.chapters, self.start_s, self.end_s, is_exact=False)
        video.cores = self.cores
        yield from moments_of(video, watcher)


class PartWorker:
    """A process that watches one part. It starts at once, and loads its libraries while it waits to be given that."""

    def __init__(self) -> None:
        self._process = start_worker(command_for("crokicam.recordings.part_worker"))
        self._part: Part | None = None

    def watch(self, part: Part, due_s: float) -> None:
        """Begin a part. Soon after `due_s`, the process goes on only as fast as its moments are read."""
        assert self._process.stdin
        self._part = part
        with suppress(OSError), self._process.stdin as stdin:
            pickle.dump((part, due_s), stdin)

    def moments(self) -> Generator[Moment, None, None]:
        """Yield the part's moments. If the process ends early, as when memory runs out, watch the rest here."""
        assert self._process.stdout and self._part
        count = 0
        with closing(self), suppress(EOFError, pickle.UnpicklingError):
            while moments := pickle.load(self._process.stdout):
                count += len(moments)
                yield from moments
            return
        with closing(self._part.moments()) as again:
            yield from islice(again, count, None)

    def close(self) -> None:
        with self._process as process:
            process.kill()
