"""The ways in which a shot could have begun, and how well each fits what was seen."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.referee.evidence import Evidence
from crokicam.referee.parameters import COSTS, DISTANCES, SLIDING
from crokicam.referee.runs import Run
from rules.layout import Layout
from vision.layout import depths_mm, launch_gaps_mm
from vision.observation import CELL_MM, Point, RestingPiece

# A shot piece is first seen within this of the line.
FARTHEST_UNSEEN_MM = 400


@dataclass(frozen=True)
class Flick:
    """One way that a shot may have begun."""

    piece: RestingPiece | None  # as it stood on the line, unless it was hidden
    mm: Point | None
    time_s: float
    run: Run | None  # the shot piece's
    speed_mm_s: float | None  # as it left the finger
    cost: float
    is_run_plain: bool = False  # something was seen to run straight and well clear of the line, from there
    has_stood: bool = False  # the piece was still on the line before it ran


def flicks_in(evidence: Evidence, aiming_mm: float) -> list[Flick]:
    """Return the best flick of each piece that has left the line, and of a piece that was not seen there."""
    seen, layout = evidence.observation, evidence.layout
    on_the_line = [
        piece
        for piece in seen.before.pieces
        if piece.place == "surface"
        and layout.launch_gap_mm(piece.mm) < DISTANCES.on_the_line_mm
        and all(
            math.dist(piece.mm, after.mm) > DISTANCES.same_place_mm or after.is_hidden for after in seen.after.pieces
        )
    ]
    return [min(_flicks_of(evidence, piece, aiming_mm), key=lambda flick: flick.cost) for piece in (*on_the_line, None)]


def _flicks_of(evidence: Evidence, piece: RestingPiece | None, aiming_mm: float) -> Iterator[Flick]:
    """Yield a flick of this piece along each run that it may have made, and one with no run."""
    others = [other for other in evidence.observation.before.pieces if other is not piece and other.place != "ditch"]
    # A reflection or a fingertip beside the shot piece may be read as a piece, but the run is the nearer one's.
    struck = [
        run
        for other in others
        if (run := evidence.run_from(other.mm))
        and not (piece and math.dist(piece.mm, run.track.path_mm[0]) < math.dist(other.mm, run.track.path_mm[0]))
    ]
    along = [_flick_along(evidence, piece, run, struck, aiming_mm) for run in evidence.runs if run not in struck]
    yield from along
    # What plainly ran from the line is what set things going, whether it was shot or slid.
    if piece or not any(flick.is_run_plain for flick in along):
        yield _unseen_flick(evidence, piece, struck)


def _flick_along(
    evidence: Evidence, piece: RestingPiece | None, run: Run, struck: list[Run], aiming_mm: float
) -> Flick:
    """Work out when and how fast a piece was flicked if it made this run, and the cost of that."""
    layout, first_s = evidence.layout, float(run.times_s[0])
    mm, miss = _origin(layout, piece, run)
    unseen_mm = math.dist(mm, run.path_mm[0])
    speed_mm_s = _speed_at(run, mm) if miss < 1 else None
    first_mm_s = speed_mm_s or math.hypot(*run.velocities_mm_s[0]) or math.inf
    lag_s = min(unseen_mm / first_mm_s, DISTANCES.long_gap_s)
    if unseen_mm < DISTANCES.same_place_mm and speed_mm_s:  # it set off within its first step
        lag_s = math.dist(*run.path_mm[:2]) / speed_mm_s - (float(run.times_s[1]) - first_s)
    time_s = max(first_s - lag_s, evidence.observation.before.time_s)

    is_inside = depths_mm(layout, run.path_mm) > DISTANCES.on_the_line_mm
    has_struck = any(other.times_s[-1] > first_s for other in struck)
    is_along_the_line = launch_gaps_mm(layout, run.path_mm)[is_inside].max(initial=0) < aiming_mm
    is_aiming = is_along_the_line and not has_struck and not (_has_stood(piece) and first_mm_s > SLIDING.aiming_mm_s)
    # What was running by itself before the flick cannot have been struck by it.
    free = (other for other in struck if not evidence.is_at_a_hand(other.path_mm[0], other.times_s[0]))
    is_late = any(other.times_s[0] < time_s - DISTANCES.stood_s for other in free)
    oddness = min(miss**2, 1) + unseen_mm / FARTHEST_UNSEEN_MM
    if not piece:
        oddness += (miss > 1) + (not run.is_straight) + (not evidence.was_handled(mm))
    # Fingers that settle beside a piece can look like its stirring, but its track shows for how long it then waited.
    has_waited = (
        piece is not None and evidence.still_until_s(piece.mm) - evidence.observation.before.time_s > DISTANCES.stood_s
    )
    has_stood = _has_stood(piece) or has_waited
    may_have_settled = time_s - evidence.observation.before.time_s > DISTANCES.settling_s
    cost = 0.0 if has_stood else _unsettled_cost(evidence, None if may_have_settled else mm)
    cost *= 1 - min(piece.still_s / DISTANCES.stood_s, 1) if piece else 1
    cost += COSTS.odd_run * oddness + COSTS.no_progress * (is_aiming + is_late)
    unlike_sliding = _pushed_cost(run) + (
        0 if has_stood else evidence.unseen_cost(mm, run.path_mm[0], time_s, first_mm_s)
    )
    cost += unlike_sliding
    if has_stood:
        is_from_the_line = unseen_mm < FARTHEST_UNSEEN_MM or run.is_long
    else:
        is_from_the_line = miss < 1 and run.is_straight and unlike_sliding < COSTS.pushed / 2
    is_plain = is_from_the_line and not (is_aiming or is_late)
    return Flick(piece, mm if piece or miss < 1 else None, time_s, run, speed_mm_s, cost, is_plain, has_stood)


def _origin(layout: Layout, piece: RestingPiece | None, run: Run) -> tuple[Point, float]:
    """Follow a run back to where it was shot from. Return that place, and the miss: under 1 is a fit."""
    offsets = run.path_mm - run.path_mm[0]
    # A longer stretch gives a better heading, if it is straight.
    far = int((np.hypot(*offsets.T) > SLIDING.heading_mm).argmax()) if run.starts_straight else min(1, len(offsets) - 1)
    back_mm = np.arange(0, FARTHEST_UNSEEN_MM, 4) * bool(far)
    backward = run.path_mm[0] - back_mm[:, None] * offsets[far] / max(math.hypot(*offsets[far]), 1)
    gaps_mm = np.hypot(*(backward - piece.mm).T) if piece else launch_gaps_mm(layout, backward)
    # The farther back it is followed, the less its heading says.
    misses = gaps_mm / (DISTANCES.on_the_line_mm + back_mm / 4)
    nearest = int(misses.argmin()) if piece or misses.min() > 1 else _first_dip(gaps_mm, misses)
    x, y = piece.mm if piece else backward[nearest].tolist()
    return (x, y), float(misses[nearest])


def _has_stood(piece: RestingPiece | None) -> bool:
    return piece is not None and piece.still_s >= DISTANCES.stood_s


def _first_dip(gaps_mm: Array, misses: Array) -> int:
    """Return the index at which a line that is followed backward first crosses a launch line."""
    index = int((misses < 1).argmax())
    while index + 1 < len(gaps_mm) and gaps_mm[index + 1] < gaps_mm[index]:
        index += 1
    return index


def _pushed_cost(run: Run) -> float:
    """Cost of a run being a free slide, by how far its first stretch falls short of the board's deceleration."""
    if not run.slowings:
        return 0.0
    first, friction = run.slowings[0], run.friction_mm_s2
    shortfall = max((1 - SLIDING.friction_share) * friction - first.mm_s2, 0)
    return min((shortfall / first.error_mm_s2) ** 2 / 2, COSTS.pushed)


