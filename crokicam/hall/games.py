"""What differs between a crokinole event and a carrom event."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal

from typing_extensions import TypeVar

from rules import carrom, crokinole
from rules.carrom import card as carrom_card
from rules.crokinole import card as crokinole_card
from rules.crokinole.settings import ROUND_POINTS
from rules.series import Pair
from rules.settings import BaseRules
from rules.standings import Criterion

GameName = Literal["crokinole", "carrom"]
RulesT = TypeVar("RulesT", bound=BaseRules, default=Any)  # a bare `HallGame` is either game

CRITERION_LABELS = {
    Criterion.POINTS: "Points",
    Criterion.TWENTIES: "20s",
    Criterion.HEAD_TO_HEAD: "Head-to-head",
    Criterion.WINS: "Wins",
    Criterion.MATCH_POINTS: "Match points",
    Criterion.BUCHHOLZ: "Buchholz",
    Criterion.NET_SCORE: "Net score",
    Criterion.SHOOT_OUT: "Shoot-out",
}


@dataclass(frozen=True)
class Length:
    """How long each game of a stage is."""

    label: str
    settings: Mapping[str, int]  # of the rules
    minutes: Pair = (0, 0)  # the usual time limit in singles and in doubles, or 0 for none

    @property
    def is_for_knockouts(self) -> bool:
        """Its result is a count of games, which standings cannot add to points."""
        return self.settings.get("best_of", 1) > 1


class HallGame(ABC, Generic[RulesT]):
    round_word: ClassVar[str]
    has_twenties: ClassVar[bool]
    ranked_by: ClassVar[Criterion]
    tie_breaks: ClassVar[tuple[Criterion, ...]]
    is_bye_a_win: ClassVar[bool]
    lengths: ClassVar[Mapping[str, Length]]  # the first is usual in pools and Swiss
    knockout_length: ClassVar[str]

    @abstractmethod
    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> RulesT: ...

    @abstractmethod
    def card_fault(self, rules: RulesT, points: Pair, twenties: Pair, may_end_early: bool = False) -> str | None:
        """Why one game cannot have ended so, if it cannot."""

    @abstractmethod
    def round_fault(self, rules: RulesT, awarded: Pair, twenties: Pair) -> str | None:
        """Why one round cannot have ended so, if it cannot."""

    @abstractmethod
    def most_for_round(self, rules: RulesT) -> int: ...

    @abstractmethod
    def forfeit_points(self, rules: RulesT) -> int:
        """What one game gives a side whose opponent does not play it."""

    @abstractmethod
    def unplayed_points(self, rules: RulesT, rounds_played: int) -> int:
        """What each side gets for the rounds that the clock has cut off."""

    @abstractmethod
    def time_rule(self, shares_unplayed: bool) -> str:
        """What players do when time runs out."""


class _Crokinole(HallGame[crokinole.Rules]):
    round_word = "round"
    has_twenties = True
    ranked_by = Criterion.POINTS
    tie_breaks = (Criterion.TWENTIES, Criterion.HEAD_TO_HEAD)
    is_bye_a_win = False
    lengths: ClassVar[Mapping[str, Length]] = {
        "4-rounds": Length("4 rounds", {"rounds": 4}, (8, 14)),
        "2-rounds": Length("2 rounds", {"rounds": 2}, (4, 7)),
        **{f"race-to-{points}": Length(f"Race to {points}", {"target": points}) for points in (5, 7, 9, 11)},
        "best-of-3": Length("Best of three games", {"rounds": 4, "best_of": 3}),
    }
    knockout_length = "race-to-9"

    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> crokinole.Rules:
        usual = crokinole.CASUAL if preset == crokinole.CASUAL.preset else crokinole.TOURNAMENT
        settings = self.lengths[length].settings
        return usual.changed(scoring="round_points", players=players, extra_rounds=needs_winner, **settings)

    def card_fault(
        self, rules: crokinole.Rules, points: Pair, twenties: Pair, may_end_early: bool = False
    ) -> str | None:
        return crokinole_card.card_fault(rules, points, twenties, may_end_early)

    def round_fault(self, rules: crokinole.Rules, awarded: Pair, twenties: Pair) -> str | None:
        if awarded not in crokinole_card.ROUND_AWARDS:
            return "A round gives 2 points to its winner, or 1 to each side."
        return f"Each side has {rules.shots_each} shots in a round." if max(twenties) > rules.shots_each else None

    def most_for_round(self, rules: crokinole.Rules) -> int:
        return ROUND_POINTS

    def forfeit_points(self, rules: crokinole.Rules) -> int:
        return rules.target or ROUND_POINTS * rules.rounds

    def unplayed_points(self, rules: crokinole.Rules, rounds_played: int) -> int:
        return max(rules.rounds - rounds_played, 0) * ROUND_POINTS // 2

    def time_rule(self, shares_unplayed: bool) -> str:
        rest = (
            " Each round not started gives both sides 1 point."
            if shares_unplayed
            else " Rounds not started give nothing."
        )
        return "Play one more shot if it evens the count, and score the board as it stands." + rest


class _Carrom(HallGame[carrom.Rules]):
    round_word = "board"
    has_twenties = False
    ranked_by = Criterion.MATCH_POINTS
    tie_breaks = (Criterion.BUCHHOLZ, Criterion.NET_SCORE)
    is_bye_a_win = True
    lengths: ClassVar[Mapping[str, Length]] = {
        "4-boards": Length("4 boards", {"boards": 4, "best_of": 1}, (30, 30)),
        "8-boards": Length("8 boards", {"boards": 8, "best_of": 1}, (60, 60)),
        "best-of-3": Length("Best of three games", {"boards": 8, "best_of": 3}),
    }
    knockout_length = "8-boards"

    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> carrom.Rules:
        usual = carrom.CASUAL if preset == carrom.CASUAL.preset else carrom.TOURNAMENT
        return usual.changed(players=players, **self.lengths[length].settings)

    def card_fault(self, rules: carrom.Rules, points: Pair, twenties: Pair, may_end_early: bool = False) -> str | None:
        return "Carrom has no 20s." if any(twenties) else carrom_card.card_fault(rules, points)

    def round_fault(self, rules: carrom.Rules, awarded: Pair, twenties: Pair) -> str | None:
        most = self.most_for_round(rules)
        is_possible = min(awarded) == 0 and 1 <= max(awarded) <= most and not any(twenties)
        return None if is_possible else f"A board gives its winner from 1 to {most} points, and the loser none."

    def most_for_round(self, rules: carrom.Rules) -> int:
        return carrom_card.most_for_a_board(rules)

    def forfeit_points(self, rules: carrom.Rules) -> int:
        return rules.target

    def unplayed_points(self, rules: carrom.Rules, rounds_played: int) -> int:
        return 0

    def time_rule(self, shares_unplayed: bool) -> str:
        return "Finish the board in play, and start no other."


CROKINOLE, CARROM = _Crokinole(), _Carrom()
HALL_GAMES: Mapping[str, HallGame] = {"crokinole": CROKINOLE, "carrom": CARROM}
