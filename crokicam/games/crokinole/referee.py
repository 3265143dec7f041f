"""Crokinole for the referee: how discs leave the board, and how an explanation becomes a shot."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from crokicam.games.crokinole import referee_questions as questions
from crokicam.games.crokinole.match_events import Disc, Position, Shot
from crokicam.games.crokinole.match_round import Round
from crokicam.match import MatchState
from crokicam.match.events import Event, Warn
from crokicam.match.values import Choice
from crokicam.referee.comparison import Difference, is_at, is_credible
from crokicam.referee.explanation import Explanation, Fate, Kind, Logged, Way
from crokicam.referee.game import Alternative, Call, Physics, RefereeGame
from crokicam.referee.parameters import COSTS, DISTANCES
from crokicam.referee.runs import Evidence
from rules.crokinole import DiscValue, Rings, Rules, base_radius_mm, disc_value
from rules.crokinole.value import RING_POINTS, TWENTY
from vision.layout import Layout, RoundLayout
from vision.observation import Board, Piece

State = MatchState[Rules, Round]
SIDES = ("first", "second")
# A ditch only fills during a round. One that has lost this many discs, and over half of them, has been swept.
SWEPT_DISCS = 3
# A disc that only its track has seen is placed to about this, in millimetres.
TRACK_UNCERTAINTY_MM = 4.0
# The cost, as in the referee's parameters, of a disc that was read as lying in the hole being a leaner.
PLAINLY_SUNK = 4.0
JOINED_LATE = "Discs were already in play at the first shot seen. 20s made before it are not counted."


class CrokinoleReferee(RefereeGame[Rules, Round]):
    shot_kinds = SIDES
    physics = Physics(
        has_ditch=True,
        aiming_mm=12,
        sinking_mm_s=400,
        sink_reach_mm=4,
        unseen_sink_cost=4,
        leaving_mm_s=0,
        off_cost=0.2,
        unseen_off_cost=4,
        seat_cost=3,
    )

    def logged(self, shown: Round) -> list[Logged]:
        in_play = [Logged(d.id, SIDES[d.team], d.mm, is_players_word=d.margin_mm is None) for d in shown.discs]
        off = [*(removal.disc for removal in shown.to_remove), *shown.dismissed]
        return in_play + [Logged(disc.id, SIDES[disc.team], disc.mm, is_in_play=False) for disc in off]

    def counts(self, piece: Piece, kind: Kind, layout: Layout, state: State) -> bool:
        """A disc in the hole is a 20 that has been counted, or the hole's own paint. One on the line is waiting."""
        is_waiting = layout.launch_gap_mm(piece.mm) < piece.radius_mm - DISTANCES.path_slack_mm
        return not is_waiting and 0 < _value(piece, layout, state.rules).points < TWENTY

    def calls(self, explanation: Explanation, state: State) -> Iterator[Call]:
        yield from self._calls(explanation, state)
        # From most places, a disc that lies in the hole looks much like one that leans into it.
        for index, fate in enumerate(explanation.fates):
            if (
                fate.way is Way.STOPPED
                and (piece := fate.after)
                and explanation.observation.layout.sink_gap_mm(piece.mm) < 0
            ):
                other = replace(piece, place="leaner" if piece.place == "hole" else "hole")
                fates = (*explanation.fates[:index], replace(fate, after=other), *explanation.fates[index + 1 :])
                cost = PLAINLY_SUNK if piece.place == "hole" else math.hypot(*piece.mm) / (piece.uncertainty_mm + 1.5)
                yield from self._calls(
                    replace(explanation, fates=fates, cost=explanation.cost + min(cost, PLAINLY_SUNK)), state
                )

    def _calls(self, explanation: Explanation, state: State) -> Iterator[Call]:
        layout, rules, ids = explanation.observation.layout, state.rules, count(state.next_piece_id)
        idle = list(state.play.discs)
        entries: list[tuple[Fate, Disc]] = []
        for index, fate in enumerate(explanation.fates):
            piece = fate.after if fate.way is Way.FOUND else fate.before
            known = next((disc for disc in idle if index and piece and is_at(piece, disc.mm)), None)
            is_new = (
                piece
                and (is_credible(piece) or fate.way.is_struck)
                and fate.way not in (Way.MISREAD, Way.TAKEN, Way.PUT)
                and self.counts(piece, fate.kind, layout, state)
            )
            if fate.way.is_struck and (not index or known or is_new):
                id, team = (known.id, known.team) if known else (next(ids), SIDES.index(fate.kind))
                entries.append((fate, _struck_disc(fate, id, team, layout, rules)))
                idle = [disc for disc in idle if disc is not known]
            elif piece and is_new and not known:
                entries.append((fate, _disc(piece, next(ids), SIDES.index(fate.kind), layout, rules)))
        # A disc that the log has, but that was gone before the shot, is no target.
        lying = [piece for piece, _ in explanation.lay_before()]
        idle = [
            d
            for d in idle
            if not d.mm
            or d.margin_mm is None
            or any(is_at(p, d.mm) for p in lying)
            or explanation.observation.before.hidden.gap_mm(d.mm) < 0
        ]
        shot = Shot(
            team=explanation.team,
            shooter=entries[0][1].id,
            discs=(
                *(disc for _, disc in entries),
                *(d.but(moved=False, left_surface=False, caused_damage=False, found=False) for d in idle),
            ),
        )
        for direct_hit, cost in _direct_hits(explanation, entries, rules):
            yield _call(explanation, shot.but(direct_hit=direct_hit), entries, cost, rules)

    def alternative(self, best: Call, other: Call) -> Alternative:
        return questions.alternative(best, other)

    def other_verdict(self, call: Call) -> Choice:
        return questions.other_verdict(call)

    def unseen_shot(self, team: int, before: int) -> Shot:
        return Shot(team=team, before=before)

    def position(self, difference: Difference, shown: Round, state: State, queried: frozenset[int]) -> Iterator[Event]:
        layout, rules, ids = difference.layout, state.rules, count(state.next_piece_id)
        known = {disc.id: disc.but(moved=False) for disc in shown.discs}
        dismissed = {disc.id for disc in shown.dismissed}
        kept = [
            known[each.id] for each in (*(each for each, _ in difference.same), *difference.unseen) if each.id in known
        ]
        moved = [
            _disc(piece, each.id or 0, SIDES.index(each.kind), layout, rules, moved=True)
            for each, (piece, kind) in (*difference.shifted, *difference.same)
            if (not is_at(piece, each.mm) or not each.is_in_play)
            and each.id not in dismissed
            and self.counts(piece, kind, layout, state)
        ]
        new = [
            _disc(piece, next(ids), SIDES.index(kind), layout, rules, moved=True) for piece, kind in difference.extra
        ]
        asked = () if state.is_solo else tuple(questions.about_position(difference, new, shown, state, queried))
        if new and not shown.is_begun and not state.is_solo:
            yield Warn(kind="joined_late", message=JOINED_LATE)
        if moved or new or difference.missing or asked:
            yield Position(round=shown.id, discs=(*kept, *moved, *new), questions=asked)

    def would_end_round(self, call: Call, state: State) -> bool:
        return bool(sum(state.play.shots_left) == 1)

    def is_new_round(self, pieces: Sequence[Piece], last: Board | None, layout: Layout, state: State) -> bool:
        """Players who call a foul take off one colour only, and leave the ditch alone."""
        discs = [disc for disc in state.shown.discs if disc.mm]
        lying = [piece for piece in pieces if piece.logit > 0 and self.counts(piece, "", layout, state)]
        if any(is_at(piece, disc.mm) for piece in pieces for disc in discs):
            return False
        had, has = (
            sum(p.place == "ditch" and p.logit > 0 for p in each) for each in (last.pieces if last else (), pieces)
        )
        is_ditch_swept = had - has >= max(SWEPT_DISCS, had * (0.5 if lying else 0.75))
        return is_ditch_swept or (not lying and (len({disc.team for disc in discs}) == 2 or len(discs) > 2))

    def is_set_up(self, pieces: Sequence[Piece], layout: Layout, state: State) -> bool:
        left = state.shown.discs
        return 2 * sum(any(is_at(piece, disc.mm) for piece in pieces if piece.logit > 0) for disc in left) <= len(left)

    def signs_of_clearing(self, pieces: Sequence[Piece], layout: Layout, state: State) -> int:
        plain = [piece for piece in pieces if piece.logit > 0]
        has_scorers = any(self.counts(piece, "", layout, state) and not piece.is_hidden for piece in plain)
        return has_scorers + (sum(piece.place == "ditch" for piece in plain) >= SWEPT_DISCS)


