"""The rulings on a batch of simulated shots.

The rules see only what kinds of thing happened: whose disc, whether it moved, and what it came to. A batch has few
distinct sets of those, so `rule_on` is asked once about each set, and its answer is spread over the batch.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Array
from crokicam.games.crokinole.coach.situation import SeatedPosition
from crokicam.physics import core
from rules.crokinole import Disc, DiscValue, Rules, Shot, rule_on
from rules.crokinole.layout import SURFACE_MM
from rules.crokinole.value import TWENTY

# A disc's code is its role times _FATES, plus its fate. The first five fates are the bands of `_bands`.
_SHOT, _OWN_MOVED, _OPPOSING_MOVED, _OWN_STILL, _OPPOSING_STILL = range(5)
_SUNK, _LEFT, _DAMAGED, _FATES = range(5, 9)
_DIRECT_HIT_BIT = 5 * _FATES


@dataclass(frozen=True, eq=False)
class Outcomes:
    """N boards, as they are left after shots from one situation. Of their D discs the first is the one shot."""

    mm: Array  # (N, D, 2)
    points: NDArray[np.int_]  # (N, D): 0 for a disc that is out, or lifted out as a 20
    is_own: NDArray[np.bool_]  # (D,)
    lead: NDArray[np.int_]  # (N,): in 20s
    is_foul: NDArray[np.bool_]  # (N,)

    @property
    def margin(self) -> NDArray[np.int_]:
        """The shooter's points less the other side's."""
        return np.asarray(TWENTY * self.lead + self.points @ np.where(self.is_own, 1, -1))


def ruled(situation: SeatedPosition, rests: NDArray[np.void], rules: Rules) -> Outcomes:
    """Rule on a batch of shots. `rests` are as `Batch.play` gives them for the situation's discs."""
    limits_mm, values = _bands(rules)
    is_own, history = np.append(True, situation.is_own), rests["history"]
    mm = np.stack([rests["x"], rests["y"]], axis=-1, dtype=np.float32)
    is_moved = history & core.MOVED > 0

    squared = mm[..., 0] ** 2 + mm[..., 1] ** 2
    fates = sum((squared >= limit**2).astype(np.int8) for limit in limits_mm)
    fates = np.where(rests["place"] == core.SUNK, _SUNK, fates)
    fates = np.where(history & core.HAS_LEFT, _LEFT + (history & core.HIT_AFTER_LEAVING > 0), fates)
    # A disc that is not touched keeps the value that it was given, which may be a player's word.
    band_points = [value.points for value in values]
    fates = np.where(is_moved, fates, [0, *map(band_points.index, situation.points.tolist())])
    roles = np.where(is_own, _OWN_STILL, _OPPOSING_STILL) - (_OWN_STILL - _OWN_MOVED) * is_moved
    roles[:, 0] = _SHOT
    bits = np.int64(1) << (roles * _FATES + fates).astype(np.int64)

    is_direct = (history[:, ~is_own] & core.TOUCHED_SHOT_PIECE).any(axis=1)
    keys = np.bitwise_or.reduce(bits, axis=1) | is_direct.astype(np.int64) << _DIRECT_HIT_BIT
    distinct, which = np.unique(keys, return_inverse=True)
    ruling_on = _rulings(rules)
    staying, twenties, fouls = np.array([ruling_on(key) for key in distinct.tolist()], np.int64)[which].T
    points = np.array([*band_points, 0, 0, 0])[fates] * (bits & staying[:, None] > 0)
    lead = situation.lead + (bits & twenties[:, None] > 0) @ np.where(is_own, 1, -1)
    return Outcomes(mm, points, is_own, lead, fouls > 0)


@lru_cache(maxsize=8)
def _rulings(rules: Rules) -> Callable[[int], tuple[int, int, bool]]:
    values = (*_bands(rules)[1], DiscValue(TWENTY), DiscValue(0), DiscValue(0))
    by_code = []
    for code in range(_DIRECT_HIT_BIT):
        role, fate = divmod(code, _FATES)
        team = int(role in (_OPPOSING_MOVED, _OPPOSING_STILL))
        by_code.append(Disc(code, team, values[fate], role < _OWN_STILL, fate >= _LEFT, fate == _DAMAGED))

    @lru_cache(maxsize=20_000)
    def ruling_on(key: int) -> tuple[int, int, bool]:
        """Rule on a set of codes, as bits. Returns those that stay, those that count 20, and whether it is a foul."""
        discs = tuple(disc for disc in by_code if key >> disc.id & 1)
        ruling = rule_on(Shot(0, discs[0].id, discs, direct_hit=bool(key >> _DIRECT_HIT_BIT)), rules)
        twenties, out = (sum(1 << code for code in codes) for codes in (ruling.twenties, ruling.out))
        return key & ~(twenties | out), twenties, ruling.foul is not None

    return ruling_on


@lru_cache(maxsize=8)
def _bands(rules: Rules) -> tuple[list[float], list[DiscValue]]:
    """Find the distances from the centre at which a disc's treatment changes, and its value between each two."""

    def is_alike(one: DiscValue, other: DiscValue) -> bool:
        return (one.points, one.reaches_centre) == (other.points, other.reaches_centre)

    limits_mm: list[float] = []
    values = [rules.value_at(0)]
    while values[-1].points:
        inside_mm, outside_mm = limits_mm[-1] if limits_mm else 0.0, SURFACE_MM
        while outside_mm - inside_mm > 1e-6:
            middle_mm = (inside_mm + outside_mm) / 2
            if is_alike(rules.value_at(middle_mm), values[-1]):
                inside_mm = middle_mm
            else:
                outside_mm = middle_mm
        limits_mm.append(outside_mm)
        values.append(rules.value_at(outside_mm))
    return limits_mm, values
