"""Crokinole for the referee: how discs leave the board, and what the log and the board say of a round."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count

from crokicam.games.crokinole.match.events import Disc, Position, Shot
from crokicam.games.crokinole.match.round import Round
from crokicam.games.crokinole.referee import questions
from crokicam.games.crokinole.referee.shots import SIDES, calls_of, disc_of, is_in_play, is_players_word
from crokicam.match import MatchState
from crokicam.match.events import Event, Warn
from crokicam.match.names import mention
from crokicam.match.values import Choice, Question
from crokicam.referee.comparison import Difference, is_at
from crokicam.referee.explanation import Explanation, Kind, Logged
from crokicam.referee.game import Call, Physics, RefereeGame
from crokicam.referee.parameters import DISTANCES
from rules.crokinole import Rules
from rules.layout import Layout
from vision.observation import RestingPiece

State = MatchState[Rules, Round]
# A ditch only fills during a round. One that has lost this many discs, and over half of them, has been swept.
SWEPT_DISCS = 3
# An empty board with an empty ditch ends a round only this near its last shot, as some players tidy as they go.
MOST_SHOTS_MISSED = 4
JOINED_LATE = "Discs were already in play at the first shot seen. 20s made before it are not counted."


class CrokinoleReferee(RefereeGame[Rules, Round]):
    shot_kinds = SIDES
    physics = Physics(
        aiming_mm=12,
        sinking_mm_s=400,
        sink_reach_mm=4,
        unseen_sink_cost=4,
        untracked_sink_mm=4,
        leaving_mm_s=0,
        off_cost=0.2,
        unseen_off_cost=4,
        lifted_in_shot_cost=5,
        seat_cost=3,
    )

    def logged(self, shown: Round) -> list[Logged]:
        in_play = [Logged(d.id, SIDES[d.team], d.mm, is_beyond_doubt=is_players_word(d)) for d in shown.discs]
        off = [*(removal.disc for removal in shown.to_remove), *_still_dismissed(shown)]
        return in_play + [Logged(disc.id, SIDES[disc.team], disc.mm, is_in_play=False) for disc in off]

    def counts(self, piece: RestingPiece, kind: Kind, layout: Layout, state: State) -> bool:
        return is_in_play(piece, layout, state.rules)

    def calls(self, explanation: Explanation, state: State) -> Iterator[Call]:
        return calls_of(explanation, state)

    def question(self, best: Call, other: Call) -> Question:
        return questions.about_difference(best, other)

    def outcomes(self, call: Call) -> tuple[Choice, ...]:
        return questions.outcomes(call)

    def for_side(self, team: int) -> Choice:
        return Choice(f"{mention(team)}'s", fix={"type": "correct_shot", "team": team})

    def unseen_shot(self, team: int, before: int | None) -> Shot:
        return Shot(team=team, before=before)

    def position(self, difference: Difference, shown: Round, state: State, queried: frozenset[int]) -> Iterator[Event]:
        layout, rules, ids = difference.layout, state.rules, count(state.next_piece_id)
        known = {disc.id: disc for disc in shown.discs}
        stayed = {each.id for each in (*(each for each, _ in difference.same), *difference.unseen)}
        kept = [disc.but(moved=False) for disc in shown.discs if disc.id in stayed]
        # Those that were shifted, and those that were ruled off but left where they lay.
        ruled_off = {removal.disc.id for removal in shown.to_remove}
        moved = [
            _disc_again(known.get(each.id), disc_of(piece, each.id, SIDES.index(each.kind), layout, rules, moved=True))
            for each, (piece, _) in (
                *difference.shifted,
                *(pair for pair in difference.same if pair[0].id in ruled_off),
            )
            if each.id is not None and is_in_play(piece, layout, rules)
        ]
        new = [
            disc_of(piece, next(ids), SIDES.index(kind), layout, rules, moved=True) for piece, kind in difference.extra
        ]
        asked = () if state.is_solo else tuple(questions.about_position(difference, new, shown, queried))
        if new and not shown.is_begun and not state.is_solo:
            yield Warn(kind="joined_late", message=JOINED_LATE)
        if moved or new or difference.missing or asked:
            yield Position(round=shown.id, discs=(*kept, *moved, *new), questions=asked)

    def would_end_round(self, call: Call, state: State) -> bool:
        return bool(sum(state.play.shots_left) == 1)

    def round_length(self, rules: Rules) -> int:
        return 2 * rules.shots_each

    def is_a_shot_short(self, state: State) -> bool:
        """Whether one side has had more shots than the other, or just one each is left."""
        first, second = state.play.shots_left
        return bool(first != second or first == 1)

    def is_new_round(
        self, pieces: Sequence[RestingPiece], earlier: Sequence[RestingPiece], layout: Layout, state: State
    ) -> bool:
        """Whether the discs or the ditch have been swept. Players who call a foul take off one colour only."""
        discs = [disc for disc in state.shown.discs if disc.mm]
        if any(is_at(piece, disc.mm) for piece in pieces for disc in discs):
            return False
        had, has = _in_the_ditch(earlier), _in_the_ditch(pieces)
        is_ditch_swept = had - has >= max(SWEPT_DISCS, had / 2)
        if any(piece.logit > 0 and is_in_play(piece, layout, state.rules) for piece in pieces):
            return is_ditch_swept  # the video has cut to a later round
        is_nearly_over = sum(state.shown.shots_left) <= MOST_SHOTS_MISSED
        return len({disc.team for disc in discs}) == 2 or len(discs) > 2 or (is_ditch_swept and is_nearly_over)

    def is_set_up(self, pieces: Sequence[RestingPiece], layout: Layout, state: State) -> bool:
        """Whether at least half of the finished round's discs have gone."""
        left = state.shown.discs
        return 2 * sum(any(is_at(piece, disc.mm) for piece in pieces if piece.logit > 0) for disc in left) <= len(left)

    def signs_of_clearing(self, pieces: Sequence[RestingPiece], layout: Layout, state: State) -> int:
        plain = [piece for piece in pieces if piece.logit > 0]
        has_scorers = any(self.counts(piece, "", layout, state) and not piece.is_hidden for piece in plain)
        return 2 * has_scorers + (_in_the_ditch(pieces) >= SWEPT_DISCS)


def _still_dismissed(shown: Round) -> list[Disc]:
    """Return the discs that a player has taken out of the score, apart from those since added again by hand."""
    added = [disc for disc in shown.discs if is_players_word(disc)]
    return [disc for disc in shown.dismissed if not any(_may_be_one(disc, each) for each in added)]


def _may_be_one(dismissed: Disc, added: Disc) -> bool:
    """Whether a disc that a player added, by its place or by its value alone, may be one that was dismissed."""
    if dismissed.mm and added.mm:
        return math.dist(dismissed.mm, added.mm) < DISTANCES.tap_mm
    return (dismissed.team, dismissed.points) == (added.team, added.points)


def _in_the_ditch(pieces: Sequence[RestingPiece]) -> int:
    return sum(piece.place == "ditch" and piece.logit > 0 for piece in pieces)


def _disc_again(logged: Disc | None, seen: Disc) -> Disc:
    """Return a shifted disc. One as far out as it was has only been turned by a cut, and keeps its value."""
    if (
        logged
        and logged.mm
        and seen.mm
        and abs(math.hypot(*logged.mm) - math.hypot(*seen.mm)) < DISTANCES.same_place_mm
    ):
        return logged.but(mm=seen.mm, moved=True, close=False)
    return seen


GAME = CrokinoleReferee()
