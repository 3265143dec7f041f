"""Finding the board in a run of frames: a fit is kept for each camera, and frames are pooled where one is too poor."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Generic

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.board import CalibrationError, CalibrationT, Hints
from calibration.plan import size_of
from crokicam.photo.boards import for_size
from crokicam.photo.game import PhotoGame


@dataclass(frozen=True)
class ViewParameters:
    most_cameras: int = 5
    same_camera_mm: float = 60.0  # a fit that has moved less than this is the same camera's, after a bump
    # Frames are pooled this far apart, so that a hand has moved between them.
    pool_step_s: float = 0.4
    least_pooled: int = 3
    most_pooled: int = 5
    # Frames are of one view while half of their thumbnails' pixels differ by less than this many levels.
    same_view_levels: float = 5.0
    thumbnail_px: tuple[int, int] = (64, 36)


VIEWS = ViewParameters()


class FramePool:
    """The last few frames of one still view. Their median lacks the hands, the moving pieces and much of the noise."""

    def __init__(self) -> None:
        self._images: list[Image] = []
        self._added_s = -float("inf")
        self._unused = 0

    def add(self, image: Image, time_s: float) -> None:
        """Keep a frame, unless it comes too soon after the last. A frame of another view starts the pool afresh."""
        if 0 <= time_s - self._added_s < VIEWS.pool_step_s:
            return
        if self._images and not _is_same_view(self._images[-1], image):
            self.clear()
        self._images = [*self._images[1 - VIEWS.most_pooled :], image]
        self._added_s, self._unused = time_s, self._unused + 1

    def clear(self) -> None:
        self._images, self._unused = [], 0

    def take_median(self) -> Image | None:
        """Return the pool's median picture, or None if too few frames have come since the last was taken."""
        if self._unused < VIEWS.least_pooled:
            return None
        self._unused, ranked = 0, list(self._images)
        # Sorting whole pictures by exchanges takes a twentieth of the time of numpy's median.
        for sweep in range(len(ranked)):
            for low in range(sweep % 2, len(ranked) - 1, 2):
                ranked[low : low + 2] = cv2.min(ranked[low], ranked[low + 1]), cv2.max(ranked[low], ranked[low + 1])
        return ranked[len(ranked) // 2]


class Views(Generic[CalibrationT]):
    """Keeps a calibration for each of the cameras that a video cuts between."""

    def __init__(self, game: PhotoGame[CalibrationT]) -> None:
        self._game = game
        self._known: list[CalibrationT] = []  # the last to fit comes first
        self._pool = FramePool()

    def start_from(self, calibration: CalibrationT | None) -> None:
        """Forget every camera but this one."""
        self._known = [calibration] if calibration else []
        self._pool.clear()

    def recall(self, image: Image, time_s: float) -> CalibrationT | None:
        """Return the known calibration that fits the frame, which is quick.

        If none does, pool the frame for `search`.
        """
        for known in self._known:
            sized = for_size(known, size_of(image))
            if sized and self._game.fits(image, sized):
                self._pool.clear()
                return self._remember(sized)
        self._pool.add(image, time_s)
        return None

    def search(self, image: Image, hints: Hints) -> CalibrationT:
        """Find the board in the frame, or else in the pool's median. Raises CalibrationError."""
        try:
            calibration = self._remember(self._fit(image, hints))
        except CalibrationError as error:
            pooled = self._pool.take_median()
            if pooled is None or error.kind != "no_board":
                raise
            # The fit is kept for later frames, even if this one is too covered to confirm it.
            calibration = self._remember(self._fit(pooled, hints))
            if not self._game.fits(image, calibration):
                raise
        self._pool.clear()
        return calibration

    def _fit(self, image: Image, hints: Hints) -> CalibrationT:
        last = for_size(self._known[0], size_of(image)) if self._known else None
        if last is None:
            return self._game.calibrate(image, hints)
        # The user's points were given for the first view.
        return self._game.refit(image, last, replace(hints, points_px=None))

    def _remember(self, calibration: CalibrationT) -> CalibrationT:
        others = [known for known in self._known if known.distance_mm(calibration) >= VIEWS.same_camera_mm]
        self._known = [calibration, *others][: VIEWS.most_cameras]
        return calibration


def _is_same_view(one: Image, other: Image) -> bool:
    if one.shape != other.shape:
        return False
    first, second = (cv2.resize(image, VIEWS.thumbnail_px, interpolation=cv2.INTER_AREA) for image in (one, other))
    return bool(np.median(cv2.absdiff(first, second)) < VIEWS.same_view_levels)
