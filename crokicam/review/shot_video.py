"""The video of one shot of a stored match, whether it is part of a recording or a clip that live play kept."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, takewhile
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.match.rounds import Played
from crokicam.recordings.footage import FilmedShot, Footage
from crokicam.recordings.shot_clips import MatchClips
from crokicam.sources.frame import Frame
from crokicam.sources.recording import open_recording


@dataclass(frozen=True)
class RecordedShot:
    shot_id: int
    shot: FilmedShot
    paths: tuple[Path, ...]
    fps: float

    def frames(self, start_s: float, end_s: float) -> Iterator[Frame]:
        return _recorded(self.paths, self.fps, start_s, end_s)

    def rest_frame(self) -> Frame:
        return _frame_at(self.paths, self.fps, self.shot.rest_s)


@dataclass(frozen=True)
class LiveShot:
    """A shot in a live clip. Its frames are cropped to the board, and `shot` has the camera of that crop."""

    shot_id: int
    shot: FilmedShot
    clips: MatchClips

    def frames(self, start_s: float, end_s: float) -> Iterator[Frame]:
        later = dropwhile(lambda frame: frame.time_s < start_s, self.clips.read(self.shot_id).frames())
        return takewhile(lambda frame: frame.time_s <= end_s, later)

    def rest_frame(self) -> Frame:
        return self.clips.read(self.shot_id).frame_at(self.shot.rest_s)


ShotVideo = RecordedShot | LiveShot


def video_of(home: Path, match_id: str, footage: Footage | None, shot: Played) -> ShotVideo | None:
    if footage and shot.id in footage.shots and footage.is_at_hand(home):
        return RecordedShot(shot.id, footage.shots[shot.id], tuple(footage.paths(home)), footage.fps)
    clips = MatchClips(home, match_id)
    header = clips.header_of(shot)
    return LiveShot(shot.id, header.shot, clips) if header else None


def _recorded(paths: tuple[Path, ...], fps: float, start_s: float, end_s: float | None) -> Generator[Frame, None, None]:
    try:
        with open_recording(paths, fps, start_s=start_s, end_s=end_s) as recording:
            yield from recording
    except CrokicamError as error:
        raise CrokicamError("no_picture", f"That moment of the video cannot be read. {error}") from None


# A shot's picture and its close-ups are asked for one after another.
@lru_cache(maxsize=2)
def _frame_at(paths: tuple[Path, ...], fps: float, time_s: float) -> Frame:
    with closing(_recorded(paths, fps, time_s, None)) as frames:
        return next(frames)
