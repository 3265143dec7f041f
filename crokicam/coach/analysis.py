"""What the coach makes of a match."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from crokicam.games import game_named
from crokicam.games.coach import Fits, ShotAnalysis
from crokicam.match import MatchState
from crokicam.match.state import Status

TURNING_POINTS = 3


@dataclass(frozen=True)
class KindCost:
    """What one kind of shot cost one player, in rounds, against the coach's choice played with their usual errors."""

    seat: int
    kind: str
    label: str
    drill: str | None
    shots: int
    cost: float  # negative if they did better than that
    choice_cost: float  # the part that came of choosing another shot


@dataclass(frozen=True)
class Analysis:
    fits: Fits
    shots: tuple[ShotAnalysis, ...]  # in the order played
    turning_points: tuple[ShotAnalysis, ...]  # those that moved the chance most, the largest first
    costs: tuple[KindCost, ...]  # the largest first


def analyse(state: MatchState) -> Analysis | None:
    """Review a match. None for practice, or a game with no coach.

    This takes seconds and loads Numba, so call it away from the referee.
    """
    coach = game_named(state.game.name).coach
    if coach is None or state.status is Status.PRACTICE:
        return None
    fits = coach.fit(state)
    shots = coach.analyse(state, fits)
    by_kind = defaultdict(list)
    for shot in shots:
        by_kind[shot.seat, shot.kind].append(shot)
    costs = (
        KindCost(
            seat,
            kind,
            coach.kinds[kind].label,
            coach.kinds[kind].drill,
            shots=len(own),
            cost=sum(shot.before - shot.after for shot in own),
            choice_cost=sum(shot.choice_cost or 0 for shot in own),
        )
        for (seat, kind), own in by_kind.items()
    )
    turning_points = sorted(shots, key=lambda shot: -shot.swing)[:TURNING_POINTS]
    return Analysis(fits, tuple(shots), tuple(turning_points), tuple(sorted(costs, key=lambda each: -each.cost)))


def chance_of_round(state: MatchState, fits: Fits | None = None) -> float | None:
    """The first side's chance of the round that is shown, with a tie as a half. It is quick, and never loads Numba.

    Without `fits`, both sides are taken for club players on a usual board. None for practice, a game with no coach,
    or a round whose position the log does not know.
    """
    coach = game_named(state.game.name).coach
    return None if coach is None or state.status is Status.PRACTICE else coach.chance(state, fits)
