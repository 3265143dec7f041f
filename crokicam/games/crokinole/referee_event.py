"""A shot's outcome, written up for the log."""

from __future__ import annotations

import math
from itertools import count

from crokicam.games.crokinole.match_events import Disc, Shot
from crokicam.games.crokinole.match_round import Round
from crokicam.games.crokinole.referee_doubts import doubts_about
from crokicam.games.crokinole.referee_shot import Fate, Outcome
from crokicam.games.crokinole.referee_sides import Sides
from crokicam.games.crokinole.referee_stock import SAME_PLACE_MM, entry, points_of, value_at
from crokicam.match import MatchState
from crokicam.watch.game import Action, trail_of
from rules.crokinole import Rules
from vision.crokinole.discs import Place

# A disc that only its track has seen is placed to about this.
TRACK_UNCERTAINTY_MM = 2.5


def shot_event(action: Action, outcome: Outcome, team: int, sides: Sides, state: MatchState[Rules, Round]) -> Shot:
    """The log must already hold every disc that was in play before the shot."""
    rules, ids = state.rules, count(state.next_piece_id)
    idle = {
        disc.id: disc.but(moved=False, left_surface=False, caused_damage=False, found=False)
        for disc in state.play.discs
    }
    entries = {outcome.fates[0]: _entry(action, outcome.fates[0], next(ids), team, rules)}
    for fate in outcome.fates[1:]:
        assert fate.lying
        start = fate.lying
        near = [disc for disc in idle.values() if disc.mm and math.dist(disc.mm, start.mm) < SAME_PLACE_MM]
        if fate.moved and near:
            entries[fate] = _entry(action, fate, near[0].id, idle.pop(near[0].id).team, rules)
        elif fate.moved and start.seen and not start.logged and points_of(start.seen, action.before, rules):
            entries[fate] = _entry(action, fate, next(ids), sides.team_of(start.seen, action.before), rules)
    strays = [
        entry(disc, next(ids), sides.team_of(disc, action.after), action.after, rules, moved=True)
        for disc in outcome.strays
        if points_of(disc, action.after, rules) and disc.place != Place.HOLE and not action.after.hides(disc.mm)
    ]
    struck = [outcome.fates[sum(met.pair)] for met in outcome.contacts if 0 in met.pair]
    shot = Shot(
        team=team,
        time_s=action.play.flick.time_s,
        shooter=entries[outcome.fates[0]].id,
        discs=(*entries.values(), *idle.values(), *strays),
        direct_hit=any(fate in entries and entries[fate].team != team for fate in struck),
        trails=tuple(trail_of(fate.track, disc.id) for fate, disc in entries.items()),
    )
    return shot.but(questions=tuple(doubts_about(shot, action, outcome, entries, rules)))


def _entry(action: Action, fate: Fate, id: int, team: int, rules: Rules) -> Disc:
    has_left = fate.back_s is not None or fate.place == Place.DITCH
    flags = {"moved": True, "left_surface": has_left, "caused_damage": fate.caused_damage}
    if fate.end:
        return entry(fate.end, id, team, action.after, rules, **flags)
    if fate.place == Place.DITCH:
        return Disc(id=id, team=team, points=0).but(**flags)
    mm = (0.0, 0.0) if fate.place == Place.HOLE else fate.mm
    value = value_at(action.after, rules, mm, action.play.overhead.field.radius_mm, fate.place)
    return Disc.valued(id, team, mm, value, TRACK_UNCERTAINTY_MM, **flags)
