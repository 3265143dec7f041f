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
    """The columns that a game adds to each shot's row. Each game has its own kind, with None for what is unknown."""
