"""Whether a piece went into the ditch and came back, and whether it then hit another.

A piece goes straight unless something is in its way, and every turn has a cause: a fixture, the wall or a piece.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from calibration.arrays import Array
from crokicam.referee.courses import Course, Turn
from crokicam.referee.evidence import Evidence
from crokicam.referee.explanation import Explanation, Fate, Way
from crokicam.referee.parameters import DISTANCES, REBOUNDS, SLIDING, STRETCHES
from crokicam.referee.runs import Run
from crokicam.referee.stretches import Stretch, miss_costs
from rules.layout import Layout
from vision.layout import depths_mm
from vision.layout import gaps_mm as layout_gaps_mm
from vision.observation import Point

# Courses are compared this often, in which the fastest piece goes less than its own radius.
STEP_S = 0.003


@dataclass(frozen=True)
class Rebound:
    """The log odds that a piece came back over the edge, and that it both did so and then hit another."""

    back: float = -REBOUNDS.surest_logit
    hit: float = -REBOUNDS.surest_logit


class Rebounds:
    """Finds the rebounds in one observation's explanations, which share most of their courses."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._courses: dict[tuple[Point | None, tuple[Run, ...], Point | None, bool], Course] = {}
        self._found: dict[tuple[Course, ...], list[Rebound]] = {}

    def variants(self, shot: Explanation, within: float) -> Iterator[Explanation]:
        """Yield the shot with each choice of what came back and hit that costs under `within` more than the best."""
        if self._evidence.layout.has_cushions:
            yield shot
            return
        choices = [
            [(cost, each) for cost, each in _choices(fate, rebound) if cost < within]
            for fate, rebound in zip(shot.fates, self.of(shot), strict=True)
        ]
        for chosen in product(*choices):
            if (extra := sum(cost for cost, _ in chosen)) < within:
                yield replace(shot, fates=tuple(fate for _, fate in chosen), cost=shot.cost + extra)

    def of(self, shot: Explanation) -> list[Rebound]:
        """Return the rebound of each of a shot's fates."""
        courses = tuple(self._course(shot, fate) for fate in shot.fates)
        if courses not in self._found:
            play = _Play(self._evidence.layout, courses)
            self._found[courses] = [play.rebound_of(course) for course in courses]
        return self._found[courses]

    def _course(self, shot: Explanation, fate: Fate) -> Course:
        assert shot.flick
        seen, is_shot = self._evidence.observation, fate is shot.fates[0]
        lay = fate.after if fate.way is Way.FOUND else None if fate.way is Way.MISREAD else fate.before
        start_mm = shot.flick.mm if is_shot else lay.mm if lay else None
        own = shot.flick.run if is_shot else start_mm and self._evidence.run_from(start_mm)
        # The track that began with this piece may have passed to another, and then it is that one's.
        is_taken = any(each.run is own and each.way.is_struck for each in shot.fates)
        runs = tuple(run for run in (None if is_taken else own, fate.run) if run and fate.way.is_struck)
        end_mm = fate.after.mm if fate.after and fate.way is not Way.MISREAD else None
        if (key := (start_mm, runs, end_mm, fate.way.is_struck)) not in self._courses:
            error_mm = STRETCHES.error_mm + STRETCHES.slant_error_mm * seen.slant((0, 0))
            self._courses[key] = Course(*key, seen.after.time_s, error_mm)
        return self._courses[key]


def _choices(fate: Fate, rebound: Rebound) -> Iterator[tuple[float, Fate]]:
    """Yield a fate as it is, as having come back, and as having hit too, each with its cost beyond the likeliest's."""
    yield max(rebound.back, 0), fate
    if fate.way is Way.STOPPED or (fate.way.is_struck and rebound.back > -REBOUNDS.surest_logit):
        yield max(-rebound.back, 0) + max(rebound.hit, 0), replace(fate, came_back=True)
    if rebound.hit > -REBOUNDS.surest_logit:
        yield max(-rebound.hit, 0), replace(fate, came_back=True, hit_after=True)


