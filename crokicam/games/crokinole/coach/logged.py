"""The situations of a round, as its log has them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from crokicam.figures.figure import start_of
from crokicam.games.coach import Fits
from crokicam.games.crokinole.coach.situation import SEAT_DEGREES, Conditions, SeatedPosition, turned
from crokicam.games.crokinole.coach.value import features_of, trained
from crokicam.games.crokinole.match.events import Disc
from crokicam.games.crokinole.match.round import Round
from rules.crokinole import Rules
from rules.crokinole.value import RING_POINTS, TWENTY


@dataclass(frozen=True)
class LoggedTurn:
    team: int
    seat_degrees: float
    situation: SeatedPosition
    conditions: Conditions

    def first_side_chance(self) -> float:
        """Estimate the first side's chance from the network alone, with no search."""
        shooters = float(trained().chances(features_of(self.situation, self.conditions))[0])
        return 1 - shooters if self.team else shooters


def turn_of(played: Round, number: int, rules: Rules, fits: Fits) -> LoggedTurn | None:
    """Return the turn after this many shots of a round. None if there is none, or the log lacks its position."""
    earlier, shot = played.shots[:number], played.shots[number] if number < len(played.shots) else None
    is_joined_late = bool(played.shots) and not played.shots[0].on_fresh_board
    if is_joined_late or (earlier and earlier[-1].open is None) or (shot is None and played.complete):
        return None
    seat, discs = (shot.seat, shot.discs_before) if shot else (played.seat, played.discs)
    team = seat % 2
    own_left, other_left = (rules.shots_each - sum(each.team == side for each in earlier) for side in (team, 1 - team))
    if own_left < 1 or any(disc.mm is None for disc in discs):
        return None
    in_play = [disc for disc in discs if disc.points in RING_POINTS]
    if shot:
        lead = sum(each.twenties[team] - each.twenties[1 - team] for each in earlier)
    else:
        # A player may have corrected the total, and the 20s are what is left of it.
        lead = round((played.points[team] - played.points[1 - team] - _margin(in_play, team)) / TWENTY)
    seat_degrees = _seat_degrees(played, number, seat, rules.players)
    situation = SeatedPosition(
        turned(np.array([disc.mm for disc in in_play], float).reshape(-1, 2), SEAT_DEGREES - seat_degrees),
        np.array([disc.points for disc in in_play], int),
        np.array([disc.team == team for disc in in_play], bool),
        lead,
        # If a shot was missed or played out of turn, this is the nearest count that taking turns allows.
        2 * own_left - (other_left < own_left),
    )
    shooter, opponent = (fits.players[each % rules.players].accuracy for each in (seat, seat + 1))
    return LoggedTurn(team, seat_degrees, situation, Conditions(rules, fits.board.constants, shooter, opponent))


def chances_through(played: Round, rules: Rules, fits: Fits) -> Iterator[tuple[int, tuple[float, float]]]:
    """Yield each shot's id with the first side's chance before and after it, where the log knows both."""
    turns = (turn_of(played, number, rules, fits) for number in range(len(played.shots) + 1))
    chances = [turn.first_side_chance() if turn else None for turn in turns]
    if played.complete:
        chances[-1] = result_for(0, played)
    for shot, before, after in zip(played.shots, chances, chances[1:], strict=False):
        if before is not None and after is not None:
            yield shot.id, (before, after)


def result_for(team: int, played: Round) -> float:
    """Score a finished round for a team: 1 for a win, a half for a tie, and 0 for a loss."""
    return 0.5 if played.winner is None else float(played.winner == team)


def _margin(discs: Iterable[Disc], team: int) -> int:
    return sum(disc.points if disc.team == team else -disc.points for disc in discs)


def _seat_degrees(played: Round, number: int, seat: int, players: int) -> float:
    """Find a seat's direction from this shot's start, or else from the latest start, as play goes clockwise."""
    for shot in reversed(played.shots[: number + 1]):
        if start := start_of(shot):
            quadrant = 90 * round(math.degrees(math.atan2(start[1], start[0])) / 90)
            return quadrant - (seat - shot.seat) * 360 / players
    return SEAT_DEGREES
