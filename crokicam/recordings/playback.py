"""One pass over a recording, frame by frame."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from os import PathLike
from typing import Any

from calibration.board import Hints
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.match.events import Event, Warn
from crokicam.photo.boards import refuse_other_game
from crokicam.photo.profiles import Profile, load_profile
from crokicam.recordings.stills import ScoredStill, score_stills
from crokicam.sources.frame import Frame
from crokicam.sources.recording import Paths, Recording, as_paths, check_part, clock, open_recording
from crokicam.watch.referee import Watcher

# Below the first rate a shot falls between frames. Below the second its rebounds do.
SPARSE_FPS, SLOW_FPS = 8, 20
FASTEST_FPS = 1000
# A board that is out of sight for less than this has been leant over, or bumped.
LOST_S = 3.0
STILLS_WARNING = (
    "These pictures are too far apart to show the play, so each position is scored alone. "
    "Stills cannot show who shot, fouls, or 20s that were lifted out. To add rounds up, use `crokicam game`."
)


@dataclass(frozen=True)
class WatchedFrame:
    """A frame has been watched. The events that it completed have still to be added to the match."""

    frame: Frame
    events: Iterator[Event]
    share_done: float | None


class Playback:
    """A recording with its match and its referee. Several paths are the chapter files of one recording."""

    def __init__(
        self,
        source: Paths | Recording,
        match: Match,
        profile: str | PathLike[str] | Profile | None,
        hints: Hints,
        fps: float,
        start_s: float = 0.0,
        end_s: float | None = None,
    ) -> None:
        check_fps(fps)
        check_part(start_s, end_s)
        self._given = source if isinstance(source, Recording) else None
        self.paths = [] if isinstance(source, Recording) else as_paths(source)
        self.match, self._hints, self.fps = match, hints, fps
        self.start_s, self.end_s = start_s, end_s
        game = self._game = game_named(match.game.name)
        self.referee = Watcher(game, None if profile is None else load_profile(profile, game.photo), hints)
        self._time_s = start_s
        self.stills: list[ScoredStill] = []
        self.needs_every_frame = False

    def steps(self) -> Iterator[WatchedFrame]:
        """Take all of a step's events, and add them to the match, before asking for the next."""
        with self._open() as recording:
            is_sparse = recording.fps < SPARSE_FPS
            if not is_sparse:
                yield from self._watch(recording)
        if is_sparse or not (recording.is_timed or self.match.state.rounds):
            with self._open() as recording:
                yield from self._score_stills(recording)

    def interruption(self) -> Warn:
        return Warn(kind="stopped", message=f"Stopped at {clock(self._time_s)}, before the end.", time_s=self._time_s)

    def to_json(self) -> dict[str, Any]:
        positions = {"positions": [still.to_json() for still in self.stills]} if self.stills else {}
        return self.match.state.as_json() | positions

    def _open(self) -> AbstractContextManager[Recording]:
        if self._given:
            return nullcontext(self._given)
        return open_recording(self.paths, self.fps, start_s=self.start_s, end_s=self.end_s)

    def _watch(self, recording: Recording) -> Iterator[WatchedFrame]:
        frame = seen_s = None
        was_lost = False
        for number, frame in enumerate(recording):
            self._time_s = frame.time_s
            yield WatchedFrame(
                frame, self.referee.watch(frame, lambda: self.match.state), recording.share_done(frame.time_s)
            )
            if not self.referee.message:
                if was_lost and frame.time_s - (seen_s or self.start_s) > LOST_S:
                    yield WatchedFrame(
                        frame, iter([_lost(seen_s or self.start_s, frame.time_s)]), recording.share_done(frame.time_s)
                    )
                seen_s = frame.time_s
            elif not number:
                self._refuse_other_game(frame)
            was_lost = bool(self.referee.message)
            recording.is_skimming = not self.needs_every_frame and self.referee.is_idle
        assert frame
        if seen_s is None and recording.is_timed:
            raise self._no_board(self.referee.message)
        yield WatchedFrame(frame, self.referee.finish(lambda: self.match.state), 1.0)
        if seen_s is not None and (recording.is_timed or self.match.state.rounds):
            yield WatchedFrame(frame, self._warnings(recording, seen_s, frame.time_s), 1.0)

    def _warnings(self, recording: Recording, seen_s: float, end_s: float) -> Iterator[Event]:
        if end_s - seen_s > LOST_S:
            yield _lost(seen_s, end_s)
        if recording.fps < SLOW_FPS:
            yield Warn(kind="slow", message=f"At {recording.fps:.0f} frames a second, fast shots may be misjudged.")
        if not self.match.state.rounds:
            yield Warn(kind="no_shots", message="The board was found, but no shot was seen.")
        yield from _faults(recording)

    def _score_stills(self, recording: Recording) -> Iterator[WatchedFrame]:
        frame = None
        for frame, still in score_stills(self._game, recording, self.referee.calibration, self._hints):
            self.stills += [still] if still else []
            yield WatchedFrame(frame, iter(()), recording.share_done(frame.time_s))
        assert frame
        if not any(still.score for still in self.stills):
            self._refuse_other_game(frame)
            raise self._no_board(self.stills[0].message)
        yield WatchedFrame(frame, iter([Warn(kind="stills", message=STILLS_WARNING), *_faults(recording)]), 1.0)

    def _refuse_other_game(self, frame: Frame) -> None:
        try:
            refuse_other_game(self._game.photo, frame.image(), self._hints)
        except CrokicamError as error:
            raise self._no_board(error.message) from error

    def _no_board(self, message: str) -> CrokicamError:
        return CrokicamError("no_board", f"{(self._given or self.paths[0]).name}: {message}")


def check_fps(fps: float) -> None:
    if not 0 < fps <= FASTEST_FPS:
        raise CrokicamError("bad_option", f"The frame rate must be above 0 and at most {FASTEST_FPS}, not {fps:g}.")


def _faults(recording: Recording) -> list[Warn]:
    return [Warn(kind="damaged", message=fault.message, time_s=fault.time_s) for fault in recording.faults]


def _lost(start_s: float, end_s: float) -> Warn:
    message = f"The board was out of sight from {clock(start_s)} to {clock(end_s)}; play there was not seen."
    return Warn(kind="no_board", message=message, time_s=start_s)
