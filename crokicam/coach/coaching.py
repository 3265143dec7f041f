"""Serves the coach's reviews of stored matches and of players, except where they would spoil a match in play."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version

from crokicam.coach.analysis import KindCost, chances_in
from crokicam.coach.analyst import Analyst, Task
from crokicam.coach.views import AnalysisView, CoachedMatch, CoachedPlayer, CostliestKind
from crokicam.drills.drill import Drill
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.games.coach import Exercise
from crokicam.match import Match
from crokicam.practice.bests import DRILLS
from crokicam.stats.seats import is_waiting, seats_in
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore

# Raise it when an analysis changes between releases. A new release starts afresh anyway.
VERSION = 1
# Enough for some hundreds of shots, and few enough to follow a player who improves.
POOLED_MATCHES = 10
# Fewer shots of a kind than this say nothing about a player.
FEWEST_SHOTS = 5


@dataclass(frozen=True)
class InPlay:
    """The match that is being played on the board."""

    id: str
    is_hidden: bool  # its score


class Coaching:
    def __init__(self, store: MatchStore, statistics: Statistics) -> None:
        self.analyst = Analyst(store)
        self._store, self._statistics = store, statistics
        self._switched_on: str | None = None  # a match's id, so that the next match starts without the coach

    def switch(self, match_id: str, is_on: bool, in_play: InPlay | None) -> None:
        """Let the coach speak of the match in play, or stop it."""
        if in_play is None or in_play.id != self._store.whole_id(match_id):
            raise CrokicamError("conflict", "That match is not being played, so the coach needs no switching.")
        if is_on and in_play.is_hidden:
            raise CrokicamError("conflict", "The score is hidden, so the coach waits until the match is over.")
        self._switched_on = in_play.id if is_on else None

    def of_match(self, match_id: str, in_play: InPlay | None) -> CoachedMatch:
        match = self._store.load(match_id)
        is_in_play = in_play is not None and in_play.id == match.state.id
        answer = partial(
            CoachedMatch, version=match.state.version, is_in_play=is_in_play, is_board_in_use=in_play is not None
        )
        if not chances_in(match.state):
            return answer(status="none")
        if in_play and is_in_play and (in_play.is_hidden or self._switched_on != in_play.id):
            return answer(status="hidden" if in_play.is_hidden else "off")
        analysis = self.analyst.analysis_for(self._task_for(match, in_play), is_urgent=True)
        return answer(status=analysis) if isinstance(analysis, str) else answer(status="ready", analysis=analysis)

    def drill_for(self, match_id: str, shot_id: int, in_play: InPlay | None) -> Drill:
        """Make the drill of playing the best shot in the position that this shot was played from."""
        analysis = self.of_match(match_id, in_play).analysis
        coach = game_named(self._store.load(match_id).game.name).coach
        if analysis is None or coach is None:
            raise CrokicamError("conflict", "The coach has no analysis of this match to show. Open its review.")
        shot = next((each for each in analysis.shots if each.shot == shot_id), None)
        if shot is None or shot.best.goal is None:
            raise CrokicamError("conflict", "The coach has no shot to practise in that position.")
        own, *others = shot.best.pieces
        lying = tuple((piece.team == shot.team, piece.points[0][1:]) for piece in others)
        return coach.drill(Exercise(shot.best.words, shot.best.goal, lying, tuple(point[1:] for point in own.points)))

    def of_player(self, name: str, game: str, in_play: InPlay | None) -> CoachedPlayer:
        """Sum up a player's latest matches, leaving out the one in play."""
        latest = self._matches_of(name, game, None, in_play) if game_named(game).coach else []
        # A page asks again and again meanwhile, and loading every match each time would slow the referee.
        if pending := len(self.analyst.unfinished() & {id for id, _, _ in latest}):
            return CoachedPlayer(pending=pending, matches=0, rounds=0, costliest=None)
        matches = rounds = 0
        costs: defaultdict[str, list[KindCost]] = defaultdict(list)
        for id, seat, _ in latest:
            match = self._store.load(id)
            if not any(seat in each.part.seats for each in seats_in(match.state)) or not chances_in(match.state):
                continue
            analysis = self.analyst.analysis_for(self._task_for(match, in_play), is_urgent=False)
            pending += analysis == "working"
            if isinstance(analysis, AnalysisView):
                matches, rounds = matches + 1, rounds + len({shot.round for shot in analysis.shots})
                for cost in (each for each in analysis.costs if each.seat == seat):
                    costs[cost.kind].append(cost)
        return CoachedPlayer(pending=pending, matches=matches, rounds=rounds, costliest=_costliest(costs))

    def _task_for(self, match: Match, in_play: InPlay | None) -> Task:
        """Make the task of analysing a match.

        Only earlier matches are pooled, so that a review reads the same however many are played after it.
        """
        state = match.state
        seats = [] if is_waiting(state) else [seat for seat in seats_in(state) if seat.name and seat.part.seats]
        pooled = {each.number: self._matches_of(each.name, state.game.name, state.id, in_play) for each in seats}
        made_from = (_edition(), state.id, len(match.records), match.records[-1], pooled)
        return Task(
            home=self._store.path.parent,
            match_id=state.id,
            earlier={seat: [(id, seat_then) for id, seat_then, _ in own] for seat, own in pooled.items()},
            stamp=hashlib.sha256(repr(made_from).encode()).hexdigest(),
        )

    def _matches_of(
        self, name: str, game: str, before: str | None, in_play: InPlay | None
    ) -> list[tuple[str, int, str]]:
        """List a player's latest matches, each as its id, their seat, and a stamp of its events."""
        found = self._statistics.matches_of(name, game, POOLED_MATCHES + 1, before)
        others = [(stamp, seat) for stamp, seat in found if in_play is None or stamp.id != in_play.id]
        return [(stamp.id, seat, stamp.of_events) for stamp, seat in others[:POOLED_MATCHES]]


def _costliest(costs: Mapping[str, Sequence[KindCost]]) -> CostliestKind | None:
    kinds = [
        CostliestKind(
            label=own[0].label,
            shots=sum(each.shots for each in own),
            rounds_lost=sum(each.cost for each in own),
            drill=own[0].drill,
            drill_title=DRILLS[own[0].drill].title if own[0].drill else None,
        )
        for own in costs.values()
    ]
    telling = (kind for kind in kinds if kind.shots >= FEWEST_SHOTS and kind.rounds_lost > 0)
    return max(telling, key=lambda kind: kind.rounds_lost, default=None)


@cache
def _edition() -> tuple[int, str]:
    return VERSION, version("crokicam")
