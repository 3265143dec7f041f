"""A live match's clips, laid out one after another as if they were one recording."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Camera
from crokicam.broadcast.planes import PictureFormat
from crokicam.broadcast.timeline import TimedShot
from crokicam.errors import CrokicamError
from crokicam.match import MatchState
from crokicam.recordings.shot_clips import ClipHeader, MatchClips
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import BT709, ArrayFrame, PlanarFrame, PlaneLayout
from crokicam.sources.recording import Fault

FPS = 30.0
# The board is about square, which leaves room for the scoreboard beside it.
FORMAT = PictureFormat((1280, 720), BT709)
BACKGROUND_BGR = (23, 21, 14)
# Each shot has this much of the timeline, which is more than its clip, its banners and a card need.
SLOT_S = 60.0
FLICK_IN_SLOT_S = 10.0


class LiveVideo:
    """Gives each shot a slot of one timeline. They are placed by order alone, as a camera's clock may restart."""

    def __init__(self, clips: MatchClips, state: MatchState, scoreboard_position: str) -> None:
        self._clips = clips
        # The share of the spare width that lies to the board's left, which keeps it clear of the scoreboard.
        self._across = {"left": 1.0, "right": 0.0}.get(scoreboard_position.rpartition("-")[2], 0.5)
        self._shots = [shot for played in sorted(state.rounds, key=lambda each: each.id) for shot in played.shots]
        self.length_s = (len(self._shots) + 1) * SLOT_S
        self.shifts_s = {  # from the camera's clock to the timeline's, by shot
            shot.id: slot * SLOT_S + FLICK_IN_SLOT_S - shot.time_s
            for slot, shot in enumerate(self._shots)
            if shot.time_s is not None
        }
        self._headers = {shot.id: header for shot in self._shots if (header := clips.header_of(shot))}
        if not self._headers:
            raise CrokicamError("no_video", "No footage is kept of this match's shots.")
        self.starts_s = {id: header.start_s + self.shifts_s[id] for id, header in self._headers.items()}
        self.ruled_s = {id: header.shot.rest_s for id, header in self._headers.items()}
        self.faults: list[Fault] = []

    @property
    def missing(self) -> int:
        """How many shots have no footage."""
        return len(self._shots) - len(self._headers)

    def confirm(self, shots: Sequence[TimedShot]) -> Camera | None:
        return self.view_of(shots[0])

    def view_of(self, shot: TimedShot) -> Camera:
        """Return the camera that maps a shot's board into the finished picture."""
        left, top, size_px = _placed(self._headers[shot.id], self._across)
        camera = self._headers[shot.id].shot.camera.resized(size_px)
        moved = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ camera.homography
        return replace(camera, size_px=FORMAT.size_px, homography=moved)

    def frames(self, start_s: float, end_s: float) -> Iterator[PlanarFrame]:
        """Yield frames at an even rate. Before and after a clip, its first or last picture is held."""
        earlier = [shot.id for shot in self._shots[: int(start_s // SLOT_S) + 1] if shot.id in self._headers]
        shot_id = earlier[-1] if earlier else next(iter(self._headers))
        header, frames = self._headers[shot_id], self._clips.read(shot_id).frames()
        following, shown = next(frames, None), None
        if following is None:
            message = "The footage of a shot is damaged, and shows as a blank picture."
            self.faults.append(Fault(message, start_s))
            following = ArrayFrame(np.full((2, 2, 3), BACKGROUND_BGR, np.uint8), start_s)
        for number in range(math.ceil(start_s * FPS - 0.5), math.ceil(end_s * FPS - 0.5)):
            due = None if shown else following
            while following and following.time_s + self.shifts_s[shot_id] <= (number + 0.5) / FPS:
                due, following = following, next(frames, None)
            shown = _framed(due, header, self._across) if due else shown
            assert shown
            yield replace(shown, time_s=number / FPS)


def _placed(header: ClipHeader, across: float) -> tuple[int, int, tuple[int, int]]:
    """Return the left, top and size of a clip in the finished picture."""
    (width, height), (room_across, room_down) = header.shot.size_px, FORMAT.size_px
    scale = min(room_across / width, room_down / height)
    width, height = max(round(width * scale), 1), max(round(height * scale), 1)
    return round(across * (room_across - width)), (room_down - height) // 2, (width, height)


def _framed(frame: Frame, header: ClipHeader, across: float) -> PlanarFrame:
    left, top, (width, height) = _placed(header, across)
    right, bottom = FORMAT.size_px[0] - left - width, FORMAT.size_px[1] - top - height
    board = frame.small((width, height))
    image = cv2.copyMakeBorder(board, top, bottom, left, right, cv2.BORDER_CONSTANT, value=BACKGROUND_BGR)
    planes = tuple(cv2.split(cv2.transform(image, FORMAT.from_bgr())))
    return PlanarFrame(planes, PlaneLayout(FORMAT.size_px, standard=FORMAT.standard), frame.time_s)
