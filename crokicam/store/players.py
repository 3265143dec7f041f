"""Players and their lasting ids.

Matches hold names. Every name in one is a player, whose id is worked out from the name, so reading writes nothing.
`players.json` holds only what the matches cannot say: players who have been added, renamed, merged or deleted.
"""

from __future__ import annotations

import json
import threading
import uuid
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.home import data_folder
from crokicam.match.names import GUEST, is_player_name, name_key
from crokicam.match.values import Name, Value, checked
from crokicam.text import read_text

FILE_NAME = "players.json"
VERSION = 1
LIMIT_BYTES = 8 << 20
_ID_NAMESPACE = uuid.UUID("6f0c2f4e-63b1-4c0a-9d55-0c7e8a1b2d34")
# The stores of one program take turns to change the file.
_CHANGING = threading.RLock()


class Player(Value):
    id: Name
    name: Name
    merged_ids: tuple[Name, ...] = ()  # of players who turned out to be this one

    @property
    def key(self) -> str:
        return name_key(self.name)

    @property
    def ids(self) -> tuple[str, ...]:
        return self.id, *self.merged_ids


class Roster(Value):
    """The contents of `players.json`."""

    version: int = Field(default=VERSION, ge=1, le=VERSION)
    players: tuple[Player, ...] = ()
    deleted_ids: tuple[Name, ...] = ()  # never given out again

    def with_names(self, names: Iterable[str]) -> list[Player]:
        """Its own players and those that the names stand for, in alphabetical order."""
        by_key = {player.key: player for player in self.players}
        taken = {*self.deleted_ids, *(id for player in self.players for id in player.ids)}
        for name in filter(is_player_name, names):
            if (key := name_key(name)) not in by_key:
                ids = (str(uuid.uuid5(_ID_NAMESPACE, f"{attempt} {key}")) for attempt in count())
                by_key[key] = Player(id=next(id for id in ids if id not in taken), name=name)
        return [by_key[key] for key in sorted(by_key)]

    def named(self, name: str) -> Player:
        """The player that a name stands for, whether or not they have played."""
        name = checked(Player, {"id": "", "name": name}, "Player", "bad_name").name
        if not is_player_name(name):
            raise CrokicamError("bad_name", f"A player needs a name, and {GUEST} is kept for those who have none.")
        return next(player for player in self.with_names([name]) if player.key == name_key(name))

    def with_player(self, player: Player) -> Roster:
        """With this player in place of any who have one of their ids."""
        others = (each for each in self.players if each.id not in player.ids)
        return self.but(players=(*others, player))

    def without(self, player: Player) -> Roster:
        others = tuple(each for each in self.players if each.id != player.id)
        return self.but(players=others, deleted_ids=(*self.deleted_ids, *player.ids))


class PlayerStore:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = data_folder(folder) / FILE_NAME
        self.lock = _CHANGING  # hold it from `load` to `save`

    def load(self) -> Roster:
        if not self.path.exists():
            return Roster()
        try:
            return Roster.model_validate(json.loads(read_text(self.path, LIMIT_BYTES, "list of players")))
        except (ValueError, RecursionError):
            raise CrokicamError(
                "damaged_log",
                f"{self.path}: The list of players is damaged, or was saved by a newer crokicam, and was left as it is."
                " Restore it from a backup, or move it aside: the names in matches become players again.",
            ) from None

    def save(self, roster: Roster) -> None:
        write_whole(self.path, roster.model_dump_json(indent=1).encode())

    def add(self, name: str) -> Player:
        """The player of that name, who stays on the list from now on even with no matches."""
        with self.lock:
            roster = self.load()
            player = roster.named(name)
            if player not in roster.players:
                self.save(roster.with_player(player))
            return player

    def get(self, id: str) -> Player | None:
        """A player who has been added, under their present name. None if they have been deleted."""
        return next((player for player in self.load().players if id in player.ids), None)
