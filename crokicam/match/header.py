"""What is fixed when a match starts."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from crokicam.match.values import Moment, Name, Players, Value

JSON_VERSION = 1


class Header(Value):
    version: int = Field(default=JSON_VERSION, ge=1, le=JSON_VERSION)
    id: str = Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
    game: Name
    rules: dict[str, Any]
    started: Moment
    players: tuple[Players, Players] = ((), ())
    board: Name = ""
    practice: bool = False
    play_on: bool = False
