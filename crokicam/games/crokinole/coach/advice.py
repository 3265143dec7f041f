"""The best shot in a situation, with its path and what it is for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from crokicam.games.coach import Advice, AimedShot, Goal
from crokicam.games.crokinole.coach.situation import SEAT_DEGREES, turned_point
from crokicam.games.crokinole.coach.trials import HEADING_RAD, SPEED_MM_S, Trials
from crokicam.match.values import Trail
from crokicam.physics import Constants, Slider, simulate
from rules.crokinole.layout import REGULATION

_TRAIL_STEP_S = 1 / 30
_TRIALS = 64
# A shot is named for what it does at least this often.
_OFTEN = 0.3
_MOVED_MM = 1.0


def advice_of(shot: Array, win: float, trials: Trials, seat_degrees: float) -> Advice:
    """Describe a shot that is given in the situation's frame. The advice is in the board's frame."""
    aimed = in_board_frame(shot, seat_degrees)
    lying = [turned_point((x, y), seat_degrees - SEAT_DEGREES) for x, y in trials.situation.mm.tolist()]
    kind, words, goal = purpose_of(shot, trials)
    drawn = in_board_frame(_coming_off(shot, goal, trials) if goal else shot, seat_degrees)
    trails = tuple(_trails(drawn, [Slider(mm) for mm in lying], trials.conditions.constants))
    return Advice(win, aimed, kind, words, goal, trails)


def _coming_off(shot: Array, goal: Goal, trials: Trials) -> Array:
    """Find the nearest shot that meets the goal, which is the shot's usual outcome and not always its exact one."""
    situation, accuracy = trials.situation, trials.conditions.shooter
    wide, hard = (each.ravel() for each in np.meshgrid(np.linspace(-2, 2, 21), np.linspace(-2, 2, 11)))
    shots = np.tile(shot, (len(wide), 1))
    shots[:, HEADING_RAD] += math.radians(accuracy.heading_degrees) * wide
    shots[:, SPEED_MM_S] *= np.exp(accuracy.speed_share * hard)
    outcomes = trials.exactly(shots)
    taken_out = ((outcomes.points[:, 1:] == 0) & ~situation.is_own).sum(axis=1)
    has_ended_so = outcomes.lead > situation.lead if goal.sinks else outcomes.points[:, 0] == goal.stays_for
    is_met = ~outcomes.is_foul & (taken_out >= goal.takes_out) & has_ended_so
    return np.asarray(shots[np.where(is_met, wide**2 + hard**2, np.inf).argmin()]) if is_met.any() else shot


def in_board_frame(shot: Array, seat_degrees: float) -> AimedShot:
    x, y, heading, speed = shot.tolist()
    turn_degrees = seat_degrees - SEAT_DEGREES
    x, y = turned_point((x, y), turn_degrees)
    heading_degrees = math.remainder(math.degrees(heading) + turn_degrees, 360)
    return AimedShot((round(x, 2), round(y, 2)), round(heading_degrees, 3), round(speed, 1))


def _trails(shot: AimedShot, lying: list[Slider], constants: Constants) -> Iterator[Trail]:
    heading = math.radians(shot.heading_degrees)
    velocity = shot.speed_mm_s * math.cos(heading), shot.speed_mm_s * math.sin(heading)
    motion = simulate(REGULATION, [Slider(shot.start_mm, velocity), *lying], constants)
    for piece in sorted({event.piece for event in motion.events}):
        own_times_s = [event.time_s for event in motion.events if event.piece == piece]
        # The moments of the events are among the times, so that the corners of a path are sharp.
        times_s = sorted({*np.arange(0, own_times_s[-1], _TRAIL_STEP_S).tolist(), *motion.times_s})
        points = [(time_s, *motion.mm_at(piece, time_s)) for time_s in times_s if time_s <= own_times_s[-1]]
        yield Trail(points=tuple(points))


def purpose_of(shot: Array, trials: Trials) -> tuple[str, str, Goal | None]:
    """Return a shot's kind, words and goal, from what it often does with the player's errors."""
    situation, outcomes = trials.situation, trials.with_errors(shot[None], _TRIALS)
    fair = ~outcomes.is_foul
    if not fair.any():
        kind = "touch" if (~situation.is_own).any() else "placing"
        return kind, "Give up the disc, and leave the board as it is", None
    sinks = bool(np.mean(outcomes.lead[fair] > situation.lead) > _OFTEN / 2)
    gone = (outcomes.points[fair, 1:] == 0) & ~situation.is_own
    stays = int(np.bincount(outcomes.points[fair, 0]).argmax())
    if situation.is_own.all():
        if sinks or not stays:
            is_direct = np.mean(outcomes.points[fair, 0] == 0) > _OFTEN / 2
            words = "Shoot for the 20" if is_direct else "Knock your own disc in for a 20"
            return "open_twenty", words, Goal(sinks=True)
        return "placing", f"Leave a disc in the {stays}", Goal(stays_for=stays)
    goal = Goal(sinks=True) if sinks else Goal(stays_for=stays)
    ending = ", and go on for the 20" if sinks else f", and stay in the {stays}" if stays else ""
    is_moved = np.abs(outcomes.mm[fair, 1:] - situation.mm).max(axis=2) > _MOVED_MM
    if np.mean((is_moved & situation.is_own).any(axis=1)) > 1 - _OFTEN:
        ending = f" with the help of your own{ending}"
    if np.mean(gone.sum(axis=1) >= 2) > _OFTEN:
        return "double_takeout", f"Take out two discs{ending}", replace(goal, takes_out=2)
    if np.mean(gone.any(axis=1)) > _OFTEN:
        words = f"Take out the disc in the {situation.points[gone.mean(axis=0).argmax()]}{ending}"
        return "takeout_twenty" if sinks else "takeout", words, replace(goal, takes_out=1)
    return "takeout_twenty" if sinks else "touch", f"Touch an opposing disc{ending}", goal
