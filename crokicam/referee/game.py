"""What a game gives to the referee: how its pieces leave the board, and how it writes an explanation down."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic

from crokicam.match import MatchState
from crokicam.match.events import Event, Play, RoundEvent
from crokicam.match.game import RoundT, RulesT
from crokicam.match.values import Choice, Question
from crokicam.referee.explanation import Explanation, Fate, Kind, KindCosts, Logged
from rules.layout import Layout
from vision.observation import Point, RestingPiece, Rgb

if TYPE_CHECKING:
    from crokicam.referee.comparison import Difference


@dataclass(frozen=True)
class Physics:
    """How pieces leave the board. Costs are as in `parameters`."""

    aiming_mm: float  # a piece that is slid along the line to aim strays no farther from it
    sinking_mm_s: float  # a piece that reaches a sink this fast costs 1 to sink
    sink_reach_mm: float  # and so does one that was last seen making for a point this far from it
    unseen_sink_cost: float  # a piece sank with no track leading there
    untracked_sink_mm: float  # one that lay nearer may sink with no track, as it is there within a frame or two
    leaving_mm_s: float  # a slower piece cannot get over the edge
    off_cost: float  # a piece was seen making for the edge, and went over
    unseen_off_cost: float  # what it adds at most that it was not
    lifted_in_shot_cost: float  # a hand takes a piece that is in play, or adds one, while a shot runs
    seat_cost: float  # a side shoots from another's seat
    caught_kinds: frozenset[Kind] = frozenset()  # players pick these up as they run


@dataclass(frozen=True)
class Call:
    """An explanation of a shot, with what the rules make of it."""

    explanation: Explanation
    event: Play
    cost: float
    verdict: Hashable  # equal for calls that score the same
    leaves: Counter[Kind]  # the pieces that should be in play when the next shot is
    next_team: int
    movers: Sequence[tuple[Fate, int | None]]  # the pieces that ran, the shot piece first, each with its id in the log
    turns_on_a_hit: bool  # it would score otherwise if it had also hit a piece that was not seen
    to_fetch_mm: Sequence[Point] = ()  # where it leaves pieces that hands must take away before the next shot


class RefereeGame(ABC, Generic[RulesT, RoundT]):
    """One game's part in refereeing."""

    physics: ClassVar[Physics]
    # The kind of each team's shot piece. Where they differ, the sides are known by colours, which are learned.
    shot_kinds: ClassVar[tuple[Kind, Kind]]

    @property
    def has_colours(self) -> bool:
        """Whether each side shoots pieces of its own colour."""
        return self.shot_kinds[0] != self.shot_kinds[1]

    def kinds_of(self, rgb: Rgb, label: str, light: Rgb) -> KindCosts:
        """Return the cost of a piece being of each kind, in a game whose kinds have fixed colours."""
        raise NotImplementedError

    @abstractmethod
    def logged(self, played: RoundT) -> list[Logged]:
        """Return the pieces that the log has on the board."""

    @abstractmethod
    def counts(self, piece: RestingPiece, kind: Kind, layout: Layout, state: MatchState[RulesT, RoundT]) -> bool:
        """Whether a piece that lies here is in play."""

    @abstractmethod
    def calls(self, explanation: Explanation, state: MatchState[RulesT, RoundT]) -> Iterator[Call]:
        """Yield the ruling on a shot, or several if the rules turn on something that the explanation leaves open."""

    @abstractmethod
    def question(self, best: Call, other: Call) -> Question:
        """Ask about what differs between two calls by one side whose verdicts differ."""

    @abstractmethod
    def outcomes(self, call: Call) -> tuple[Choice, ...]:
        """Return an answer for each common way that a shot can turn out, with the recorded one first."""

    @abstractmethod
    def for_side(self, team: int) -> Choice:
        """Return the answer that gives a shot to this team."""

    @abstractmethod
    def unseen_shot(self, team: int, before: int | None) -> RoundEvent:
        """Return a shot of which nothing is known, played before the one with this id, or last."""

    @abstractmethod
    def position(
        self, difference: Difference, played: RoundT, state: MatchState[RulesT, RoundT], queried: frozenset[int]
    ) -> Iterator[Event]:
        """Yield the events that bring the log into line with the board, with no question on `queried` pieces."""

    @abstractmethod
    def would_end_round(self, call: Call, state: MatchState[RulesT, RoundT]) -> bool:
        """Whether this shot would be the round's last."""

    @abstractmethod
    def is_new_round(
        self,
        pieces: Sequence[RestingPiece],
        earlier: Sequence[RestingPiece],
        layout: Layout,
        state: MatchState[RulesT, RoundT],
    ) -> bool:
        """Whether this board shows that the open round is over. `earlier` lay there after its last shot."""

    @abstractmethod
    def is_set_up(self, pieces: Sequence[RestingPiece], layout: Layout, state: MatchState[RulesT, RoundT]) -> bool:
        """Whether the pieces of a finished round have made way for the next."""

    def signs_of_clearing(
        self, pieces: Sequence[RestingPiece], layout: Layout, state: MatchState[RulesT, RoundT]
    ) -> int:
        """Count, from 0 to 3, the signs on this board that a finished round is still being cleared away."""
        return int(not self.is_set_up(pieces, layout, state))

    def round_length(self, rules: RulesT) -> int | None:
        """Return how many shots a round has, if the rules fix that."""
        return None

    def is_a_shot_short(self, state: MatchState[RulesT, RoundT]) -> bool:
        """Whether an unfinished round cannot have been stopped as it stands, so that a shot was probably missed."""
        return False

    def awaits_returns(self, state: MatchState[RulesT, RoundT]) -> bool:
        """Whether the log is waiting to see pieces put back."""
        return False
