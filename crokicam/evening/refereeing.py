"""Rules on observations into a match."""

from __future__ import annotations

from collections.abc import Iterable

from crokicam.match import Match
from crokicam.match.events import EndMatch, Event
from crokicam.referee import Referee, RefereeGame
from crokicam.referee.steps import round_ending
from crokicam.watch.referee import lost_frames
from vision.observation import Observation


class Refereeing:
    """A match with its own referee."""

    def __init__(self, game: RefereeGame, match: Match) -> None:
        self.match, self.referee = match, Referee(game)

    def see(self, observation: Observation) -> None:
        self._add(lost_frames(observation))
        self._add(self.referee.rule_on(observation, lambda: self.match.state))

    def finish(self, observations: Iterable[Observation] = ()) -> Match:
        """Rule on the last observations, and return the match."""
        for observation in observations:
            self.see(observation)
        self._add(self.referee.finish(lambda: self.match.state))
        return self.match

    def _add(self, ruled: Iterable[Event]) -> None:
        for event in ruled:
            self.match.add(event)


def close(game: RefereeGame, match: Match, has_ended_its_round: bool) -> None:
    """Close a match whose players have stopped. It is abandoned unless the rules have ended it."""
    if has_ended_its_round and match.state.play.shots and not match.state.is_over:
        for event in round_ending(game, match.state):
            match.add(event)
    match.add(EndMatch(reason="abandoned"))  # which changes nothing if it is over
