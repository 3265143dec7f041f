"""Each shot of a round beside the best one, with the choice of shot kept apart from how it was played."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from calibration.arrays import Array
from crokicam.games.coach import Accuracy, Advice, Execution, Fits, ShotAnalysis
from crokicam.games.crokinole.coach.advice import advice_of, in_board_frame, purpose_of
from crokicam.games.crokinole.coach.fits import tracked
from crokicam.games.crokinole.coach.logged import LoggedTurn, result_for, turn_of
from crokicam.games.crokinole.coach.search import REVIEW, best_shot
from crokicam.games.crokinole.coach.situation import SEAT_DEGREES, turned_point
from crokicam.games.crokinole.coach.trials import HEADING_RAD, SPEED_MM_S, Trials
from crokicam.games.crokinole.coach.value import trained
from crokicam.games.crokinole.match.round import Played, Round
from rules.crokinole import Rules
from rules.crokinole.value import RING_POINTS

# A smaller difference in chance than this is within the coach's own error.
WORTH_SHOWING = 0.05
# Of two shots that explain what was seen equally well, one that is better by this much is e times as likely meant.
_PREFERENCE = 0.02
# A slip can be many times a player's usual error, and is no choice of another shot. So errors are taken to follow
# Student's t with this many degrees of freedom, and are looked for out to this many deviations.
_FREEDOM, _WIDEST = 3, 8.0
# Beyond this a round is as good as over, and any shot is as good as another.
_DECIDED = 0.98
# Beyond these, what was meant is too unsure for a figure.
_MOST_STATED_DEGREES, _MOST_STATED_SHARE = 5.0, 0.25
_SHOT_TRIALS = 48
_ANOTHER_PLACE_MM = 15.0


def analyse_round(played: Round, rules: Rules, fits: Fits) -> Iterator[ShotAnalysis]:
    turns = [turn_of(played, number, rules, fits) for number in range(len(played.shots) + 1)]
    shots = (*played.shots, None)
    searched = [_Searched(turn, shot) if turn else None for turn, shot in zip(turns, shots, strict=True)]
    for shot, this, following in zip(played.shots, searched, searched[1:], strict=False):
        if this and following:
            after = following.win if following.turn.team == shot.team else 1 - following.win
            yield this.analysis(played, shot, after)
        elif this and played.complete and shot is played.shots[-1]:
            yield this.analysis(played, shot, result_for(shot.team, played))


class _Searched:
    """A turn, its best shot, and the shot that the player meant."""

    def __init__(self, turn: LoggedTurn, shot: Played | None) -> None:
        self.turn = turn
        # One seed for every turn, so that a review reads the same each time, however the match goes on.
        self._trials = Trials(turn.situation, turn.conditions, trained(), np.random.default_rng(0))
        self._best, self.win = best_shot(self._trials, REVIEW)
        self._execution: Execution | None = None
        self._meant_words = ""
        if shot:
            self._compare(shot)

    def _compare(self, shot: Played) -> None:
        """Work out what was meant. If that is better than what the search found, it is the best shot."""
        launch = tracked(shot).launch(self.turn.conditions.constants.friction_mm_s2)
        if not launch or not launch[2]:
            return
        start_mm, heading, speed = launch
        turn_degrees = SEAT_DEGREES - self.turn.seat_degrees
        seen = np.array([*turned_point(start_mm, turn_degrees), heading + math.radians(turn_degrees), speed])
        meant = _most_likely_meant(seen, self._trials)
        win = float(self._trials.chance_of(meant[None], REVIEW.final_trials)[0])
        left_degrees, harder_share = math.degrees(seen[HEADING_RAD] - meant[HEADING_RAD]), speed / meant[SPEED_MM_S] - 1
        self._execution = Execution(
            in_board_frame(meant, self.turn.seat_degrees), win, left_degrees, float(harder_share)
        )
        self._meant_words = purpose_of(meant, self._trials)[1]
        if win > self.win:
            self._best, self.win = meant, win

    def analysis(self, played: Round, shot: Played, after: float) -> ShotAnalysis:
        best, execution = advice_of(self._best, self.win, self._trials, self.turn.seat_degrees), self._execution
        reached = execution.win if execution else after
        return ShotAnalysis(
            round=played.id,
            shot=shot.id,
            team=shot.team,
            seat=shot.seat,
            lying=tuple((disc.team, disc.mm) for disc in shot.discs_before if disc.mm and disc.points in RING_POINTS),
            before=self.win,
            after=after,
            kind=best.kind,
            best=best,
            execution=execution,
            is_best_better=self.win - reached > WORTH_SHOWING,
            words=self._words(best, after, bool(shot.foul)),
        )

    def _words(self, best: Advice, after: float, is_foul: bool) -> str:
        if min(self.win, after) > _DECIDED or max(self.win, after) < 1 - _DECIDED:
            return "The round was all but decided"
        if not (execution := self._execution):
            return ""
        is_right = self.win - execution.win <= WORTH_SHOWING
        if is_right:
            choice = "The right shot"
        elif self._meant_words != best.words:
            choice = "Not the best shot"
        elif math.dist(execution.meant.start_mm, best.shot.start_mm) > _ANOTHER_PLACE_MM:
            choice = "The right idea from the wrong place"
        else:
            choice = "The right idea with the wrong line or weight"
        if execution.win - after > WORTH_SHOWING:
            fault = _fault(execution, self.turn.conditions.shooter)
            if not fault:
                return f"{choice}, {'but' if is_right else 'and'} it did not come off"
            return f"{choice}, {fault}" if is_right else f"{choice}, and {fault}"
        if after - max(execution.win, self.win - WORTH_SHOWING) > WORTH_SHOWING and not is_foul:
            return f"{choice}, {'and' if is_right else 'but'} it came off"
        return choice


def _fault(execution: Execution, accuracy: Accuracy) -> str:
    """Word the larger of the two errors, each measured against the player's usual one. Empty if both are slight."""
    wide = abs(execution.left_degrees) / accuracy.heading_degrees
    off_weight = abs(execution.harder_share) / accuracy.speed_share
    if max(wide, off_weight) < 0.5:
        return ""
    if off_weight > wide:
        share = abs(execution.harder_share)
        amount = "much" if share > _MOST_STATED_SHARE else f"{share:.0%}"
        return f"{amount} too {'hard' if execution.harder_share > 0 else 'soft'}"
    degrees = max(round(2 * abs(execution.left_degrees)) / 2, 0.5)
    amount = "well" if degrees > _MOST_STATED_DEGREES else f"{degrees:g} degree{'s' * (degrees != 1)}"
    return f"{amount} to the {'left' if execution.left_degrees > 0 else 'right'}"


def _most_likely_meant(seen: Array, trials: Trials) -> Array:
    """Find the shot from the same start that is both good and near to the one that was seen."""
    accuracy = trials.conditions.shooter
    across, along = (np.sinh(np.linspace(-1, 1, count) * np.arcsinh(_WIDEST)) for count in (29, 17))
    wide, hard = (each.ravel() for each in np.meshgrid(across, along))
    shots = np.tile(seen, (len(wide), 1))
    shots[:, HEADING_RAD] -= math.radians(accuracy.heading_degrees) * wide
    shots[:, SPEED_MM_S] /= np.exp(accuracy.speed_share * hard)
    surprise = (_FREEDOM + 2) / 2 * np.log1p((wide**2 + hard**2) / _FREEDOM)
    log_odds = trials.chance_of(shots, _SHOT_TRIALS) / _PREFERENCE - surprise
    return np.asarray(shots[log_odds.argmax()])
