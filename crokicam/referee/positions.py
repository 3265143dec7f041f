"""The phases that compare the log with the whole board, and correct the log."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crokicam.match import MatchState
from crokicam.match.events import Event, Sighted
from crokicam.match.rounds import Round
from crokicam.referee.comparison import Difference, Lying, difference, is_at
from crokicam.referee.explanation import Explanation, Kind, Way
from crokicam.referee.game import RefereeGame
from crokicam.referee.memory import Memory, PhaseResult
from crokicam.referee.sides import paint_on
from vision.observation import Observation, RestingBoard


@dataclass(frozen=True)
class Counts:
    """How many pieces of each kind are in play."""

    known: Counter[Kind]
    presumed: Counter[Kind]  # the last ruling counted them, but they have not been seen then or since, or are paint

    def misfit(self, leaves: Counter[Kind]) -> int:
        """Count the pieces by which a ruling that leaves these differs from the board."""
        return (leaves - self.known - self.presumed).total() + (self.known - leaves).total()


def before_a_shot(game: RefereeGame, shot: Explanation, memory: Memory, state: MatchState) -> PhaseResult:
    """Correct the log to the board that the players shot on, which is the true one."""
    return _record(game, _difference_before(game, shot, state), state.play, memory, state)


def after_handling(game: RefereeGame, handling: Explanation, memory: Memory, state: MatchState) -> PhaseResult:
    """Correct the log to the board after handling, where hands are known to have finished.

    That is so when one player sets up a board to practise on, and when pieces that were owed have all been put back.
    """
    if not (state.is_solo or game.awaits_returns(state)):
        return PhaseResult(memory)
    found = _difference_after(game, handling, state)
    if not state.is_solo and (found.missing or found.extra or found.unseen):
        return PhaseResult(memory)
    last = memory.last and replace(memory.last, returned=handling)
    return _record(game, found, state.play, replace(memory, last=last), state)


def after_the_last_shot(game: RefereeGame, memory: Memory, state: MatchState) -> PhaseResult:
    """Check a correction made since a round's last shot against the board that the shot left."""
    last, played = memory.last, state.shown
    if not last or last.is_open(state) or state.round_of(last.id) is not played or game.awaits_returns(state):
        return PhaseResult(memory)
    shot = last.returned or last.weighing.calls[0].explanation
    off_mm = [each.mm for each in game.logged(played) if not each.is_in_play]
    lying = [(piece, kind) for piece, kind in shot.lie_after() if not any(is_at(piece, mm) for mm in off_mm)]
    found = _difference(game, lying, shot.observation.after, shot.observation, played, state)
    unread_mm = [None, *(fate.mm for fate in shot.fates if fate.way in (Way.HIDDEN, Way.CAUGHT))]
    missing = [each for each in found.missing if each.mm not in unread_mm]
    unseen = [*found.unseen, *(each for each in found.missing if each.mm in unread_mm)]
    return _record(game, replace(found, missing=missing, unseen=unseen), played, memory, state)


def counts_before(game: RefereeGame, shot: Explanation, memory: Memory, state: MatchState) -> Counts:
    """Count the pieces in play on the board that a shot was played on."""
    counts = _counts(game, _difference_before(game, shot, state), memory, state)
    # What the reader did not make out may be leaning over a sink, where it seems to lie in it.
    unsure = (fate.kind for fate in shot.fates if fate.before and fate.before.place == "hole" and not fate.before.label)
    return Counts(counts.known, counts.presumed + Counter(unsure))


def counts_after(game: RefereeGame, handling: Explanation, memory: Memory, state: MatchState) -> Counts:
    """Count the pieces in play after some handling."""
    return _counts(game, _difference_after(game, handling, state), memory, state)


def _counts(game: RefereeGame, found: Difference, memory: Memory, state: MatchState) -> Counts:
    """Count the pieces that are seen or hidden, apart from those that the last ruling only presumed."""
    lying = [*(piece for _, piece in (*found.same, *found.shifted)), *found.extra]
    counts = Counter(kind for piece, kind in lying if game.counts(piece, kind, found.layout, state))
    known = counts + Counter(each.kind for each in found.unseen)
    if not memory.last:
        return Counts(known, Counter())
    last = memory.last.observation.after
    doubted = (each for each in found.unseen if not each.is_beyond_doubt)
    unseen = Counter(each.kind for each in doubted if not any(is_at(piece, each.mm) for piece in last.pieces))
    paint = paint_on(last, memory.first_places or (), memory.palette)
    painted = Counter(each.kind for each in found.missing if any(is_at(piece, each.mm) for piece in paint))
    return Counts(known - unseen, unseen + painted)


def logged_counts(game: RefereeGame, state: MatchState) -> Counter[Kind]:
    """Count the pieces that the log has in play."""
    return Counter(each.kind for each in game.logged(state.play) if each.is_in_play)


def _difference_before(game: RefereeGame, shot: Explanation, state: MatchState) -> Difference:
    """Compare the log with the board before a shot, less ruled-off pieces that were fetched during it."""
    off_mm = [each.mm for each in game.logged(state.play) if not each.is_in_play]
    handled = (fate.before for fate in shot.fates if fate.way in (Way.TAKEN, Way.PUT) and fate.before)
    fetched = [piece for piece in handled if any(is_at(piece, mm) for mm in off_mm)]
    lying = [(piece, kind) for piece, kind in shot.lay_before() if piece not in fetched]
    return _difference(game, lying, shot.observation.before, shot.observation, state.play, state)


def _difference_after(game: RefereeGame, handling: Explanation, state: MatchState) -> Difference:
    seen = handling.observation
    return _difference(game, list(handling.lie_after()), seen.after, seen, state.play, state)


def _difference(
    game: RefereeGame, lying: Sequence[Lying], board: RestingBoard, seen: Observation, played: Round, state: MatchState
) -> Difference:
    def counts(each: Lying) -> bool:
        return game.counts(*each, seen.layout, state)

    return difference(game.logged(played), lying, counts, board, seen.layout)


def _record(game: RefereeGame, found: Difference, played: Round, memory: Memory, state: MatchState) -> PhaseResult:
    """Log a difference. A player's word against the camera's is questioned once, and then stands."""
    events = tuple(_timed(event, found.time_s) for event in game.position(found, played, state, memory.queried))
    questions = (question for event in events if isinstance(event, Sighted) for question in event.questions)
    queried = memory.queried.union(question.disc for question in questions if question.disc is not None)
    return PhaseResult(replace(memory, queried=queried), events)


def _timed(event: Event, time_s: float) -> Event:
    """Give an event's questions the time of the reading that they are about."""
    if not isinstance(event, Sighted):
        return event
    return event.but(questions=tuple(question.but(time_s=round(time_s, 3)) for question in event.questions))
