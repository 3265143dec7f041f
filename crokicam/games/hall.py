"""What a game gives to a club night or tournament."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic

from pydantic import Field, JsonValue
from typing_extensions import TypeVar

from crokicam.match.values import Value
from rules.series import Pair
from rules.settings import BaseRules
from rules.standings import Criterion

RulesT = TypeVar("RulesT", bound=BaseRules, default=Any)  # a bare `HallGame` is either game

Count = Annotated[int, Field(ge=0, le=200)]
Counts = tuple[Count, Count]


@dataclass(frozen=True)
class Length:
    """How long each game of a stage is."""

    label: str
    settings: Mapping[str, int]  # of the rules
    minutes: Pair = (0, 0)  # the usual time limit in singles and in doubles, or 0 for none

    @property
    def is_for_knockouts(self) -> bool:
        """Whether its result is a count of games, which standings cannot add to points."""
        return self.settings.get("best_of", 1) > 1


class RoundScore(Value):
    awarded: Counts
    twenties: Counts | None = None  # the game's tally
    # `totals_fault` checks these as they are entered. Limits here would shut out logs that hold any integer.
    totals: tuple[int, int] | None = Field(default=None, description="On the board, where a camera counted them.")


@dataclass(frozen=True)
class PlayedGame:
    """One result of an event, as a game's own notation needs it."""

    id: str
    occasion: str  # its stage, pool and rotation
    ended_at: str
    rules: BaseRules
    players: tuple[tuple[str, ...], ...]  # by side
    winner: int | None
    rounds: tuple[RoundScore, ...]  # empty for a card


@dataclass(frozen=True)
class Notation:
    """A JSON format for results that other programs of one game read."""

    label: str
    write: Callable[[str, Iterable[PlayedGame]], JsonValue]  # from the event's name and its games


class HallGame(ABC, Generic[RulesT]):
    round_word: ClassVar[str]
    # What a card counts beside the points, if anything. Files and JSON hold it under the key `twenties` in any game.
    tally_label: ClassVar[str] = ""
    ranked_by: ClassVar[Criterion]
    tie_breaks: ClassVar[tuple[Criterion, ...]]
    is_bye_a_win: ClassVar[bool]
    is_usually_swiss: ClassVar[bool] = False  # even in a field that is small enough for a round robin
    lengths: ClassVar[Mapping[str, Length]]  # the first is usual in pools and Swiss
    knockout_length: ClassVar[str]
    shoot_out: ClassVar[str]  # how one is played and counted
    notations: ClassVar[Mapping[str, Notation]] = {}  # by the name of the exported file

    def label_of(self, criterion: Criterion) -> str:
        """Return the heading of a criterion's column in the standings."""
        if criterion is Criterion.TALLY:
            return self.tally_label or "Tally"
        has_hyphens = criterion in (Criterion.HEAD_TO_HEAD, Criterion.SHOOT_OUT)
        return (criterion if has_hyphens else criterion.replace("-", " ")).capitalize()

    @abstractmethod
    def paper_rules(self, rounds: int) -> RulesT:
        """Return the rules that a file of cards is checked by. They allow any card of singles or doubles."""

    @abstractmethod
    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> RulesT: ...

    @abstractmethod
    def card_fault(self, rules: RulesT, points: Pair, tally: Pair, may_end_early: bool = False) -> str | None:
        """Say why a game cannot have ended so, or return None if it can."""

    @abstractmethod
    def round_fault(self, rules: RulesT, awarded: Pair, tally: Pair) -> str | None:
        """Say why a round cannot have ended so, or return None if it can."""

    @abstractmethod
    def totals_fault(self, rules: RulesT, totals: Pair, awarded: Pair, tally: Pair) -> str | None:
        """Say why a round with this award and tally cannot have had these totals, or return None if it can."""

    @abstractmethod
    def most_for_round(self, rules: RulesT) -> int: ...

    @abstractmethod
    def forfeit_points(self, rules: RulesT) -> int:
        """Return the points of a side whose opponent does not play."""

    @abstractmethod
    def unplayed_points(self, rules: RulesT, rounds_played: int) -> int:
        """Return the points that each side gets for the rounds that the clock has cut off."""

    @abstractmethod
    def time_rule(self, shares_unplayed: bool) -> str:
        """Say what players do when time runs out."""
