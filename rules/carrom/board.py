"""How a carrom board stands between two strokes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from rules.series import Pair

COINS_EACH = 9


class Piece(StrEnum):
    WHITE = "white"
    BLACK = "black"
    QUEEN = "queen"
    STRIKER = "striker"


COLOURS = (Piece.WHITE, Piece.BLACK)


class Queen(StrEnum):
    UP = "up"
    PENDING = "pending"  # pocketed, and to be covered on the next stroke
    COVERED = "covered"


@dataclass(frozen=True)
class Board:
    """The coins and the queen, and what is owed. The default is the opening rosette."""

    whites_down: int = 0
    blacks_down: int = 0
    white_team: int | None = None  # None until the colours are settled
    dues: Pair = (0, 0)  # penalty coins owed, by team
    queen: Queen = Queen.UP
    queen_team: int | None = None  # who pocketed her, if known
    score: Pair = (0, 0)  # in the game before this board, which limits the queen's bonus
    # By the player whose break it is. None once a coin has been touched.
    missed_breaks: int | None = field(default=0, compare=False)

    @property
    def awaits_break(self) -> bool:
        return self.missed_breaks is not None and not (self.whites_down or self.blacks_down) and self.queen is Queen.UP

    @property
    def covered_by(self) -> int | None:
        """The team that is known to have covered the queen."""
        return self.queen_team if self.queen is Queen.COVERED else None

    def colour_of(self, team: int) -> Piece | None:
        return None if self.white_team is None else COLOURS[team != self.white_team]

    def left(self, kind: str) -> int:
        """Count the pieces of one kind that are on the board."""
        counts: dict[str, int] = {
            Piece.WHITE: COINS_EACH - self.whites_down,
            Piece.BLACK: COINS_EACH - self.blacks_down,
            Piece.QUEEN: int(self.queen is Queen.UP),
            Piece.STRIKER: 1,
        }
        return counts[kind]

    def down(self, team: int) -> int:
        colour = self.colour_of(team)
        return 0 if colour is None else COINS_EACH - self.left(colour)

    def moved(self, down: Iterable[Piece] = (), up: Iterable[Piece] = ()) -> Board:
        """Return the board with these coins pocketed and those put back. The queen is for the ruling to place."""
        fallen, risen = list(down), list(up)
        whites, blacks = (fallen.count(colour) - risen.count(colour) for colour in COLOURS)
        return replace(self, whites_down=self.whites_down + whites, blacks_down=self.blacks_down + blacks)

    def with_queen(self, queen: Queen, team: int | None = None) -> Board:
        return replace(self, queen=queen, queen_team=team)
