"""Telling a flick from handling: a piece runs straight, clear of every hand, from where shots are played."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

import numpy as np

from calibration.arrays import Array, Image
from vision.motion.field import Field
from vision.motion.shapes import Hands, Shape

# A run is this long at least, and is seen within this time.
SHORTEST_RUN_MM = 24.0
LONGEST_RUN_S = 0.25
# No hand carries a piece this far in one frame.
SHORTEST_LEAP_MM = 55.0
# A sliding piece keeps to its line, but repeated or unevenly timed frames move it along the line.
OFF_LINE_MM = 6.0
ALONG_LINE_SHARE = 0.3
# One frame may be repeated or lost.
UNEVEN_STEPS = 2.5
# A carried piece keeps its distance from the hand; a flicked one gains at least this, or is already this far clear.
GAINED_MM = 12.0
CLEAR_MM = 120.0
# A shot starts within this of a lawful place: players are not exact, and neither is a blurred piece.
LAUNCH_SLACK_MM = 25.0
# A flicked piece may travel this far in the shape of the hand before it is seen alone.
UNSEEN_RUN_MM = 90.0
# And this far if shadows or smears tie it to the hand.
HIDDEN_RUN_MM = 240.0
FASTEST_MM_S = 5000.0
# The shot piece may strike another before it has been seen three times. This long is searched for its start.
FIRST_STRIKE_S = 0.2
# A piece takes up to this long to clear the place where it stood.
SETTING_OFF_S = 0.1


@dataclass(frozen=True)
class Glimpse:
    """One frame's overhead view, and what was moving in it."""

    time_s: float
    view: Image
    movers: tuple[Shape, ...]  # on the surface, and no part of a hand
    hands: Hands


@dataclass(frozen=True)
class Flick:
    time_s: float
    mm: Array  # where the piece set off
    velocity_mm_s: Array
    tint: Array  # of the piece that was seen running, which may be one that was struck
    # When and where that piece was last seen, if it ran there straight from `mm`.
    ran_to: tuple[float, Array] | None = None


def find_flick(field: Field, glimpses: Sequence[Glimpse]) -> Flick | None:
    """The flick behind a piece that is running in the last glimpse."""
    for index, run in _runs(field, glimpses):
        step_mm = math.hypot(*run.velocity_mm_s) * min(glimpses[-1].time_s - glimpses[-2].time_s, LONGEST_RUN_S / 2)
        flick = _along_the_run(field, run, UNSEEN_RUN_MM + step_mm)
        # A piece that runs outward is more likely to have been struck than shot.
        ahead = run.mm + run.velocity_mm_s * (glimpses[-1].time_s - run.time_s)
        if not flick or field.depth_mm(ahead) < field.depth_mm(flick.mm):
            flick = _through_a_strike(field, run, glimpses[:index]) or flick
        if flick := flick or _from_a_hand(field, run, glimpses[: index + 1]):
            return _from_first_stir(field, flick, glimpses)
    recent = [
        index for index in range(1, len(glimpses) - 2) if glimpses[-1].time_s - glimpses[index].time_s < FIRST_STRIKE_S
    ]
    return next(filter(None, (_leap(field, *glimpses[index - 1 : index + 2]) for index in recent)), None)


def _leap(field: Field, before: Glimpse, first: Glimpse, second: Glimpse) -> Flick | None:
    """A hard shot that meets something at once is never seen three times in line. It leaps from where it stood."""
    overhead, step_s = first.hands.overhead, second.time_s - first.time_s
    for start, end in permutations(_lone_pieces(field, first), 2):
        leap_mm = math.dist(start, end)
        is_launch = field.launch_gap_mm(start) < LAUNCH_SLACK_MM and field.depth_mm(end) > field.depth_mm(start)
        if not is_launch or not SHORTEST_LEAP_MM < leap_mm < FASTEST_MM_S * step_s:
            continue
        stood, left, landed = (
            overhead.tint_at(g.view, mm) for g, mm in ((before, start), (first, start), (first, end))
        )
        is_same_piece = math.dist(landed, stood) < math.dist(left, stood) / 2
        runs_on = any(OFF_LINE_MM < math.dist(mm, end) < FASTEST_MM_S * step_s for mm in _lone_pieces(field, second))
        is_prompt = step_s < LONGEST_RUN_S / 4
        if is_same_piece and runs_on and is_prompt and first.hands.gap_mm(end) > SHORTEST_LEAP_MM:
            return Flick(first.time_s - step_s, start, (end - start) / step_s, landed)
    return None


def _runs(field: Field, glimpses: Sequence[Glimpse]) -> Iterator[tuple[int, Flick]]:
    """Each free, straight run that ends in the last glimpse, with the index of the glimpse that it starts in."""
    now = glimpses[-1]
    for end in _lone_pieces(field, now):
        for index in range(len(glimpses) - 3, -1, -1):
            then = glimpses[index]
            if now.time_s - then.time_s > LONGEST_RUN_S and index < len(glimpses) - 3:
                break
            for start in _lone_pieces(field, then):
                if _runs_straight(glimpses[index:], start, end) and _gets_clear(then, start, now, end):
                    velocity = (end - start) / (now.time_s - then.time_s)
                    yield (
                        index,
                        Flick(
                            then.time_s, start, velocity, now.hands.overhead.tint_at(now.view, end), (now.time_s, end)
                        ),
                    )