class _Play:
    """The courses of all the pieces in one account of a shot, the shot piece's first."""

    def __init__(self, layout: Layout, courses: Sequence[Course]) -> None:
        self._layout, self._shot = layout, courses[0]
        self._courses = [each for each in courses if each.runs or each.start_mm is not None]

    def rebound_of(self, course: Course) -> Rebound:
        found = Rebound()
        for turn in course.turns if self._heads_inward(course) else ():
            back, wall_s = self._wall_logit(course, turn)
            if back > -REBOUNDS.surest_logit:
                others = (other for other in self._courses if other is not course)
                hit = max((self._hit_logit(course, other, wall_s) for other in others), default=-math.inf)
                found = Rebound(max(found.back, back), max(found.hit, min(back, hit)))
        return found

    def _heads_inward(self, course: Course) -> bool:
        """Whether a piece ever went inward from near the edge, other than straight from the flick. It is quick."""
        if not course.runs:
            return False
        depths = self._depths_mm(np.append(course.places_mm, [] if course.end_mm is None else course.end_mm))
        later = np.maximum.accumulate(depths[::-1])[::-1]
        is_inward = (later - depths > DISTANCES.least_run_mm) & (depths < REBOUNDS.deepest_mm)
        if course is self._shot:
            is_inward &= depths < np.maximum.accumulate(depths)
        return bool(is_inward.any())

    def _wall_logit(self, course: Course, turn: Turn) -> tuple[float, float]:
        """Return the log odds that a piece was beyond the edge during a turn, and when that would have been.

        Each stretch beside the turn, and each step within it, is followed on until the piece was next seen.
        """
        ways = [(turn.before, turn.times_s[0], turn.times_s[1])] if turn.before else []
        if turn.after:
            ways.append((turn.after, turn.times_s[-1], turn.times_s[-2]))
        logits = [self._leaving_logit(course, turn, *way) for way in ways]
        logit, time_s = max([*logits, self._turning_logit(course, turn)])
        if course is self._shot and not self._had_got_clear(course, time_s):
            return -math.inf, time_s  # it comes from the edge because it was shot from there
        return min(logit, REBOUNDS.surest_logit) - self._unsteady_cost(course, time_s), time_s

    def _leaving_logit(
        self, course: Course, turn: Turn, stretch: Stretch, from_s: float, to_s: float
    ) -> tuple[float, float]:
        """Return the log odds that a stretch led over the edge between two times, in either order, and when."""
        times_s = np.linspace(from_s, to_s, 3 + int(min(abs(to_s - from_s) / STEP_S, 100)))
        places_mm = stretch.at(times_s)
        depths = self._depths_mm(places_mm)
        edge = int((depths < 0).argmax() if depths.min() < 0 else depths.argmin())
        error_mm = course.error_mm + stretch.error_mm_s * abs(times_s[edge] - from_s)
        clear_mm = float(self._clearances_mm(course, times_s[: edge + 1], places_mm[: edge + 1]).min())
        trust = REBOUNDS.trust_per_point * (stretch.points - 1)
        unhindered = clear_mm / error_mm
        is_reversed = (turn.incoming_mm_s * turn.outgoing_mm_s.conjugate()).real < 0
        if is_reversed and self._fixture_gaps_mm(places_mm[: edge + 1]).min() > error_mm:
            unhindered = max(unhindered, REBOUNDS.reversal_logit)
        logit = min(-depths.min() / error_mm, unhindered, trust)
        return float(logit), float(times_s[edge])

    def _turning_logit(self, course: Course, turn: Turn) -> tuple[float, float]:
        """Return the log odds that only the wall can have turned a piece from going outward to inward, and when."""
        depths = self._depths_mm(course.places_mm)
        within = np.flatnonzero((course.times_s >= turn.times_s[0]) & (course.times_s <= turn.times_s[-1]))
        if not len(within):
            return -math.inf, 0.0
        at = int(within[depths[within].argmin()])
        earlier, later = depths[max(at - 2, 0) : at], depths[at + 1 : at + 3]
        if not (len(earlier) and len(later)):
            return -math.inf, 0.0
        reversed_mm = min(earlier.max(), later.max()) - depths[at]
        speed_mm_s = max(np.abs(np.diff(course.places_mm[: at + 2]) / np.diff(course.times_s[: at + 2])).max(), 1)
        steps_s, around = np.diff(course.times_s[at - 1 : at + 2]), depths[at - 1 : at + 2]
        beyond_mm = (speed_mm_s * steps_s - around[1:] - around[:-1]) / 2
        times_s = np.linspace(course.times_s[at - 1], course.times_s[at + 1], 20)
        places_mm, slacks_mm = course.at(times_s)
        clear_mm = float((self._clearances_mm(course, times_s, places_mm) - slacks_mm / 2).min())
        logit = min(reversed_mm - 3 * course.error_mm, beyond_mm.max(), clear_mm) / (2 * course.error_mm)
        step = int(beyond_mm.argmax())
        return min(float(logit), REBOUNDS.turning_logit), float(course.times_s[at - 1 + step] + steps_s[step] / 2)

    def _had_got_clear(self, course: Course, time_s: float) -> bool:
        """Whether a piece had been well inside the launch lines by this time."""
        return bool(self._depths_mm(course.places_mm[course.times_s < time_s]).max(initial=0) > REBOUNDS.clear_mm)

    def _unsteady_cost(self, course: Course, wall_s: float) -> float:
        """Cost of no steady slide being seen after a rebound, as when a track has jumped to a shadow."""
        later = [turn.after for turn in course.turns if turn.after and turn.after.end_s > wall_s]
        is_steady = any(
            each.points > 2 and abs(each.at(each.end_s) - each.start_mm) > DISTANCES.least_run_mm for each in later
        )
        return 0.0 if is_steady else REBOUNDS.unsteady_cost

    def _hit_logit(self, course: Course, other: Course, since_s: float) -> float:
        """Return the log odds that two pieces touched after this time.

        That is the most, at any moment, of what it would cost to explain their turns otherwise, less the cost of the
        gap between them, and of one having turned while the other did not.
        """
        times_s = np.arange(since_s, course.times_s[-1] + SLIDING.unseen_s, STEP_S)
        (places_mm, slacks_mm), (others_mm, other_slacks_mm) = course.at(times_s), other.at(times_s)
        gaps_mm = np.nan_to_num(np.abs(places_mm - others_mm), nan=np.inf) - 2 * self._layout.radius_mm
        slacks_mm = slacks_mm + other_slacks_mm
        is_near = (gaps_mm - slacks_mm < REBOUNDS.farthest_mm) & (self._depths_mm(places_mm) > 0)
        if not (is_near := is_near & (times_s < self._sank_s(other))).any():
            return -math.inf
        times_s = times_s[is_near]
        needs, kicks_mm_s = self._needs(course, other, times_s, since_s)
        other_needs, other_kicks_mm_s = self._needs(other, course, times_s, since_s)
        unbent = np.maximum(_unbent_costs(other, kicks_mm_s, times_s), _unbent_costs(course, other_kicks_mm_s, times_s))
        if other.is_nudged:
            other_needs += self._nudge_need(other, course, since_s)
        elif not other.runs:
            unbent += REBOUNDS.loose_cost * (not self._is_backed(other))
        reach = miss_costs(gaps_mm[is_near], _errors_mm(course, slacks_mm[is_near]))
        return float((needs + other_needs - reach - unbent).max()) - REBOUNDS.piece_cost

    def _nudge_need(self, nudged: Course, suspect: Course, since_s: float) -> float:
        """Cost of a piece that has no track having been moved by anything but `suspect` from `since_s` on."""
        least = REBOUNDS.nudge_cost
        for other in (other for other in self._courses if other.runs):
            times_s = np.arange(other.first_s, other.times_s[-1], STEP_S)
            places_mm, slacks_mm = other.at(times_s[times_s < since_s] if other is suspect else times_s)
            gaps_mm = np.abs(places_mm - nudged.start_mm) - 2 * self._layout.radius_mm
            least = min(
                least, REBOUNDS.piece_cost + miss_costs(gaps_mm, _errors_mm(other, slacks_mm)).min(initial=least)
            )
        return float(least)

    def _needs(self, course: Course, suspect: Course, times_s: Array, since_s: float) -> tuple[Array, Array]:
        """Return for each time what a piece's turn then costs unless `suspect` caused it late, and its kick."""
        needs, kicks_mm_s = np.zeros(len(times_s)), np.zeros(len(times_s))
        for turn in course.turns:
            # The gentler a turn is, the less its track says of its time.
            spare_s = min(REBOUNDS.timing_errors * course.error_mm / (abs(turn.kick_mm_s) + 1), SLIDING.unseen_s)
            start_s, end_s = turn.times_s[0] - spare_s, turn.times_s[-1] + spare_s
            if (is_during := (times_s > start_s) & (times_s < end_s)).any():
                need = self._cheapest_cause(course, turn, suspect, np.arange(start_s, end_s, STEP_S), since_s)
                away_mm = course.at(times_s[is_during])[0] - suspect.at(times_s[is_during])[0]
                needs[is_during] = np.maximum(needs[is_during], need - _way_costs(turn, away_mm))
                kicks_mm_s[is_during] = np.maximum(kicks_mm_s[is_during], abs(turn.kick_mm_s))
        return needs, kicks_mm_s

    def _cheapest_cause(self, course: Course, turn: Turn, suspect: Course, times_s: Array, since_s: float) -> float:
        """Cost of a turn at one of these times being due to anything but a touch by `suspect` from `since_s` on."""
        gone_mm = np.abs(course.places_mm[course.times_s >= turn.times_s[-1]] - turn.places_mm[0]).max(initial=0)
        if turn.is_from_rest and (gone_mm > DISTANCES.least_run_mm or not turn.before):
            least = REBOUNDS.false_start_cost
        else:
            least = min((abs(turn.kick_mm_s) / (turn.error_mm_s + 1)) ** 2 / 2, REBOUNDS.false_turn_cost)
        places_mm, slacks_mm = course.at(times_s)
        errors_mm, radius_mm = _errors_mm(course, slacks_mm), self._layout.radius_mm
        causes: list[Array] = []
        if not turn.is_from_rest:
            least = min(least, max(REBOUNDS.fixture_cost - self._wall_logit(course, turn)[0], 0))
            for fixture in self._layout.fixtures:
                away_mm = places_mm - complex(*fixture.mm)
                reach = miss_costs(np.abs(away_mm) - fixture.radius_mm - radius_mm, errors_mm)
                causes.append(REBOUNDS.fixture_cost + reach + _way_costs(turn, away_mm))
        for other in self._courses:
            if other is not course and (other.runs or not turn.is_from_rest):
                others_mm, other_slacks_mm = other.at(times_s)
                away_mm = places_mm - others_mm
                reach = miss_costs(np.abs(away_mm) - 2 * radius_mm, _errors_mm(course, slacks_mm + other_slacks_mm))
                loose = 0 if other.runs or other.is_nudged else REBOUNDS.loose_cost
                costs = REBOUNDS.piece_cost + loose + reach + _way_costs(turn, away_mm)
                causes.append(costs[times_s < since_s] if other is suspect else costs)
        return float(np.nanmin(np.concatenate([[least], *causes])))

    def _clearances_mm(self, course: Course, times_s: Array, places_mm: Array) -> Array:
        """Return how far a piece at these times and places is from touching any fixture or other piece."""
        least_mm = self._fixture_gaps_mm(places_mm)
        for other in self._courses:
            if other is not course:
                others_mm, slacks_mm = other.at(times_s)
                least_mm = np.fmin(least_mm, np.abs(places_mm - others_mm) - 2 * self._layout.radius_mm - slacks_mm / 2)
        return least_mm

    def _is_backed(self, course: Course) -> bool:
        """Whether a resting piece lies against a fixture, so that a hit need not move it."""
        gap_mm = math.inf if course.start_mm is None else float(self._fixture_gaps_mm(np.array(course.start_mm)))
        return gap_mm < 2 * course.error_mm

    def _sank_s(self, course: Course) -> float:
        """Return by when a piece had dropped into the sink that it ends in. Others then pass over it."""
        for sink in (sink for sink in self._layout.sinks if course.end_mm == complex(*sink.mm)):
            is_out = np.abs(course.places_mm - course.end_mm) > sink.radius_mm + self._layout.radius_mm
            return float(course.times_s[is_out].max(initial=-math.inf)) + REBOUNDS.sinking_s
        return math.inf

    def _fixture_gaps_mm(self, places_mm: Array) -> Array:
        return layout_gaps_mm(self._layout.fixtures, _as_points(places_mm)) - self._layout.radius_mm

    def _depths_mm(self, places_mm: Array) -> Array:
        return depths_mm(self._layout, _as_points(places_mm))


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


def _errors_mm(course: Course, slacks_mm: Array) -> Array:
    return REBOUNDS.error_share * course.error_mm + REBOUNDS.slack_share * slacks_mm


def _as_points(places_mm: Array) -> Array:
    return np.stack([places_mm.real, places_mm.imag], axis=-1)
