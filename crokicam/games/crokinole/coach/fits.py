"""Fits the board's constants and the players' errors to the tracks of a match."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.games.coach import Fits, FittedPlayer
from crokicam.games.crokinole.match.round import Played, Round
from crokicam.games.crokinole.stats import is_own_disc_in_way
from crokicam.physics.fitting import Estimate, FittedBoard, TrackedShot, fit_board, posterior
from rules.crokinole.layout import HOLE_MM, REGULATION

# A club player, who makes about half of the open 20s. Players are taken to differ from that by a factor, whose
# logarithm has this deviation.
_LOG_DEVIATION = 0.5
HEADING_PRIOR, SPEED_PRIOR = Estimate(1.6, 1.6 * _LOG_DEVIATION), Estimate(0.11, 0.11 * _LOG_DEVIATION)
# A takeout is often aimed off centre on purpose, by about this much.
_MEANT_ASIDE_MM = 8.0
# A shot that is wider than this was meant for something else.
_WIDEST_DEGREES = 10.0
# Errors follow Student's t with this many degrees of freedom, so that a slip or a bad track counts for little.
_FREEDOM = 8


def priors(players: int) -> Fits:
    return Fits(FittedBoard(), (FittedPlayer(HEADING_PRIOR, SPEED_PRIOR),) * players)


@dataclass(frozen=True)
class Misses:
    """A player's errors in one match."""

    degrees: Array
    meant_degrees: Array  # how far off centre each of those may have been aimed on purpose
    speed_shares: Array  # about that match's own mean, since the right speed differs from board to board


def fit(rounds: Sequence[Round], players: int, earlier: Mapping[int, Sequence[Misses]]) -> Fits:
    """Fit the board and each seat's player. `earlier` has each seat's errors in other matches."""
    board, shots = _board_and_shots(rounds)
    pooled = ([_misses(shots, seat, board), *earlier.get(seat, ())] for seat in range(players))
    return Fits(board, tuple(map(_fit_player, pooled)))


def misses_in(rounds: Sequence[Round], seat: int) -> Misses:
    board, shots = _board_and_shots(rounds)
    return _misses(shots, seat, board)


def _board_and_shots(rounds: Sequence[Round]) -> tuple[FittedBoard, list[tuple[Played, TrackedShot]]]:
    shots = [(shot, tracked(shot)) for played in rounds for shot in played.shots if shot.trails]
    return fit_board([track for _, track in shots], REGULATION), shots


def tracked(shot: Played) -> TrackedShot:
    is_at_hole = shot.stop_mm is not None and math.hypot(*shot.stop_mm) < HOLE_MM
    return TrackedShot([trail.points for trail in shot.trails], is_at_hole and shot.twenties[shot.team] > 0)


def _misses(shots: Sequence[tuple[Played, TrackedShot]], seat: int, board: FittedBoard) -> Misses:
    """Measure one seat's errors.

    Heading is judged against the hole, or the opposing disc most nearly aimed at. Speed is judged on open shots.
    """
    misses, log_speeds = [], []
    for shot, track in shots:
        launch = track.launch(board.friction_mm_s2.value) if shot.seat == seat else None
        if not launch or (shot.open and is_own_disc_in_way(shot)):
            continue
        (x, y), heading, speed = launch
        opposing = [disc.mm for disc in shot.discs_before if disc.team != shot.team and disc.mm]
        targets = [complex(mm[0] - x, mm[1] - y) for mm in ([(0.0, 0.0)] if shot.open else opposing)]
        errors = [(abs(math.remainder(heading - np.angle(target), math.tau)), abs(target)) for target in targets]
        error, distance_mm = min(errors, default=(math.pi, 0.0))
        if math.degrees(error) < _WIDEST_DEGREES:
            misses.append((error, 0.0 if shot.open else math.atan2(_MEANT_ASIDE_MM, distance_mm)))
            if shot.open and speed:
                log_speeds.append(math.log(speed))
    errors_degrees, meant_degrees = np.degrees(misses).reshape(-1, 2).T
    return Misses(errors_degrees, meant_degrees, _about_mean(log_speeds))


def _fit_player(matches: Sequence[Misses]) -> FittedPlayer:
    degrees = np.concatenate([each.degrees for each in matches])
    meant_degrees = np.concatenate([each.meant_degrees for each in matches])
    speed_shares = np.concatenate([each.speed_shares for each in matches])
    return FittedPlayer(_deviation(HEADING_PRIOR, degrees, meant_degrees), _deviation(SPEED_PRIOR, speed_shares, 0))


def _about_mean(values: Sequence[float]) -> Array:
    """Return each value's departure from their mean, with Bessel's correction. One value alone shows no spread."""
    if len(values) < 2:
        return np.zeros(0)
    return np.asarray((np.array(values) - np.mean(values)) * math.sqrt(len(values) / (len(values) - 1)))


def _deviation(prior: Estimate, errors: Array, besides: Array | float) -> Estimate:
    """Estimate a player's standard deviation, from errors that each also hold noise of deviation `besides`."""
    if not len(errors):
        return prior
    steps = np.linspace(-4, 4, 81)
    deviations = prior.value * np.exp(_LOG_DEVIATION * steps)
    variances = deviations[:, None] ** 2 + np.square(besides)
    log_likelihoods = -np.log(variances) / 2 - (_FREEDOM + 1) / 2 * np.log1p(errors**2 / (_FREEDOM * variances))
    return posterior(deviations, log_likelihoods.sum(axis=1) - steps**2 / 2, len(errors))
