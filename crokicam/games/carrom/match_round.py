"""A carrom board as it stands, and each side's figures over a match."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from crokicam.games.carrom.match_events import Coin
from crokicam.match import rounds as shared
from rules.carrom import Board, Piece, Queen
from rules.carrom.board import COLOURS
from rules.series import Pair, leader


def _names(pieces: Iterable[Piece]) -> list[str]:
    return sorted(piece.value for piece in pieces)


@dataclass(frozen=True, kw_only=True)
class Played(shared.Played):
    pocketed: tuple[Piece, ...]
    off_board: tuple[Piece, ...]
    returned: tuple[Piece, ...]  # all that goes back in the centre: out of the pockets, or from off the board
    colour: Piece | None
    board: Board  # after it

    @property
    def outcome(self) -> str:
        return ", ".join(f"{self.board.left(colour)} {colour}" for colour in COLOURS)

    def as_json(self) -> dict[str, Any]:
        pieces = {"pocketed": self.pocketed, "off_board": self.off_board, "returned": self.returned}
        return super().as_json() | {key: _names(kinds) for key, kinds in pieces.items()}


@dataclass(frozen=True, kw_only=True)
class Round(shared.Round):
    shots: tuple[Played, ...]
    board: Board
    coins: tuple[Coin, ...]  # as last seen
    to_return: tuple[Piece, ...]

    @property
    def colours(self) -> tuple[str | None, ...]:
        return tuple(colour and colour.value for colour in map(self.board.colour_of, (0, 1)))

    @property
    def carries(self) -> Hashable:
        return self.board.white_team

    def tallies(self) -> dict[str, Pair]:
        return {"points": self.points}

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"colours": list(self.colours)}

    def view(self) -> dict[str, Any]:
        return {
            "coins": [coin.model_dump(mode="json") for coin in self.coins],
            "left": {colour.value: self.board.left(colour) for colour in COLOURS},
            "colours": list(self.colours),
            "queen": {"state": self.board.queen.value, "team": self.board.queen_team},
            "dues": list(self.board.dues),
            "to_return": _names(self.to_return),
        }


def stats(rounds: Sequence[Round], team: int) -> dict[str, int | float | None]:
    strokes = [stroke for each in rounds for stroke in each.shots if stroke.team == team]
    return {
        "strokes": len(strokes),
        "own_coins_pocketed": sum(piece == stroke.colour for stroke in strokes for piece in stroke.pocketed),
        "fouls": sum(stroke.foul is not None for stroke in strokes),
        "queens_covered": sum((each.board.queen, each.board.queen_team) == (Queen.COVERED, team) for each in rounds),
        "boards_won": sum(leader(each.points) == team for each in rounds),
    }
