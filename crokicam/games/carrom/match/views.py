"""Carrom's keys in a match's JSON."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from crokicam.games.carrom.match.events import Coin
from crokicam.match.views import MatchView, PlayView, RoundView, ShotView, View
from rules.carrom import Piece, Queen
from rules.series import Pair

SortedPieces = Annotated[tuple[Piece, ...], AfterValidator(lambda pieces: tuple(sorted(pieces)))]
Colours = tuple[Piece | None, ...]


class CarromShotView(ShotView):
    pocketed: SortedPieces
    off_board: SortedPieces
    returned: SortedPieces
    foul_called: bool = Field(description="By a player, whatever else was wrong with the stroke.")
    touched: bool = Field(description="False if the striker is known to have touched no coin.")


class CarromRoundView(RoundView):
    shots: tuple[CarromShotView, ...]
    colours: Colours


class CarromMatchView(MatchView):
    game: Literal["carrom"]
    rounds: tuple[CarromRoundView, ...]


class QueenView(View):
    state: Queen
    team: int | None


class CarromPlayView(PlayView):
    last: CarromShotView | None
    coins: tuple[Coin, ...]
    left: dict[str, int]
    colours: Colours
    queen: QueenView
    dues: Pair
    to_return: SortedPieces
    break_tries_left: int | None = Field(description="Null once the break is made, or if tries are not counted.")
    change_ends: bool = Field(description="The players change ends after this board.")
