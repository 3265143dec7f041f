"""How the scoreboard is laid over a picture, live or in a published video."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from crokicam.match.values import Name, Value

Position = Literal["top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"]
LONGEST_DELAY_S = 120


class OverlayLook(Value):
    position: Position = "top-left"
    size: float = Field(default=1.0, ge=0.4, le=2.5)
    board: bool = Field(default=False, description="A diagram of the board.")
    banners: bool = True
    cards: bool = Field(default=True, description="A card between rounds.")
    chance: bool = Field(default=False, description="A bar for the simulated chance of the round.")
    event: Name = ""
    stage: Name = ""
    delay_s: float = Field(default=0.0, ge=0, le=LONGEST_DELAY_S)


class OverlayChange(OverlayLook):
    """What the console can set of the live overlay."""

    auto_replay: bool = Field(default=False, description="A highlight starts the instant replay.")


class OverlaySettings(OverlayChange):
    logo: Name = Field(default="", description="Changes with the logo. Empty if there is none.")
