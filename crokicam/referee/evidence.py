"""What an observation shows: which pieces ran free, how near they passed, and where hands were."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from crokicam.referee.linking import runs_in
from crokicam.referee.parameters import BELIEFS, COSTS, DISTANCES, SLIDING
from crokicam.referee.runs import Run, segment_gaps_mm
from vision.layout import depths_mm
from vision.observation import Area, Observation, Point


class Evidence:
    """An observation, with the measurements that all its explanations share."""

    def __init__(self, observation: Observation, friction_mm_s2: float = SLIDING.usual_friction_mm_s2) -> None:
        self.observation, self.layout = observation, observation.layout
        self.friction_mm_s2 = friction_mm_s2
        self._cover_times_s = [cover.time_s for cover in observation.covers]
        self._handled: dict[Point, bool] = {}
        self._runs_from: dict[Point, Run | None] = {}
        self.all_runs = runs_in(observation, friction_mm_s2)
        self.runs = [run for run in self.all_runs if self._is_free(run)]
        self.has_long_gap = any(gap.end_s - gap.start_s > DISTANCES.long_gap_s for gap in observation.gaps)
        self.is_partly_unseen = bool(observation.gaps) or not observation.is_at_rest

    @cached_property
    def nudges_mm(self) -> list[tuple[Point, Point]]:
        """The start and end of each piece that plainly moved, but too little to be tracked."""
        return [
            (before.mm, after.mm)
            for before in self.observation.before.pieces
            for after in self.observation.after.pieces
            if before.place == "surface"
            and 4 * math.hypot(before.jitter_mm, after.jitter_mm) < math.dist(before.mm, after.mm)
            and math.dist(before.mm, after.mm) < DISTANCES.least_run_mm
            and not self.run_from(before.mm)
        ]

    @cached_property
    def untracked_slides_mm(self) -> list[tuple[Point, Point]]:
        """The start and end of each short slide that may have been made with no track, as beside a hand."""
        before, after = (
            [piece.mm for piece in board.pieces if piece.place == "surface" and piece.logit > BELIEFS.sure_logit]
            for board in (self.observation.before, self.observation.after)
        )
        left = [mm for mm in before if not _has_near(after, mm) and not self.run_from(mm)]
        came = [mm for mm in after if not _has_near(before, mm) and not self.run_to(mm)]
        return [(start, end) for start in left for end in came if math.dist(start, end) < SLIDING.heading_mm]

    @cached_property
    def paths_mm(self) -> list[Array]:
        """The (n, 2) path of each run, and a little way on."""
        return [np.vstack([run.path_mm, run.ahead_mm(SLIDING.unseen_s / 2)[-1:]]) for run in self.runs]

    @cached_property
    def paths_to_come_mm(self) -> list[Array]:
        """The (n, 2) paths that the pieces still running when the board was read had yet to follow."""
        runs = () if self.observation.is_at_rest else filter(self.is_cut_short, self.runs)
        return [np.linspace(run.path_mm[-1], run.stop_mm, 30) for run in runs]

    def lay_at(self, mm: Array) -> bool:
        """Whether a piece lay here before."""
        pieces = (piece for piece in self.observation.before.pieces if piece.place != "ditch")
        return any(math.dist(piece.mm, mm) < DISTANCES.track_end_mm for piece in pieces)

    def still_until_s(self, mm: Point) -> float:
        """Return until when a track shows that a piece stayed where it lay."""
        near = (run for run in self.all_runs if math.dist(run.path_mm[0], mm) < DISTANCES.same_place_mm)
        return max((float(run.times_s[0]) for run in near), default=-math.inf)

    def was_handled(self, mm: Point | Array) -> bool:
        """Whether a hand came, or may have come, to this place at any time."""
        if (key := (mm[0], mm[1])) not in self._handled:
            self._handled[key] = self.has_long_gap or self._reaches(self.observation.covered, mm)
        return self._handled[key]

    def may_be_held(self, mm: Point | Array, time_s: float, until_s: float | None = None) -> bool:
        """Whether a hand could have held a piece here, at one time or at any up to `until_s`."""
        return self._reaches(self._covered(time_s, until_s or time_s + SLIDING.unseen_s / 2), mm)

    def is_at_a_hand(self, mm: ArrayLike, time_s: float, until_s: float | None = None) -> bool:
        """Whether the picture showed a hand beside this place, at one time or at any up to `until_s`."""
        return self._covered(time_s, until_s or time_s).gap_mm(mm) < DISTANCES.at_hand_mm

    def is_hidden(self, mm: Point, before: bool = False) -> bool:
        """Whether a hand hid this place when the board was read."""
        board = self.observation.before if before else self.observation.after
        return board.hidden.gap_mm(mm) < self.layout.radius_mm / 2

    def is_cut_short(self, run: Run) -> bool:
        """Whether the view ended, or frames were lost, while a piece ran."""
        seen = self.observation
        ends_s = [gap.start_s for gap in seen.gaps] + [seen.after.time_s] * (not seen.is_at_rest)
        return any(abs(end_s - run.times_s[-1]) < SLIDING.unseen_s / 3 for end_s in ends_s)

    def unseen_cost(self, start_mm: Point | Array, end_mm: Array, time_s: float, speed_mm_s: float) -> float:
        """Cost of a piece having slid along a line at about this time with no track, by its time in plain view."""
        points = np.linspace(start_mm, end_mm, 8)
        in_view = [mm for mm in points[depths_mm(self.layout, points) > 0] if not self.is_at_a_hand(mm, time_s)]
        length_mm = math.dist(points[0], points[-1]) * len(in_view) / len(points)
        unseen_s = length_mm / max(speed_mm_s, SLIDING.stopped_mm_s) - SLIDING.unseen_s / 2
        return 0.0 if self.is_partly_unseen else COSTS.missed_second * max(unseen_s, 0)

    def run_from(self, mm: Point) -> Run | None:
        """Return the longest free run that starts at this place."""
        if mm not in self._runs_from:
            self._runs_from[mm] = _longest_near(self.runs, [run.track.path_mm[0] for run in self.runs], mm)
        return self._runs_from[mm]

    def run_to(self, mm: Point) -> Run | None:
        """Return the free run that ends at this place, or else one that was lost on its way there."""
        ends_mm = [run.path_mm[-1] for run in self.runs]
        if run := _longest_near(self.runs, ends_mm, mm):
            return run
        if any(math.dist(piece.mm, mm) < DISTANCES.same_place_mm for piece in self.observation.before.pieces):
            return None
        pieces = self.observation.after.pieces
        for run, end in zip(self.runs, ends_mm, strict=True):
            is_near = min(math.dist(run.stop_mm, mm), math.dist(end, mm)) < 2 * DISTANCES.track_end_mm
            # A piece in a sink lies lower and in shade, so its track strays or ends early.
            is_sunk = self.layout.sink_gap_mm(mm) < 0 and math.dist(end, mm) < SLIDING.heading_mm
            if (is_near or is_sunk) and all(math.dist(end, piece.mm) > DISTANCES.track_end_mm for piece in pieces):
                return run
        return None

    def clearance_mm(self, mm: Point, paths_mm: Sequence[Array]) -> float:
        """Return how near any of the (n, 2) paths may have come to a piece at rest, rim to rim."""
        least_mm = math.inf
        for path in paths_mm:
            steps = np.diff(path, axis=0, append=path[-1:])
            slack_mm = DISTANCES.path_slack_share * np.hypot(*steps.T)
            least_mm = min(least_mm, float((segment_gaps_mm(mm, path, steps) - slack_mm).min()))
        return least_mm - self.layout.radius_mm - self.layout.shot_radius_mm

    def passing_speed_mm_s(self, mm: Point) -> float:
        """Return the least speed at which a piece passed close by one at rest; zero if none was seen to."""
        reach_mm, speeds = self.layout.radius_mm + self.layout.shot_radius_mm + DISTANCES.same_place_mm, []
        for run in self.runs:
            if math.dist(run.path_mm[-1], mm) < reach_mm:
                return 0.0
            # It came from a step further back, if it was already running when first seen.
            path = np.vstack([run.path_mm[0] - run.velocities_mm_s[0] * SLIDING.unseen_s / 2, run.path_mm])
            steps, velocities = np.diff(path, axis=0), np.vstack([run.velocities_mm_s[:1], run.velocities_mm_s])
            slack_mm = DISTANCES.path_slack_share * np.hypot(*steps.T)
            is_near = segment_gaps_mm(mm, path[:-1], steps) - slack_mm < reach_mm
            speeds += np.hypot(*velocities[: len(steps)][is_near].T).tolist()
        return min(speeds, default=0.0)

    def _covered(self, from_s: float, until_s: float) -> Area:
        first = max(bisect_right(self._cover_times_s, from_s) - 1, 0)
        covers = self.observation.covers[first : bisect_right(self._cover_times_s, until_s)]
        return covers[0].area if len(covers) == 1 else Area.union(cover.area for cover in covers)

    def _reaches(self, hands: Area, mm: Point | Array) -> bool:
        """Whether hands that cover this area may be at a place.

        Fingers are easily missed, and the palm is above the board, so a low camera shows it well beyond the place.
        """
        if not hands.cells:
            return False
        x, y, height_mm = self.observation.camera_mm
        place = complex(*mm)
        beyond = (place - complex(x, y)) * DISTANCES.palm_height_mm / height_mm
        count = 1 + int(abs(beyond) / DISTANCES.at_hand_mm)
        places = [place + beyond * step / max(count - 1, 1) for step in range(count)]
        return any(hands.gap_mm((each.real, each.imag)) < DISTANCES.at_hand_mm for each in places)

    def _is_free(self, run: Run) -> bool:
        """Whether a piece ran clear of every hand. A glimpse of something far from any piece is a streak."""
        if len(run.track.points) <= 2 and run.length_mm <= DISTANCES.least_run_mm:
            is_new = not self.lay_at(run.path_mm[0])
            return is_new and not self.is_at_a_hand(run.path_mm[0], run.times_s[0])
        is_moving = np.hypot(*run.velocities_mm_s.T) > SLIDING.stopped_mm_s / 2
        points = zip(run.times_s[1:][is_moving], run.path_mm[1:][is_moving], strict=True)
        return run.length_mm > DISTANCES.least_run_mm and any(
            not self.is_at_a_hand(mm, time_s) for time_s, mm in points
        )


def _has_near(places_mm: Sequence[Point], mm: Point) -> bool:
    return any(math.dist(place, mm) < DISTANCES.same_place_mm for place in places_mm)


def _longest_near(runs: Sequence[Run], places_mm: Sequence[Array], mm: Point) -> Run | None:
    """Return the longest of the runs whose place is at `mm`."""
    near = (run for run, place in zip(runs, places_mm, strict=True) if math.dist(place, mm) < DISTANCES.track_end_mm)
    return max(near, key=lambda run: run.length_mm, default=None)
