"""What a game provides so that its play can be refereed: the `GAME` of `crokicam.games.<game>.referee`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from calibration.camera import Camera
from crokicam.match import MatchState
from crokicam.match.events import Event
from crokicam.match.values import Trail
from crokicam.photo.results import Mark
from crokicam.watch.look import Look
from vision.motion.field import Field
from vision.motion.tracks import Track
from vision.motion.watcher import Play

CurrentMatch = Callable[[], MatchState[Any, Any]]


@dataclass(frozen=True)
class Action:
    """A piece ran free from where shots are played, and all has come to rest. It may yet have been handling."""

    play: Play
    before: Look
    after: Look
    has_gaps: bool  # frames were lost, or the board was out of sight
    is_shaken: bool  # the camera or the board moved, so the two looks agree less closely


class Umpire(Protocol):
    """Turns what was seen into events. Each event is applied before the next is asked for.

    One umpire serves one match. It may remember what it saw, but reads the score and the turn from the match.
    """

    def on_action(self, action: Action, match: CurrentMatch) -> Iterator[Event]:
        """The event of a shot carries `trails`, by which the referee knows it for one."""

    def on_rest(self, look: Look, match: CurrentMatch) -> Iterator[Event]:
        """The board has just been found, or has gone quiet after handling. A hand may lie on it."""

    def on_end(self, match: CurrentMatch) -> Iterator[Event]:
        """The source has ended."""


@dataclass(frozen=True)
class RefereeGame:
    field: Callable[[Any], Field]  # from the game's calibration
    umpire: Callable[[], Umpire]
    # The pieces of a round as the match has them, for the annotated picture.
    marks: Callable[[Any, MatchState[Any, Any], Camera], list[Mark]]
    # What a round stands at for one side, in a few words: (round, team).
    standing: Callable[[Any, int], str]


def trail_of(track: Track, piece: int | None) -> Trail:
    points = zip(track.times_s, track.points_mm, strict=True)
    return Trail(piece=piece, points=tuple((time_s, float(x), float(y)) for time_s, (x, y) in points))
