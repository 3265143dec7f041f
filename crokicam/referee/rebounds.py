"""Whether a piece went into the ditch and came back, and whether it then hit another."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.referee.evidence import Evidence
from crokicam.referee.parameters import COSTS, DISTANCES, REBOUNDS, SLIDING
from crokicam.referee.runs import Run
from vision.layout import as_complex, depths_mm


@dataclass(frozen=True, order=True)
class Rebound:
    logit: float = -COSTS.unseen_return
    time_s: float = math.inf  # when the piece was first seen after it


def return_logits(evidence: Evidence, run: Run, after_s: float) -> tuple[float, float]:
    """Return the log odds that a run came back over the edge later than `after_s`, and that it then hit something."""
    rebound = rebound_in(evidence, run, after_s)
    if rebound.logit <= -COSTS.unseen_return:
        return -COSTS.unseen_return, -COSTS.unseen_return
    return rebound.logit, hit_logit(evidence, run, rebound.time_s)


def rebound_in(evidence: Evidence, run: Run, after_s: float = -math.inf) -> Rebound:
    """Return the likeliest place at which a run came in over the edge, later than `after_s`."""
    depths = depths_mm(run.layout, run.path_mm)
    is_inward = np.diff(depths) > DISTANCES.path_slack_mm
    was_unseen = np.diff(run.times_s, prepend=-math.inf)[:-1] > SLIDING.unseen_s / 2
    is_kicked = run.is_kicked[:-1] & (np.arange(len(is_inward)) > 1)  # a piece sets off within its first step
    has_turned = ~np.roll(is_inward, 1) | is_kicked | was_unseen
    best = Rebound()
    is_possible = is_inward & has_turned & (depths[:-1] < REBOUNDS.deepest_mm) & (run.times_s[:-1] > after_s)
    for index in np.flatnonzero(is_possible).tolist():
        if np.hypot(*(run.path_mm[index:] - run.path_mm[index]).T).max() > DISTANCES.least_run_mm:
            logit = min(_logit_at(evidence, run, index), COSTS.unseen_return)
            logit -= REBOUNDS.unsteady_cost * _is_unsteady(run, index)
            best = max(best, Rebound(logit, float(run.times_s[index])))
    return best


def hit_logit(evidence: Evidence, run: Run, since_s: float) -> float:
    """Return the log odds that a run touched another piece from this time on, by how near it came to any that moved."""
    first = max(int(np.searchsorted(run.times_s, since_s)) - 1, 0)
    gaps_mm = [evidence.clearance_mm(mm, [run.path_mm[first + 1 :]]) for mm, _ in evidence.nudges_mm]
    for other in evidence.runs:
        if other is not run and other.length_mm and not _is_one_piece(run, other):
            gaps_mm += _gaps_mm(evidence, run, other, since_s - SLIDING.unseen_s / 3)
    logit = REBOUNDS.touching_logit - min(gaps_mm, default=math.inf) / DISTANCES.path_slack_mm
    return float(np.clip(logit, -COSTS.unseen_return, COSTS.unseen_return))


def _is_one_piece(run: Run, other: Run) -> bool:
    """Whether two runs lie closer than two pieces can for several frames, as the two ends of one streak do."""
    is_shared = (other.times_s >= run.times_s[0]) & (other.times_s <= run.times_s[-1])
    apart_mm = np.hypot(*(run.at(other.times_s[is_shared]) - other.path_mm[is_shared]).T)
    speeds = np.hypot(*other.velocities_mm_s.T)
    is_fast = np.append(speeds, speeds[-1])[is_shared] > REBOUNDS.streak_mm_s
    return int(np.count_nonzero(is_fast & (apart_mm < REBOUNDS.overlap_radii * run.layout.radius_mm))) > 2


def _gaps_mm(evidence: Evidence, run: Run, other: Run, since_s: float) -> list[float]:
    """Return how near two pieces came from this time on, rim to rim, less what a turn or a start says for a touch."""

    def apart_mm(moments_s: Array, places_mm: Array | None = None) -> float:
        shared_s = moments_s[(moments_s >= since_s) & (moments_s <= run.times_s[-1])]
        offsets = run.at(shared_s) - (other.at(shared_s) if places_mm is None else places_mm)
        return float(np.hypot(*offsets.T).min(initial=math.inf)) - 2 * run.layout.radius_mm

    # Two that slide side by side may touch with no turn that a track would show.
    gaps_mm = [apart_mm(np.arange(other.times_s[0], other.times_s[-1], 0.01)) + DISTANCES.path_slack_mm]
    gaps_mm += [apart_mm(moments_s) - DISTANCES.track_end_mm for moments_s in _kicks_s(evidence, other, since_s)]
    if other.times_s[0] >= since_s - SLIDING.unseen_s / 3 and evidence.lay_at(other.track.path_mm[0]):
        setting_off_s = np.linspace(other.times_s[0], other.times_s[1], 5)
        gaps_mm.append(apart_mm(setting_off_s, other.path_mm[0]) - DISTANCES.track_end_mm)
    return gaps_mm


def _logit_at(evidence: Evidence, run: Run, index: int) -> float:
    """Return the log odds that a run which is heading inward at this point had just been beyond the edge.

    The stretch before is followed on, and the stretch after is followed back, each at its own velocity. While it was
    unseen the piece was on one or the other, so the least depth that it reached is min over t of max(on(t), back(t)).
    """
    layout, path, times_s, velocities = run.layout, run.path_mm, run.times_s, run.velocities_mm_s
    error_mm = DISTANCES.path_slack_mm * (1 + evidence.observation.slant(path[index]) / 2)
    if not index:
        if evidence.lay_at(run.track.path_mm[0]) or evidence.is_at_a_hand(path[0], times_s[0]):
            return -math.inf
        came_from = path[0] - velocities[0] * SLIDING.unseen_s / 2
        return (layout.radius_mm - float(depths_mm(layout, came_from))) / error_mm - REBOUNDS.unseen_leaving_cost
    speeds = np.hypot(*velocities.T)
    # A wall gives back less than it gets, so a faster stretch is a track that has passed to another piece.
    if index > 1 and speeds[index : index + 2].min() > speeds[:index].max():
        return -math.inf
    # The turn may lie in the step before this point, or in the step after it.
    least_mm = math.inf
    for last, first in ((index - 1, index), (index, index + 1)):
        moments_s = np.linspace(times_s[last], times_s[first], 9)[:, None]
        back = depths_mm(layout, path[first] + (moments_s - times_s[first]) * velocities[min(first, len(speeds) - 1)])
        on = depths_mm(layout, path[last] + (moments_s - times_s[last]) * velocities[last - 1]) if last else back
        least_mm = min(least_mm, float(np.maximum(on, back).min()))
    return -least_mm / error_mm


def _is_unsteady(run: Run, index: int) -> bool:
    """Whether no two of the next few steps go the same way, as a sliding piece's do and a jumping spot's do not."""
    steps = as_complex(run.velocities_mm_s[index : index + REBOUNDS.steady_steps])
    slower, faster = np.sort(np.abs([steps[1:], steps[:-1]]), axis=0)
    is_aligned = np.abs(np.angle(steps[1:] * steps[:-1].conj())) < math.radians(REBOUNDS.steady_degrees)
    return not (is_aligned & (slower > np.maximum(faster / 4, SLIDING.stopped_mm_s))).any()


def _kicks_s(evidence: Evidence, run: Run, since_s: float) -> list[Array]:
    """Return, for each time that another piece may have turned this one, the moments round then."""
    is_kicked = run.is_kicked & (run.times_s >= since_s)
    if is_kicked.any() and (wall := rebound_in(evidence, run)).logit > 0:
        is_kicked &= np.abs(run.times_s - wall.time_s + SLIDING.unseen_s / 2) > SLIDING.unseen_s
    numbers = np.arange(len(is_kicked))
    return [np.interp(np.linspace(at - 1, at + 1, 9), numbers, run.times_s) for at in np.flatnonzero(is_kicked)]
