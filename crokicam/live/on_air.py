"""The sections of the server's state that say what the screens show."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from crokicam.coach import chance_of_round
from crokicam.games import game_named
from crokicam.match import MatchState
from crokicam.match.announcements import Announcement
from crokicam.match.banners import Banner, banners_for
from crokicam.match.calls import ShotCall, calls_in
from crokicam.match.scoreboard import Look, Scoreboard, scoreboard_of, with_chance

# A viewer that skips snapshots still finds every banner of a shot that ends a match.
KEPT_BANNERS = 8


class NumberedBanner(Banner):
    serial: int


class Sections(TypedDict):
    scoreboard: Scoreboard
    banners: tuple[NumberedBanner, ...]
    calls: dict[int, ShotCall]
    trail_looks: Sequence[Look]


class OnAir:
    def __init__(self) -> None:
        self._banners: tuple[NumberedBanner, ...] = ()
        self._next_serial = 1

    def forget_banners(self) -> None:
        """Drop the banners so far, which may hold a name that has changed."""
        self._banners = ()

    def sections(
        self, state: MatchState, news: Sequence[Announcement], board_name: str, has_bar: bool = False
    ) -> Sections:
        """Return what the screens show of this state and its news.

        With `has_bar`, the scoreboard has the chance of the round.
        """
        game, shots = game_named(state.game.name).broadcast, state.shown.shots
        fresh = list(enumerate(banners_for(news, state, game), self._next_serial))
        self._next_serial += len(fresh)
        self._banners = (*self._banners, *(NumberedBanner(serial=serial, **dict(each)) for serial, each in fresh))
        self._banners = self._banners[-KEPT_BANNERS:]
        board = scoreboard_of(state, game).model_copy(update={"board": board_name})
        return {
            "scoreboard": with_chance(board, chance_of_round(state)) if has_bar else board,
            "banners": self._banners,
            "calls": calls_in(state, game, [state.shown]),
            "trail_looks": game.trail_looks(state, shots[-1]) if shots else [],
        }
