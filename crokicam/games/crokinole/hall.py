"""Crokinole at a club night or tournament."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from crokicam.games.crokinole.match.notation import batch_of
from crokicam.games.hall import HallGame, Length, Notation
from rules import crokinole
from rules.crokinole import card
from rules.crokinole.settings import ROUND_POINTS
from rules.series import Pair
from rules.standings import Criterion

# The most that any rules give a side, in singles or doubles.
MOST_DISCS_EACH = 12


class CrokinoleHall(HallGame[crokinole.Rules]):
    round_word = "round"
    tally_label = "20s"
    ranked_by = Criterion.POINTS
    tie_breaks = (Criterion.TALLY, Criterion.HEAD_TO_HEAD)
    is_bye_a_win = False
    lengths: ClassVar[Mapping[str, Length]] = {
        "4-rounds": Length("4 rounds", {"rounds": 4}, (8, 14)),
        "2-rounds": Length("2 rounds", {"rounds": 2}, (4, 7)),
        **{f"race-to-{points}": Length(f"Race to {points}", {"target": points}) for points in (5, 7, 9, 11)},
        "best-of-3": Length("Best of three games", {"rounds": 4, "best_of": 3}),
    }
    knockout_length = "race-to-9"
    shoot_out = "Count each one's 20s from 12 open shots."
    notations: ClassVar[Mapping[str, Notation]] = {"results.cmn.json": Notation("Crokinole Match Notation", batch_of)}

    def paper_rules(self, rounds: int) -> crokinole.Rules:
        return crokinole.TOURNAMENT.changed(rounds=rounds, discs_singles=MOST_DISCS_EACH)

    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> crokinole.Rules:
        usual = crokinole.CASUAL if preset == crokinole.CASUAL.preset else crokinole.TOURNAMENT
        settings = self.lengths[length].settings
        return usual.changed(scoring="round_points", players=players, extra_rounds=needs_winner, **settings)

    def card_fault(self, rules: crokinole.Rules, points: Pair, tally: Pair, may_end_early: bool = False) -> str | None:
        return card.card_fault(rules, points, tally, may_end_early)

    def round_fault(self, rules: crokinole.Rules, awarded: Pair, tally: Pair) -> str | None:
        if awarded not in card.ROUND_AWARDS:
            return "A round gives 2 points to its winner, or 1 to each side."
        return f"Each side has {rules.shots_each} shots in a round." if max(tally) > rules.shots_each else None

    def totals_fault(self, rules: crokinole.Rules, totals: Pair, awarded: Pair, tally: Pair) -> str | None:
        return card.totals_fault(rules, totals, awarded, tally)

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


GAME = CrokinoleHall()
