"""Reviews a match: each shot, the turning points, and what each kind of shot cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from crokicam.games import game_named
from crokicam.games.coach import CoachGame, Earlier, Fits, ShotAnalysis
from crokicam.match import MatchState
from crokicam.match.state import Status

TURNING_POINTS = 3
# A round in which no shot did more than this drifted to its result, and had no turning point of its own.
LEAST_DECIDING_GAIN = 0.15


@dataclass(frozen=True)
class KindCost:
    """What one kind of shot cost one player, in rounds."""

    seat: int
    kind: str
    label: str
    drill: str | None
    shots: int
    # Summed over the shots that lowered their chance. The chance before a shot allows for the player's own errors,
    # so with the shots that came off as well, even a poor player's sum would be about nothing.
    cost: float


@dataclass(frozen=True)
class Analysis:
    fits: Fits
    shots: tuple[ShotAnalysis, ...]  # in the order played
    turning_points: tuple[ShotAnalysis, ...]  # the weightiest first
    costs: tuple[KindCost, ...]  # the largest first


def analyse(state: MatchState, earlier: Earlier | None = None) -> Analysis | None:
    """Review a match. None for practice, or a game with no coach.

    This takes seconds and loads Numba, so call it away from the referee.
    """
    if (coach := _coach_of(state)) is None:
        return None
    fits = coach.fit(state, earlier)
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
            cost=sum(max(shot.before - shot.after, 0) for shot in own),
        )
        for (seat, kind), own in by_kind.items()
    )
    return Analysis(fits, tuple(shots), turning_points(shots), tuple(sorted(costs, key=lambda each: -each.cost)))


def turning_points(shots: Sequence[ShotAnalysis]) -> tuple[ShotAnalysis, ...]:
    """Pick the shot that did most to decide each round, and if those are too few, the largest other swings.

    The largest swings alone would often be the last three shots of one close round, each undoing the one before.
    """
    deciding = []
    for _, of_round in groupby(shots, key=lambda shot: shot.round):
        own = list(of_round)
        gain, shot = max(((_gain_towards(own[-1], shot), shot) for shot in own), key=lambda pair: pair[0])
        if gain > LEAST_DECIDING_GAIN:
            deciding.append((gain, shot))
    chosen = [shot for _, shot in sorted(deciding, key=lambda pair: -pair[0])]
    others = sorted((shot for shot in shots if shot not in chosen), key=lambda shot: -shot.swing)
    return tuple([*chosen, *others][:TURNING_POINTS])


def _gain_towards(last: ShotAnalysis, shot: ShotAnalysis) -> float:
    """Measure how much nearer a shot brought the chance to where its round's last shot left it."""
    end = last.chance_after(shot.team)
    return abs(shot.before - end) - abs(shot.after - end)


def chance_of_round(state: MatchState, fits: Fits | None = None) -> float | None:
    """Estimate the first side's chance of the round on show, with a tie as a half. This never loads Numba.

    Without `fits`, both sides are taken for club players on a usual board. Returns None for practice, a game with no
    coach, or a round whose position the log does not know.
    """
    return coach.chance(state, fits) if (coach := _coach_of(state)) else None


def chances_in(state: MatchState, is_fitted: bool = False) -> dict[int, tuple[float, float]]:
    """Estimate the first side's chance before and after each shot, by the shot's id.

    With `is_fitted`, the estimate is for this match's own board and players.
    """
    if (coach := _coach_of(state)) is None:
        return {}
    return coach.chances(state, coach.fit(state) if is_fitted else None)


def _coach_of(state: MatchState) -> CoachGame | None:
    return None if state.status is Status.PRACTICE else game_named(state.game.name).coach
