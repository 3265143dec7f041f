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
    coins: Coins = ()  # at rest, before any is put back
    ruling: Ruling | None = None


class Position(Sighted):
    """Every coin on the board, after hands have been at it. The counts are taken as true."""

    type = "position"
    IS_NOTE = True
    coins: Coins


class CorrectStroke(ShotCorrection):
    type = "correct_stroke"
    SIDED = ("team",)
    team: Side | None = None
    pocketed: Pieces | None = None
    off_board: Pieces | None = None
    foul: Literal["none", "other"] | None = None


class Sides(RoundEvent):
    """Which team plays white on this board."""

    type = "sides"
    SIDED = ("white",)
    white: Side


class Totals(RoundTotals):
    type = "totals"
