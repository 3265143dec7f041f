"""What the statistics need to know of a hall's events. The hall, which is a layer above, supplies it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from crokicam.match.views import View
from crokicam.store.roster import Player, Roster
from rules.series import Pair

# A reference says who played: it is a player's id, or this and a name, in a record that holds no id.
BY_NAME = "name:"


def player_at(roster: Roster, reference: str) -> Player | None:
    """Look a reference up. None for a guest, and for a player who has been deleted."""
    if reference.startswith(BY_NAME):
        return roster.first_named(reference.removeprefix(BY_NAME))
    return roster.get(reference)


class EventLine(View):
    id: str
    name: str
    day: str
    started: str  # UTC
    game: str
    entrants: int
    is_over: bool
    is_counted: bool


class NightResult(NamedTuple):
    """How one player did on one night. In doubles each partner has the pair's figures."""

    rank: int | None
    table_points: float  # as in the tables of pools and Swiss, with forfeits and games sat out
    games: int  # that were played, in any stage
    points: int
    games_with_points: int  # the best of several games has none
    tally: int
    games_with_tally: int

    @classmethod
    def sum(cls, results: Collection[NightResult]) -> NightResult:
        """Add up one or more nights. The rank is the best of them."""
        _, *figures = zip(*results, strict=True)
        return cls._make((min((each.rank for each in results if each.rank), default=None), *map(sum, figures)))

    @property
    def known_tally(self) -> int | None:
        return self.tally if self.games_with_tally else None


@dataclass(frozen=True)
class NightGame:
    id: str
    order: str  # sorts it within its night, and stays the same when other games change
    sides: tuple[tuple[str, ...], ...]  # references
    winner: int | None
    points: Pair
    tally: Pair | None
    called: str  # UTC
    ended: str
    camera_match: str | None  # the id of the match that a camera board reported it from


@dataclass(frozen=True)
class Night:
    line: EventLine
    order: str  # sorts it among nights and matches. It starts with a time in UTC
    results: dict[str, NightResult]  # by reference
    games: list[NightGame]


class NightSource(Protocol):
    def exists(self) -> bool:
        """Whether a hall has ever been run here."""

    def stamps(self) -> dict[str, str]:
        """Return a text for each event's id, the earliest first, which changes whenever the event does."""

    def night(self, id: str) -> Night: ...
