"""Which files a match is published from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.recordings.footage import FilmedShot, Footage
from crokicam.recordings.shot_clips import MatchClips


@dataclass(frozen=True)
class VideoSource:
    """A match's video files. If they are those that were refereed, it has the part picked and each shot's view too."""

    paths: Sequence[Path]
    start_s: float = 0.0
    end_s: float | None = None
    filmed: Mapping[int, FilmedShot] = field(default_factory=dict)
    ruled_s: Mapping[int, float] = field(default_factory=dict)  # when each shot was ruled on, whatever the files
    clips: MatchClips | None = None  # live play's footage, in place of any files


def source_of(home: Path, match_id: str, given: Sequence[Path] = ()) -> VideoSource:
    """Return the files given, or else those that the match was refereed from, or else the footage that it kept."""
    footage = Footage.load(home, match_id)
    ruled_s = {id: shot.rest_s for id, shot in footage.shots.items()} if footage else {}
    if footage and footage.is_at_hand(home):
        own = footage.paths(home)
        if not given or [path.resolve() for path in given] == [path.resolve() for path in own]:
            return VideoSource(own, footage.start_s, footage.end_s, footage.shots, ruled_s)
    if not given and (clips := MatchClips(home, match_id)):
        return VideoSource((), clips=clips)
    if not given:
        lack = f"{footage.name} is no longer where it was refereed." if footage else "No video is known for this match."
        raise CrokicamError("no_video", f"{lack} Name its recording: crokicam publish MATCH_ID VIDEO.")
    return VideoSource(given, ruled_s=ruled_s)