def _lone_pieces(field: Field, glimpse: Glimpse) -> list[Array]:
    return [shape.mm for shape in glimpse.movers if field.radius_mm < shape.width_mm < 3.2 * field.widest_radius_mm]


def _runs_straight(glimpses: Sequence[Glimpse], start: Array, end: Array) -> bool:
    length_mm = math.dist(start, end)
    span_s = glimpses[-1].time_s - glimpses[0].time_s
    if not SHORTEST_RUN_MM < length_mm < FASTEST_MM_S * span_s:
        return False
    # Frames in which nothing moved are left out, and no run goes on through them.
    steps_s = np.diff([glimpse.time_s for glimpse in glimpses])
    if steps_s.max() > min(UNEVEN_STEPS * steps_s.min(), LONGEST_RUN_S / 1.5):
        return False
    heading = (end - start) / length_mm
    axes = np.array([heading, (-heading[1], heading[0])]) / [[ALONG_LINE_SHARE * length_mm], [OFF_LINE_MM]]
    between = glimpses[1:-1]
    seen = 0
    for glimpse in between:
        due = start + (end - start) * (glimpse.time_s - glimpses[0].time_s) / span_s
        seen += any(np.abs(axes @ (shape.mm - due)).max() < 1 for shape in glimpse.movers)
    return 2 * seen > len(between)


def _gets_clear(then: Glimpse, start: Array, now: Glimpse, end: Array) -> bool:
    gap_mm, first_gaps_mm = now.hands.gap_mm(end), (then.hands.gap_mm(start), now.hands.gap_mm(start))
    # A piece that comes straight back off a peg was clear at the start of that run, not at its end.
    return max(gap_mm, min(first_gaps_mm)) > CLEAR_MM or gap_mm > max(*first_gaps_mm, 0) + GAINED_MM


def _along_the_run(field: Field, run: Flick, farthest_mm: float) -> Flick | None:
    """Go back along the run's own line to a place that shots are played from."""
    speed = math.hypot(*run.velocity_mm_s)
    back_s = np.arange(0, farthest_mm, 3.0) / speed
    places = run.mm - back_s[:, None] * run.velocity_mm_s
    gaps = field.launch_gap_mm(places)
    if gaps.min() > LAUNCH_SLACK_MM:
        return None
    nearest = int(np.argmin(gaps))
    return replace(run, time_s=run.time_s - min(float(back_s[nearest]), 2 * LONGEST_RUN_S), mm=places[nearest])


def _from_a_hand(field: Field, run: Flick, earlier: Sequence[Glimpse]) -> Flick | None:
    """A run that is first seen far in counts if it points back at fingers that moved."""
    flick = _along_the_run(field, run, HIDDEN_RUN_MM)
    if flick and any(glimpse.hands.gap_mm(flick.mm) < LAUNCH_SLACK_MM for glimpse in earlier):
        return flick
    return None


def _through_a_strike(field: Field, run: Flick, earlier: Sequence[Glimpse]) -> Flick | None:
    """Go back from mover to mover, for a run that began with a strike."""
    time_s, place = run.time_s, run.mm
    for glimpse in reversed(earlier):
        if run.time_s - glimpse.time_s > FIRST_STRIKE_S or not glimpse.movers:
            break
        step_s = time_s - glimpse.time_s
        near = [shape.mm for shape in glimpse.movers if math.dist(shape.mm, place) < FASTEST_MM_S * step_s]
        if not near:
            break
        before = min(near, key=lambda point: float(field.launch_gap_mm(point)))
        if math.dist(before, place) > OFF_LINE_MM:
            step = Flick(glimpse.time_s, before, (place - before) / step_s, run.tint)
            if flick := _along_the_run(field, step, UNSEEN_RUN_MM + math.dist(before, place)):
                return flick
        time_s, place = glimpse.time_s, before
    return None


def _from_first_stir(field: Field, flick: Flick, glimpses: Sequence[Glimpse]) -> Flick:
    """The place that a piece has just left looks like a moving piece too, which makes its run seem to start late."""
    time_s = flick.time_s
    for earlier, glimpse in reversed(list(pairwise(glimpses))):
        if flick.time_s - SETTING_OFF_S < glimpse.time_s <= flick.time_s:
            if all(math.dist(shape.mm, flick.mm) > 3 * field.widest_radius_mm for shape in glimpse.movers):
                break
            time_s = glimpse.time_s - min(glimpse.time_s - earlier.time_s, SETTING_OFF_S / 3) / 2
    return replace(flick, time_s=time_s)
