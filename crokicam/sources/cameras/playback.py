"""A recording played as if it were a camera."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path
from threading import Event

from crokicam.sources.cameras.feed import Feed, in_real_time
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import retimed
from crokicam.sources.recording import open_recording

# Time to read the result before a looped recording starts again.
LOOP_PAUSE_S = 4.0


class FileFeed(Feed):
    can_wait = True

    def __init__(self, path: Path, loop: bool = False, name: str | None = None) -> None:
        with open_recording(path):
            self.name = name or path.name
        self._path, self._loop = path, loop

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        yield from in_real_time(self._plays(), stop)

    def _plays(self) -> Iterator[Frame]:
        start_s = end_s = 0.0
        while True:
            with open_recording(self._path) as recording:
                for frame in recording:
                    end_s = start_s + frame.time_s
                    yield retimed(frame, end_s, frame.dropped)
            if not self._loop:
                return
            start_s = end_s + LOOP_PAUSE_S