def _value(piece: Piece, layout: Layout, rules: Rules) -> DiscValue:
    assert isinstance(layout, RoundLayout)
    rings, base_mm = Rings(layout.rings_mm, layout.line_widths_mm), base_radius_mm(piece.radius_mm, rules.edge_inset_mm)
    if piece.place == "ditch":
        return DiscValue(0)
    return disc_value(
        math.hypot(*piece.mm), rings, base_mm, in_hole=piece.place == "hole", leaner=piece.place == "leaner"
    )


def _disc(piece: Piece, id: int, team: int, layout: Layout, rules: Rules, **flags: bool) -> Disc:
    return Disc.valued(id, team, piece.mm, _value(piece, layout, rules), piece.uncertainty_mm, **flags)


def _struck_disc(fate: Fate, id: int, team: int, layout: Layout, rules: Rules) -> Disc:
    flags = {"moved": True, "left_surface": fate.came_back or fate.way is Way.OFF, "caused_damage": fate.hit_after}
    if fate.after:
        return _disc(fate.after, id, team, layout, rules, **flags)
    if fate.stop_mm:
        unread = Piece(fate.stop_mm, layout.radius_mm, (0, 0, 0), "", 0, uncertainty_mm=TRACK_UNCERTAINTY_MM)
        return _disc(unread, id, team, layout, rules, **flags)
    points = {Way.SUNK: TWENTY, Way.OFF: 0}.get(fate.way, RING_POINTS[1])
    return Disc(id=id, team=team, points=points, mm=(0, 0) if fate.way is Way.SUNK else None).but(**flags)


