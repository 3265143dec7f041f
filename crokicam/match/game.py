"""What a game gives to the match log."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from crokicam.errors import CrokicamError
from crokicam.games import part_of
from crokicam.match.events import SHARED_EVENTS, Answer, Event, ReplayRound, RoundEvent, Sighted
from crokicam.match.rounds import Opening, Round
from crokicam.match.sheet import Sheet
from crokicam.match.values import checked
from rules.settings import BaseRules

if TYPE_CHECKING:
    from crokicam.match import Match, MatchState

Lifted = Sequence[int] | Mapping[str, int]  # by side, or by colour


@dataclass(frozen=True)
class Notation:
    write: Callable[[MatchState], dict[str, Any]]
    read: Callable[[dict[str, Any]], Match]


@dataclass(frozen=True)
class MatchGame:
    name: str
    round_word: str
    presets: Mapping[str, BaseRules]
    events: tuple[type[RoundEvent], ...]
    # (sheet, opening, rules) -> the round as it stands.
    play: Callable[[Sheet, Opening, Any], Round]
    # (event, its round so far, rules, next piece id) -> the event with its ruling and whatever else it left open.
    complete: Callable[[RoundEvent, Any, Any, int], RoundEvent]
    # The ids of the pieces that an event brings into a round or names.
    pieces_in: Callable[[RoundEvent], Sequence[int]]
    # (rounds, team) -> that side's figures.
    stats: Callable[[Sequence[Any], int], dict[str, int | float | None]]
    # A round's JSON -> events that tell as much of it as that JSON does.
    retold: Callable[[dict[str, Any]], Sequence[RoundEvent]]
    # rules -> the options to score its photos with.
    photo_options: Callable[[Any], dict[str, Any]]
    # (match state, a photo's score, lifted 20s, picture) -> the events that make the photo the next round.
    from_photo: Callable[[MatchState, Any, Lifted, str | None], list[Event]]
    # The scores of all a game's photos -> events that say, before the first round, what the sides look like.
    sides_in: Callable[[Sequence[Any]], list[Event]] = lambda scores: []
    # The game's own file formats, each by the key that marks it.
    notations: Mapping[str, Notation] = field(default_factory=dict)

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
        return checked(kind, {key: value for key, value in data.items() if key != "type"}, kind.type)

    def parse_fix(self, data: Mapping[str, Any], may_ask: bool = False) -> RoundEvent:
        """The correction that an answer makes. Only once it is made may it ask questions of its own."""
        fix = self.parse(data)
        asks = "questions" in data
        if not isinstance(fix, RoundEvent) or isinstance(fix, Answer | ReplayRound) or (asks and not may_ask):
            raise CrokicamError("bad_event", f"A question cannot be answered with {fix.type}.")
        return fix

    def parse_logged(self, data: Mapping[str, Any]) -> Event:
        """As `parse`, with a check of the corrections that ride in the event as plain JSON."""
        event = self.parse(data)
        asking = self.parse_fix(event.fix, may_ask=True) if isinstance(event, Answer) and event.fix else event
        for question in asking.questions if isinstance(asking, Sighted) else ():
            for choice in question.choices:
                if choice.fix is not None:
                    self.parse_fix(choice.fix)
        return event

    def has(self, event: Event) -> bool:
        return self._event_types.get(event.type) is type(event)


def match_game(name: str) -> MatchGame:
    game: MatchGame = part_of(name, "match")
    return game
