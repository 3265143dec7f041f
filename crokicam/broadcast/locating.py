"""Finding a match's shots in a video: to be sure that it is the right one, and to draw trails in the right place."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

import numpy as np

from calibration.arrays import Array, Image
from calibration.board import Calibration
from calibration.camera import Camera
from crokicam.broadcast.timeline import TimedShot
from crokicam.errors import CrokicamError
from crokicam.games import Game
from crokicam.photo.boards import find_board
from crokicam.recordings.footage import FilmedShot
from crokicam.sources.chapters import Chapter
from crokicam.sources.recording import Video, clock


@dataclass(frozen=True)
class LocatingParameters:
    # A board looks the same after a quarter turn, and its pegs after an eighth, so the match's axes are unknown.
    turns: int = 8
    # About half a disc's thickness, where its trail is drawn.
    piece_height_mm: float = 5.0
    # Farther than a disc's width from where it began, a piece covers what was bare board.
    clear_of_start_mm: float = 40.0
    # Or the many points of a piece that has nearly stopped would outvote the rest of its path.
    point_spacing_mm: float = 20.0
    least_points: int = 3
    # Above video noise, and below a pale disc on pale wood. Of 255.
    least_change: int = 14
    # A streak is faint, and a hand may hide part of a path.
    least_share_seen: float = 0.5
    before_flick_s: float = 0.2
    shots_tried: int = 6


PARAMETERS = LocatingParameters()


class Locator:
    def __init__(self, game: Game, chapters: Sequence[Chapter], filmed: Mapping[int, FilmedShot]) -> None:
        """`filmed` holds the shots that the referee saw in these very files, which need no finding."""
        self._game, self._chapters, self._filmed = game, chapters, filmed
        self._calibration: Calibration | None = None

    def confirm(self, shots: Sequence[TimedShot]) -> Camera | None:
        """Check that the video shows these shots, or raise CrokicamError. Return their view, or None with no trails."""
        usable = [
            shot for shot in shots if shot.id in self._filmed or len(_points_passed(shot)) >= PARAMETERS.least_points
        ]
        if shots and not usable and not any(map(self._shows_board, shots[: PARAMETERS.shots_tried])):
            raise self._wrong_video(shots[0])
        # Each half of the match must show a shot, so that a missing chapter or a cut in between is noticed.
        spread = sorted(set(np.linspace(0, len(usable) - 1, PARAMETERS.shots_tried).round().astype(int)))
        tried = [usable[index] for index in spread] if usable else []
        early, late = tried[: len(tried) // 2], tried[len(tried) // 2 :][::-1]
        camera = None
        for half in filter(None, (late, early)):
            camera = next(filter(None, map(self.view_of, half)), None)
            if camera is None:
                raise self._wrong_video(half[0])
        return camera

    def view_of(self, shot: TimedShot) -> Camera | None:
        """Return the camera in which the shot's trails lie where its pieces moved, or None if there is none."""
        if shot.id in self._filmed:
            return self._filmed[shot.id].camera.resized(self._chapters[0].size_px)
        points = _points_passed(shot)
        if len(points) < PARAMETERS.least_points:
            return None
        try:
            return self._view_of(points, max(shot.flick_s - PARAMETERS.before_flick_s, 0.0))
        except CrokicamError:  # no board there, or no frame
            return None

    def _view_of(self, points: Array, start_s: float) -> Camera | None:
        """Try each turn of the board, and return the one under which the picture changes where and when pieces passed.

        `points` is (n, 3): time_s, x_mm and y_mm. `places` is (turns, n, 2), and `change` (turns, n).
        """
        with closing(Video(self._chapters, start_s, float(points[:, 0].max()) + 1)) as video:
            frames = iter(video)
            first = next(frames)
            before = first.image()
            camera = self._board_in(before).camera
            cameras = [camera.turned(math.tau * turn / PARAMETERS.turns) for turn in range(PARAMETERS.turns)]
            places = np.array([each.to_px(points[:, 1:], PARAMETERS.piece_height_mm) for each in cameras])
            x, y = np.moveaxis(np.clip(places.round().astype(int), 0, np.subtract(first.size_px, 1)), -1, 0)
            change, is_due = np.zeros(x.shape), np.ones(len(points), bool)
            for frame in chain([first], frames):
                now = is_due & (points[:, 0] < frame.time_s + 0.5 / video.fps)
                if now.any():
                    at = y[:, now], x[:, now]
                    change[:, now] = np.abs(frame.image()[at].astype(int) - before[at]).max(axis=-1)
                is_due &= ~now
                if not is_due.any():
                    break
        shares = (change >= PARAMETERS.least_change).mean(axis=1)
        # Another light or another scene changes the board everywhere, whichever way it is turned.
        stands_out = shares.max() - np.median(shares) >= PARAMETERS.least_share_seen
        return cameras[int(shares.argmax())] if stands_out else None

    def _shows_board(self, shot: TimedShot) -> bool:
        try:
            with closing(Video(self._chapters, shot.flick_s)) as video:
                self._board_in(next(iter(video)).image())
        except CrokicamError:
            return False
        return True

    def _board_in(self, image: Image) -> Calibration:
        if self._calibration is None or not self._game.photo.fits(image, self._calibration):
            self._calibration = find_board(self._game.photo, image, suggest=False)
        assert self._calibration
        return self._calibration

    def _wrong_video(self, shot: TimedShot) -> CrokicamError:
        name = self._chapters[0].path.name
        if self._calibration is None:
            cause = f"No {self._game.name} board was found in {name}."
        else:
            cause = f"{name} does not show this match: it has no such shot as the one at {clock(shot.flick_s)}."
        advice = "Give the files that the match was refereed from, in order. For another recording, see --first-shot."
        return CrokicamError("wrong_video", f"{cause} {advice}")


def _points_passed(shot: TimedShot) -> Array:
    """Return where a piece was, as (time_s, x_mm, y_mm), at places that it did not cover when the shot began."""
    points = []
    for trail in shot.trails:
        last = start = trail.points[0]
        for point in trail.points:
            is_clear = math.dist(point[1:], start[1:]) >= PARAMETERS.clear_of_start_mm
            if is_clear and math.dist(point[1:], last[1:]) >= PARAMETERS.point_spacing_mm:
                points.append(last := point)
    return np.array(points, float).reshape(-1, 3)
