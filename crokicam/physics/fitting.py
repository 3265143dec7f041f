"""Fits a board's friction, bounce and capture to the tracks of its shots, starting from stated priors."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from calibration.arrays import Array
from crokicam.physics.constants import Constants
from crokicam.physics.legs import Leg, TrackPoints, legs_of
from rules.layout import Layout, Point


@dataclass(frozen=True)
class Estimate:
    value: float
    deviation: float  # one standard deviation
    shots: int = 0  # that it rests on. With none, it is the prior


_USUAL = Constants()
FRICTION_PRIOR = Estimate(_USUAL.friction_mm_s2, 250)
PIECE_PRIOR = Estimate(_USUAL.piece_restitution, 0.05)
FIXTURE_PRIOR = Estimate(_USUAL.fixture_restitution, 0.1)
SINKS_WITHIN_PRIOR = Estimate(_USUAL.sinks_within_mm, 2)
SINKS_BELOW_PRIOR = Estimate(_USUAL.sinks_below_mm_s, 100)

# How much single measurements scatter, beyond what the tracker's error explains.
_FRICTION_SCATTER_MM_S2, _RESTITUTION_SCATTER = 40.0, 0.08
_RESTITUTIONS = (0.3, 0.98)
# A leg that passes this near a place of contact may be the one that led to it, or away.
_IN_LINE_MM = 6.0
# It is followed no farther than this beyond its own points.
_REACH_MM = 120.0
# In a thinner hit, a small error in the angle is a large one in the closing speed.
_FULLEST_COSINE = 0.6


@dataclass(frozen=True)
class FittedBoard:
    friction_mm_s2: Estimate = FRICTION_PRIOR
    piece_restitution: Estimate = PIECE_PRIOR
    fixture_restitution: Estimate = FIXTURE_PRIOR
    sinks_within_mm: Estimate = SINKS_WITHIN_PRIOR
    sinks_below_mm_s: Estimate = SINKS_BELOW_PRIOR

    @property
    def constants(self) -> Constants:
        return Constants(**{name: estimate.value for name, estimate in vars(self).items()})


@dataclass(frozen=True)
class TrackedShot:
    """The trails of the pieces that moved, the shot piece's first. Each runs from where it lay to where it ended."""

    trails: Sequence[TrackPoints]
    has_sunk: bool  # the shot piece

    @cached_property
    def legs(self) -> list[list[Leg]]:
        return [legs_of(trail) for trail in self.trails]

    def launch(self, friction_mm_s2: float) -> tuple[Point, float, float] | None:
        """The shot's start, heading in radians and speed, if it was seen running from there."""
        if not self.trails or not self.legs[0]:
            return None
        leg, (_, x, y) = self.legs[0][0], self.trails[0][0]
        along_mm, aside_mm = leg.offsets_mm((x, y))
        # The line through a few points is much less sure than the line from the start to them.
        if along_mm >= 0 or abs(aside_mm) > _IN_LINE_MM - 0.03 * along_mm:
            return None
        return (x, y), math.atan2(leg.middle_mm[1] - y, leg.middle_mm[0] - x), leg.speed_at(along_mm, friction_mm_s2)


def fit_board(shots: Sequence[TrackedShot], layout: Layout) -> FittedBoard:
    """For a board whose pieces are all alike."""
    friction = _pooled(FRICTION_PRIOR, map(_frictions, shots))
    pieces = _pooled(PIECE_PRIOR, (_piece_restitutions(shot, layout, friction.value) for shot in shots))
    fixtures = _pooled(FIXTURE_PRIOR, (_fixture_restitutions(shot, layout, friction.value) for shot in shots))
    passes = [each for shot in shots if (each := _pass_of_sink(shot, layout, friction.value))]
    return FittedBoard(friction, _possible(pieces), _possible(fixtures), *_capture(passes))


def posterior(values: Array, log_odds: Array, shots: int) -> Estimate:
    """The mean and deviation of a grid of values, each weighted by its unnormalised log probability."""
    weights = np.exp(log_odds - log_odds.max())
    mean = float(np.average(values, weights=weights))
    return Estimate(mean, math.sqrt(np.average((values - mean) ** 2, weights=weights)), shots)


def _pooled(prior: Estimate, by_shot: Iterable[Iterable[tuple[float, float]]]) -> Estimate:
    """Joins a prior to the weighted median of (value, standard error) pairs, which a bad track cannot drag far."""
    shots = [measured for measured in map(list, by_shot) if measured]
    if not shots:
        return prior
    values, errors = np.array(sorted(pair for measured in shots for pair in measured)).T
    median = float(np.quantile(values, 0.5, weights=errors**-2, method="inverted_cdf"))
    # A median is 2 / pi as precise as a mean.
    precision, prior_precision = 2 / math.pi * float(np.sum(errors**-2)), prior.deviation**-2
    value = (median * precision + prior.value * prior_precision) / (precision + prior_precision)
    return Estimate(value, (precision + prior_precision) ** -0.5, len(shots))


def _possible(restitution: Estimate) -> Estimate:
    return Estimate(float(np.clip(restitution.value, *_RESTITUTIONS)), restitution.deviation, restitution.shots)


