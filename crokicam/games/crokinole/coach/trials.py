"""Plays shots from a situation many times over, with a player's errors, and values what they leave."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from crokicam.games.crokinole.coach.outcomes import Outcomes, ruled
from crokicam.games.crokinole.coach.situation import Conditions, SeatedPosition, turned
from crokicam.games.crokinole.coach.value import ValueNetwork, features
from crokicam.physics import Constants, Slider
from crokicam.physics.batch import Batch
from rules.crokinole.layout import REGULATION

# A shot is an array of these. Its start and heading are in the situation's frame.
START_X, START_Y, HEADING_RAD, SPEED_MM_S = range(4)

_BOARDS = 15
_GOLDEN = (math.sqrt(5) - 1) / 2
# Valuing more boards at once would overflow the processor's cache.
_VALUED_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Trials:
    situation: SeatedPosition
    conditions: Conditions
    network: ValueNetwork
    rng: np.random.Generator

    def exactly(self, shots: Array, boards: ArrayLike = 0) -> Outcomes:
        """Play (N, 4) shots with no error. Board 0 has the conditions' own constants."""
        lying = [Slider((x, y)) for x, y in self.situation.mm.tolist()]
        batch = _batch(self.conditions.constants)
        rests = batch.play(lying, shots[:, :HEADING_RAD], shots[:, HEADING_RAD], shots[:, SPEED_MM_S], boards)
        return ruled(self.situation, rests, self.conditions.rules)

    def with_errors(self, shots: Array, times: int) -> Outcomes:
        """Play each shot `times` over, in turn. All get the same errors and boards, so that they compare fairly."""
        heading_errors, speed_errors = _spread_normals(times, self.rng)
        accuracy, played = self.conditions.shooter, np.repeat(shots[:, None], times, axis=1)
        played[..., HEADING_RAD] += math.radians(accuracy.heading_degrees) * heading_errors
        played[..., SPEED_MM_S] *= np.maximum(1 + accuracy.speed_share * speed_errors, 0.01)
        boards = self.rng.permutation(max(times, _BOARDS))[:times] % _BOARDS + 1
        return self.exactly(played.reshape(-1, 4), np.tile(boards, len(shots)))

    def chances(self, outcomes: Outcomes) -> Array:
        """Estimate the shooter's chance of the round from each board, with a tie as a half."""
        if self.situation.shots == 1:
            return np.asarray((1 + np.sign(outcomes.margin)) / 2)
        mm, theirs = turned(outcomes.mm, -self.conditions.next_seat_degrees), self.conditions.swapped()
        shots, chances = self.situation.shots - 1, np.empty(len(mm))
        for first in range(0, len(mm), _VALUED_AT_ONCE):
            part = slice(first, first + _VALUED_AT_ONCE)
            seen = features(mm[part], outcomes.points[part], ~outcomes.is_own, -outcomes.lead[part], shots, theirs)
            chances[part] = 1 - self.network.chances(seen)
        return chances

    def chance_of(self, shots: Array, times: int) -> Array:
        """Return the mean chance that each of (N, 4) shots gives, errors included."""
        return np.asarray(self.chances(self.with_errors(shots, times)).reshape(-1, times).mean(axis=1))

    def next_situation(self, outcomes: Outcomes) -> SeatedPosition:
        """Return the first outcome as the next player sees it."""
        stays = outcomes.points[0] > 0
        mm = turned(outcomes.mm[0, stays].astype(float), -self.conditions.next_seat_degrees)
        lead, shots = -int(outcomes.lead[0]), self.situation.shots - 1
        return SeatedPosition(mm, outcomes.points[0, stays], ~outcomes.is_own[stays], lead, shots)


def _spread_normals(count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw pairs of standard normal deviates that cover the plane evenly: a shifted lattice, by Box-Muller."""
    radii = np.sqrt(-2 * np.log(1 - (np.arange(count) + rng.random()) / count))
    angles = math.tau * (np.arange(count) * _GOLDEN + rng.random())
    return radii * np.cos(angles), radii * np.sin(angles)


@lru_cache(maxsize=4)
def _batch(constants: Constants) -> Batch:
    """Make a simulator of the board as given, and of others like it.

    No real board follows the simulator exactly. A shot that works on all of these does not lean on its fine details.
    """
    rng = np.random.default_rng(0)
    spreads = [rng.permutation(np.linspace(-1, 1, _BOARDS)) for _ in range(6)]
    like = [
        replace(
            constants,
            friction_mm_s2=constants.friction_mm_s2 * (1 + 0.05 * friction),
            piece_restitution=min(constants.piece_restitution * (1 + 0.03 * disc), 1),
            fixture_restitution=min(constants.fixture_restitution * (1 + 0.08 * peg), 1),
            sinks_within_mm=constants.sinks_within_mm * (1 + 0.08 * within),
            sinks_below_mm_s=constants.sinks_below_mm_s * (1 + 0.06 * below),
            grip=constants.grip + 0.08 * max(grip + 0.5, 0) / 1.5,
        )
        for friction, disc, peg, within, below, grip in zip(*spreads, strict=True)
    ]
    return Batch(REGULATION, [constants, *like])
