"""Whether two pieces touched after a given time. Every turn has a cause: a fixture, the wall or another piece."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.referee.courses import Course, Turn
from crokicam.referee.parameters import REBOUNDS, SLIDING, STRETCHES
from crokicam.referee.stretches import miss_costs
from crokicam.referee.traffic import STEP_S, Traffic
from crokicam.referee.walls import outing_in


@dataclass(frozen=True)
class Hits:
    """Weighs the touches from `since_s` on."""

    traffic: Traffic
    since_s: float

    def logit(self, course: Course, other: Course) -> float:
        """Return the log odds that a running piece touched another.

        That is the most, at any moment, of what it would cost to explain their turns otherwise, less the cost of the
        gap between them, and of one having turned while the other did not.
        """
        times_s = np.arange(self.since_s, course.times_s[-1] + SLIDING.unseen_s, STEP_S)
        (places_mm, slacks_mm), (others_mm, other_slacks_mm) = course.at(times_s), other.at(times_s)
        gaps_mm = np.nan_to_num(np.abs(places_mm - others_mm), nan=np.inf) - 2 * self.traffic.layout.radius_mm
        slacks_mm = slacks_mm + other_slacks_mm
        is_near = (gaps_mm - slacks_mm < REBOUNDS.farthest_mm) & (self.traffic.depths_mm(places_mm) > 0)
        is_near &= times_s < self._sank_s(other)
        if not is_near.any():
            return -math.inf
        times_s = times_s[is_near]
        otherwise, kicks_mm_s = self._turns_without(other, course, times_s)
        other_otherwise, other_kicks_mm_s = self._turns_without(course, other, times_s)
        unbent = np.maximum(_unbent_costs(other, kicks_mm_s, times_s), _unbent_costs(course, other_kicks_mm_s, times_s))
        if other.is_nudged:
            other_otherwise += self._nudge_without(course, other)
        elif not (other.runs or self._is_backed(other)):
            unbent += REBOUNDS.loose_cost
        reach = _gap_costs(gaps_mm[is_near], course, slacks_mm[is_near])
        return float((otherwise + other_otherwise - reach - unbent).max()) - REBOUNDS.piece_cost

    def _turns_without(self, suspect: Course, course: Course, times_s: Array) -> tuple[Array, Array]:
        """Return for each time how much more a piece's turn then costs without a touch by `suspect`, and its kick."""
        costs, kicks_mm_s = np.zeros(len(times_s)), np.zeros(len(times_s))
        for turn in course.turns:
            # The gentler a turn is, the less its track says of its time.
            spare_s = min(REBOUNDS.timing_errors * course.error_mm / (abs(turn.kick_mm_s) + 1), SLIDING.unseen_s)
            start_s, end_s = turn.times_s[0] - spare_s, turn.times_s[-1] + spare_s
            if (is_during := (times_s > start_s) & (times_s < end_s)).any():
                otherwise = self._cheapest_cause(suspect, course, turn, np.arange(start_s, end_s, STEP_S))
                away_mm = course.at(times_s[is_during])[0] - suspect.at(times_s[is_during])[0]
                costs[is_during] = np.maximum(costs[is_during], otherwise - _way_costs(turn, away_mm))
                kicks_mm_s[is_during] = np.maximum(kicks_mm_s[is_during], abs(turn.kick_mm_s))
        return costs, kicks_mm_s

    def _cheapest_cause(self, suspect: Course, course: Course, turn: Turn, times_s: Array) -> float:
        """Cost of a turn at one of these times being due to anything but a late touch by `suspect`."""
        layout, (places_mm, slacks_mm) = self.traffic.layout, course.at(times_s)
        causes = [np.array([_causeless_cost(course, turn)])]
        if not turn.is_from_rest:
            causes.append(np.array([max(REBOUNDS.fixture_cost - outing_in(self.traffic, course, turn).logit, 0)]))
            for fixture in layout.fixtures:
                away_mm = places_mm - complex(*fixture.mm)
                reach = _gap_costs(np.abs(away_mm) - fixture.radius_mm - layout.radius_mm, course, slacks_mm)
                causes.append(REBOUNDS.fixture_cost + reach + _way_costs(turn, away_mm))
        for other in self.traffic.others(course):
            if other.runs or not turn.is_from_rest:
                others_mm, other_slacks_mm = other.at(times_s)
                away_mm = places_mm - others_mm
                reach = _gap_costs(np.abs(away_mm) - 2 * layout.radius_mm, course, slacks_mm + other_slacks_mm)
                loose = 0 if other.runs or other.is_nudged else REBOUNDS.loose_cost
                costs = REBOUNDS.piece_cost + loose + reach + _way_costs(turn, away_mm)
                causes.append(costs[times_s < self.since_s] if other is suspect else costs)
        return float(np.nanmin(np.concatenate(causes)))

    def _nudge_without(self, suspect: Course, nudged: Course) -> float:
        """Cost of a piece that has no track having been moved by anything but a late touch by `suspect`."""
        least = REBOUNDS.nudge_cost
        for other in (other for other in self.traffic.courses if other.runs):
            times_s = np.arange(other.first_s, other.times_s[-1], STEP_S)
            places_mm, slacks_mm = other.at(times_s[times_s < self.since_s] if other is suspect else times_s)
            gaps_mm = np.abs(places_mm - nudged.start_mm) - 2 * self.traffic.layout.radius_mm
            least = min(least, REBOUNDS.piece_cost + _gap_costs(gaps_mm, other, slacks_mm).min(initial=least))
        return float(least)

    def _is_backed(self, course: Course) -> bool:
        """Whether a resting piece lies against a fixture, so that a hit need not move it."""
        return float(self.traffic.fixture_gaps_mm(np.array(course.start_mm))) < 2 * course.error_mm

    def _sank_s(self, course: Course) -> float:
        """Return by when a piece had dropped into the sink that it ends in. Others then pass over it."""
        layout = self.traffic.layout
        sink = next((sink for sink in layout.sinks if course.end_mm == complex(*sink.mm)), None)
        if sink is None:
            return math.inf
        is_out = np.abs(course.places_mm - complex(*sink.mm)) > sink.radius_mm + layout.radius_mm
        return float(course.times_s[is_out].max(initial=-math.inf)) + REBOUNDS.sinking_s


