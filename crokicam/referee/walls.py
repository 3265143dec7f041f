"""Whether a piece turned at the ditch's wall. A piece goes straight unless something is in its way."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from crokicam.referee.courses import Course, Turn
from crokicam.referee.parameters import DISTANCES, REBOUNDS
from crokicam.referee.stretches import Stretch
from crokicam.referee.traffic import STEP_S, Traffic


class Outing(NamedTuple):
    """The log odds that a piece was beyond the edge, and when that would have been."""

    logit: float
    time_s: float


NO_OUTING = Outing(-math.inf, 0.0)


def heads_inward(traffic: Traffic, course: Course) -> bool:
    """Whether a piece ever went inward from near the edge, other than straight from the flick. This test is quick."""
    if not course.runs:
        return False
    depths = traffic.depths_mm(np.append(course.places_mm, [] if course.end_mm is None else course.end_mm))
    deepest_later = np.maximum.accumulate(depths[::-1])[::-1]
    is_inward = (deepest_later - depths > DISTANCES.least_run_mm) & (depths < REBOUNDS.deepest_mm)
    if course is traffic.courses[0]:
        is_inward &= depths < np.maximum.accumulate(depths)
    return bool(is_inward.any())


def outing_in(traffic: Traffic, course: Course, turn: Turn) -> Outing:
    """Weigh whether a piece was beyond the edge during a turn, by the stretches beside it and the places within it."""
    outings = [_by_places(traffic, course, turn)]
    if turn.before:
        outings.append(_by_stretch(traffic, course, turn, turn.before, turn.times_s[0], turn.times_s[1]))
    if turn.after:
        outings.append(_by_stretch(traffic, course, turn, turn.after, turn.times_s[-1], turn.times_s[-2]))
    logit, time_s = max(outings)
    deepest_mm = traffic.depths_mm(course.places_mm[course.times_s < time_s]).max(initial=0)
    if course is traffic.courses[0] and deepest_mm <= REBOUNDS.clear_mm:
        return NO_OUTING  # it comes from the edge because it was shot from there
    unsteady = 0 if _slides_after(course, time_s) else REBOUNDS.unsteady_cost
    return Outing(min(logit, REBOUNDS.surest_logit) - unsteady, time_s)


def _by_stretch(traffic: Traffic, course: Course, turn: Turn, stretch: Stretch, from_s: float, to_s: float) -> Outing:
    """Follow a stretch on or back, until its piece is next seen. Weigh whether that leads freely over the edge."""
    times_s = np.linspace(from_s, to_s, 3 + int(min(abs(to_s - from_s) / STEP_S, 100)))
    places_mm = stretch.at(times_s)
    depths = traffic.depths_mm(places_mm)
    edge = int((depths < 0).argmax() if depths.min() < 0 else depths.argmin())
    error_mm = course.error_mm + stretch.error_mm_s * abs(times_s[edge] - from_s)
    unhindered = float(traffic.clearances_mm(course, times_s[: edge + 1], places_mm[: edge + 1]).min()) / error_mm
    is_reversed = (turn.incoming_mm_s * turn.outgoing_mm_s.conjugate()).real < 0
    if is_reversed and traffic.fixture_gaps_mm(places_mm[: edge + 1]).min() > error_mm:
        unhindered = max(unhindered, REBOUNDS.reversal_logit)
    trust = REBOUNDS.trust_per_point * (stretch.points - 1)
    return Outing(float(min(-depths.min() / error_mm, unhindered, trust)), float(times_s[edge]))


def _by_places(traffic: Traffic, course: Course, turn: Turn) -> Outing:
    """Weigh whether only the wall can have turned a piece at the outermost place where it was seen during a turn.

    It must have gone outward and then inward, with nothing in its way. In a step of t from depth a to depth b, at its
    greatest speed v so far, it can have got (v t - a - b) / 2 beyond the edge.
    """
    depths = traffic.depths_mm(course.places_mm)
    within = np.flatnonzero((course.times_s >= turn.times_s[0]) & (course.times_s <= turn.times_s[-1]))
    at = int(within[depths[within].argmin()]) if len(within) else 0
    if not 0 < at < len(depths) - 1:
        return NO_OUTING
    reversed_mm = min(depths[max(at - 2, 0) : at].max(), depths[at + 1 : at + 3].max()) - depths[at]
    steps_s = np.maximum(np.diff(course.times_s[: at + 2]), 1e-3)
    speed_mm_s = np.abs(np.diff(course.places_mm[: at + 2]) / steps_s).max()
    beyond_mm = (speed_mm_s * steps_s[-2:] - depths[at - 1 : at + 1] - depths[at : at + 2]) / 2
    times_s = np.linspace(course.times_s[at - 1], course.times_s[at + 1], 20)
    places_mm, slacks_mm = course.at(times_s)
    clear_mm = (traffic.clearances_mm(course, times_s, places_mm) - slacks_mm / 2).min()
    logit = min(reversed_mm - 3 * course.error_mm, beyond_mm.max(), clear_mm) / (2 * course.error_mm)
    first = at - 1 + int(beyond_mm.argmax())
    return Outing(min(float(logit), REBOUNDS.turning_logit), float(course.times_s[first : first + 2].mean()))


def _slides_after(course: Course, time_s: float) -> bool:
    """Whether a piece was seen to slide steadily after this time. A track that has jumped to a shadow does not."""
    later = (turn.after for turn in course.turns if turn.after and turn.after.end_s > time_s)
    return any(each.points > 2 and abs(each.at(each.end_s) - each.start_mm) > DISTANCES.least_run_mm for each in later)
