"""Finding the board, and keeping hold of it while the camera, the board and the light change."""

from __future__ import annotations

from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import cv2

from calibration.arrays import Image
from calibration.board import Calibration, CalibrationError, Hints
from crokicam.photo.game import PhotoGame, Reader
from crokicam.photo.views import Views
from crokicam.sources.frame import Frame

# While the board is lost, its old place is checked this often. That is cheap.
CHECK_S = 0.1
# A search is costly, so the pause after each that fails doubles, from the first of these to the second.
SEARCH_PAUSES_S = (0.2, 3.0)
# After that, a picture that is the same as the last to fail, by its thumbnail, waits this long.
IDLE_S, THUMBNAIL_PX, SAME_PICTURE_LEVELS = 10.0, (40, 30), 12


class Urgency(IntEnum):
    """What is done for a frame however lately it was done for another."""

    NONE = 0
    CHECK = 1
    SEARCH = 2


class Viewpoint:
    """A calibration, with the maps that are made from it."""

    def __init__(self, game: PhotoGame[Any], calibration: Calibration) -> None:
        self._game = game
        self.calibration = calibration

    @cached_property
    def reader(self) -> Reader:
        return self._game.reader(self.calibration)

    def fits(self, image: Image) -> bool:
        return self._game.fits(image, self.calibration)


class BoardTracker:
    """Finds a viewpoint for a frame, without spending all its time on a picture that has no board."""

    def __init__(self, game: PhotoGame[Any], hints: Hints) -> None:
        self._game, self._hints = game, hints
        self.viewpoint: Viewpoint | None = None  # the last that fitted
        self.message = ""  # why the last search failed
        self._checked_s = self._searched_s = -float("inf")
        self._pause_s = SEARCH_PAUSES_S[0]
        self._failed_on: Image | None = None
        self._views = Views(game)

    def use(self, calibration: Calibration | None) -> None:
        self.viewpoint = Viewpoint(self._game, calibration) if calibration else None
        self._checked_s = self._searched_s = -float("inf")
        self._views.start_from(calibration)

    def survey(self, frame: Frame, urgency: Urgency) -> Viewpoint | None:
        """A viewpoint that fits the frame: a known camera's if one does. None if none does, or if asked too soon."""
        if urgency < Urgency.CHECK and 0 <= frame.time_s - self._checked_s < CHECK_S:
            return None
        self._checked_s, image = frame.time_s, frame.image()
        if known := self._views.recall(image, frame.time_s):
            return self._found(known)
        thumbnail = frame.grey(THUMBNAIL_PX)
        is_same = self._failed_on is not None and cv2.absdiff(thumbnail, self._failed_on).max() < SAME_PICTURE_LEVELS
        pause_s = IDLE_S if is_same and self._pause_s == SEARCH_PAUSES_S[1] else self._pause_s
        if urgency < Urgency.SEARCH and 0 <= frame.time_s - self._searched_s < pause_s:
            return None
        self._searched_s = frame.time_s
        hints = replace(self._hints, focal_px=frame.focal_px or self._hints.focal_px)
        try:
            return self._found(self._views.search(image, hints))
        except CalibrationError as error:
            self._failed_on = thumbnail
            self.message, self._pause_s = error.message, min(2 * self._pause_s, SEARCH_PAUSES_S[1])
            return None

    def _found(self, calibration: Calibration) -> Viewpoint:
        if self.viewpoint is None or calibration is not self.viewpoint.calibration:
            self.viewpoint = Viewpoint(self._game, calibration)
        self.message, self._pause_s, self._failed_on = "", SEARCH_PAUSES_S[0], None
        return self.viewpoint
