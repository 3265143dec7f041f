"""Finding the board in whatever a user names: a photo, a recording or a camera."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from calibration.arrays import Image
from calibration.board import Calibration, Hints
from crokicam.errors import CrokicamError
from crokicam.photo.boards import find_board, hints_in, resized
from crokicam.photo.files import naming
from crokicam.photo.game import PhotoGame
from crokicam.photo.views import FramePool
from crokicam.sources.cameras import feed_for
from crokicam.sources.cameras.playback import FileFeed
from crokicam.sources.frame import Frame
from crokicam.sources.photos import is_photo, read_photo
from crokicam.sources.recording import open_recording

# A recording may open on a title or a hand. A camera needs a moment for its exposure, and someone is waiting.
RECORDING_LOOKS_S = (0.0, 1.0, 3.0, 7.0, 15.0, 30.0, 60.0)
CAMERA_LOOKS_S = (1.0, 2.0, 3.0, 5.0)


def board_in(source: str, game: PhotoGame[Any], hints: Hints) -> tuple[Image, Calibration]:
    """The first picture that shows the board, and its calibration in the source's own pixels."""
    path = Path(source)
    if os.path.isfile(source) and is_photo(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        photo = read_photo(path)
        with naming(path):
            return photo.image, resized(find_board(game, photo.image, hints_in(photo, hints)), photo.full_size_px)
    failure = CrokicamError("no_board", "The source ended before it gave a picture.")
    with closing(_looks(source)) as looks:
        for name, frame, image in _with_medians(looks):
            try:
                return image, find_board(game, image, replace(hints, focal_px=frame.focal_px))
            except CrokicamError as error:
                failure = CrokicamError(error.kind, f"{name}: {error.message}")
    raise failure


def _with_medians(looks: Iterable[tuple[str, Frame]]) -> Iterator[tuple[str, Frame, Image]]:
    """Each frame's picture, and after every few of one view, their median."""
    pool = FramePool()
    for name, frame in looks:
        image = frame.image()
        yield name, frame, image
        pool.add(image, frame.time_s)
        if (median := pool.take_median()) is not None:
            yield name, frame, median


def _looks(source: str) -> Generator[tuple[str, Frame], None, None]:
    feed = feed_for(source)
    if isinstance(feed, FileFeed):
        with open_recording(source, fps=1.0) as recording:
            yield from ((feed.name, frame) for frame in _at(recording, RECORDING_LOOKS_S))
    else:
        with closing(feed.frames(Event())) as frames:
            yield from ((feed.name, frame) for frame in _at(frames, CAMERA_LOOKS_S))


def _at(frames: Iterable[Frame], times_s: Iterable[float]) -> Iterator[Frame]:
    rest = iter(frames)
    for time_s in times_s:
        if frame := next((frame for frame in rest if frame.time_s >= time_s), None):
            yield frame
