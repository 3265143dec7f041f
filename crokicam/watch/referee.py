"""The referee: fed one frame at a time, it says what happened on the board."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from calibration.arrays import Array, Image
from calibration.board import Calibration, Hints
from crokicam.match import MatchState
from crokicam.match.events import Event, Play, Warn
from crokicam.match.scoreboard import BroadcastGame
from crokicam.match.values import Trail
from crokicam.photo.boards import NO_HINTS
from crokicam.photo.game import PhotoGame
from crokicam.referee import CurrentMatch, Referee, RefereeGame
from crokicam.referee.records import ShotRecords, Shown
from crokicam.sources.frame import Frame
from crokicam.sources.recording import clock
from crokicam.watch.annotation import annotated
from crokicam.watch.board_tracker import BoardTracker, Urgency, Viewpoint
from vision.motion.observer import Observer, ObserverStatus
from vision.observation import Observation

# A bug report holds this many observations, which is over a round of play.
RECORDED_OBSERVATIONS = 100
# Lost frames are reported from this long.
WARN_GAP_S = 0.5


@dataclass(frozen=True)
class Seen:
    """A shot as the camera saw it."""

    flick_s: float
    rest_s: float
    frame: Frame  # the one that it was read on
    trails: tuple[Trail, ...]  # the shot piece's first


class WatchedGame(Protocol):
    """The parts of a game that following its play needs."""

    @property
    def photo(self) -> PhotoGame[Any]: ...

    @property
    def referee(self) -> RefereeGame: ...

    @property
    def broadcast(self) -> BroadcastGame: ...


class ViewpointFinder:
    """The board tracker, as the observer asks for it."""

    def __init__(self, tracker: BoardTracker) -> None:
        self._tracker = tracker

    def find(self, frame: Frame, insist: bool) -> Viewpoint | None:
        return self._tracker.survey(frame, Urgency.SEARCH if insist else Urgency.NONE)


class Watcher:
    """Observes frames and rules on them. It reads the match at each ruling, so a correction needs no call.

    One thread feeds it. Others may read its attributes and call `draw` and `records`.
    """

    def __init__(self, game: WatchedGame, calibration: Calibration | None = None, hints: Hints = NO_HINTS) -> None:
        self._game = game
        self.observed: list[Observation] = []  # those that the last call of `watch` or `finish` ruled on
        self._tracker = BoardTracker(game.photo, hints)
        self.use(calibration)
        self.new_match()

    @property
    def calibration(self) -> Calibration | None:
        """The last that fitted. It is a new object after each recalibration."""
        viewpoint = self._tracker.viewpoint
        return viewpoint.calibration if viewpoint else None

    @property
    def status(self) -> ObserverStatus:
        return self._observer.status

    @property
    def message(self) -> str:
        """What is wrong, while there is no board."""
        return self._tracker.message if self.status is ObserverStatus.NO_BOARD else ""

    @property
    def at_rest(self) -> bool:
        return self.status is ObserverStatus.AT_REST

    @property
    def is_idle(self) -> bool:
        """Whether no shot can come within the next few frames."""
        return self._observer.is_idle

    @property
    def tints(self) -> Sequence[Array]:
        """Those of the pieces that it has learnt to follow."""
        return self._observer.tints

    def use(self, calibration: Calibration | None) -> None:
        """Start from this calibration, or from none, at the next frame."""
        self._tracker.use(calibration)
        self._observer = Observer[Frame](ViewpointFinder(self._tracker))

    def new_match(self, successor: Referee | None = None) -> None:
        """Forget all that was remembered of the last match. A `successor` has already ruled on the next one's start."""
        self.referee = successor or Referee(self._game.referee)
        self._shown = deque[Shown](maxlen=RECORDED_OBSERVATIONS)
        self._read_on: dict[float, Frame] = {}  # the frames that may yet be asked about, by their times
        self.last_shot: Seen | None = None

    def watch(self, frame: Frame, match: CurrentMatch) -> Iterator[Event]:
        """Yield the events that this frame completes. Apply each to the match before taking the next."""
        self.observed = []
        for observation in self.observe(frame):
            yield from self._rule_on(observation, match)

    def finish(self, match: CurrentMatch) -> Iterator[Event]:
        """Yield the events that are due at the end of the source, as for a shot that is still open."""
        self.observed = []
        for observation in self.close():
            yield from self._rule_on(observation, match)
        yield from self.referee.finish(match)

    def observe(self, frame: Frame) -> Iterable[Observation]:
        """Return the observations that this frame completes, for a caller that rules on them itself."""
        if frame.time_s < self._observer.time_s:
            self._observer = Observer(ViewpointFinder(self._tracker))
        return self._observer.see(frame)

    def close(self) -> Iterable[Observation]:
        """Return the observations that the end of the source completes."""
        return self._observer.close()

    def draw(self, image: Image, match: MatchState | CurrentMatch) -> Image:
        """Return a copy of a frame's picture, at any size, with the lines, the values and the score."""
        status, state = self.status, match() if callable(match) else match
        calibration = None if status is ObserverStatus.NO_BOARD else self.calibration
        return annotated(image, self._game.broadcast, state, calibration, is_running=status is ObserverStatus.SHOT)

    def frame_at(self, time_s: float | None) -> Frame | None:
        """Return the frame that a question with this time is about, while its event is being yielded."""
        return None if time_s is None else self._read_on.get(time_s)

    def records(self) -> ShotRecords:
        """Return the latest observations, for a bug report."""
        return ShotRecords(tuple(self._shown.copy()))

    def _rule_on(self, observation: Observation, match: CurrentMatch) -> Iterator[Event]:
        yield from lost_frames(observation)
        version = match().version
        wanted_s = {round(time_s, 3) for time_s in (observation.before.time_s, *self.referee.memory.open_readings_s)}
        self._read_on = {time_s: frame for time_s, frame in self._read_on.items() if time_s in wanted_s}
        if self._observer.read_on:
            self._read_on[round(observation.after.time_s, 3)] = self._observer.read_on
        for event in self.referee.rule_on(observation, match):
            # A shot that is ruled again, or inferred later, was seen in an earlier observation.
            is_new = isinstance(event, Play) and (event.time_s or 0) >= round(observation.before.time_s, 3)
            if is_new and isinstance(event, Play) and (frame := self._observer.read_on):
                flick_s = event.time_s or 0
                self.last_shot = Seen(flick_s, max(self._observer.rest_s, flick_s), frame, event.trails)
            yield event
        self.observed.append(observation)
        self._shown.append(Shown(observation, version, match().version))


def lost_frames(observation: Observation) -> Iterator[Warn]:
    """Yield a warning for each long run of frames that an observation lost."""
    for gap in observation.gaps:
        if gap.cause == "lost_frames" and gap.end_s - gap.start_s >= WARN_GAP_S:
            message = f"Frames were lost from {clock(gap.start_s)} to {clock(gap.end_s)}; play there was not seen."
            yield Warn(kind="lost_frames", message=message, time_s=gap.start_s, until_s=gap.end_s)
