"""The chance of the round for the side that is to shoot, from a small network. It needs NumPy alone.

`training/coach.py` trains the network by self-play. A change to the features needs it trained again.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Array
from crokicam.games.coach import Accuracy
from crokicam.games.crokinole.coach.situation import LAUNCH_LINE, Conditions, SeatedPosition, open_twenty, turned
from rules.crokinole.layout import REGULATION
from rules.crokinole.value import RING_POINTS, TWENTY

WEIGHTS = Path(__file__).with_name("value.npz")
# The network has seen players and rounds within these limits, and takes any other for the nearest.
HEADING_DEGREES = (0.3, 4.0)
MOST_SHOTS = 24

_CELL_MM, _CELLS_OUT = 6.0, 50
_RINGS_MM = (0, 22, 40, 65, 95, 140, 200, 290)
_MARGINS = np.arange(-42.5, 45, 5, dtype=np.float32)
_LEADS = np.arange(-2.5, 3, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class ValueNetwork:
    """Layers of rectified linear units. Their output is added to the first feature, to give the log odds."""

    weights: tuple[Array, ...]  # each (inputs, outputs)
    biases: tuple[Array, ...]

    def layers(self, features: Array) -> list[Array]:
        """Return the input of each layer, and lastly the (N,) log odds."""
        layers = [features]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            sums = layers[-1] @ weights
            sums += biases
            layers.append(np.maximum(sums, 0, out=sums))
        return [*layers, (layers[-1] @ self.weights[-1] + self.biases[-1])[:, 0] + features[:, 0]]

    def chances(self, features: Array) -> Array:
        return np.asarray((1 + np.tanh(self.layers(features)[-1] / 2)) / 2)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, *self.weights, *self.biases)


@cache
def trained() -> ValueNetwork:
    with np.load(WEIGHTS) as file:
        arrays = tuple(file[f"arr_{number}"] for number in range(len(file)))
    return ValueNetwork(arrays[: len(arrays) // 2], arrays[len(arrays) // 2 :])


def features_of(situation: SeatedPosition, conditions: Conditions) -> Array:
    """Return the (1, F) features of one situation."""
    mm, points, lead = situation.mm[None], situation.points[None], np.array([situation.lead])
    return features(mm, points, situation.is_own, lead, situation.shots, conditions)


def features(
    mm: Array,
    points: NDArray[np.int_],
    is_own: NDArray[np.bool_],
    lead: NDArray[np.int_],
    shots: int,
    conditions: Conditions,
) -> Array:
    """Return the (N, F) features of N situations whose arrays are stacked. A disc of 0 points is not there."""
    table = _place_features(conditions.next_seat_degrees)
    columns, rows = np.moveaxis(
        np.clip(np.rint(mm / _CELL_MM), -_CELLS_OUT, _CELLS_OUT).astype(int) + _CELLS_OUT, -1, 0
    )
    cells = np.where(points > 0, rows * (2 * _CELLS_OUT + 1) + columns, len(table) - 1)
    sides: list[Array] = []
    for discs in np.flatnonzero(is_own), np.flatnonzero(~is_own):
        totals, greatest = np.zeros((2, len(mm), table.shape[1]), np.float32)
        best_points = np.zeros(len(mm))
        for disc in discs:
            placed = table.take(cells[:, disc], axis=0)
            totals += placed
            np.maximum(greatest, placed, out=greatest)
            best_points = np.maximum(best_points, points[:, disc])
        sides += [totals / 2, greatest[:, :5], best_points[:, None] / RING_POINTS[0]]

    on_board = (points @ np.where(is_own, 1, -1))[:, None]
    margin = TWENTY * lead[:, None] + on_board
    shots = min(shots, MOST_SHOTS - shots % 2)
    swing = TWENTY * math.sqrt(shots)
    setting = _setting(shots, conditions)
    return np.concatenate(
        [
            2 * margin / swing,
            np.clip(TWENTY * lead[:, None] / swing, -4, 4),
            on_board / (2 * TWENTY),
            margin > _MARGINS,
            lead[:, None] > _LEADS,
            *sides,
            np.broadcast_to(setting, (len(mm), len(setting))),
        ],
        axis=1,
        dtype=np.float32,
    )


def _setting(shots: int, conditions: Conditions) -> list[float]:
    """Return the features that do not depend on the board: the shots left, the players and the rules."""
    own, other = (open_twenty(conditions.constants, each)[1] for each in (conditions.shooter, conditions.opponent))
    rules = conditions.rules
    return [
        *(shots % 2, 1 / shots, shots / 12, *(shots == number for number in range(1, 5))),
        *(2 * own - 1, 2 * other - 1, (own - other) * math.sqrt(shots)),
        *(_unsteadiness(conditions.shooter), _unsteadiness(conditions.opponent)),
        *(rules.combinations, rules.play_to_centre, rules.players > 2),
    ]


def _unsteadiness(accuracy: Accuracy) -> float:
    return math.log(min(max(accuracy.heading_degrees, HEADING_DEGREES[0]), HEADING_DEGREES[1]))


@cache
def _place_features(next_seat_degrees: float) -> Array:
    """Tabulate the features of a disc in each cell of a grid, row by row. The last row is zeros, for no disc.

    The first five features are also taken for a side's most extreme disc.
    """
    steps_mm = _CELL_MM * np.arange(-_CELLS_OUT, _CELLS_OUT + 1)
    mm = np.stack(np.meshgrid(steps_mm, steps_mm), axis=-1).reshape(-1, 2)
    out_mm = np.hypot(*mm.T)
    columns = [np.ones(len(mm))]
    seen = (mm, turned(mm, -next_seat_degrees))
    openness = [_openness(each) for each in seen]
    columns += [np.minimum(4 * share, 1) for share in openness]
    # A shot may glance into the hole off a disc that lies near it, on the shooter's side.
    columns += [np.exp(-((np.hypot(each[:, 0], each[:, 1] + 25) / 45) ** 2)) for each in seen]
    columns += [*openness, *(each[:, 1] / 200 for each in seen), np.abs(mm[:, 0]) / 200]
    columns += [np.interp(out_mm, _RINGS_MM, one_ring) for one_ring in np.eye(len(_RINGS_MM))]
    return np.vstack([np.stack(columns, axis=1), np.zeros(len(columns))]).astype(np.float32)


def _openness(mm: Array) -> Array:
    """Return the share of the shooter's line from which each of (N, 2) discs can be hit full, past the pegs."""
    starts = np.array([LAUNCH_LINE.point(share * LAUNCH_LINE.half_length_mm) for share in np.linspace(-1, 1, 13)])
    is_clear = np.ones((len(starts), len(mm)), bool)
    for start, row in zip(starts, is_clear, strict=True):
        lengths_mm = np.hypot(*(mm - start).T).clip(1)
        directions = (mm - start) / lengths_mm[:, None]
        for peg in REGULATION.fixtures:
            offset = peg.mm - start
            along_mm = (directions @ offset).clip(0, (lengths_mm - 2 * REGULATION.radius_mm).clip(0))
            squared_gap = offset @ offset - 2 * along_mm * (directions @ offset) + along_mm**2
            row &= squared_gap > (REGULATION.radius_mm + peg.radius_mm) ** 2
    return np.asarray(is_clear.mean(axis=0))
