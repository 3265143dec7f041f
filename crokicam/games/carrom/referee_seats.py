"""Which side sits where. Colours change from board to board, so a side is known by its seat."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from calibration.carrom.board import SIDES
from crokicam.match import MatchState


def seat_at(mm: ArrayLike) -> int:
    return int(np.argmax(SIDES @ np.asarray(mm, float)))


class Seats:
    """The first to shoot is the side whose turn the match says it is."""

    def __init__(self) -> None:
        self._teams: dict[int, int] = {}
        self._last: int | None = None  # the seat of the last stroke

    def team_at(self, seat: int, state: MatchState) -> int:
        self._recall(state)
        across = (seat + 2) % 4
        if seat in self._teams:
            return self._teams[seat]
        if across in self._teams:  # an opponent in singles, a partner in doubles
            return 1 - self._teams[across] if state.rules.players == 2 else self._teams[across]
        if self._teams and state.rules.players == 4:
            return 1 - next(iter(self._teams.values()))
        return int(state.play.turn)

    def note(self, seat: int, team: int) -> None:
        self._teams[seat], self._last = team, seat

    def _recall(self, state: MatchState) -> None:
        """Take the seats from the log after a restart, or when the players correct who broke: they changed ends."""
        shown = state.shown
        if shown.shots and shown.trails and shown.trails[0].points:
            seat = seat_at(shown.trails[0].points[0][1:]) if self._last is None else self._last
            team = shown.shots[-1].team
            if not self._teams or (len(shown.shots) == 1 and self._teams.get(seat) != team):
                self._teams = {seat: team}
