"""Finding the board, and keeping hold of it while the camera, the board and the light change."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

import cv2

from calibration.arrays import Image
from calibration.board import Calibration, CalibrationError, Hints
from crokicam.photo.game import PhotoGame, Reader
from crokicam.photo.views import Views
from crokicam.sources.frame import Frame


@dataclass(frozen=True)
class TrackerParameters:
    check_s: float = 0.1  # while the board is lost, its known places are checked this often, which is cheap
    # A search is costly, so the pause after each that fails doubles, from the shortest to the longest.
    shortest_pause_s: float = 0.2
    longest_pause_s: float = 3.0
    # After that, a picture whose thumbnail is within so many grey levels of the last to fail waits this long.
    idle_s: float = 10.0
    thumbnail_px: tuple[int, int] = (40, 30)
    same_picture_levels: int = 12


TRACKER = TrackerParameters()


class Urgency(Enum):
    NONE = auto()  # checks and searches keep to their pauses
    SEARCH = auto()  # this frame is checked and searched, however lately another was


class Viewpoint:
    """A calibration, with the reader that is made for it."""

    def __init__(self, game: PhotoGame[Any], calibration: Calibration) -> None:
        self._game = game
        self.calibration = calibration

    @cached_property
    def reader(self) -> Reader:
        return self._game.reader(self.calibration)


class BoardTracker:
    """Finds a viewpoint for a frame, without spending all its time on a picture that has no board."""

    def __init__(self, game: PhotoGame[Any], hints: Hints) -> None:
        self._game, self._hints = game, hints
        self.viewpoint: Viewpoint | None = None  # the last that fitted
        self.message = ""  # why the last search failed
        self._checked_s = self._searched_s = -float("inf")
        self._pause_s = TRACKER.shortest_pause_s
        self._failed_on: Image | None = None
        self._views = Views(game)

    def use(self, calibration: Calibration | None) -> None:
        self.viewpoint = Viewpoint(self._game, calibration) if calibration else None
        self._checked_s = self._searched_s = -float("inf")
        self._views.start_from(calibration)

    def survey(self, frame: Frame, urgency: Urgency) -> Viewpoint | None:
        """A viewpoint that fits the frame: a known camera's if one does. None if none does, or if asked too soon."""
        if urgency is Urgency.NONE and 0 <= frame.time_s - self._checked_s < TRACKER.check_s:
            return None
        self._checked_s, image = frame.time_s, frame.image()
        if known := self._views.recall(image, frame.time_s):
            return self._found(known)
        thumbnail = frame.grey(TRACKER.thumbnail_px)
        is_same = (
            self._failed_on is not None and cv2.absdiff(thumbnail, self._failed_on).max() < TRACKER.same_picture_levels
        )
        pause_s = TRACKER.idle_s if is_same and self._pause_s == TRACKER.longest_pause_s else self._pause_s
        if urgency is Urgency.NONE and 0 <= frame.time_s - self._searched_s < pause_s:
            return None
        self._searched_s = frame.time_s
        hints = replace(self._hints, focal_px=frame.focal_px or self._hints.focal_px)
        try:
            return self._found(self._views.search(image, hints))
        except CalibrationError as error:
            self._failed_on = thumbnail
            self.message, self._pause_s = error.message, min(2 * self._pause_s, TRACKER.longest_pause_s)
            return None

    def _found(self, calibration: Calibration) -> Viewpoint:
        if self.viewpoint is None or calibration is not self.viewpoint.calibration:
            self.viewpoint = Viewpoint(self._game, calibration)
        self.message, self._pause_s, self._failed_on = "", TRACKER.shortest_pause_s, None
        return self.viewpoint
