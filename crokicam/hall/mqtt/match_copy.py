"""The hall's copy of a match that a camera board is refereeing."""

from __future__ import annotations

from crokicam.errors import CrokicamError
from crokicam.games.hall import RoundScore
from crokicam.hall.events import Report
from crokicam.hall.mqtt.messages import Holding, RecordsMessage
from crokicam.hall.results import Scoring
from crokicam.match import Match, MatchState, Record
from crokicam.match.state import Status
from crokicam.store.log import match_from_json


class MatchCopy:
    """Takes each event once and in order, however often and in whatever order they arrive."""

    def __init__(self, holding: Holding) -> None:
        self.holding = holding  # with the highest version that has been heard of
        self.match: Match | None = None

    @property
    def version(self) -> int:
        return self.match.state.version if self.match else 0

    @property
    def is_complete(self) -> bool:
        return self.match is not None and self.version >= self.holding.version

    def hear_of(self, version: int) -> None:
        self.holding = self.holding.model_copy(update={"version": max(version, self.holding.version)})

    def take(self, run: RecordsMessage) -> None:
        """Apply a run of records. One that would leave a gap is dropped, to be asked for again."""
        if self.match is None:
            if run.after == 0:
                match = match_from_json(run.header, run.records)
                if match.state.id != self.holding.match:
                    raise CrokicamError("bad_event", "Its header is another match's.")
                self.match = match
        elif run.after <= self.version:
            for record in run.records[self.version - run.after :]:
                self.match.follow(Record.from_json(record, self.version + 1, self.match.game))


def report_of(state: MatchState, scoring: Scoring, is_reversed: bool) -> Report | None:
    """Return a finished match as its fixture's result. `is_reversed` is true if the board has the sides swapped."""
    if state.status is not Status.FINISHED:
        return None

    def turned(pair: tuple[int, int]) -> tuple[int, int]:
        return (pair[1], pair[0]) if is_reversed else pair

    winner = state.winner if state.winner is None else state.winner ^ is_reversed
    if state.ended == "conceded":
        return Report(result=scoring.forfeit((winner == 1, winner == 0)))
    rounds = []
    for played in state.rounds:
        if played.complete and played.counted:
            tally, totals = (pair and turned(pair) for pair in map(played.tallies().get, ("twenties", "points")))
            rounds.append(RoundScore(awarded=turned(played.awarded), twenties=tally, totals=totals))
    result = scoring.from_rounds(rounds)
    if scoring.counts_games:
        result = result.but(points=turned(state.games_won))
    is_usable = result.winner == winner and not (scoring.needs_winner and winner is None)
    return Report(result=result, is_sure=is_usable and not state.questions)
