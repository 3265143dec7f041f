"""Writes an explanation down as a crokinole shot."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.games.crokinole.match.round import Round
from crokicam.games.crokinole.referee import questions
from crokicam.match import MatchState
from crokicam.referee.comparison import is_at, is_credible
from crokicam.referee.evidence import Evidence
from crokicam.referee.explanation import Explanation, Fate, Way
from crokicam.referee.game import Call
from crokicam.referee.parameters import BELIEFS, COSTS, DISTANCES
from rules.crokinole import DiscValue, Rules, base_radius_mm, disc_value
from rules.crokinole.layout import rings_of
from rules.crokinole.value import DISC_RADIUS_MM, RING_POINTS, TWENTY
from rules.layout import Layout
from vision.observation import RestingPiece

SIDES = ("first", "second")
# A disc that only its track has seen is placed to about this, in millimetres.
TRACK_UNCERTAINTY_MM = 4.0
# The cost, as in the referee's parameters, of a disc that was read as lying in the hole being a leaner.
PLAINLY_SUNK = 4.0
# The same for one that only the tracker placed, off its centre. From the side, a leaner shows just where a 20 would.
SEEMINGLY_SUNK = 1.5
# Players aim at the other side's discs, so each of their own that a foul shot moves costs this.
OWN_DISC_HIT = 1.0
# With nothing to hit they play softly for the hole, so a disc that then goes off the board costs this.
OPEN_SHOT_OFF = 1.5
# The hole holds one disc, so another in the same shot must have been lifted out at once.
SECOND_TWENTY = 5.0


def calls_of(explanation: Explanation, state: MatchState[Rules, Round]) -> Iterator[Call]:
    """Yield a call for each reading of the hole, of the inner line, and of whether the shot disc made the hit."""
    for reading in (explanation, *_other_readings_at_the_hole(explanation), *_other_reaches(explanation, state)):
        entries = list(_entries(reading, state))
        listed = {disc.id for _, disc in entries}
        idle = (disc for disc in state.play.discs if disc.id not in listed and _is_there(disc, reading))
        at_rest = (disc.but(moved=False, left_surface=False, caused_damage=False, found=False) for disc in idle)
        shot = Shot(team=reading.team, shooter=entries[0][1].id, discs=(*(disc for _, disc in entries), *at_rest))
        for direct_hit, cost in _direct_hits(reading, entries, state.rules):
            yield _call(reading, shot.but(direct_hit=direct_hit), entries, cost, state.rules)


def is_in_play(piece: RestingPiece, layout: Layout, rules: Rules) -> bool:
    """Whether a disc scores where it lies. One in the hole is a 20 already counted, or the hole's own paint."""
    return 0 < value_of(piece, layout, rules).points < TWENTY


def is_players_word(disc: Disc) -> bool:
    """Whether a player gave this disc its value. The camera gives a margin to all but a leaner."""
    return disc.margin_mm is None and not (disc.mm and math.hypot(*disc.mm) < 2 * DISC_RADIUS_MM)


def _entries(explanation: Explanation, state: MatchState[Rules, Round]) -> Iterator[tuple[Fate, Disc]]:
    """Yield the discs that were struck, the shot disc first, and those in play that the log lacks."""
    layout, rules, ids = explanation.observation.layout, state.rules, count(state.next_piece_id)
    shot_disc, *others = explanation.fates
    yield shot_disc, _struck_disc(shot_disc, next(ids), explanation.team, layout, rules)
    logged = list(state.play.discs)
    for fate in others:
        piece = fate.after if fate.way is Way.FOUND else fate.before
        if not piece or fate.way in (Way.MISREAD, Way.TAKEN, Way.PUT):
            continue
        if known := next((disc for disc in logged if is_at(piece, disc.mm)), None):
            logged.remove(known)
            if fate.way.is_struck:
                yield fate, _struck_disc(fate, known.id, known.team, layout, rules)
        elif is_in_play(piece, layout, rules) and fate.way.is_struck:
            yield fate, _struck_disc(fate, next(ids), SIDES.index(fate.kind), layout, rules)
        elif is_in_play(piece, layout, rules) and is_credible(piece):
            yield fate, disc_of(piece, next(ids), SIDES.index(fate.kind), layout, rules)


