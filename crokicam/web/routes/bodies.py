"""What requests may hold. The table checks the meaning; these check only the shape."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import Path
from pydantic import BaseModel, ConfigDict, Field

from crokicam.match.values import Colour

Point = tuple[float, float]
MatchId = Annotated[str, Path(max_length=100)]


def file_body(media_type: str) -> dict[str, Any]:
    """Return the OpenAPI description of a request whose body is a file."""
    return {"requestBody": {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class NewMatch(Body):
    """Whatever is left out stays as in the last match."""

    game: str | None = None
    players: tuple[list[str], list[str]] | None = Field(None, description="Each side's names.")
    rules: dict[str, Any] | None = Field(None, description="`preset`, `players` (2 or 4) and any other settings.")
    colours: tuple[Colour | None, Colour | None] | None = Field(None, description="Of each side's discs.")


class RulesChange(Body):
    rules: dict[str, Any]
    changes: dict[str, Any]


class Rematch(Body):
    swap_sides: bool = False


class UndoBody(Body):
    event: int | None = Field(None, description="`play.undo.event` of the state. The latest when left out.")


class Paused(Body):
    paused: bool


class SettingsChange(Body):
    board_name: str | None = None
    hide_table: bool | None = Field(None, description="Hide score, shots left and hammer at the table.")
    hide_overlay: bool | None = None
    auto_start: bool | None = Field(None, description="Start a match when both sides have shot in turn.")
    keep_footage: bool | None = Field(None, description="Keep a clip of each shot with its match.")


class Handles(Body):
    points_px: tuple[Point, Point, Point, Point] = Field(description="In the order of `fit.handles_px`.")
