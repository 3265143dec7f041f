"""What a game gives to the match log."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, cast

from typing_extensions import TypeVar

from crokicam.errors import CrokicamError
from crokicam.match.events import SHARED_EVENTS, Answer, Claim, Event, Play, ReplayRound, RoundEvent, Sighted
from crokicam.match.rounds import Opening, Round
from crokicam.match.sheet import Sheet
from crokicam.match.values import Question, checked
from crokicam.match.views import MatchView, PlayView
from rules.settings import BaseRules

if TYPE_CHECKING:
    from crokicam.match import Match, MatchState

# A bare `MatchGame` is any game.
RulesT = TypeVar("RulesT", bound=BaseRules, default=Any)
RoundT = TypeVar("RoundT", bound=Round, default=Any)
ScoreT = TypeVar("ScoreT", default=Any)  # a photo's score

Lifted = Sequence[int] | Mapping[str, int]  # by side, or by colour


@dataclass(frozen=True)
class PhotoQuery:
    """A parameter of the route that takes a round's photo, for something that the photo cannot show."""

    name: str
    help: str
    lifted_by: int | None = None  # the team whose lifted pieces it counts. Otherwise it is an option of the scorer


class MatchNotation(Protocol):
    """A file format of one game's own."""

    def write(self, state: MatchState) -> dict[str, Any]: ...

    def read(self, data: dict[str, Any]) -> list[Match]: ...


