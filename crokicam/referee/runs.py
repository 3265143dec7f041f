"""What tracks and covers show: which pieces ran free, from where, how near they passed, and where hands were."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from crokicam.referee.parameters import COSTS, DISTANCES
from vision.colour import appearance_of
from vision.layout import depths_mm
from vision.observation import Area, Observation, Point, Track


@dataclass(frozen=True, eq=False)
class Run:
    """A track, from the last point at which its piece stood still."""

    track: Track
    times_s: Array
    path_mm: Array

    @classmethod
    def of(cls, track: Track) -> Run:
        has_left = np.hypot(*(track.path_mm - track.path_mm[0]).T) > DISTANCES.same_place_mm
        first = max(int(has_left.argmax()) - 1, 0)
        return cls(track, track.times_s[first:], track.path_mm[first:])

    @cached_property
    def length_mm(self) -> float:
        """The farthest that it got from its start."""
        return float(np.hypot(*(self.path_mm - self.path_mm[0]).T).max())

    @cached_property
    def velocities_mm_s(self) -> Array:
        """Of each step. A run of one point has one step, of none."""
        if len(self.times_s) == 1:
            return np.zeros((1, 2))
        return np.asarray(np.diff(self.path_mm, axis=0) / np.maximum(np.diff(self.times_s), 1e-3)[:, None])

    @cached_property
    def is_kicked(self) -> Array:
        """For each point, whether the piece changed its velocity there by more than friction and error explain."""
        steps = self.velocities_mm_s @ (1, 1j)
        least_mm_s = 2 * DISTANCES.stopped_mm_s + DISTANCES.kick_share * np.abs(steps[:-1])
        return np.asarray(np.r_[False, np.abs(np.diff(steps)) > least_mm_s, False][: len(self.times_s)])

    @property
    def last_speed_mm_s(self) -> float:
        return math.hypot(*self.velocities_mm_s[-1])

    def ahead_mm(self, seconds: float) -> Array:
        """Points along the way that it was going when last seen."""
        return np.asarray(self.path_mm[-1] + np.linspace(0, seconds, 9)[:, None] * self.velocities_mm_s[-1])

    def stop_mm(self) -> Point:
        """Where it would have slid to."""
        x, y = self.ahead_mm(self.last_speed_mm_s / DISTANCES.friction_mm_s2 / 2)[-1].tolist()
        return x, y

    def has_colour_of(self, other: Run) -> bool:
        return math.dist(appearance_of(self.track.rgb), appearance_of(other.track.rgb)) < DISTANCES.same_colour

    def at(self, times_s: Array) -> Array:
        return np.column_stack([np.interp(times_s, self.times_s, self.path_mm[:, axis]) for axis in (0, 1)])


class Evidence:
    """An observation, with the answers that every explanation of it asks for."""

    def __init__(self, observation: Observation) -> None:
        self.observation, self.layout = observation, observation.layout
        self.all_runs = [Run.of(self._own_part(track)) for track in observation.tracks]
        self.runs = self._joined_over_the_ditch([run for run in self.all_runs if self._is_free(run)])
        self.has_long_gap = any(gap.end_s - gap.start_s > DISTANCES.long_gap_s for gap in observation.gaps)
        self.is_partly_unseen = bool(observation.gaps) or not observation.is_at_rest

    @cached_property
    def nudges_mm(self) -> list[tuple[Point, Point]]:
        """From where to where the pieces went that plainly moved, but too little to be tracked."""
        return [
            (before.mm, after.mm)
            for before in self.observation.before.pieces
            for after in self.observation.after.pieces
            if before.place == "surface"
            and not self.run_from(before.mm)
            and 4 * math.hypot(before.jitter_mm, after.jitter_mm)
            < math.dist(before.mm, after.mm)
            < DISTANCES.least_run_mm
        ]

    def lay_at(self, mm: Array) -> bool:
        pieces = (piece for piece in self.observation.before.pieces if piece.place != "ditch")
        return any(math.dist(piece.mm, mm) < DISTANCES.track_end_mm for piece in pieces)

    def was_handled(self, mm: ArrayLike) -> bool:
        """Whether a hand came, or may have come, to this place at any time."""
        return self.has_long_gap or self._ever_covered.gap_mm(mm) < DISTANCES.at_hand_mm

    def is_at_a_hand(self, mm: ArrayLike, time_s: float, until_s: float | None = None) -> bool:
        times_s = [cover.time_s for cover in self.observation.covers]
        first, last = max(bisect_right(times_s, time_s) - 1, 0), bisect_right(times_s, until_s or time_s)
        area = Area.union(cover.area for cover in self.observation.covers[first:last])
        return area.gap_mm(mm) < DISTANCES.at_hand_mm

    def run_from(self, mm: Point) -> Run | None:
        return _nearest(self.runs, [run.track.path_mm[0] for run in self.runs], mm)

    def run_to(self, mm: Point) -> Run | None:
        """Beside another piece, over print or under a hand, a track may stop short."""
        ends_mm = [run.path_mm[-1] for run in self.runs]
        if run := _nearest(self.runs, ends_mm, mm):
            return run
        pieces = self.observation.after.pieces
        if any(math.dist(piece.mm, mm) < DISTANCES.same_place_mm for piece in self.observation.before.pieces):
            return None
        return next(
            (
                run
                for run, end in zip(self.runs, ends_mm, strict=True)
                if math.dist(run.stop_mm(), mm) < 2 * DISTANCES.track_end_mm
                and all(math.dist(end, piece.mm) > DISTANCES.track_end_mm for piece in pieces)
            ),
            None,
        )

    def clearance_mm(self, mm: Point, paths_mm: Sequence[Array]) -> float:
        """How near any of the paths may have come to a piece at rest, rim to rim."""
        least_mm = math.inf
        for path in paths_mm:
            steps = np.diff(path, axis=0, append=path[-1:])
            slack_mm = DISTANCES.path_slack_share * np.hypot(*steps.T)
            least_mm = min(least_mm, float((_nearest_mm(path - mm, steps) - slack_mm).min()))
        return least_mm - self.layout.radius_mm - self.layout.shot_radius_mm

    def return_of(self, run: Run) -> tuple[float, float]:
        """The logit that this run came in over the edge, and when it was first seen after that."""
        path, times_s, velocities = run.path_mm, run.times_s, run.velocities_mm_s
        best = (-COSTS.unseen_return, math.inf)
        depths = depths_mm(self.layout, path)
        is_inward = np.diff(depths) > DISTANCES.path_slack_mm
        was_unseen = np.r_[True, np.diff(times_s) > DISTANCES.unseen_run_s][:-1]
        has_turned = np.r_[True, ~is_inward[:-1]] | run.is_kicked[:-1] | was_unseen
        for index in np.flatnonzero(is_inward & has_turned).tolist():
            if np.hypot(*(path[index:] - path[index]).T).max() < DISTANCES.least_run_mm:
                continue
            if index:
                # Between two sightings it ran on to the edge on its old line, and came from there on its new one.
                span_s = times_s[index] - times_s[index - 1]
                ends = [
                    path[index] - velocities[index] * span_s,
                    path[index - 1] + velocities[max(index - 2, 0)] * span_s,
                ]
                beyond_mm = -float(depths_mm(self.layout, ends if index > 1 else ends[:1]).mean())
            elif self.lay_at(run.track.path_mm[0]) or self.is_at_a_hand(path[0], times_s[0]):
                continue
            else:
                came_from = path[0] - velocities[0] * DISTANCES.unseen_run_s / 2
                beyond_mm = self.layout.radius_mm - float(depths_mm(self.layout, came_from))
            # A wall gives back less than it gets, so such a turn is a track that has passed to another piece.
            if index > 1 and math.hypot(*velocities[index]) > np.hypot(*velocities[:index].T).max():
                continue
            best = max(best, (min(beyond_mm / DISTANCES.path_slack_mm, COSTS.unseen_return), times_s[index]))
        return best

    def hit_logit(self, run: Run, since_s: float) -> float:
        """That a run touched another piece from this time on: one beside it set off, or turned."""
        first = max(int(np.searchsorted(run.times_s, since_s)) - 1, 0)
        gaps_mm = [self.clearance_mm(mm, [run.path_mm[first + 1 :]]) for mm, _ in self.nudges_mm]
        for other in (other for other in self.runs if other is not run):
            is_kicked = other.is_kicked | ((other.times_s == other.times_s[0]) & self.lay_at(other.track.path_mm[0]))
            is_kicked &= other.times_s >= run.times_s[first]
            # The ditch's wall turns a piece too.
            logit, back_s = self.return_of(other)
            is_kicked &= (logit < 0) | (
                np.abs(other.times_s - back_s + DISTANCES.unseen_run_s / 2) > DISTANCES.unseen_run_s
            )
            for index in np.flatnonzero(is_kicked).tolist():
                moments_s = np.interp(np.linspace(index - 1, index + 1, 9), range(len(is_kicked)), other.times_s)
                moments_s = moments_s[
                    (moments_s >= since_s - DISTANCES.unseen_run_s / 3) & (moments_s <= run.times_s[-1])
                ]
                apart_mm = np.hypot(*(run.at(moments_s) - other.at(moments_s)).T).min(initial=math.inf)
                gaps_mm.append(float(apart_mm) - 2 * self.layout.radius_mm - DISTANCES.track_end_mm)
        logit = 2 - min(gaps_mm, default=math.inf) / DISTANCES.path_slack_mm
        return float(np.clip(logit, -COSTS.unseen_return, COSTS.unseen_return))

    @cached_property
    def _ever_covered(self) -> Area:
        seen = self.observation
        return Area.union([seen.before.hidden, seen.after.hidden, *(cover.area for cover in seen.covers)])

    def _own_part(self, track: Track) -> Track:
        """A track that loses its piece may fall in with another's, until it gives out. No two pieces overlap."""
        count = len(track.points)
        for other in self.observation.tracks:
            if other.times_s[-1] > track.times_s[-1]:
                gaps_mm = np.hypot(*(Run(other, other.times_s, other.path_mm).at(track.times_s) - track.path_mm).T)
                is_own = (gaps_mm > self.layout.radius_mm) | (track.times_s <= other.times_s[0])
                own = int(np.flatnonzero(is_own).max(initial=0)) + 1
                count = min(count, own) if len(track.points) - own > 2 else count
        return replace(track, points=track.points[:count]) if count < len(track.points) else track

    def _joined_over_the_ditch(self, runs: list[Run]) -> list[Run]:
        """A piece that runs off the edge, and one of its colour that soon runs in from there, are one."""
        joined: list[Run] = []
        for run in sorted(runs, key=lambda run: float(run.times_s[0])):
            came_from = run.path_mm[0] - run.velocities_mm_s[0] * DISTANCES.long_gap_s
            gone = [
                each
                for each in joined
                if 0 < run.times_s[0] - each.times_s[-1] < DISTANCES.long_gap_s
                and each.has_colour_of(run)
                and depths_mm(self.layout, came_from) < 0
                and min(depths_mm(self.layout, [each.stop_mm(), each.path_mm[-1]])) < DISTANCES.aiming_hand_mm
            ]
            if gone and self.layout.ditch and not self.lay_at(run.track.path_mm[0]):
                first = min(gone, key=lambda each: math.dist(each.path_mm[-1], run.path_mm[0]))
                joined.remove(first)
                run = Run.of(Track((*first.track.points, *run.track.points), first.track.rgb))
            joined.append(run)
        return joined

    def _is_free(self, run: Run) -> bool:
        """Whether it ran clear of every hand. One glimpse of something far from any piece is a streak."""
        if len(run.times_s) == 1:
            is_new = not self.lay_at(run.path_mm[0])
            return is_new and not self.is_at_a_hand(run.path_mm[0], run.times_s[0])
        is_moving = np.hypot(*run.velocities_mm_s.T) > DISTANCES.stopped_mm_s / 2
        points = zip(run.times_s[1:][is_moving], run.path_mm[1:][is_moving], strict=True)
        return run.length_mm > DISTANCES.least_run_mm and any(
            not self.is_at_a_hand(mm, time_s) for time_s, mm in points
        )


def _nearest(runs: Sequence[Run], places_mm: Sequence[Array], mm: Point) -> Run | None:
    gaps = [
        (math.dist(place, mm), -run.length_mm, index)
        for index, (run, place) in enumerate(zip(runs, places_mm, strict=True))
    ]
    near = [gap for gap in gaps if gap[0] < DISTANCES.track_end_mm]
    return runs[min(near, key=lambda gap: gap[1])[2]] if near else None


def _nearest_mm(starts: Array, steps: Array) -> Array:
    """How near each segment comes to the origin."""
    shares = np.clip(-np.sum(starts * steps, axis=-1) / np.maximum(np.sum(steps * steps, axis=-1), 1e-9), 0, 1)
    return np.asarray(np.hypot(*(starts + shares[:, None] * steps).T))
