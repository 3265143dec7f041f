"""The JSON that a game gives for its figures and shot maps."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from crokicam.match.views import Point, View

FigureKind = Literal["rate", "mean", "count", "best"]


class Usual(View):
    """A published figure to compare with."""

    value: float
    label: str
    note: str = ""


class MapMark(View):
    layer: str
    mm: Point = Field(description="With the player's seat at negative y.")
    made: bool
    miss_mm: Point | None = Field(default=None, description="Right of and beyond the hole, along the shot's line.")


class Finding(View):
    sentence: str
    evidence: str


class ShotFacts(View):
    """The columns that depend on the game. Those of the other game are null."""

    open: bool | None = None
    own_disc_in_way: bool | None = None
    twenties: int | None = None
    takeouts: int | None = None
    own_coins: int | None = None
    other_coins: int | None = None
    queen: bool | None = None
    run: int | None = Field(default=None, description="Own coins so far in this turn.")