def _frictions(shot: TrackedShot) -> Iterator[tuple[float, float]]:
    for leg in (leg for legs in shot.legs for leg in legs if len(leg.times_s) >= 5):
        friction, error = leg.friction()
        if friction > 0:
            yield friction, math.hypot(error, _FRICTION_SCATTER_MM_S2)


def _speed_through(leg: Leg, mm: Array, friction_mm_s2: float) -> float:
    """The piece's speed at a place on this leg or just off its ends; 0 if the leg does not lead there."""
    along_mm, aside_mm = leg.offsets_mm(mm)
    is_near = abs(aside_mm) < _IN_LINE_MM and leg.along_mm[0] - _REACH_MM < along_mm < leg.along_mm[-1] + _REACH_MM
    return leg.speed_at(along_mm, friction_mm_s2) if is_near else 0.0


def _piece_restitutions(shot: TrackedShot, layout: Layout, friction_mm_s2: float) -> Iterator[tuple[float, float]]:
    """From the shot's first hit. A still piece of equal mass leaves at (1 + e) / 2 of the closing speed."""
    for trail, legs in zip(shot.trails[1:], shot.legs[1:], strict=True):
        if shot.legs[0] and (leaving := next((leg for leg in legs if len(leg.times_s) >= 3), None)):
            arriving, lay_mm = shot.legs[0][0], np.array(trail[0][1:])
            contact_mm = lay_mm - 2 * layout.radius_mm * leaving.direction
            cosine = float(arriving.direction @ leaving.direction)
            closing = cosine * _speed_through(arriving, contact_mm, friction_mm_s2)
            if cosine > _FULLEST_COSINE and closing and (speed := _speed_through(leaving, lay_mm, friction_mm_s2)):
                yield 2 * speed / closing - 1, _RESTITUTION_SCATTER


def _fixture_restitutions(shot: TrackedShot, layout: Layout, friction_mm_s2: float) -> Iterator[tuple[float, float]]:
    """From two legs in a row, the first of which runs into a fixture, and the second away from that place."""
    for legs in shot.legs:
        for arriving, leaving in pairwise(leg for leg in legs if len(leg.times_s) >= 3):
            for fixture in layout.fixtures:
                reach_mm = fixture.radius_mm + layout.radius_mm
                along_mm, aside_mm = arriving.offsets_mm(fixture.mm)
                half_chord_mm = math.sqrt(max(reach_mm**2 - aside_mm**2, 0))
                if along_mm < 0 or half_chord_mm < _FULLEST_COSINE * reach_mm:
                    continue
                contact_mm = arriving.middle_mm + (along_mm - half_chord_mm) * arriving.direction
                before, after = (
                    leg.direction * _speed_through(leg, contact_mm, friction_mm_s2) for leg in (arriving, leaving)
                )
                # The push is along the normal, and shows it better than the fixture's assumed place does.
                push = after - before
                if before @ push < 0 < after @ push:
                    yield -float(after @ push / (before @ push)), _RESTITUTION_SCATTER


def _pass_of_sink(shot: TrackedShot, layout: Layout, friction_mm_s2: float) -> tuple[float, float, bool] | None:
    """For a shot that ran straight to a shallow sink: how far aside it was, how fast, and whether it fell in."""
    if len(shot.trails) != 1 or not shot.legs[0]:
        return None
    leg = shot.legs[0][0]
    for sink in (sink for sink in layout.sinks if sink.is_shallow):
        along_mm, aside_mm = leg.offsets_mm(sink.mm)
        has_reached = leg.along_mm[0] < along_mm < leg.along_mm[-1] + 3 * sink.radius_mm
        speed = leg.speed_at(along_mm, friction_mm_s2)
        if has_reached and abs(aside_mm) < sink.radius_mm and (speed or shot.has_sunk):
            return abs(aside_mm), speed, shot.has_sunk
    return None


def _capture(passes: Sequence[tuple[float, float, bool]]) -> tuple[Estimate, Estimate]:
    """The two limits of capture, over a grid. Each limit is soft, and one pass in twenty may be misread."""
    if not passes:
        return SINKS_WITHIN_PRIOR, SINKS_BELOW_PRIOR
    across, down = np.meshgrid(np.linspace(-3, 3, 41), np.linspace(-3, 3, 41))
    within_mm = SINKS_WITHIN_PRIOR.value + SINKS_WITHIN_PRIOR.deviation * across
    below_mm_s = SINKS_BELOW_PRIOR.value + SINKS_BELOW_PRIOR.deviation * down
    log_odds = -(across**2 + down**2) / 2
    for aside_mm, speed, has_sunk in passes:
        chance = 0.05 + 0.9 * _soft_step((within_mm - aside_mm) / 1.5) * _soft_step((below_mm_s - speed) / 40)
        log_odds += np.log(chance if has_sunk else 1 - chance)
    return posterior(within_mm, log_odds, len(passes)), posterior(below_mm_s, log_odds, len(passes))


def _soft_step(values: Array) -> Array:
    return np.asarray((1 + np.tanh(values)) / 2)
