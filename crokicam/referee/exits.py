"""How a piece that was set going, and was not read at rest, may have gone out of sight."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crokicam.referee.evidence import Evidence
from crokicam.referee.explanation import Kind, Way
from crokicam.referee.game import Physics
from crokicam.referee.parameters import COSTS, DISTANCES, SLIDING
from crokicam.referee.runs import Run
from vision.layout import depths_mm, gaps_mm
from vision.observation import Point

# About this many cells of an area lie on a board. A hand hides some thirty, and an arm some hundred.
BOARD_CELLS = 1500


class Exit(NamedTuple):
    way: Way
    cost: float
    stop_mm: Point | None = None


def exits_after(evidence: Evidence, physics: Physics, run: Run, kind: Kind) -> Iterator[Exit]:
    """List the exits of a piece that was last seen at the end of this run."""
    seen, layout = evidence.observation, evidence.layout
    last_s, speed, is_cut_short = float(run.times_s[-1]), run.last_speed_mm_s, evidence.is_cut_short(run)
    ahead = np.linspace(run.path_mm[-1], run.stop_mm, 30) if is_cut_short else run.ahead_mm(SLIDING.unseen_s)
    sink_mm = max(float(gaps_mm(layout.sinks, ahead).min()), 0)
    too_fast = 0 if _ends_in_a_hit(evidence, run) else speed / physics.sinking_mm_s
    yield Exit(Way.SUNK, min(sink_mm / physics.sink_reach_mm + too_fast, COSTS.most_unseen_exit))
    yield Exit(
        Way.OFF, physics.off_cost + _off_course_cost(evidence, physics, run, float(depths_mm(layout, ahead).min()))
    )

    is_on_the_board = layout.depth_mm(run.stop_mm) > 0
    stop_mm = run.stop_mm if is_on_the_board else (float(run.path_mm[-1, 0]), float(run.path_mm[-1, 1]))
    is_hidden = evidence.is_hidden(stop_mm)
    if is_cut_short or is_hidden:
        yield Exit(Way.HIDDEN, COSTS.hidden + COSTS.off_unseen_course * (not is_on_the_board), stop_mm)
    elif any(math.dist(piece.mm, stop_mm) < layout.radius_mm and piece.logit > 0 for piece in seen.after.pieces):
        yield Exit(Way.HIDDEN, COSTS.heaped, stop_mm)
    elif speed < SLIDING.stopped_mm_s and last_s > seen.after.time_s - DISTANCES.long_gap_s:
        yield Exit(Way.HIDDEN, COSTS.unread_stop, stop_mm)
    if evidence.is_at_a_hand(ahead[len(ahead) // 2], last_s, seen.after.time_s):
        is_snatched = not (layout.has_cushions or is_hidden) and speed < SLIDING.stopped_mm_s and sink_mm > 0
        is_usual = is_snatched or kind in physics.caught_kinds
        yield Exit(Way.CAUGHT, COSTS.caught if is_usual else COSTS.caught_running, stop_mm)


def untracked_exits(evidence: Evidence, physics: Physics, kind: Kind) -> Iterator[Exit]:
    """List the exits of a piece that no track follows to its end."""
    layout, share = evidence.layout, 0.5 if evidence.has_long_gap else 1.0
    is_sink_in_view = any(sink.is_shallow and not evidence.was_handled(sink.mm) for sink in layout.sinks)
    yield Exit(Way.SUNK, share * (physics.unseen_sink_cost + COSTS.sunk_in_view * is_sink_in_view))
    yield Exit(Way.OFF, physics.off_cost + share * physics.unseen_off_cost / 2)
    hidden_mm = evidence.observation.after.hidden.centres_mm
    hidden_mm = hidden_mm[depths_mm(layout, hidden_mm) > DISTANCES.aiming_hand_mm]
    if len(hidden_mm):
        x, y = hidden_mm.mean(axis=0).tolist()
        yield Exit(Way.HIDDEN, min(COSTS.unexplained, math.log(BOARD_CELLS / len(hidden_mm))), (x, y))
    else:
        yield Exit(Way.HIDDEN, COSTS.unexplained)
    if kind in physics.caught_kinds:
        yield Exit(Way.CAUGHT, COSTS.caught_unseen)


def _off_course_cost(evidence: Evidence, physics: Physics, run: Run, depth_mm: float) -> float:
    """Cost of a piece having gone over the edge, when its course led to this far inside it."""
    is_slow = run.last_speed_mm_s < physics.leaving_mm_s
    cost = min(max(depth_mm, 0) / run.layout.radius_mm / 2 + COSTS.slow_off * is_slow, physics.unseen_off_cost)
    if depth_mm <= 0 or len(run.times_s) < 4:
        return cost
    # Its speed is known, and no collision adds to that, so it would have been seen on even the shortest way out.
    last_mm = run.path_mm[-1]
    edge_mm = last_mm * (1 + float(depths_mm(run.layout, last_mm)) / max(math.hypot(*last_mm), 1))
    unseen = evidence.unseen_cost(last_mm, edge_mm, run.times_s[-1], np.hypot(*run.velocities_mm_s[-2:].T).max())
    return max(cost, min(cost + unseen, COSTS.most_unseen_exit))


def _ends_in_a_hit(evidence: Evidence, run: Run) -> bool:
    """Whether a piece that lay just ahead set off as this run was lost, which may have stopped it dead."""
    ahead = [run.ahead_mm(SLIDING.unseen_s / 2)[[0, -1]]]
    return any(
        other is not run
        and abs(other.times_s[0] - run.times_s[-1]) < SLIDING.unseen_s
        and evidence.lay_at(other.track.path_mm[0])
        and evidence.clearance_mm(other.track.points[0][1:], ahead) < 0
        for other in evidence.runs
    )
