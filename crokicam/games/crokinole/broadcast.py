"""Crokinole on a scoreboard and in a published video."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from crokicam.games.crokinole.match.events import Disc
from crokicam.games.crokinole.match.game import GAME as MATCH
from crokicam.games.crokinole.match.round import Played, Round
from crokicam.match import MatchState, rounds
from crokicam.match.calls import shooter_of
from crokicam.match.scoreboard import (
    Badge,
    BroadcastGame,
    Deed,
    DrawnPiece,
    Look,
    Merit,
    Shape,
    ShownFigure,
    SideFigures,
    turning_shot,
)
from rules.crokinole import Foul
from rules.crokinole.layout import HOLE_MM, REGULATION, SURFACE_MM
from rules.crokinole.value import DISC_RADIUS_MM

INNER_MM, MIDDLE_MM, OUTER_MM = REGULATION.rings_mm
# The ditch is drawn narrow, to leave room for the surface.
DRAWN_DITCH_MM, DRAWN_RAIL_MM, DRAWN_PEG_MM = 13, 9, 5.5
# A little over life size, so that a disc's value can be read.
DRAWN_DISC_MM = 20
MULTIPLES = {2: "Double", 3: "Triple", 4: "Quadruple"}
HAMMER = Badge(icon="hammer", text="Hammer", lasts_the_round=True)


def _at(radius_mm: float, degrees: float) -> tuple[float, float]:
    return radius_mm * math.cos(math.radians(degrees)), radius_mm * math.sin(math.radians(degrees))


class CrokinoleBroadcast(BroadcastGame):
    shot_word = "shot"
    piece_radius_mm = DISC_RADIUS_MM
    picture_reach_mm = 1.27 * OUTER_MM
    empty_board = (
        Shape("disc", "rail", SURFACE_MM + DRAWN_DITCH_MM + DRAWN_RAIL_MM),
        Shape("disc", "sunk", SURFACE_MM + DRAWN_DITCH_MM),
        Shape("disc", "surface", SURFACE_MM),
        Shape("disc", "inlay", INNER_MM),
        *(Shape("ring", "line", radius_mm) for radius_mm in (INNER_MM, MIDDLE_MM, OUTER_MM)),
        *(Shape("line", "line", 0, (_at(MIDDLE_MM, angle), _at(OUTER_MM, angle))) for angle in range(45, 360, 90)),
        *(Shape("disc", "rail", DRAWN_PEG_MM, (peg.mm,)) for peg in REGULATION.fixtures),
        Shape("disc", "sunk", HOLE_MM),
    )

    def look(self, state: MatchState, played: rounds.Round, team: int) -> Look:
        return _look(state, team)

    def side(self, state: MatchState, played: rounds.Round, team: int) -> SideFigures:
        assert isinstance(played, Round)
        own = MATCH.own(state)
        points, twenties, left = played.points[team], played.twenties[team], played.shots_left[team]
        # Between rounds the turn is already the next round's, so the hammer is too.
        has_hammer = not state.is_over and own.play.hammer == team
        hammer = HAMMER.text if has_hammer else ""
        return SideFigures(
            running=ShownFigure(label="Points", value=points, caption="this round"),
            others=(ShownFigure(label="20s", value=twenties),),
            left=left,
            pieces=max(own.rules.shots_each, left),
            badge=HAMMER if has_hammer else None,
            values={"points": points, "twenties": twenties, "discs_left": left, "hammer": hammer},
        )

    def deed(self, state: MatchState, played: rounds.Round, shot: rounds.Played) -> Deed:
        assert isinstance(shot, Played)
        return _deed(state, shot)

    def pieces(self, state: MatchState) -> Sequence[DrawnPiece]:
        shown = MATCH.own(state).shown
        in_play = [piece for disc in shown.discs for piece in _drawn(state, disc, is_out=False)]
        return in_play + [piece for each in shown.to_remove for piece in _drawn(state, each.disc, is_out=True)]

    def trail_looks(self, state: MatchState, shot: rounds.Played) -> Sequence[Look]:
        played = state.shown
        teams = (played.team_of(trail.piece, shot.id) for trail in shot.trails)
        return [_look(state, shot.team if team is None else team) for team in teams]

    def ratings(self, state: MatchState) -> Mapping[int, Merit]:
        return {id: rating for played in MATCH.own(state).rounds for id, rating in _ratings_in(played)}


def _look(state: MatchState, team: int) -> Look:
    side = state.teams[team]
    return _shared_look(team, side.rgb, side.colour or "")


@lru_cache(maxsize=16)
def _shared_look(team: int, rgb: tuple[int, int, int] | None, name: str) -> Look:
    """Returns one object for all of a side's discs and trails, of which a video's plan holds thousands."""
    look = Look(rgb=rgb, notched=team == 1) if rgb else Look.unseen(team)
    return look.model_copy(update={"name": name})


def _drawn(state: MatchState, disc: Disc, is_out: bool) -> Iterator[DrawnPiece]:
    """Yields the disc, if its place is known."""
    if disc.mm:
        text = "\N{MULTIPLICATION SIGN}" if is_out else str(disc.points)
        yield DrawnPiece(disc.mm, DRAWN_DISC_MM, _look(state, disc.team), text, is_out, disc.close and not is_out)


def _takeout_title(takeouts: int, with_twenty: bool) -> str:
    words = "Takeout" if takeouts == 1 else f"{MULTIPLES.get(takeouts, 'Multiple')} takeout"
    return f"{words} 20" if with_twenty else words


def _twenties(count: int) -> str:
    return "a 20" if count == 1 else f"{count} 20s"


def _deed(state: MatchState, shot: Played) -> Deed:
    team, other, takeouts = shot.team, 1 - shot.team, shot.takeouts or 0
    own, given = shot.twenties[team], shot.twenties[other]
    notes = [f"{_twenties(given)} for {state.name_of(other)}"] if given else []
    if shot.damage:
        notes.append("a disc bounced back on, and is out")
    if shot.foul:
        return Deed("foul", "Foul", team, [*_foul_notes(state, shot), *notes])
    if own > 1:
        notes.insert(0, _twenties(own))
    if takeouts:
        return Deed(
            "cheer" if takeouts > 1 or own or given else "plain", _takeout_title(takeouts, own > 0), team, notes
        )
    if own:
        return Deed("cheer", "Twenty", team, notes)
    if given:
        return Deed("cheer", "Twenty", other, [f"{shooter_of(state, shot)} knocked in {_twenties(given)}", *notes[1:]])
    return Deed("plain", "Fair shot", team, notes)


def _foul_notes(state: MatchState, shot: Played) -> list[str]:
    opposing = state.teams[1 - shot.team].colour or "opposing"
    if shot.foul == Foul.NO_CONTACT and shot.takeouts:
        return [f"the shot disc itself touched no {opposing} disc"]
    if shot.foul == Foul.NO_CONTACT:
        return [f"no {opposing} disc was touched"]
    return ["short of the centre"] if shot.foul == Foul.SHORT_OF_CENTRE else []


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
    return Merit(_takeout_title(takeouts, has_twenty), 2 * (takeouts + has_twenty)) if takeouts else Merit("Twenty", 1)


GAME = CrokinoleBroadcast()
