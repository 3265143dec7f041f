"""A carrom board as it stands."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from crokicam.games.carrom.match.events import Coin
from crokicam.match import rounds as shared
from crokicam.match.rounds import Highlight
from rules.carrom import Board, Piece, Queen
from rules.carrom.board import COLOURS
from rules.series import Pair, leader


@dataclass(frozen=True, kw_only=True)
class Played(shared.Played):
    pocketed: tuple[Piece, ...]
    off_board: tuple[Piece, ...]
    returned: tuple[Piece, ...]  # all that goes back in the centre: out of the pockets, or from off the board
    foul_called: bool
    touched: bool
    colour: Piece | None
    board: Board  # after it

    @property
    def outcome(self) -> str:
        return ", ".join(f"{self.board.left(colour)} {colour}" for colour in COLOURS)

    @property
    def took_queen(self) -> bool:
        return Piece.QUEEN in self.pocketed and Piece.QUEEN not in self.returned and not self.foul

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        return (Highlight("queen", self.team),) if self.took_queen else super().highlights


@dataclass(frozen=True)
class QueenState:
    state: Queen
    team: int | None


@dataclass(frozen=True, kw_only=True)
class Round(shared.Round):
    shots: tuple[Played, ...]
    board: Board
    coins: tuple[Coin, ...]  # as last seen
    to_return: tuple[Piece, ...]
    seen_winner: int | None  # by its strokes alone, whatever was typed
    break_tries_left: int | None  # while the break is still to be made, under rules that count tries
    change_ends: bool  # now that it is over
    queen_bonus: Pair  # what she is worth to each side on this board

    @property
    def left(self) -> dict[str, int]:
        return {colour.value: self.board.left(colour) for colour in COLOURS}

    @property
    def queen(self) -> QueenState:
        return QueenState(self.board.queen, self.board.queen_team)

    @property
    def dues(self) -> Pair:
        return self.board.dues

    @property
    def colours(self) -> tuple[str | None, ...]:
        return tuple(colour and colour.value for colour in map(self.board.colour_of, (0, 1)))

    @property
    def carries(self) -> Hashable:
        return self.board.white_team

    @property
    def premises(self) -> str:
        return f"{self.queen_bonus[0]} {self.queen_bonus[1]} {self.board.white_team}"

    def counts_of(self, team: int) -> dict[str, int]:
        strokes = [stroke for stroke in self.shots if stroke.team == team]
        return {
            "strokes": len(strokes),
            "own_coins_pocketed": sum(piece == stroke.colour for stroke in strokes for piece in stroke.pocketed),
            "fouls": sum(stroke.foul is not None for stroke in strokes),
            "queens_covered": self.board.covered_by == team,
            "boards_won": leader(self.points) == team,
        }

    def tallies(self) -> dict[str, Pair | None]:
        return {"points": self.points}
