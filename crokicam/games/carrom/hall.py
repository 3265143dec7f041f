"""Carrom at a club night or tournament."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from crokicam.games.hall import HallGame, Length
from rules import carrom
from rules.carrom import card
from rules.series import Pair
from rules.standings import Criterion


class CarromHall(HallGame[carrom.Rules]):
    round_word = "board"
    ranked_by = Criterion.MATCH_POINTS
    tie_breaks = (Criterion.BUCHHOLZ, Criterion.NET_SCORE)
    is_bye_a_win = True
    is_usually_swiss = True
    lengths: ClassVar[Mapping[str, Length]] = {
        "4-boards": Length("4 boards", {"boards": 4, "best_of": 1}, (30, 30)),
        "8-boards": Length("8 boards", {"boards": 8, "best_of": 1}, (60, 60)),
        "best-of-3": Length("Best of three games", {"boards": 8, "best_of": 3}),
    }
    knockout_length = "8-boards"
    shoot_out = "Give each the same number of strokes, and count the coins pocketed."

    def paper_rules(self, rounds: int) -> carrom.Rules:
        return carrom.CASUAL

    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> carrom.Rules:
        usual = carrom.CASUAL if preset == carrom.CASUAL.preset else carrom.TOURNAMENT
        return usual.changed(players=players, **self.lengths[length].settings)

    def card_fault(self, rules: carrom.Rules, points: Pair, tally: Pair, may_end_early: bool = False) -> str | None:
        return "Carrom has no 20s." if any(tally) else card.card_fault(rules, points)

    def round_fault(self, rules: carrom.Rules, awarded: Pair, tally: Pair) -> str | None:
        most = self.most_for_round(rules)
        is_possible = min(awarded) == 0 and 1 <= max(awarded) <= most and not any(tally)
        return None if is_possible else f"A board gives its winner from 1 to {most} points, and the loser none."

    def totals_fault(self, rules: carrom.Rules, totals: Pair, awarded: Pair, tally: Pair) -> str | None:
        fault = "A board's totals are the points that it gives, {}-{}, not {}-{}.".format(*awarded, *totals)
        return None if totals == awarded else fault

    def most_for_round(self, rules: carrom.Rules) -> int:
        return card.most_for_a_board(rules)

    def forfeit_points(self, rules: carrom.Rules) -> int:
        return rules.target

    def unplayed_points(self, rules: carrom.Rules, rounds_played: int) -> int:
        return 0

    def time_rule(self, shares_unplayed: bool) -> str:
        return "Finish the board in play, and start no other."


GAME = CarromHall()
