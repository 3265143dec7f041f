"""What a carrom score card can hold."""

from __future__ import annotations

from rules.carrom.board import COINS_EACH
from rules.carrom.settings import Rules
from rules.series import Pair


def most_for_a_board(rules: Rules) -> int:
    return rules.capped(COINS_EACH + rules.queen_bonus + 2 * rules.extra_points)


def card_fault(rules: Rules, points: Pair) -> str | None:
    """Say why a game cannot have ended so, or return None. One that the clock stops may end on any score."""
    score = f"{points[0]}-{points[1]}"
    if rules.target and (min(points) >= rules.target or max(points) >= rules.target + most_for_a_board(rules)):
        return f"A game to {rules.target} cannot end {score}."
    # A level score gets one more board.
    if rules.boards and sum(points) > (rules.boards + 1) * most_for_a_board(rules):
        return f"A game of {rules.boards} boards cannot end {score}."
    return None
