"""One pass over a recording, from its frames to its matches."""

from __future__ import annotations

import math
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from calibration.board import Calibration, Hints
from crokicam.errors import CrokicamError
from crokicam.evening.finder import Finder, Stretch
from crokicam.games import game_named
from crokicam.match import Match, MatchState
from crokicam.match.events import Warn
from crokicam.photo.boards import refuse_other_game
from crokicam.photo.profiles import Profile, load_profile
from crokicam.recordings.moments import Moment, moments_of
from crokicam.recordings.parts import InParts
from crokicam.recordings.stills import ScoredStill, score_stills
from crokicam.sources.frame import Frame
from crokicam.sources.recording import Fault, Paths, Recording, Video, as_paths, check_part, clock, open_recording
from crokicam.watch.referee import Watcher
from vision.observation import Observation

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
class Step:
    """How far a playback has come."""

    time_s: float
    frame: Frame | None  # always there with `needs_every_frame`
    share_done: float | None
    found: list[Stretch] = field(default_factory=list)  # the matches and warm-ups that it showed to be over


class Playback:
    """A recording with the finder of its matches. Several paths are the chapter files of one recording.

    The first match takes the id and the players of `match`. Later ones take only its rules.
    """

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
        self.blank, self._hints, self.fps = match, hints, fps
        self.start_s, self.end_s = start_s, end_s
        game = self.game = game_named(match.game.name)
        self.finder = Finder(game.referee, self._new_match, start_s)
        self.on_observation: Callable[[Observation, Calibration | None], None] | None = None
        self.warnings: list[Warn] = []  # about the recording itself
        self._warned_to_s = 0.0
        self._has_shots = False
        self.watcher = Watcher(game, None if profile is None else load_profile(profile, game.photo), hints)
        self._time_s = start_s
        self.stills: list[ScoredStill] = []
        self.needs_every_frame = False

    def steps(self) -> Generator[Step, None, None]:
        """Watch the recording. The last step finds a match at least, though it may be an empty one."""
        last = None
        with self._open() as recording:
            is_sparse = recording.fps < SPARSE_FPS
            if not is_sparse:
                for last in self._watch(recording):
                    yield last
        found = list(self.finder.finish())
        self._has_shots |= any(stretch.match.state.rounds for stretch in found)
        if is_sparse or not (recording.is_timed or self._has_shots):
            self.warnings.clear()
            with self._open() as recording:
                for last in self._score_stills(recording):
                    yield last
            found = [Stretch(self.start_s, math.inf, self._new_match(0))]
        elif not self._has_shots:
            self.warnings.append(Warn(kind="no_shots", message="The board was found, but no shot was seen."))
        assert last
        yield Step(last.time_s, last.frame, 1.0, self._with_warnings(found))

    def stop(self) -> list[Stretch]:
        """Return what has been found of a recording that is not watched to its end."""
        message = f"Stopped at {clock(self._time_s)}, before the end."
        self.warnings.append(Warn(kind="stopped", message=message, time_s=self._time_s))
        return self._with_warnings(self.finder.finish())

    def last_warnings(self) -> list[Warn]:
        """Return the warnings that no match has, as they are about the time after the last. Call it at the end."""
        return [each for each in self.warnings if each.time_s is not None and each.time_s >= self._warned_to_s]

    def json_of(self, state: MatchState) -> dict[str, Any]:
        positions = {"positions": [still.to_json() for still in self.stills]} if self.stills else {}
        return state.as_json() | positions

    def _new_match(self, number: int) -> Match:
        header = self.blank.header
        return Match(self.blank.game, header.but(id=str(uuid.uuid4()), players=((), ())) if number else header)

    def _with_warnings(self, stretches: Iterable[Stretch]) -> list[Stretch]:
        found = list(stretches)
        for stretch in found:
            self._has_shots |= bool(stretch.match.state.rounds)
            # What goes wrong in a warm-up may go on into the match that follows it.
            add_warnings(stretch.match, self.warnings, self._warned_to_s, stretch.end_s)
            if not stretch.is_warm_up:
                self._warned_to_s = stretch.end_s
        return found

    def _open(self) -> AbstractContextManager[Recording]:
        if self._given:
            return nullcontext(self._given)
        return open_recording(self.paths, self.fps, start_s=self.start_s, end_s=self.end_s)

    def _watch(self, recording: Recording) -> Iterator[Step]:
        if recording.fps < SLOW_FPS:
            message = f"At {recording.fps:.0f} frames a second, fast shots may be misjudged."
            self.warnings.append(Warn(kind="slow", message=message))
        moments, share_done = moments_of(recording, self.watcher, self.needs_every_frame), recording.share_done
        if isinstance(recording, Video) and not self.needs_every_frame:
            parts = InParts(recording, self.blank.game.name, self._hints)
            moments, share_done = parts.moments(moments), parts.share_done
        seen_s, message = None, ""
        with closing(moments):
            for number, moment in enumerate(moments):
                self._time_s = moment.time_s
                self._note_faults(moment.faults)
                found = self._find(moment)
                if not moment.message:
                    if message and moment.time_s - (seen_s or self.start_s) > LOST_S:
                        self.warnings.append(_lost(seen_s or self.start_s, moment.time_s))
                    seen_s = moment.time_s
                elif moment.frame and not number:
                    self._refuse_other_game(moment.frame)
                message = moment.message
                yield Step(moment.time_s, moment.frame, share_done(moment.time_s), found)
        if seen_s is None and recording.is_timed:
            raise self._no_board(message)
        if seen_s is not None and self._time_s - seen_s > LOST_S:
            self.warnings.append(_lost(seen_s, self._time_s))

    def _find(self, moment: Moment) -> list[Stretch]:
        found = []
        for observation in moment.observations:
            if self.on_observation:
                self.on_observation(observation, moment.calibration)
            found += self._with_warnings(self.finder.see(observation))
        return found

    def _note_faults(self, faults: Iterable[Fault]) -> None:
        self.warnings += [Warn(kind="damaged", message=fault.message, time_s=fault.time_s) for fault in faults]

    def _score_stills(self, recording: Recording) -> Iterator[Step]:
        frame = None
        for frame, still in score_stills(self.game, recording, self.watcher.calibration, self._hints):
            self.stills += [still] if still else []
            yield Step(frame.time_s, frame, recording.share_done(frame.time_s))
        assert frame
        if not any(still.score for still in self.stills):
            self._refuse_other_game(frame)
            raise self._no_board(self.stills[0].message)
        self.warnings.append(Warn(kind="stills", message=STILLS_WARNING))
        self._note_faults(recording.faults)

    def _refuse_other_game(self, frame: Frame) -> None:
        try:
            refuse_other_game(self.game.photo, frame.image(), self._hints)
        except CrokicamError as error:
            raise self._no_board(error.message) from error

    def _no_board(self, message: str) -> CrokicamError:
        return CrokicamError("no_board", f"{(self._given or self.paths[0]).name}: {message}")


def check_fps(fps: float) -> None:
    if not 0 < fps <= FASTEST_FPS:
        raise CrokicamError("bad_option", f"The frame rate must be above 0 and at most {FASTEST_FPS}, not {fps:g}.")


def add_warnings(match: Match, warnings: Iterable[Warn], start_s: float, end_s: float) -> None:
    """Give a match the warnings about its part of a recording, and those about the whole."""
    for warning in warnings:
        if warning.time_s is None or start_s <= warning.time_s < end_s:
            match.add(warning)


def _lost(start_s: float, end_s: float) -> Warn:
    message = f"The board was out of sight from {clock(start_s)} to {clock(end_s)}; play there was not seen."
    return Warn(kind="no_board", message=message, time_s=start_s)