def _direct_hits(
    explanation: Explanation, entries: Sequence[tuple[Fate, Disc]], rules: Rules
) -> list[tuple[bool, float]]:
    """Whether the shot disc itself touched an opposing one, and the cost of each answer that is worth weighing."""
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
    ruling = shot.ruled(rules)
    in_play = [disc for disc in shot.discs if disc.id not in ruling.out]
    points = tuple(sum(disc.points for disc in in_play if disc.team == team) for team in (0, 1))
    twenties = tuple(sum(disc.points == TWENTY for disc in in_play if disc.team == team) for team in (0, 1))
    hidden = [disc for fate, disc in entries if fate.way is Way.HIDDEN and disc.id not in ruling.out]
    shot = shot.but(
        ruling=ruling,
        questions=tuple(map(questions.about_hidden, hidden)),
    )
    return Call(
        explanation,
        shot,
        explanation.cost + cost + COSTS.foul * (ruling.foul is not None),
        verdict=(shot.team, ruling.foul, ruling.damage, twenties, points),
        leaves=Counter(SIDES[disc.team] for disc in in_play if disc.points < TWENTY),
        next_team=1 - explanation.team,
        movers=[(fate, disc.id) for fate, disc in entries if disc.moved],
    )


GAME = CrokinoleReferee()
