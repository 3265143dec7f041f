"""Frames that a program gives from its own memory, in place of a file."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice, pairwise
from numbers import Real
from statistics import median
from typing import TypeAlias

from crokicam.errors import CrokicamError
from crokicam.photo.files import Picture, open_picture
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import ArrayFrame
from crokicam.sources.recording import Recording

Pictures: TypeAlias = Iterable[Picture] | Iterable[tuple[float, Picture]]

# The frame rate is measured over this many frames.
FRAMES_TIMED = 8


class GivenFrames(Recording):
    """Pictures taken at `fps`, or each paired with its time in seconds. None is read until it is needed."""

    is_timed = True

    def __init__(self, pictures: Pictures, fps: float, start_s: float, end_s: float | None) -> None:
        frames = _frames_of(pictures, fps)
        first = list(islice(frames, FRAMES_TIMED))
        if not first:
            raise CrokicamError("bad_option", "No frames were given.")
        steps_s = [later.time_s - earlier.time_s for earlier, later in pairwise(first)]
        self._given = chain(first, frames)
        super().__init__("The frames", 1 / median(steps_s) if steps_s else fps, None, start_s, end_s)

    def _read(self) -> Generator[Frame, None, None]:
        yield from self._picked((frame.time_s, frame) for frame in self._given)


def _frames_of(pictures: Pictures, fps: float) -> Iterator[Frame]:
    """Read each picture, and count its time from the first one's."""
    first_s, last_s = None, -math.inf
    for index, given in enumerate(pictures):
        time_s, picture = given if isinstance(given, tuple) else (index / fps, given)
        if not (isinstance(time_s, Real) and last_s < time_s < math.inf):
            message = f"Frame {index + 1} must be a picture, or (seconds, picture) with a time after the last frame's."
            raise CrokicamError("bad_option", message)
        first_s, last_s = time_s if first_s is None else first_s, time_s
        try:
            photo = open_picture(picture)
        except CrokicamError as error:
            raise CrokicamError(error.kind, f"Frame {index + 1}: {error.message}") from error
        # The referee keeps recent frames, and a capture loop often fills one array again and again.
        yield ArrayFrame(photo.image.copy(), float(time_s - first_s), photo.focal_px)
