"""The one wording of a shot, shared by the console, the table, the overlay, the caller and the captions."""

from __future__ import annotations

from collections.abc import Iterable

from pydantic import Field

from crokicam.match.rounds import Played, Round
from crokicam.match.scoreboard import BroadcastGame, DeedKind, Look
from crokicam.match.state import MatchState
from crokicam.match.views import View


class ShotCall(View):
    kind: DeedKind
    headline: str = Field(description='The deed, such as "Foul" or "Double takeout".')
    detail: str = Field(description='Who did it, and any more to say: "Ann: no red disc was touched".')
    look: Look

    @property
    def text(self) -> str:
        return f"{self.headline}, {self.detail}"


def call_of(state: MatchState, game: BroadcastGame, played: Round, shot: Played) -> ShotCall:
    """Word a shot of the round `played`."""
    deed = game.deed(state, played, shot)
    who = shooter_of(state, shot) if deed.team == shot.team else state.name_of(deed.team)
    detail = f"{who}: {'; '.join(deed.notes)}" if deed.notes else who
    return ShotCall(kind=deed.kind, headline=deed.title, detail=detail, look=game.look(state, played, deed.team))


def calls_in(state: MatchState, game: BroadcastGame, rounds: Iterable[Round]) -> dict[int, ShotCall]:
    """Word every shot of these rounds, by the shot's id."""
    return {shot.id: call_of(state, game, played, shot) for played in rounds for shot in played.shots}


def shooter_of(state: MatchState, shot: Played) -> str:
    """Name the player in the shot's seat, or the side if that seat has no name."""
    players, place = state.teams[shot.team].players, shot.seat // 2
    return players[place] if place < len(players) else state.name_of(shot.team)
