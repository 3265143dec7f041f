"""`crokicam.replay`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

from crokicam.games import DEFAULT_GAME, game_named
from crokicam.match import Match, MatchState, Record
from crokicam.match.events import Play, Undo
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
        self._state = playback.match.state  # as the last event that was given left it
        self._events = self._final_events()

    def __iter__(self) -> Replay:
        return self

    def __next__(self) -> dict[str, Any]:
        return next(self._events)

    def to_json(self) -> dict[str, Any]:
        """The match so far, as `crokicam replay --json` prints it."""
        return self._playback.to_json() | self._state.as_json()

    def _final_events(self) -> Iterator[dict[str, Any]]:
        for record, state in _once_final(self._playback):
            self._state = state
            yield record.event.as_json()
        self._state = self._playback.match.state


def _once_final(playback: Playback) -> Iterator[tuple[Record, MatchState]]:
    """Each record with the state after it. A shot waits for the next, as until then it may be ruled again."""
    match = playback.match
    held: dict[int | None, tuple[Record, MatchState]] = {}
    for event in (event for step in playback.steps() for event in step.events):
        record = match.add(event)
        if record is None:
            continue
        if isinstance(record.event, Undo) and record.event.event in held:
            del held[record.event.event]
            continue
        if isinstance(record.event, Play):
            yield from held.values()
            held = {}
        if held or isinstance(record.event, Play):
            held[record.seq] = record, match.state
        else:
            yield record, match.state
    yield from held.values()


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
