"""Crokinole's keys in a match's JSON."""

from __future__ import annotations

from typing import Literal

from pydantic import AliasPath, Field

from crokicam.match.views import MatchView, PlayView, Point, RoundView, ShotView, View
from rules.series import Pair


class CrokinoleShotView(ShotView):
    damage: bool
    twenties: Pair
    points: Pair = Field(description="The round's running totals.")
    open: bool | None = Field(description="No opposing disc was in play.")
    takeouts: int | None = Field(description="Opposing discs that it put out of play.")


class CrokinoleRoundView(RoundView):
    shots: tuple[CrokinoleShotView, ...]
    starter: int | None = Field(validation_alias="known_starter")
    hammer: int | None = Field(validation_alias="known_hammer")
    twenties: Pair
    points_known: bool
    twenties_known: bool
    discs_known: bool = Field(description="Its points are those of its discs and 20s, and not only a typed total.")


class CrokinoleMatchView(MatchView):
    game: Literal["crokinole"]
    rounds: tuple[CrokinoleRoundView, ...]


class DiscView(View):
    id: int
    team: int
    points: int
    mm: Point | None
    touching: str | None
    margin_mm: float | None
    close: bool


class RemovalView(View):
    id: int = Field(validation_alias=AliasPath("disc", "id"))
    team: int = Field(validation_alias=AliasPath("disc", "team"))
    mm: Point | None = Field(validation_alias=AliasPath("disc", "mm"))
    reason: str


class CrokinolePlayView(PlayView):
    last: CrokinoleShotView | None
    discs: tuple[DiscView, ...]
    other_discs: tuple[DiscView, ...] = Field(description="Seen by the last shot or photo in the hole, or out of play.")
    to_remove: tuple[RemovalView, ...]
    points: Pair
    twenties: Pair
    shots_left: Pair
    hammer: int
