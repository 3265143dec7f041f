"""One player at one drill, from its start until they stop. Each set follows the last with no tap."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress

from crokicam.drills.drill import Drill, Set, last_start
from crokicam.drills.views import AttemptView, DrillView, PracticeView
from crokicam.errors import CrokicamError
from crokicam.figures.figure import from_seat
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.match.events import Play, Practice, RemoveShot
from crokicam.practice.bests import bests_in
from crokicam.store import MatchStore
from crokicam.store.practice import NOBODY, PracticeStore, SetResult
from crokicam.store.roster import Player

# A drill that was left running must not swallow the next people's match.
IDLE_LIMIT_S = 15 * 60
# Each event plays the whole round through again, so it is emptied at the end of a set once it is this long.
LONG_ROUND_SHOTS = 200


class PracticeSession:
    """Counts a drill from the camera's events in `match`, which is never stored. One thread at a time uses it."""

    def __init__(self, drill: Drill, player: Player | None, store: PracticeStore) -> None:
        self.drill, self.player, self._store = drill, player, store
        self.match = Match.start(game_named(drill.game).match, practice=True)
        self.match.add(Practice(solo=True))
        self._earlier = store.sets_of(player.ids if player else [NOBODY])
        self._said: dict[int, int] = {}
        self._closed_sets: list[Set] = []  # those whose shots have left the match
        self._saved: list[SetResult] = []
        self._active_s = time.monotonic()

    @property
    def is_abandoned(self) -> bool:
        return time.monotonic() - self._active_s > IDLE_LIMIT_S

    def add_by_hand(self, score: int) -> None:
        self._check(score)
        shot = next(kind for kind in self.match.game.events if issubclass(kind, Play))
        self.match.add(shot())
        self._said[self.match.state.play.shots[-1].id] = score

    def correct(self, shot: int, score: int | None) -> None:
        """Change a shot's score, or with no `score` remove the shot."""
        closed = next((each for each in self._closed_sets if shot in each.scores), None)
        if self.match.state.shot(shot) is None and (closed is None or score is None):
            raise CrokicamError("conflict", "That shot is gone, or its set has been closed.")
        if score is None:
            self.match.add(RemoveShot(shot=shot))
        else:
            self._check(score)
            (closed.scores if closed else self._said)[shot] = score

    def follow(self) -> PracticeView:
        """Count the sets as the match now has them, and save any change."""
        drill, state = self.drill, self.match.state
        self._follow_player()
        progress = drill.progress(self.match, self._said)
        sets = [*self._closed_sets, *progress.sets]
        if progress.sets and sets[-1].complete and len(state.play.shots) >= LONG_ROUND_SHOTS:
            self._closed_sets = sets
            self.match.add(Practice(solo=True))
        results, streak = self._results(sets)
        failure = self._save(results)
        shown = sets[-1] if sets else Set()
        score, best = drill.score_of(shown), bests_in(drill, [*self._earlier, *results[:-1]]).best
        is_better = best is not None and (score < best if drill.lower_is_better else score > best)
        doubted = {asked.shot for asked in state.questions if asked.question.margin_mm is None} - self._said.keys()
        start_mm, stop_mm = last_start(state), state.play.shots[-1].stop_mm if state.play.shots else None
        return PracticeView(
            id=state.id,
            drill=DrillView.model_validate(drill),
            player=self.player.name if self.player else None,
            number=max(len(results), 1),
            attempts=tuple(AttemptView(id=id, score=each, unsure=id in doubted) for id, each in shown.scores.items()),
            score=score,
            complete=shown.complete,
            streak=streak,
            best=best,
            best_streak=bests_in(drill, [*self._earlier, *results]).best_streak,
            is_personal_best=shown.complete and is_better,
            earlier_scores=tuple(result.score for result in results[:-1] if result.complete),
            coins_left=progress.pieces_left,
            target=progress.target,
            targets=progress.targets,
            path=progress.path,
            pieces=progress.pieces,
            last_stop_mm=from_seat(stop_mm, start_mm) if start_mm and stop_mm else None,
            message=failure or progress.message,
        )

    def _follow_player(self) -> None:
        """Take up the player's present name, and after a merge the other player's id and results."""
        if self.player is None:
            return
        # An unreadable list of players must not stop the drill.
        with suppress(CrokicamError), MatchStore(self._store.path.parent) as store:
            player = store.players.get(self.player.id)
            if player and player != self.player:
                earlier = self._store.sets_of(player.ids)
                self.player, self._earlier = player, [each for each in earlier if each.session != self.match.state.id]

    def _check(self, score: int) -> None:
        if not 0 <= score <= self.drill.most:
            raise CrokicamError("bad_event", f"A shot in this drill scores 0 to {self.drill.most}.")

    def _results(self, sets: Sequence[Set]) -> tuple[list[SetResult], int]:
        """Return each set's result, and the present streak, which runs on from one set into the next."""
        state, results, streak = self.match.state, [], 0
        for number, played in enumerate(sets, 1):
            best_streak = 0
            for score in played.scores.values():
                streak = streak + 1 if score else 0
                best_streak = max(best_streak, streak)
            results.append(
                SetResult(
                    session=state.id,
                    number=number,
                    player=self.player.id if self.player else NOBODY,
                    drill=self.drill.key,
                    started=state.started,
                    attempts=len(played.scores),
                    score=self.drill.score_of(played),
                    best_streak=best_streak,
                    complete=played.complete,
                )
            )
        return results, streak

    def _save(self, results: list[SetResult]) -> str:
        """Store the results if they have changed.

        Returns any error's message, as the camera has nobody to raise it to.
        """
        if results != self._saved:
            self._active_s = time.monotonic()
            try:
                self._store.save(self.match.state.id, results)
            except CrokicamError as error:
                return error.message
            self._saved = results
        return ""
