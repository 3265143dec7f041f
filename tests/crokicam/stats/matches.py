"""Matches for the statistics' tests."""

from crokicam.games import CARROM, CROKINOLE
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.match import Match
from rules.crokinole import disc_value

SEATS_MM = {2: [(0, -305), (0, 305)], 4: [(0, -305), (-305, 0), (0, 305), (305, 0)]}
HOLE, DITCH = (0, 0), (0, 360)


def crokinole(first="Ann", second="Bo", started=None, **rules):
    sides = [[name for name in side.split(" & ") if name] for side in (first, second)]
    match = Match.start(
        CROKINOLE.match, {"preset": "tournament", "players": 2 * max(1, *map(len, sides))} | rules, sides
    )
    return Match(match.game, match.header.but(started=started)) if started else match


def carrom(first="Ann", second="Bo", **rules):
    sides = [side.split(" & ") for side in (first, second)]
    return Match.start(CARROM.match, {"preset": "tournament", "players": 2 * len(sides[0])} | rules, sides)


def lying(id, team, mm):
    value = disc_value(abs(complex(*mm)), in_hole=mm == HOLE)
    return Disc.valued(id, team, mm, value, moved=True)


def flick(match, to, moves=None, **facts):
    """The next player's shot, which stops at `to` and sends each disc of `moves` to a place. Returns its disc's id."""
    state = match.state
    play, id = state.play, state.next_piece_id
    teams = {disc.id: disc.team for disc in play.discs}
    discs = [lying(id, play.turn, to), *(lying(hit, teams[hit], mm) for hit, mm in (moves or {}).items())]
    facts = {"start_mm": SEATS_MM[state.rules.players][play.seat], "stop_mm": to} | facts
    match.add(Shot(team=play.turn, time_s=4.0 * state.next_shot_id, shooter=id, discs=discs, **facts))
    return id


def strike(match, *pocketed, **facts):
    match.add({"type": "stroke", "time_s": 4.0 * match.state.next_shot_id, "pocketed": pocketed} | facts)


def decided(match, winner):
    """With one round, typed in. None is a draw."""
    match.add({"type": "totals", "points": {0: (20, 5), 1: (5, 20), None: (5, 5)}[winner]})
    match.add({"type": "end_match", "reason": "time_up"})
    return match


def profile_of(statistics, name, game=None):
    return statistics.profile(statistics.find(name).id, game)


def figures_of(statistics, name):
    """By key, as (total, count)."""
    return {figure.key: (figure.total, figure.count) for figure in profile_of(statistics, name).figures}
