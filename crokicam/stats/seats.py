"""Who is credited with what in a match."""

from __future__ import annotations

from dataclasses import dataclass

from crokicam.figures.figure import PlayerPart
from crokicam.match import MatchState
from crokicam.match.names import is_player_name, name_key
from crokicam.match.state import Status
from crokicam.stats.views import Outcome

# The kinds of question that ask who plays which colour.
SIDE_QUESTIONS = ("colours", "photo_colours", "white")


@dataclass(frozen=True)
class Seat:
    number: int  # its team's for the first player, and two more for the partner
    name: str  # empty for someone who is not a player
    part: PlayerPart

    @property
    def key(self) -> str:
        return name_key(self.name)


def side_of(state: MatchState, team: int) -> PlayerPart:
    rounds = [played for played in state.rounds if played.counted]
    return PlayerPart(rounds, team, frozenset(range(team, state.rules.players, 2)), is_whole_side=True)


def seats_in(state: MatchState) -> list[Seat]:
    seats = []
    for team, side in enumerate(state.teams):
        whole = side_of(state, team)
        size = max(len(side.players), len(whole.seats))
        for place, name in enumerate((*side.players, "", "")[:size]):
            number = team + 2 * place
            # Two names on a side of a singles match share its results, and its shots are nobody's in particular.
            own = frozenset([number] if size == len(whole.seats) else [])
            part = PlayerPart(whole.rounds, team, own, is_whole_side=size == 1)
            seats.append(Seat(number, name if is_player_name(name) else "", part))
    return seats


def is_waiting(state: MatchState) -> bool:
    """Whether it is still a guess which side played which colour, and so whose shots and result are whose."""
    return bool(state.rounds) and any(asked.question.kind in SIDE_QUESTIONS for asked in state.questions)


def outcome_of(state: MatchState, team: int) -> Outcome:
    if is_waiting(state):
        return "waiting"
    if state.status is not Status.FINISHED:
        return "unfinished"
    return "drawn" if state.winner is None else "won" if state.winner == team else "lost"
