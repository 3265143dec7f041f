"""A match told from its start, with every correction already made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from crokicam.match.announcements import Announcement, announcements_in
from crokicam.match.match import Match
from crokicam.match.rounds import Played
from crokicam.match.state import MatchState

_THE_MATCH = (None, None)  # the subject of its result


@dataclass(frozen=True)
class Milestone:
    """A shot, the end of a round, or an end of the match that no round brought about."""

    shot: Played | None
    state: MatchState  # after it
    announcements: tuple[Announcement, ...]


def history(match: Match) -> Iterator[Milestone]:
    """Yield each milestone of a match, in the order of play."""
    final = match.state
    said: set[tuple[object, ...]] = set()

    def step(shot: Played | None, state: MatchState, round_id: int = 0) -> Milestone:
        start = next((at for at, each in enumerate(state.rounds) if each.id == round_id), 0)
        if not state.is_over:  # a recording may play on into another game
            said.discard(_THE_MATCH)
        news = [each for each in announcements_in(state, start=start) if each.subject not in said]
        said.update(each.subject for each in news)
        return Milestone(shot, state, tuple(each for each in news if shot is None or each.shot == shot.id))

    for played in sorted(final.rounds, key=lambda each: each.id):
        for shot in played.shots:
            yield step(shot, match.state_at(played.id, shot.id), played.id)
        if played.complete:
            yield step(None, match.state_at(played.id), played.id)
    if final.ended:
        said.discard(_THE_MATCH)
        yield step(None, final)
