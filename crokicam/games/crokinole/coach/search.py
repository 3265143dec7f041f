"""Finds the shot with the best chance of the round for a player who makes errors.

Many likely shots are tried once. The better ones are tried more and more often with errors, beside variations of
themselves, so that a lucky shot drops out and a makeable one is refined.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.games.crokinole.coach.outcomes import Outcomes
from crokicam.games.crokinole.coach.situation import LAUNCH_LINE, open_twenty
from crokicam.games.crokinole.coach.trials import Trials
from rules.crokinole.layout import REGULATION

SPEEDS_MM_S = (100.0, 3500.0)

# A plan is a shot in terms that can be varied one at a time: moving its start leaves it aimed at the same place.
_ALONG_MM, _AIM_X, _AIM_Y, _SPEED = range(4)
_DIAMETER_MM = 2 * REGULATION.radius_mm
# The shot disc starts this far inside its quadrant, and this far clear of any other.
_SPARE_MM = 1.0
_PEGS_MM = np.array([peg.mm for peg in REGULATION.fixtures])
# Between shots of equal chance, as when the round is already decided, each point is worth this much chance.
_WORTH_OF_A_POINT = 2e-5
_CROWD = 10


@dataclass(frozen=True)
class Heat:
    kept: int  # the best plans of the heat before
    varied: int  # new ones near the best of those
    trials: int  # of each


@dataclass(frozen=True)
class Effort:
    plans: int
    heats: tuple[Heat, ...]
    final_trials: int

    def among(self, discs: int) -> Effort:
        """Scale the effort down for a crowded board, where each shot costs more, so that the time stays the same."""
        share = (_CROWD / max(discs, _CROWD)) ** 1.5
        heats = (Heat(math.ceil(share * heat.kept), math.ceil(share * heat.varied), heat.trials) for heat in self.heats)
        return Effort(math.ceil(share * self.plans), tuple(heats), self.final_trials)


QUICK = Effort(400, (Heat(64, 16, 4), Heat(12, 16, 12), Heat(4, 4, 40)), 128)
REVIEW = Effort(8000, (Heat(1000, 0, 6), Heat(200, 150, 16), Heat(50, 70, 48), Heat(10, 20, 192)), 1024)
FULL = Effort(
    30_000,
    (Heat(3000, 0, 6), Heat(700, 500, 16), Heat(180, 220, 48), Heat(50, 80, 144), Heat(10, 22, 640)),
    4096,
)


def best_shot(trials: Trials, effort: Effort) -> tuple[Array, float]:
    """Return the best shot, as `Trials` takes one, and its chance.

    The chance comes from fresh trials, because the winner of a heat was partly lucky in it.
    """
    plans = _startable(_first_plans(trials, effort.plans), trials)
    merits = _merits(trials, trials.exactly(_shots_of(plans)))
    for number, heat in enumerate(effort.heats):
        plans = plans[np.argsort(-merits, kind="stable")[: heat.kept]]
        variations = _variations(plans, heat.varied, 1 - 0.6 * number / len(effort.heats), trials.rng)
        plans = np.vstack([plans, _startable(variations, trials)])
        merits = _merits(trials, trials.with_errors(_shots_of(plans), heat.trials))
        merits = merits.reshape(-1, heat.trials).mean(axis=1)
    shot = _shots_of(plans[[merits.argmax()]])
    return shot[0], float(trials.chance_of(shot, effort.final_trials)[0])


def _merits(trials: Trials, outcomes: Outcomes) -> Array:
    return np.asarray(trials.chances(outcomes) + _WORTH_OF_A_POINT * outcomes.margin)


def _first_plans(trials: Trials, count: int) -> Array:
    """Draw random plans: at the hole, at any part of a disc or peg, and to a stop anywhere."""
    situation, constants, rng = trials.situation, trials.conditions.constants, trials.rng
    opposing = int(np.count_nonzero(~situation.is_own))
    own = len(situation.is_own) - opposing
    # The things aimed at are the hole, a place, the pegs and the discs.
    things_mm = np.vstack([np.zeros((2, 2)), _PEGS_MM, situation.mm])
    of_hole_and_place = [0.06, 0.04] if opposing else [0.4, 0.25]
    of_discs = np.where(situation.is_own, 0.2 / max(own, 1), 0.8 / max(opposing, 1))
    shares = np.concatenate([of_hole_and_place, np.full(len(_PEGS_MM), 0.012), of_discs])
    thing = rng.choice(len(shares), count, p=shares / shares.sum())
    is_hole, is_place = thing == 0, thing == 1

    along_mm = rng.uniform(-1, 1, count) * LAUNCH_LINE.half_length_mm
    # The best start is often at an end of the line, or straight in front of the hole.
    along_mm = np.where(rng.random(count) < 0.15, rng.integers(-1, 2, count) * LAUNCH_LINE.half_length_mm, along_mm)
    starts_mm = _starts_mm(along_mm)
    aims_mm = things_mm[thing] + is_place[:, None] * rng.normal(0, 1, (count, 2)) * rng.uniform(30, 130, (count, 1))
    distances_mm = np.hypot(*(aims_mm - starts_mm).T).clip(1)
    leftward = (aims_mm - starts_mm)[:, ::-1] * (-1, 1) / distances_mm[:, None]
    aside_mm = np.where(rng.random(count) < 0.4, rng.normal(0, 6, count), rng.uniform(-1, 1, count) * _DIAMETER_MM)
    aims_mm += leftward * (aside_mm * ~is_hole)[:, None]

    arriving_mm_s = np.exp(rng.uniform(math.log(150), math.log(SPEEDS_MM_S[1]), count)) * ~is_place
    speeds = np.sqrt(2 * constants.friction_mm_s2 * distances_mm + arriving_mm_s**2)
    to_sink_mm_s = open_twenty(constants, trials.conditions.shooter)[0] * rng.normal(1, 0.03, count)
    return np.column_stack([along_mm, aims_mm, np.where(is_hole, to_sink_mm_s, speeds)])


def _variations(ranked: Array, count: int, scale: float, rng: np.random.Generator) -> Array:
    """Copy some plans, most often the best, and change about half of each copy's terms."""
    plans: Array = ranked[(len(ranked) * rng.random(count) ** 2).astype(int)]
    steps = scale * rng.normal(0, 1, (count, 4)) * (rng.random((count, 4)) < 0.6)
    plans[:, :_SPEED] += steps[:, :_SPEED] * (30, 4, 4)
    plans[:, _SPEED] *= np.exp(0.12 * steps[:, _SPEED])
    return plans