class MatchGame(ABC, Generic[RulesT, RoundT, ScoreT]):
    name: ClassVar[str]
    round_word: ClassVar[str]
    events: ClassVar[tuple[type[RoundEvent], ...]]
    highlights: ClassVar[tuple[str, ...]]  # the names of what it announces of a shot, besides a foul
    match_view: ClassVar[type[MatchView]]
    play_view: ClassVar[type[PlayView]]
    presets: Mapping[str, RulesT]  # the first is the default
    headings: ClassVar[Mapping[str, str]] = {}  # for those of its tallies and figures that their keys do not spell
    photo_queries: ClassVar[tuple[PhotoQuery, ...]] = ()
    # In a game where pieces are scored and lifted out during a round, the photo flag's option that counts them.
    lifted_option: ClassVar[str | None] = None

    @property
    def notations(self) -> Mapping[str, MatchNotation]:
        """Its own file formats, each by the key that marks it."""
        return {}

    @abstractmethod
    def play(self, sheet: Sheet, opening: Opening, rules: RulesT) -> RoundT:
        """Play a round's events through."""

    @abstractmethod
    def complete(self, event: RoundEvent, played: RoundT, rules: RulesT, next_piece_id: int) -> RoundEvent:
        """Fill in the event's ruling, and whatever else its sender left open."""

    @abstractmethod
    def refusal(self, event: Event, played: RoundT, rules: RulesT) -> str | None:
        """Return why a person's entry is impossible, or None. The camera's miscounts are flagged instead."""

    def meant(self, event: Event, state: MatchState[RulesT, RoundT]) -> Event:
        """Return the event that a person means by an entry that names no round."""
        return event

    @abstractmethod
    def as_correction(self, tap: Play) -> RoundEvent | None:
        """Return a tap as a correction of the shot with its id, or None if it says only that a shot was played."""

    @abstractmethod
    def doubt_about(self, tap: Play, seen: Play) -> Question | None:
        """Return a question if a tap and the camera's ruling of the same shot disagree. The tap's word is applied."""

    @abstractmethod
    def follows_on(self, report: Sighted, seen: RoundT, entered: RoundT) -> bool | None:
        """Check whether a camera's report is of the board as it last saw it. Returns None if nothing shows.

        `seen` is the round by the camera's reports alone, and `entered` also has what was entered by hand since.
        """

    def claim(self, state: MatchState[RulesT, RoundT]) -> Claim | None:
        """Return a question about what nameless sides have been given by hand, if it matters who has which colour."""
        return None

    def with_colours_swapped(self, sheet: Sheet, has_names: bool) -> Sheet:
        """Give all that is known of a round by its colour to the other side."""
        return sheet

    @abstractmethod
    def pieces_in(self, event: RoundEvent) -> Sequence[int]:
        """Return the ids of the pieces that an event brings into a round."""

    def stats(self, counts: Mapping[str, int]) -> Mapping[str, float | None]:
        """Return one side's figures, from the sums of its rounds' `counts`."""
        return counts

    @abstractmethod
    def events_from_summary(self, data: dict[str, Any]) -> Sequence[RoundEvent]:
        """Return events that tell as much of a round as its JSON does."""

    @abstractmethod
    def photo_options(self, rules: RulesT) -> dict[str, float | str]:
        """Return the options to score photos with under these rules."""

    @abstractmethod
    def from_photo(
        self, state: MatchState[RulesT, RoundT], score: ScoreT, lifted: Lifted | None, picture: str | None
    ) -> list[Event]:
        """Return the events that make a photo the round in play, or the round that the camera has just seen end so."""

    def typed_totals(self, state: MatchState[RulesT, RoundT], points: tuple[int, int], lifted: Lifted | None) -> Event:
        """Return the event for a round that is given as its totals, in place of a photo."""
        self.check_lifted(lifted)
        return self.parse({"type": "totals", "points": points})

    def check_lifted(self, lifted: Lifted | None) -> None:
        """Refuse lifted pieces in a game that has none."""
        if any(lifted or ()) and self.lifted_option is None:
            raise CrokicamError("bad_option", f"In {self.name} no piece is scored and lifted out during play.")

    def sides_in(self, scores: Sequence[ScoreT]) -> list[Event]:
        """Return the events that say, from all of a game's photos, what the sides look like before its first round."""
        return []

    def own(self, state: MatchState) -> MatchState[RulesT, RoundT]:
        """Return the state, typed as this game's."""
        if state.game is not self:
            raise CrokicamError("conflict", f"That is a {state.game.name} match, not {self.name}.")
        return cast("MatchState[RulesT, RoundT]", state)

    @cached_property
    def _event_types(self) -> dict[str, type[Event]]:
        kinds: tuple[type[Event], ...] = (*SHARED_EVENTS, *self.events)
        return {kind.type: kind for kind in kinds}

    def event_type(self, data: object) -> type[Event]:
        name = data.get("type") if isinstance(data, Mapping) else None
        if not isinstance(name, str) or name not in self._event_types:
            known = ", ".join(sorted(self._event_types))
            raise CrokicamError("bad_event", f"An event of a {self.name} match needs a type, one of: {known}.")
        return self._event_types[name]

    def parse(self, data: Mapping[str, Any]) -> Event:
        kind = self.event_type(data)
        # `crokicam.replay` labels each event with its match, and a program may pass such an event on as it is.
        return checked(kind, {key: value for key, value in data.items() if key not in ("type", "match")}, kind.type)

    def parse_fix(self, data: Mapping[str, Any], may_ask: bool = False) -> RoundEvent:
        """Parse the correction that an answer makes. It may hold questions only once the answer has been given."""
        fix = self.parse(data)
        asks = "questions" in data
        if not isinstance(fix, RoundEvent) or isinstance(fix, Answer | ReplayRound) or (asks and not may_ask):
            raise CrokicamError("bad_event", f"A question cannot be answered with {fix.type}.")
        return fix

    def parse_logged(self, data: Mapping[str, Any]) -> Event:
        """Parse an event, and check the corrections that its questions or its answer hold as plain JSON."""
        event = self.parse(data)
        asking = self.parse_fix(event.fix, may_ask=True) if isinstance(event, Answer) and event.fix else event
        for question in asking.questions if isinstance(asking, Sighted) else ():
            for choice in question.choices:
                if choice.fix is not None:
                    self.parse_fix(choice.fix)
        return event

    def has(self, event: Event) -> bool:
        return self._event_types.get(event.type) is type(event)