def _is_there(disc: Disc, explanation: Explanation) -> bool:
    """Whether a logged disc was on the board for this shot. One that was gone is no target."""
    if not disc.mm or is_players_word(disc) or explanation.observation.before.hidden.gap_mm(disc.mm) < 0:
        return True
    return any(is_at(piece, disc.mm) for piece, _ in explanation.lay_before())


def _other_readings_at_the_hole(explanation: Explanation) -> Iterator[Explanation]:
    """Yield the explanation with a 20 read as a leaner, or a leaner as a 20. They look much alike."""
    for index, fate in enumerate(explanation.fates):
        piece = fate.after
        if fate.way is Way.STOPPED and piece and explanation.observation.layout.sink_gap_mm(piece.mm) < 0:
            out_mm = min(math.hypot(*mm) for mm in (piece.mm, *(fate.run.path_mm[-1:] if fate.run else ())))
            off_centre = (out_mm - DISTANCES.same_place_mm) / (piece.uncertainty_mm + 1)
            sunk = SEEMINGLY_SUNK if off_centre > 0 and not piece.label else PLAINLY_SUNK
            cost = sunk if piece.place == "hole" else min(off_centre, PLAINLY_SUNK)
            other = replace(piece, place="leaner" if piece.place == "hole" else "hole")
            yield _read_otherwise(explanation, index, other, max(cost, -COSTS.foul))


def _other_reaches(explanation: Explanation, state: MatchState[Rules, Round]) -> Iterator[Explanation]:
    """Yield the explanation with a disc that only just touches the inner line short of it, or the other way round.

    Its value is the same either way, but with no disc to aim at that decides a foul.
    """
    rings = rings_of(explanation.observation.layout)
    for index, fate in enumerate(explanation.fates if state.rules.play_to_centre else ()):
        if fate.way is Way.STOPPED and (piece := fate.after) and piece.place == "surface":
            base_mm, out_mm = base_radius_mm(piece.radius_mm, state.rules.edge_inset_mm), math.hypot(*piece.mm)
            short_mm = out_mm - (rings.radii_mm[0] + rings.widths_mm[0] / 2 + base_mm)
            # The uncertainty is two standard deviations.
            if (cost := 2 * (short_mm / max(piece.uncertainty_mm, 0.01)) ** 2) < BELIEFS.keep_within:
                scale = 1 - (short_mm + math.copysign(0.1, short_mm)) / out_mm
                moved = replace(piece, mm=(piece.mm[0] * scale, piece.mm[1] * scale))
                yield _read_otherwise(explanation, index, moved, cost)


def _read_otherwise(explanation: Explanation, index: int, piece: RestingPiece, cost: float) -> Explanation:
    """Return the explanation with one of its fates ending in this piece, at this further cost."""
    fates = (
        *explanation.fates[:index],
        replace(explanation.fates[index], after=piece),
        *explanation.fates[index + 1 :],
    )
    return replace(explanation, fates=fates, cost=explanation.cost + cost)


def value_of(piece: RestingPiece, layout: Layout, rules: Rules) -> DiscValue:
    rings, base_mm = rings_of(layout), base_radius_mm(piece.radius_mm, rules.edge_inset_mm)
    if piece.place == "ditch":
        return DiscValue(0)
    return disc_value(
        math.hypot(*piece.mm), rings, base_mm, in_hole=piece.place == "hole", leaner=piece.place == "leaner"
    )


def disc_of(piece: RestingPiece, id: int, team: int, layout: Layout, rules: Rules, **flags: bool) -> Disc:
    return Disc.valued(id, team, piece.mm, value_of(piece, layout, rules), piece.uncertainty_mm, **flags)


