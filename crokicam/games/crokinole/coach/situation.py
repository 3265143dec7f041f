"""A round as the player to shoot sees it, and the conditions that it is played in."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Array
from crokicam.games.coach import Accuracy
from crokicam.physics import Constants
from rules.crokinole import Rules
from rules.crokinole.layout import REGULATION
from rules.layout import Point

SEAT_DEGREES = -90.0
LAUNCH_LINE = REGULATION.launch_lines[3]


@dataclass(frozen=True, eq=False)
class SeatedPosition:
    """The board is turned so that the shooter sits at negative y."""

    mm: Array  # (D, 2): the discs in play
    points: NDArray[np.int_]  # (D,)
    is_own: NDArray[np.bool_]  # (D,)
    lead: int  # the shooter's 20s less the other side's
    shots: int  # left to both sides, this one included. If it is odd, the shooter has the last


@dataclass(frozen=True)
class Conditions:
    rules: Rules
    constants: Constants
    shooter: Accuracy
    opponent: Accuracy

    @property
    def next_seat_degrees(self) -> float:
        """How far anticlockwise the next shooter sits. Play goes clockwise."""
        return -360 / self.rules.players

    def swapped(self) -> Conditions:
        return replace(self, shooter=self.opponent, opponent=self.shooter)


def turned(mm: Array, degrees: float) -> Array:
    """Turn points of shape (..., 2) anticlockwise about the centre."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray((mm.reshape(-1, 2) @ np.array([[cos, sin], [-sin, cos]], mm.dtype)).reshape(mm.shape))


def turned_point(mm: Point, degrees: float) -> Point:
    x, y = turned(np.array(mm, float), degrees).tolist()
    return x, y


@lru_cache(maxsize=256)
def open_twenty(constants: Constants, accuracy: Accuracy) -> tuple[float, float]:
    """Return the best speed for an open shot at the hole, and the share of such shots that sink.

    A shot that passes `aside` from the centre is near enough until it has gone `distance + half_chord`. It sinks if it
    gets as far as `distance - half_chord`, and is slow enough before it is past.
    """
    distance_mm, twice_friction = LAUNCH_LINE.distance_mm, 2 * constants.friction_mm_s2
    spread_mm = max(distance_mm * math.radians(accuracy.heading_degrees), 0.01)
    edges_mm = np.linspace(0, constants.sinks_within_mm, 9)
    shares = 2 * np.diff(_normal_below(edges_mm / spread_mm))
    half_chords_mm = np.sqrt(constants.sinks_within_mm**2 - ((edges_mm[1:] + edges_mm[:-1]) / 2) ** 2)
    slowest = np.sqrt(twice_friction * (distance_mm - half_chords_mm))
    fastest = np.sqrt(twice_friction * (distance_mm + half_chords_mm) + constants.sinks_below_mm_s**2)
    speed = float(slowest[0] + fastest[0]) / 2
    spread = speed * max(accuracy.speed_share, 1e-4)
    return speed, float(
        shares @ (_normal_below((fastest - speed) / spread) - _normal_below((slowest - speed) / spread))
    )


def _normal_below(deviations: Array) -> Array:
    return np.array([(1 + math.erf(each / math.sqrt(2))) / 2 for each in deviations])
