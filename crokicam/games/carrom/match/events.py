"""The events of a carrom match."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from crokicam.match.events import Play, RoundEvent, RoundTotals, ShotCorrection, Sighted
from crokicam.match.values import Id, Place, Sentence, Side, Value
from rules.carrom import Foul, Piece

# Twice a full set: a camera's miscount is flagged rather than refused.
PIECE_LIMIT = 42

Pieces = Annotated[tuple[Piece, ...], Field(max_length=PIECE_LIMIT)]


class Coin(Value):
    kind: Piece
    mm: Place
    id: Id | None = None


Coins = Annotated[tuple[Coin, ...], Field(max_length=PIECE_LIMIT)]


class Ruling(Value):
    foul: Foul | None = None
    returned: Pieces = ()  # out of the pockets
    colour: Piece | None = None  # the shooter's, as then known
    reason: Sentence = ""


class Stroke(Play):
    type = "stroke"
    pocketed: Pieces = ()  # in the order that they fell
    off_board: Pieces = ()
    foul: Literal["other"] | None = None  # called by a player
    touched: bool = True  # the striker touched a coin, which matters only at the break
    coins: Coins = ()  # at rest, before any is put back
    ruling: Ruling | None = None

    @property
    def is_seen(self) -> bool:
        return super().is_seen or bool(self.coins)


class Position(Sighted):
    """Every coin on the board, after hands have been at it. The counts are taken as true."""

    type = "position"
    IS_NOTE = True
    coins: Coins


class CorrectStroke(ShotCorrection):
    type = "correct_stroke"
    WHAT = "the change to a stroke"
    SIDED = ("team",)
    team: Side | None = None
    pocketed: Pieces | None = None
    off_board: Pieces | None = None
    foul: Literal["none", "other"] | None = None
    touched: bool | None = None


class TechnicalFoul(RoundEvent):
    """A foul before a turn's first stroke, or by the side not in turn. It costs a coin, and the turn stays."""

    type = "technical_foul"
    WHAT = "the technical foul"
    SIDED = ("team",)
    team: Side


class Sides(RoundEvent):
    """Which team plays white on this board."""

    type = "sides"
    WHAT = "who plays white"
    SIDED = ("white",)
    white: Side


class QueenCovered(RoundEvent):
    """Which colour covered the queen, on a board whose photo came without that."""

    type = "queen_covered"
    WHAT = "who covered the queen"
    colour: Literal["white", "black"]


class FinalPosition(Value):
    """A finished board, as a photo shows it: by colour, as it cannot show who played which."""

    SIDED = ("white",)
    winner: Piece
    coins_left: Annotated[int, Field(ge=0, le=PIECE_LIMIT)]
    covered: bool = False  # the queen, by the winner
    queen_unknown: bool = False  # nobody said who covered her, so the strokes decide
    white: Side | None = None  # the team that is taken to have played white. None for the breaker


class Totals(RoundTotals, Sighted):
    type = "totals"
    SIDED = ("points", "seen_points", "seen_winner", "starter")
    photo: FinalPosition | None = None
    seen_winner: Side | None = None  # as `seen_points`, which are what the board was worth to either side