def _struck_disc(fate: Fate, id: int, team: int, layout: Layout, rules: Rules) -> Disc:
    """Return a disc that moved, valued where it was read, where its track led, or by how it left."""
    flags = {"moved": True, "left_surface": fate.came_back or fate.way is Way.OFF, "caused_damage": fate.hit_after}
    if fate.after:
        return disc_of(fate.after, id, team, layout, rules, **flags)
    if fate.stop_mm:
        unread = RestingPiece(fate.stop_mm, layout.radius_mm, (0, 0, 0), "", 0, uncertainty_mm=TRACK_UNCERTAINTY_MM)
        return disc_of(unread, id, team, layout, rules, **flags)
    points = {Way.SUNK: TWENTY, Way.OFF: 0}.get(fate.way, RING_POINTS[1])
    return Disc(id=id, team=team, points=points, mm=(0, 0) if fate.way is Way.SUNK else None).but(**flags)


def _direct_hits(
    explanation: Explanation, entries: Sequence[tuple[Fate, Disc]], rules: Rules
) -> list[tuple[bool, float]]:
    """Return whether the shot disc itself touched an opposing one, as each answer worth weighing and its cost."""
    assert explanation.flick
    own = [fate for fate, disc in entries[1:] if disc.moved and disc.team == explanation.team]
    struck = [fate for fate, disc in entries if disc.moved and disc.team != explanation.team and fate.before]
    if not struck or not own:
        return [(bool(struck), 0.0)]
    evidence, runs = Evidence(explanation.observation), [explanation.flick.run, entries[0][0].run]
    paths = [run.path_mm for run in runs if run]
    gaps_mm = [evidence.clearance_mm(fate.before.mm, paths) for fate in struck if fate.before]
    logit = float(np.clip(1 - min(gaps_mm) / COSTS.reach_mm, -COSTS.out_of_reach, COSTS.out_of_reach)) if paths else 0.0
    answers = [(logit >= 0, 0.0), (logit < 0, abs(logit))]
    return answers[:1] if rules.combinations else answers


def _call(
    explanation: Explanation, shot: Shot, entries: Sequence[tuple[Fate, Disc]], cost: float, rules: Rules
) -> Call:
    """Rule on a shot, and add the costs of what players seldom do."""
    ruling = shot.ruled(rules)
    in_play = [disc for disc in shot.discs if disc.id not in ruling.out]
    points = tuple(sum(disc.points for disc in in_play if disc.team == team) for team in (0, 1))
    twenties = tuple(sum(disc.points == TWENTY for disc in in_play if disc.team == team) for team in (0, 1))
    hidden = [disc for fate, disc in entries if fate.way is Way.HIDDEN and disc.id not in ruling.out]
    shot = shot.but(
        ruling=ruling,
        questions=tuple(questions.about_value("hidden", "It stopped out of sight.", disc) for disc in hidden),
    )
    facts = shot.facts()
    leaving = (disc for disc in shot.discs if disc.id in (*ruling.out, *ruling.twenties))
    cost += (COSTS.foul + OWN_DISC_HIT * (len(facts.own_discs_moved) - 1)) * bool(ruling.foul)
    cost += OPEN_SHOT_OFF * (not facts.had_target and shot.discs[0].left_surface)
    cost += SECOND_TWENTY * max(sum(disc.points == TWENTY for disc in shot.discs) - 1, 0)
    return Call(
        explanation,
        shot,
        explanation.cost + cost,
        verdict=(shot.team, ruling.foul, ruling.damage, twenties, points),
        leaves=Counter(SIDES[disc.team] for disc in in_play if disc.points < TWENTY),
        next_team=1 - explanation.team,
        movers=[(fate, disc.id) for fate, disc in entries if disc.moved],
        turns_on_a_hit=bool(ruling.foul),
        to_fetch_mm=[disc.mm for disc in leaving if disc.mm and disc.points],
    )