def _startable(plans: Array, trials: Trials) -> Array:
    """Bring plans within the quadrant and the range of speeds, and drop those that start on another disc."""
    end_mm = LAUNCH_LINE.half_length_mm - _SPARE_MM
    plans = plans.clip((-end_mm, -np.inf, -np.inf, SPEEDS_MM_S[0]), (end_mm, np.inf, np.inf, SPEEDS_MM_S[1]))
    lying_mm = trials.situation.mm
    for mm in lying_mm[np.hypot(*lying_mm.T) > LAUNCH_LINE.distance_mm - _DIAMETER_MM - _SPARE_MM]:
        is_free = np.hypot(*(_starts_mm(plans[:, _ALONG_MM]) - mm).T) > _DIAMETER_MM + _SPARE_MM
        # Were the whole line blocked, the player would still have to shoot from somewhere.
        plans = plans[is_free] if is_free.any() else plans
    return plans


def _starts_mm(along_mm: Array) -> Array:
    angles = along_mm / LAUNCH_LINE.distance_mm
    return np.asarray(LAUNCH_LINE.distance_mm * np.column_stack([np.sin(angles), -np.cos(angles)]))


def _shots_of(plans: Array) -> Array:
    starts_mm = _starts_mm(plans[:, _ALONG_MM])
    headings = np.arctan2(plans[:, _AIM_Y] - starts_mm[:, 1], plans[:, _AIM_X] - starts_mm[:, 0])
    return np.column_stack([starts_mm, headings, plans[:, _SPEED]])
