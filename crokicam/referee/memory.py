"""What the referee carries from one observation to the next.

None of it is needed for the score: a new referee starts empty, and takes colours, seats and pieces from the log.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from crokicam.match import MatchState
from crokicam.match.events import Event, Play
from crokicam.referee.comparison import is_left_at
from crokicam.referee.explain import Situation, Weighing
from crokicam.referee.explanation import Explanation, Way
from crokicam.referee.flicks import Flick
from crokicam.referee.game import Call
from crokicam.referee.sides import Palette
from vision.observation import Area, Observation, Point, RestingBoard


@dataclass(frozen=True)
class RuledShot:
    """A shot in the log, with all that was weighed, so that later evidence can change the ruling."""

    id: int
    seq: int  # of its event
    situation: Situation
    weighing: Weighing
    returned: Explanation | None = None  # the handling that put pieces back after it, once that is in the log

    @property
    def observation(self) -> Observation:
        return self.weighing.handling.observation

    def is_open(self, state: MatchState) -> bool:
        """Whether it can still be taken back and ruled again, as no player has corrected anything since."""
        act = state.last_act
        return not self.returned and act is not None and isinstance(act.event, Play) and act.event.id == self.id


@dataclass(frozen=True)
class Suspect:
    """Something that was taken for handling, and becomes a shot if what follows makes no sense without one."""

    weighing: Weighing
    cost: float

    @property
    def call(self) -> Call:
        return self.weighing.calls[0]

    @property
    def is_unlike_clearing(self) -> bool:
        """Whether its piece stood on the line or stayed on the board, unlike one slid back to its owner."""
        shot = self.call.explanation
        return bool(shot.flick and shot.flick.has_stood) or any(fate.way is Way.STOPPED for fate in shot.fates)


@dataclass(frozen=True)
class Memory:
    palette: Palette = field(default_factory=Palette)
    starts: tuple[tuple[int, Point], ...] | None = None  # of recent shots in this view; None until taken from the log
    first_places: tuple[Point, ...] | None = None  # where something lay when the board was first seen
    last: RuledShot | None = None
    suspect: Suspect | None = None
    glimpses: tuple[Observation, ...] = ()  # the handling since the last shot in which something seemed to run
    recent: tuple[Explanation, ...] = ()  # the last few shots, which a broadcast may show again
    cut_short: Observation | None = None  # the view ended while pieces ran
    has_cut: bool = False  # since the last shot
    repeating_since_s: float | None = None  # when the video cut back to an earlier position
    lost_s: float = 0.0  # the most video lost at once since the last shot
    leftovers_mm: tuple[Point, ...] = ()  # where shots have left pieces that no hand has fetched yet
    out_of_sight: Area | None = None  # what hands have hidden at every reading since the last shot, if there was one
    handled: Area | None = None  # where hands have been since then; None if that was not all seen
    has_slid: bool = False  # something may have slid since then, to where no hand came
    is_partly_unseen: bool = False  # some of the open round, or of the time just before it, was not watched
    frictions_mm_s2: tuple[float, ...] = ()  # measured over recent stretches
    idle_flicks: tuple[Flick, ...] = ()  # those passed over since the last shot, among a finished round's pieces
    queried: frozenset[int] = frozenset()  # pieces on which a player's word has been questioned once

    def leftovers_in(self, board: RestingBoard) -> tuple[Point, ...]:
        """Return the leftovers that still lie on this board."""
        return tuple(mm for mm in self.leftovers_mm if any(is_left_at(piece, mm) for piece in board.pieces))

    @property
    def open_readings_s(self) -> list[float]:
        """When the boards were read after the last shot and the suspect, which may yet be asked about."""
        return [each.weighing.handling.observation.after.time_s for each in (self.last, self.suspect) if each]


class PhaseResult(NamedTuple):
    """A new memory, the events to log, and the phases to run next, each once the events before it are logged."""

    memory: Memory
    events: tuple[Event, ...] = ()
    then: tuple[Phase, ...] = ()


Phase = Callable[[Memory, MatchState], PhaseResult]