def _unseen_flick(evidence: Evidence, piece: RestingPiece | None, struck: list[Run]) -> Flick:
    """Work out a flick whose piece has no run. It is timed by what it struck, or by the frames lost."""
    seen = evidence.observation
    cost = 0.0 if _has_stood(piece) else _unsettled_cost(evidence, piece.mm if piece else None)
    cost += COSTS.start_in_gap * (not piece) if evidence.has_long_gap else COSTS.unseen_run / (1 + bool(struck))
    stirs_s = [float(run.times_s[0]) for run in struck or evidence.all_runs]
    if struck:  # the shot piece may have been seen only after its first bounce
        stirs_s += [float(run.times_s[0]) for run in evidence.runs if run.length_mm > DISTANCES.long_run_mm]
    if evidence.has_long_gap:
        gap = max(seen.gaps, key=lambda gap: gap.end_s - gap.start_s)
        time_s = gap.start_s + min(DISTANCES.shot_in_gap_s, (gap.end_s - gap.start_s) / 2)
    else:
        time_s = min(stirs_s, default=(seen.before.time_s + seen.after.time_s) / 2)
    return Flick(piece, piece.mm if piece else None, time_s, None, None, cost, has_stood=_has_stood(piece))


def _unsettled_cost(evidence: Evidence, mm: Point | None) -> float:
    """Cost of a shot whose piece was not seen standing, by how much was moving round its place.

    A piece that is shot stands still first, and so does the hand behind it. One that is slid back does not.
    """
    stirring = evidence.observation.before.stirring
    near = np.hypot(*(stirring.centres_mm - mm).T) < DISTANCES.aiming_hand_mm if mm else np.zeros(0)
    share = float(near.sum()) * CELL_MM**2 / (math.pi * DISTANCES.aiming_hand_mm**2)
    return float(np.interp(share, (0.1, 0.25), (COSTS.unread_start, COSTS.moving_start)))


def _speed_at(run: Run, start_mm: Point) -> float | None:
    """Return a piece's speed as it left the finger, from the first straight stretch of its run.

    With friction a, the distance from the start is d + v t - a t^2 / 2 at time t from the first point. So distance plus
    a t^2 / 2 is a line, which gives d and v, and the speed at the start was sqrt(v^2 + 2 a d).
    """
    first = int(math.dist(run.path_mm[0], start_mm) < DISTANCES.same_place_mm)  # it set off within that step
    times_s, path = (
        run.times_s[first : first + SLIDING.fitted_points],
        run.path_mm[first : first + SLIDING.fitted_points],
    )
    along_mm = np.hypot(*(path - start_mm).T)
    speeds = np.diff(along_mm) / np.diff(times_s).clip(1e-3)
    if not len(speeds) or speeds[0] <= 0:
        return None
    headings = (path - start_mm) @ (1, 1j) / along_mm.clip(1)
    is_straight = np.abs(headings[1:] - headings[:-1]) * along_mm[1:] < DISTANCES.same_place_mm
    count = 1 + max(int(np.cumprod(is_straight & (speeds > 0.7 * np.maximum.accumulate(speeds))).sum()), 1)
    elapsed_s = times_s[:count] - times_s[0]
    speed, offset_mm = np.polyfit(elapsed_s, along_mm[:count] + run.friction_mm_s2 * elapsed_s**2 / 2, 1)
    return math.sqrt(speed**2 + 2 * run.friction_mm_s2 * max(offset_mm, 0))
