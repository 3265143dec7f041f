"""Who the players are, worked out from the log of changes to them.

Every name in a match is a player, whose id follows from the name, so reading writes nothing. The log holds only what
the matches cannot say: the players who have been added, renamed, merged or deleted.
"""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Literal, NamedTuple

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.match.names import GUEST, is_player_name, name_key
from crokicam.match.undo import taken_back
from crokicam.match.values import Name, Value, checked

_ID_NAMESPACE = uuid.UUID("6f0c2f4e-63b1-4c0a-9d55-0c7e8a1b2d34")

ChangeKind = Literal["listed", "renamed", "merged", "deleted", "undone"]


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


class RosterChange(Value):
    """An entry of the players' log."""

    time_s: float = 0.0  # Unix time
    kind: ChangeKind = "listed"
    was: Player | None = None  # the player who is renamed, merged or deleted
    players: tuple[Player, ...] = ()  # each takes the place of any who have one of their ids
    deleted_ids: tuple[Name, ...] = ()
    first_holders: dict[str, str] = Field(default_factory=dict)  # only in a whole list; as in `Roster`
    undoes: int | None = None  # an earlier entry's number


class Undoable(NamedTuple):
    """The last rename, merge or delete that is in force."""

    number: int  # in the players' log
    change: RosterChange
    was: Player


@dataclass(frozen=True)
class Roster:
    players: tuple[Player, ...] = ()
    deleted_ids: frozenset[str] = frozenset()  # never given out again
    # By a name's first id, the id of the first listed player who had that name. It holds no name itself.
    first_holders: Mapping[str, str] = field(default_factory=dict)
    undoable: Undoable | None = None

    @classmethod
    def of(cls, changes: Sequence[RosterChange]) -> Roster:
        numbered = list(enumerate(changes, 1))
        undone = taken_back((number, change.undoes) for number, change in numbered if change.undoes)
        players: dict[str, Player] = {}
        deleted_ids: set[str] = set()
        first_holders: dict[str, str] = {}
        undoable = None
        for number, change in numbered:
            if number in undone:
                continue
            first_holders |= change.first_holders
            deleted_ids.update(change.deleted_ids)
            for id in (*change.deleted_ids, *(id for player in change.players for id in player.merged_ids)):
                players.pop(id, None)
            for player in change.players:
                players[player.id] = player
                first_holders.setdefault(_id_for(player.key), player.id)
            undoable = Undoable(number, change, change.was) if change.was else undoable
        return cls(tuple(players.values()), frozenset(deleted_ids), first_holders, undoable)

    def as_change(self) -> RosterChange:
        """Return one entry that gives this list, with no history."""
        deleted_ids = tuple(sorted(self.deleted_ids))
        return RosterChange(players=self.players, deleted_ids=deleted_ids, first_holders=dict(self.first_holders))

    def get(self, id: str) -> Player | None:
        """Return the listed player whom this id leads to, through any merges. None if they have been deleted."""
        return self._by_id.get(id)

    def named(self, name: str) -> Player:
        """Return the player that a name stands for now, whether or not they have played."""
        name = checked_name(name)
        return self._by_key.get(name_key(name)) or self._newcomer(name)

    def first_named(self, name: str) -> Player | None:
        """Return the first player who had this name, as they are now, or None if deleted. It is for old records."""
        if not is_player_name(name):
            return None
        first_id = _id_for(name_key(name))
        id = first_id if self._is_taken(first_id) else self.first_holders.get(first_id)
        return self.get(id) if id else self.named(name)

    def with_names(self, names: Iterable[str]) -> list[Player]:
        """Return the roster's players, and those that these names stand for, in alphabetical order."""
        by_key = dict(self._by_key)
        for name in filter(is_player_name, names):
            if (key := name_key(name)) not in by_key:
                by_key[key] = self._newcomer(name)
        return [by_key[key] for key in sorted(by_key)]

    def _newcomer(self, name: str) -> Player:
        ids = (_id_for(name_key(name), attempt) for attempt in count())
        return Player(id=next(id for id in ids if not self._is_taken(id)), name=name)

    def _is_taken(self, id: str) -> bool:
        return id in self._by_id or id in self.deleted_ids

    @cached_property
    def _by_id(self) -> dict[str, Player]:
        return {id: player for player in self.players for id in player.ids}

    @cached_property
    def _by_key(self) -> dict[str, Player]:
        return {player.key: player for player in self.players}


def checked_name(name: str) -> str:
    """Return the name on one line. Refuse one that cannot be a player's."""
    name = checked(Player, {"id": "", "name": name}, "Player", "bad_name").name
    if not is_player_name(name):
        raise CrokicamError("bad_name", f"A player needs a name, and {GUEST} is kept for those who have none.")
    return name


def _id_for(key: str, attempt: int = 0) -> str:
    return str(uuid.uuid5(_ID_NAMESPACE, f"{attempt} {key}"))
