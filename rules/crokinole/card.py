"""What a crokinole score card can hold, where a round is worth 2 points."""

from __future__ import annotations

from rules.crokinole.settings import ROUND_POINTS, Rules
from rules.crokinole.value import RING_POINTS, TWENTY
from rules.series import Pair, added

ROUND_AWARDS: tuple[Pair, ...] = ((ROUND_POINTS, 0), (ROUND_POINTS // 2, ROUND_POINTS // 2), (0, ROUND_POINTS))


def card_fault(rules: Rules, points: Pair, twenties: Pair, may_end_early: bool = False) -> str | None:
    """Say why a game cannot have ended so, or return None if it can."""
    if not _is_final_score(rules, points, may_end_early):
        if rules.target:
            return f"A race to {rules.target} cannot end {points[0]}-{points[1]}."
        if rules.format.extra_rounds and points[0] == points[1]:
            return "This game needs a winner. Play another round."
        shared = ROUND_POINTS * rules.rounds
        return f"A game of {rules.rounds} rounds shares out {shared} points, so it cannot end {points[0]}-{points[1]}."
    shots = rules.shots_each * sum(points) // ROUND_POINTS
    if max(twenties) > shots:
        return f"Each side had {shots} shots, so nobody can have made {max(twenties)} 20s."
    return None


def totals_fault(rules: Rules, totals: Pair, awarded: Pair, twenties: Pair) -> str | None:
    """Say why a round with this award and these 20s cannot have had these totals, or return None if it can."""
    most, step = TWENTY * rules.shots_each, min(RING_POINTS)
    for total, count in zip(totals, twenties, strict=True):
        if total not in range(0, most + 1, step):
            return f"A side's total for a round is from 0 to {most}, in steps of {step}."
        if total < TWENTY * count:
            return f"A side's total includes its 20s, so with {count} of them it cannot be {total}."
    if (due := rules.award(totals)) != awarded:
        return "Totals of {}-{} give {}-{} for the round, not {}-{}.".format(*totals, *due, *awarded)
    return None


def _is_final_score(rules: Rules, points: Pair, may_end_early: bool) -> bool:
    format, rounds = rules.format, 0
    open_scores: set[Pair] = {(0, 0)}
    while open_scores:
        rounds += 1
        reached = {added(score, award) for score in open_scores for award in ROUND_AWARDS}
        if points in reached:
            return may_end_early or format.ends_game(points, rounds)
        on_the_way = (score for score in reached if score[0] <= points[0] and score[1] <= points[1])
        open_scores = {score for score in on_the_way if not format.ends_game(score, rounds)}
    return False
