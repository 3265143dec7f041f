"""Finding the board in whatever a user names: a photo, a recording or a camera."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from calibration.arrays import Image
from calibration.board import Calibration, Hints
from crokicam.errors import CrokicamError
from crokicam.photo.boards import board_in_photo, find_board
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
    """Return the first picture that shows the board, and its calibration in the source's own pixels."""
    path = Path(source)
    if os.path.isfile(source) and is_photo(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        photo = read_photo(path)
        with naming(path):
            return photo.image, board_in_photo(game, photo, hints)
    failure, feed = CrokicamError("no_board", "The source ended before it gave a picture."), feed_for(source)
    is_file = isinstance(feed, FileFeed)
    with open_recording(source, fps=1.0) if is_file else closing(feed.frames(Event())) as frames:
        for frame, image in _pictures(iter(frames), RECORDING_LOOKS_S if is_file else CAMERA_LOOKS_S):
            try:
                return image, find_board(game, image, replace(hints, focal_px=frame.focal_px))
            except CrokicamError as error:
                failure = CrokicamError(error.kind, f"{feed.name}: {error.message}")
    raise failure


def _pictures(frames: Iterator[Frame], times_s: Iterable[float]) -> Iterator[tuple[Frame, Image]]:
    """Yield the first frame from each time on, with its picture. After every few of one view, yield their median."""
    pool = FramePool()
    for time_s in times_s:
        if frame := next((frame for frame in frames if frame.time_s >= time_s), None):
            image = frame.image()
            yield frame, image
            pool.add(image, frame.time_s)
            if (median := pool.take_median()) is not None:
                yield frame, median
