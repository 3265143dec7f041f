"""What the board looked like at a moment of a stored match: a frame of its video, or the round's final picture."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import BaseModel, Field

from calibration.arrays import Image
from calibration.camera import Camera
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import MatchState
from crokicam.match.picture_names import board_after, close_up_after
from crokicam.photo.stills import BOARD_PX, close_up, jpeg_of
from crokicam.recordings.film import even_size
from crokicam.recordings.footage import Footage
from crokicam.recordings.framing import fitted_homography
from crokicam.review.shot_video import ShotVideo, video_of
from crokicam.store.pictures import PictureStore

# Sharp on a laptop, and about 150 KB.
LONGEST_SIDE_PX = 1440
# A ring drawn at about half a disc's height encloses it from any angle.
MARK_HEIGHT_MM = 5.0
# Marks are placed by one homography, fitted over this much of the board to take up the lens's distortion.
FIT_REACH_MM = 300.0


class PictureView(BaseModel):
    """How to draw on a moment's picture."""

    kind: Literal["video", "photo"] = Field(description="`video` also has a clip. `photo` is the board from above.")
    size_px: tuple[int, int]
    homography: list[list[float]] = Field(description="From the board's millimetres to the picture's pixels.")


@dataclass(frozen=True)
class MomentPictures:
    """The pictures of one round as it stood after one shot, or at its end if `shot_id` is None."""

    home: Path
    state: MatchState
    footage: Footage | None
    round_id: int
    shot_id: int | None
    uses_video: bool = True

    def view(self) -> PictureView | None:
        """Return how to draw on this moment's picture, or None if it has none."""
        if self.video:
            shot = self.video.shot
            return _view("video", shot.camera.resized(even_size(shot.size_px, LONGEST_SIDE_PX)), MARK_HEIGHT_MM)
        return _view("photo", self._plan_camera(), 0.0) if self._store.has(self._kept_picture()) else None

    def picture(self) -> bytes:
        if self.video:
            frame = self.video.rest_frame()
            return jpeg_of(frame.small(even_size(frame.size_px, LONGEST_SIDE_PX)))
        return self._store.get(self._kept_picture())

    def close_up(self, mm: tuple[float, float]) -> bytes:
        """Return the close-up that was kept for a question about this place, or else cut one from the picture."""
        if self.shot_id is not None and (played := self.state.shot(self.shot_id)):
            with suppress(CrokicamError):
                return self._store.get(close_up_after(played, mm))
        if kept := self._store.close_up_for(self.state, mm, self.shot_id):
            return kept
        if self.video:
            return close_up(self.video.rest_frame().image(), self.video.shot.camera, mm)
        return close_up(_decoded(self._store.get(self._kept_picture())), self._plan_camera(), mm)

    @cached_property
    def video(self) -> ShotVideo | None:
        shot_id = self._last_shot_id() if self.shot_id is None else self.shot_id
        shot = self.state.shot(shot_id) if shot_id is not None and self.uses_video else None
        return video_of(self.home, self.state.id, self.footage, shot) if shot else None

    @property
    def _store(self) -> PictureStore:
        return PictureStore(self.home / "pictures")

    def _last_shot_id(self) -> int | None:
        shots = [shot for played in self.state.rounds if played.id == self.round_id for shot in played.shots]
        return shots[-1].id if shots else None

    def _kept_picture(self) -> str | None:
        """Name the board's picture: the one kept for a question about this shot, or the round's last if this is."""
        shot = None if self.shot_id is None else self.state.shot(self.shot_id)
        if shot and (self._store.has(board_after(shot)) or self._is_asked_about_live()):
            return board_after(shot)
        names = (played.picture for played in self.state.rounds if played.id == self.round_id)
        return next(names, None) if self.shot_id in (None, self._last_shot_id()) else None

    def _is_asked_about_live(self) -> bool:
        """Whether live play keeps this shot's own picture. Until it has, the round's still shows the shot before."""
        is_asked = any(
            asked.shot == self.shot_id and asked.question.time_s is not None for asked in self.state.questions
        )
        return is_asked and not (self.footage and self.shot_id in self.footage.shots)

    def _plan_camera(self) -> Camera:
        reach_mm = game_named(self.state.game.name).broadcast.picture_reach_mm
        px_per_mm, centre_px = BOARD_PX / (2 * reach_mm), (BOARD_PX - 1) / 2
        homography = np.array([[px_per_mm, 0, centre_px], [0, -px_per_mm, centre_px], [0, 0, 1]])
        return Camera((BOARD_PX, BOARD_PX), homography)


def _view(kind: Literal["video", "photo"], camera: Camera, height_mm: float) -> PictureView:
    homography = fitted_homography(camera, FIT_REACH_MM, height_mm)
    return PictureView(kind=kind, size_px=camera.size_px, homography=homography.tolist())


def _decoded(jpeg: bytes) -> Image:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if image is None:
        raise CrokicamError("no_picture", "The picture that was kept of that is damaged.")
    return np.asarray(image, np.uint8)
