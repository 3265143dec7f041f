"""`crokicam.replay`."""

from __future__ import annotations

import shutil
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from io import BytesIO, TextIOBase
from itertools import chain, groupby, islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, game_named
from crokicam.match import Match, MatchState, Record
from crokicam.match.events import Play, Undo
from crokicam.match.settings import rules_for, settings_of
from crokicam.photo.boards import hints_for
from crokicam.photo.profiles import Profile
from crokicam.recordings.given import GivenFrames, Pictures
from crokicam.recordings.playback import Playback, check_fps
from crokicam.recordings.telling import Teller, Told
from crokicam.sources.decoding import USUAL_FPS
from crokicam.sources.folders import PHOTO_SUFFIXES
from crokicam.sources.recording import Paths, Recording


class Replay:
    """The events of a recording's matches, worked out as they are asked for.

    Each is a dict as in a match's JSON export, with its match's id as `match`. A round's events wait until the next
    round is well under way, as until then it may be a warm-up.
    """

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._states = {playback.blank.state.id: playback.blank.state}  # as the events that were given left them
        self._events = self._final_events()

    def __iter__(self) -> Replay:
        return self

    def __next__(self) -> dict[str, Any]:
        return next(self._events)

    def to_json(self) -> dict[str, Any]:
        """Return the match of the latest event so far, as `crokicam replay --json` prints it."""
        return self._playback.json_of(list(self._states.values())[-1])

    def matches(self) -> list[dict[str, Any]]:
        """Return each match so far, in the same form."""
        return [self._playback.json_of(state) for state in self._states.values()]

    def _final_events(self) -> Iterator[dict[str, Any]]:
        teller = Teller(self._playback.finder)
        for record, state in once_final(told for step in self._playback.steps() for told in teller.all_of(step.found)):
            self._states[state.id] = state
            if record:
                yield record.event.as_json() | {"match": state.id}
        for warning in self._playback.last_warnings():
            yield warning.as_json() | {"match": list(self._states)[-1]}


def once_final(every: Iterable[Told]) -> Iterator[tuple[Record | None, MatchState]]:
    """Yield each record with the state after it. A shot is held until the next, as it may yet be ruled again."""
    held: dict[int | None, Told] = {}
    for _, of_match in groupby(every, key=lambda told: told.state.id):
        for told in of_match:
            event = told.record.event
            if isinstance(event, Undo) and event.event in held:
                del held[event.event]
                continue
            if isinstance(event, Play):
                yield from held.values()
                held = {}
            if held or isinstance(event, Play):
                held[told.record.seq] = told
            else:
                yield told
        yield from held.values()
        held = {}
        yield None, told.state  # which takes in any last undo


def replay(
    path: Paths | bytes | BinaryIO | Pictures,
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
    """Referee a recording. Iterate to get the events of its matches, without their warm-ups.

    The recording is a video, as a path, bytes or an open binary file; a list of its chapter files; a folder of frames;
    or any iterable of pictures as `score_image` takes them. Frames were taken at `fps`, unless each comes as
    `(seconds, picture)`.

    `rules` is a preset's name or a dict of settings. `start_s` and `end_s` pick part of the recording, whose times
    stay as they are. Raises CrokicamError, at once for a bad argument and otherwise while iterating.
    """
    part = game_named(game).match
    chosen = rules_for(part, rules)
    chosen = chosen if players is None else rules_for(part, settings_of(chosen) | {"players": players})
    hints = hints_for(camera_height_mm, board_size_mm, points)
    match = Match.start(part, chosen, play_on=True)
    check_fps(fps)
    with ExitStack() as held:
        source = _source_of(path, fps, start_s, end_s, held)
        replayed = Replay(Playback(source, match, calibration, hints, fps, start_s, end_s))
        weakref.finalize(replayed, held.pop_all().close)
    return replayed


def _source_of(given: Any, fps: float, start_s: float, end_s: float | None, held: ExitStack) -> Paths | Recording:
    """Tell the forms of a recording apart. A video in memory is copied to a file, which lasts as long as `held`."""
    if isinstance(given, str | PathLike):
        return given
    if isinstance(given, bytes | bytearray | memoryview) or hasattr(given, "read"):
        if isinstance(given, TextIOBase):
            raise CrokicamError("bad_option", "The video is open as text. Open it in binary mode, 'rb'.")
        copy = Path(held.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), "The video")
        with copy.open("wb") as file:
            shutil.copyfileobj(given if hasattr(given, "read") else BytesIO(given), file)
        return copy
    if not isinstance(given, Iterable):
        raise TypeError(f"Give a path, bytes, a binary file or an iterable of frames, not {type(given).__name__}.")
    items = iter(given)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | PathLike) and Path(first[0]).suffix.lower() not in PHOTO_SUFFIXES:
        return [*first, *items]
    return GivenFrames(chain(first, items), fps, start_s, end_s)