def _causeless_cost(course: Course, turn: Turn) -> float:
    """Cost of a turn being only the tracker's error, or of a piece having set off with no cause in sight."""
    if not turn.before:
        return REBOUNDS.false_start_cost
    cost = min((abs(turn.kick_mm_s) / (turn.error_mm_s + 1)) ** 2 / 2, REBOUNDS.false_turn_cost)
    if turn.is_from_rest:
        gone_mm = np.abs(course.places_mm[course.times_s >= turn.times_s[-1]] - turn.places_mm[0]).max(initial=0)
        cost = max(cost, min((gone_mm / (REBOUNDS.error_share * course.error_mm)) ** 2 / 2, REBOUNDS.false_start_cost))
    return float(cost)


def _gap_costs(gaps_mm: Array, course: Course, slacks_mm: Array) -> Array:
    """Cost of a touch across each of these gaps."""
    return miss_costs(gaps_mm, REBOUNDS.error_share * course.error_mm + REBOUNDS.slack_share * slacks_mm)


def _unbent_costs(course: Course, kicks_mm_s: Array, times_s: Array) -> Array:
    """Cost of a piece having had these kicks at these times, if it was seen to go straight then.

    Two pieces that meet are kicked alike. A kick k, at t from the nearer end of a stretch, bends it by k t / 2.
    """
    margins_s = course.unturned_s(times_s)
    errors_mm = 2 * course.error_mm + STRETCHES.drift_mm_s2 * margins_s**2 / 2
    return np.asarray(np.minimum(miss_costs(kicks_mm_s * margins_s / 2, errors_mm), REBOUNDS.unbent_cost))


def _way_costs(turn: Turn, away_mm: Array) -> Array:
    """Cost of a turn's cause lying where these offsets start. A kick points straight away from what gives it."""
    radians = np.angle(np.nan_to_num(away_mm) * turn.kick_mm_s.conjugate())
    return np.asarray(np.minimum((radians / REBOUNDS.way_radians) ** 2 / 2, REBOUNDS.wrong_way_cost))
