"""Crokinole on a scoreboard and in a published video."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from crokicam.games.crokinole.match.game import GAME as MATCH
from crokicam.games.crokinole.match.round import Played, Round
from crokicam.match import MatchState, rounds
from crokicam.match.banners import takeout_title
from crokicam.match.scoreboard import (
    Badge,
    BroadcastGame,
    DrawnPiece,
    Look,
    Merit,
    Shape,
    ShownFigure,
    SideFigures,
    SideLine,
    turning_shot,
)
from rules.crokinole.value import Rings

INNER_MM, MIDDLE_MM, OUTER_MM = Rings().radii_mm
# A little over life size, so that a disc's value can be read.
DRAWN_DISC_MM = 20


def _at(radius_mm: float, degrees: float) -> tuple[float, float]:
    return radius_mm * math.cos(math.radians(degrees)), radius_mm * math.sin(math.radians(degrees))


class CrokinoleBroadcast(BroadcastGame):
    shot_word = "shot"
    fouls: ClassVar = {"no_contact": "No contact", "short_of_centre": "Short of the centre"}
    empty_board = (
        Shape("disc", "rail", 352),
        Shape("disc", "sunk", 343),
        Shape("disc", "surface", 330),
        Shape("disc", "inlay", INNER_MM),
        *(Shape("ring", "line", radius_mm) for radius_mm in (INNER_MM, MIDDLE_MM, OUTER_MM)),
        *(Shape("line", "line", 0, (_at(MIDDLE_MM, angle), _at(OUTER_MM, angle))) for angle in range(45, 360, 90)),
        *(Shape("disc", "rail", 5.5, (_at(INNER_MM, 22.5 + 45 * peg),)) for peg in range(8)),
        Shape("disc", "sunk", 17.5),
    )

    def side(self, state: MatchState, round_id: int, team: int) -> SideFigures:
        own = MATCH.own(state)
        played = own.round(round_id) or own.shown
        twenties, points = played.twenties[team], played.points[team]
        return SideFigures(
            look=_look(state, team),
            figures=(ShownFigure(label="20s", value=twenties), ShownFigure(label="Round", value=points)),
            left=played.shots_left[team],
            pieces=max(own.rules.shots_each, played.shots_left[team]),
            # Between rounds the turn is already the next round's, so the hammer is too.
            badge=Badge(icon="hammer", text="Hammer") if own.play.hammer == team else None,
        )

    def vmix_fields(self, side: SideLine) -> dict[str, str | int]:
        *_, twenties, points = side.figures
        hammer = side.badge.text if side.badge else ""
        return {"points": points.value, "twenties": twenties.value, "discs_left": side.left, "hammer": hammer}

    def pieces(self, state: MatchState) -> Sequence[DrawnPiece]:
        discs = MATCH.own(state).shown.discs
        return [
            DrawnPiece(disc.mm, DRAWN_DISC_MM, _look(state, disc.team), str(disc.points)) for disc in discs if disc.mm
        ]

    def trail_looks(self, state: MatchState, shot: rounds.Played) -> Sequence[Look]:
        played = state.shown
        teams = (played.team_of(trail.piece, shot.id) for trail in shot.trails)
        return [_look(state, shot.team if team is None else team) for team in teams]

    def ratings(self, state: MatchState) -> Mapping[int, Merit]:
        return {id: rating for played in MATCH.own(state).rounds for id, rating in _ratings_in(played)}


def _look(state: MatchState, team: int) -> Look:
    side = state.teams[team]
    look = Look(rgb=side.rgb, notched=team == 1) if side.rgb else Look.unseen(team)
    return look.model_copy(update={"name": side.colour or ""})


def _ratings_in(played: Round) -> Iterator[tuple[int, Merit]]:
    turning = turning_shot(played, [shot.points[0] - shot.points[1] for shot in played.shots])
    for shot in played.shots:
        rating = _rating(shot)
        if shot is turning:
            is_last = shot is played.shots[-1]
            title = "Wins the round" if is_last else "Turns the round"
            rating = Merit(rating.title if rating else title, (rating.merit if rating else 0) + 2 + is_last)
        if rating:
            yield shot.id, rating


def _rating(shot: Played) -> Merit | None:
    takeouts, has_twenty = shot.takeouts or 0, shot.twenties[shot.team] > 0
    if shot.foul or not (has_twenty or takeouts > 1):
        return None
    return Merit(takeout_title(takeouts, has_twenty), 2 * (takeouts + has_twenty)) if takeouts else Merit("Twenty", 1)


GAME = CrokinoleBroadcast()
