"""`crokicam.replay`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from crokicam.games import DEFAULT_GAME, game_named
from crokicam.match import Match
from crokicam.match.settings import rules_for, settings_of
from crokicam.photo.boards import hints_for
from crokicam.photo.profiles import Profile
from crokicam.recordings.playback import Playback
from crokicam.sources.decoding import USUAL_FPS
from crokicam.sources.recording import Paths


class Replay:
    """The events of a recording, each a dict as in a match's JSON export, worked out as they are asked for."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        records = (playback.match.add(event) for step in playback.steps() for event in step.events)
        self._events = (record.event.as_json() for record in records if record)

    def __iter__(self) -> Replay:
        return self

    def __next__(self) -> dict[str, Any]:
        return next(self._events)

    def to_json(self) -> dict[str, Any]:
        """The match so far, as `crokicam replay --json` prints it."""
        return self._playback.to_json()


def replay(
    path: Paths,
    *,
    game: str = DEFAULT_GAME,
    rules: str | Mapping[str, Any] | None = None,
    players: int | None = None,
    calibration: str | PathLike[str] | Profile | None = None,
    camera_height_mm: float | None = None,
    board_size_mm: float | None = None,
    points: Sequence[Sequence[float]] | None = None,
    fps: float = USUAL_FPS,
    start_s: float = 0.0,
    end_s: float | None = None,
) -> Replay:
    """Referee a video, a list of its chapter files, or a folder of frames taken at `fps`. Iterate to get its events.

    `rules` is a preset's name or a dict of settings. `start_s` and `end_s` pick part of the recording, whose times
    stay as they are. Raises CrokicamError, at once for a bad argument and otherwise while iterating.
    """
    part = game_named(game).match
    chosen = rules_for(part, rules)
    chosen = chosen if players is None else rules_for(part, settings_of(chosen) | {"players": players})
    hints = hints_for(None, camera_height_mm, board_size_mm, points)
    match = Match.start(part, chosen, play_on=True)
    return Replay(Playback(path, match, calibration, hints, fps, start_s, end_s))
