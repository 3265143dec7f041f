"""What a board remembers from one evening to the next."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from crokicam.errors import CrokicamError
from crokicam.files import set_aside_unread, write_whole
from crokicam.games import DEFAULT_GAME, game_named
from crokicam.match.overlay import OverlaySettings
from crokicam.match.settings import rules_for
from crokicam.match.values import Name, Players, Value, checked
from crokicam.text import read_text
from rules.settings import BaseRules

FILE_NAME = "settings.json"
LIMIT_BYTES = 64 * 1024


class BoardSettings(Value):
    model_config = ConfigDict(extra="ignore")

    version: int = Field(default=1, ge=1, le=1)
    board_name: Name = ""
    game: Name = DEFAULT_GAME
    rules: dict[Name, dict[str, Any]] = Field(default_factory=dict)  # by game
    players: tuple[Players, Players] = ((), ())  # of the last match, to offer for the next
    hide_table: bool = False
    hide_overlay: bool = False
    overlay: OverlaySettings = Field(default_factory=OverlaySettings)
    auto_start: bool = True
    keep_footage: bool = True

    @model_validator(mode="before")
    @classmethod
    def _in_any_letter_case(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = {key.lower(): value for key, value in data.items()}
        if isinstance(data.get("game"), str):
            data["game"] = data["game"].lower()
        if isinstance(data.get("rules"), dict):
            data["rules"] = {game.lower(): rules for game, rules in data["rules"].items()}
        return data

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for game in {self.game, *self.rules}:
            self.rules_of(game)
        return self

    def rules_of(self, game: str) -> BaseRules:
        rules: BaseRules = rules_for(game_named(game).match, self.rules.get(game))
        return rules

    def changed(self, **changes: Any) -> BoardSettings:
        return checked(BoardSettings, self.model_dump() | changes, "Settings", "bad_settings")


def remembered_game(home: Path) -> str:
    try:
        return load_settings(home).game
    except CrokicamError:
        return DEFAULT_GAME


def load_settings(home: Path) -> BoardSettings:
    path = home / FILE_NAME
    try:
        return checked(
            BoardSettings, json.loads(read_text(path, LIMIT_BYTES, "settings file")), str(path), "bad_settings"
        )
    except CrokicamError as error:
        if error.kind == "not_found":
            return BoardSettings()
        raise
    except (ValueError, RecursionError) as error:
        raise CrokicamError("bad_settings", f"{path} is not JSON: {error}.") from error


def save_settings(home: Path, settings: BoardSettings) -> None:
    """Write the settings file, but never over one that cannot be read."""
    path = home / FILE_NAME
    try:
        load_settings(home)
    except CrokicamError:
        set_aside_unread(path)
    write_whole(path, settings.model_dump_json(indent=2).encode())
