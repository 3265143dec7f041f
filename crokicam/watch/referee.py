"""The referee: fed one frame at a time, it says what happened on the board."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

from calibration.arrays import Image
from calibration.board import Calibration, Hints
from crokicam.match import MatchState
from crokicam.match.events import Event, Play
from crokicam.match.values import Trail
from crokicam.photo.boards import NO_HINTS
from crokicam.photo.game import PhotoGame
from crokicam.sources.frame import Frame
from crokicam.watch.annotation import annotated
from crokicam.watch.board_tracker import BoardTracker
from crokicam.watch.game import Action, CurrentMatch, RefereeGame
from crokicam.watch.observer import AVERAGED_FRAMES, Observer, Status


class Effort(IntEnum):
    """The order in which work is shed on a computer that cannot keep up."""

    FULL = 0
    LESS = 1
    LEAST = 2

    @property
    def description(self) -> str:
        return (
            "Every frame is watched.",
            "At most 30 frames a second are watched, and resting pieces are measured in one frame.",
            "At most 15 frames a second are watched, so fast shots and rebounds may be misjudged.",
        )[self]

    @property
    def shortest_step_s(self) -> float:
        return (0.0, 0.028, 0.06)[self]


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


class Referee:
    """Keeps no match state: it reads the match at each ruling, so corrections and restarts need no call.

    One thread feeds it. Others may read its attributes and call `draw`.
    """

    def __init__(self, game: WatchedGame, calibration: Calibration | None = None, hints: Hints = NO_HINTS) -> None:
        self._game = game.referee
        self._tracker = BoardTracker(game.photo, self._game.field, hints)
        self._tracker.use(calibration)
        self._observer = Observer(self._tracker)
        self._umpire = self._game.umpire()
        self.effort = Effort.FULL
        self.last_shot: Seen | None = None

    @property
    def calibration(self) -> Calibration | None:
        """The last that fitted. It is a new object after each recalibration."""
        viewpoint = self._tracker.viewpoint
        return viewpoint.calibration if viewpoint else None

    @property
    def status(self) -> Status:
        return self._observer.status

    @property
    def message(self) -> str:
        """What is wrong, while there is no board."""
        return self._tracker.message if self.status is Status.NO_BOARD else ""

    @property
    def at_rest(self) -> bool:
        return self.status is Status.AT_REST

    def use(self, calibration: Calibration | None) -> None:
        """Start from this calibration, or from none, at the next frame."""
        self._tracker.use(calibration)
        self._observer = Observer(self._tracker)

    def new_match(self) -> None:
        """Forget the colours, and all that was remembered of the last match."""
        self._umpire = self._game.umpire()
        self.last_shot = None

    def watch(self, frame: Frame, match: CurrentMatch) -> Iterator[Event]:
        """The events that this frame completes. Apply each to the match before taking the next."""
        if frame.time_s < self._observer.time_s:
            self._observer = Observer(self._tracker)
        if frame.time_s - self._observer.time_s < self.effort.shortest_step_s and not frame.dropped:
            return
        self._observer.averaged_frames = AVERAGED_FRAMES if self.effort is Effort.FULL else 1
        seen = self._observer.see(frame)
        if isinstance(seen, Action):
            yield from self._rule_on(seen, match)
        elif seen:
            yield from self._umpire.on_rest(seen, match)

    def finish(self, match: CurrentMatch) -> Iterator[Event]:
        """The source has ended: rule on a shot that is still open."""
        if action := self._observer.close():
            yield from self._rule_on(action, match)
        yield from self._umpire.on_end(match)

    def draw(self, image: Image, match: MatchState | CurrentMatch) -> Image:
        """A copy of a frame's picture, at any size, with the lines, the values and the score."""
        status, state = self.status, match() if callable(match) else match
        calibration = None if status is Status.NO_BOARD else self.calibration
        return annotated(image, self._game, state, calibration, is_running=status is Status.SHOT)

    def _rule_on(self, action: Action, match: CurrentMatch) -> Iterator[Event]:
        play = action.play
        for event in self._umpire.on_action(action, match):
            if isinstance(event, Play) and event.trails:
                self.last_shot = Seen(play.flick.time_s, play.rest_s, action.after.frames[-1], event.trails)
            yield event
