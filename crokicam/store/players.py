"""The one list of players, kept as a log beside the matches, so that a change is all or nothing and can be undone."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Literal

from crokicam.errors import CrokicamError
from crokicam.match.names import renamed
from crokicam.match.values import Name, Value
from crokicam.store.database import Database
from crokicam.store.journal import Journal
from crokicam.store.naming import outlines
from crokicam.store.roster import Player, Roster, RosterChange, checked_name
from crokicam.text import read_text

# Where an earlier release kept the list. It is read until the first change, which takes it into the log.
OLD_FILE_NAME = "players.json"
OLD_FILE_LIMIT_BYTES = 8 << 20
_LIST = 1  # the journal's only subject
_CHANGED_SINCE = "The list of players has changed since. Look at it again."


class _OldList(Value):
    version: Literal[1] = 1
    players: tuple[Player, ...] = ()
    deleted_ids: tuple[Name, ...] = ()


class PlayerStore:
    """The list of players, for any thread or program. `Statistics` checks a change against the matches first."""

    def __init__(self, database: Database) -> None:
        self._database, self._old_file = database, database.path.with_name(OLD_FILE_NAME)
        self._journal = Journal(database, "player_changes", ("list", "number", "change"), "list of players")

    def load(self) -> Roster:
        try:
            return _roster_of(self._texts())
        except ValueError:
            raise self._database.damaged("the list of players cannot be read") from None

    def stamp(self) -> str:
        """Return a text that changes whenever the list does, whichever program changed it."""
        query = "SELECT number || substr(change, 1, 40) FROM player_changes ORDER BY list DESC, number DESC LIMIT 1"
        return next((str(stamp) for (stamp,) in self._database.rows(query)), "")

    def get(self, id: str) -> Player | None:
        """Return a player who has been added, under their present name. None if they have been deleted."""
        return self.load().get(id)

    def add(self, name: str) -> Player:
        """Add a player, who then stays on the list even with no matches."""
        return self.add_all([name])[0]

    def add_all(self, names: Sequence[str]) -> list[Player]:
        """Add a player for each name, as `add` does, in one write."""
        roster = self.load()
        if not all(roster.get(roster.named(name).id) for name in names):
            with self._writing() as roster:
                self._list(roster, roster.with_names(map(checked_name, names)))
            roster = self.load()
        return [roster.named(name) for name in names]

    def rename(self, player: Player, name: str) -> Player:
        after = player.but(name=checked_name(name))
        self._change(RosterChange(kind="renamed", was=player, players=(after,)), [player])
        return after

    def merge(self, player: Player, kept: Player) -> Player:
        """Merge `player` into `kept`, so that the first one's id leads to the second."""
        after = kept.but(merged_ids=(*kept.merged_ids, *player.ids))
        self._change(RosterChange(kind="merged", was=player, players=(after,)), [player, kept])
        return after

    def delete(self, player: Player) -> None:
        self._change(RosterChange(kind="deleted", was=player, deleted_ids=player.ids), [player])

    def undo(self, number: int) -> None:
        """Take back the roster's `undoable` change, whose number this is."""
        with self._writing() as roster:
            if (last := roster.undoable) is None or last.number != number:
                raise CrokicamError("conflict", _CHANGED_SINCE)
            undo = self._append(RosterChange(kind="undone", undoes=number))
            # Matches that have been played under the new name go back to the old one too.
            self._link(roster.get(last.was.id) if last.change.kind == "renamed" else None, last.was, undo)

    def renamed_since(self, side: Sequence[str], time_s: float) -> tuple[str, ...]:
        """Return one side's names, noted at that Unix time outside the match log, as those players are called now."""
        changes = [RosterChange.model_validate_json(text) for text in self._texts()]
        names = tuple(side)
        for change in (each for each in changes if each.time_s > time_s):
            undone = changes[change.undoes - 1] if change.undoes else None
            if change.was:
                names = renamed(names, change.was.name, change.players[0].name if change.players else "")
            elif undone and undone.was and undone.kind == "renamed":
                names = renamed(names, undone.players[0].name, undone.was.name)
        return names

    def forget_history(self) -> None:
        """Reduce the log to the list as it stands, with nothing to undo. It is for a backup's copy only."""
        with self._writing() as roster:
            self._journal.erase(_LIST)
            self._append(roster.as_change())

    def _change(self, change: RosterChange, seen: Sequence[Player]) -> None:
        """Store a change, unless the players in `seen` have changed since the caller read them."""
        assert change.was
        with self._writing() as roster:
            if any(roster.named(player.name).ids != player.ids for player in seen):
                raise CrokicamError("conflict", _CHANGED_SINCE)
            # A link needs its player to be listed even after the change has been undone.
            self._list(roster, seen)
            self._link(change.was, change.was, self._append(change))

    def _link(self, holder: Player | None, changed: Player, change: int) -> None:
        """Link the holder's name to them wherever it is typed, and stamp the changed player's matches as changed."""
        insert = "INSERT INTO links SELECT ?, ?, coalesce(max(seq), 0), ?, ? FROM events WHERE match = ?"
        with self._database.writing() as connection:
            if holder:
                numbers = [number for number, outline in outlines(self._database) if outline.has_unlinked(holder.key)]
                connection.executemany(insert, [(each, holder.key, holder.id, change, each) for each in numbers])
            connection.executemany("UPDATE links SET change = ? WHERE player = ?", [(change, id) for id in changed.ids])

    def _list(self, roster: Roster, players: Iterable[Player]) -> None:
        if newcomers := tuple(player for player in players if not roster.get(player.id)):
            self._append(RosterChange(players=newcomers))

    def _append(self, change: RosterChange) -> int:
        number = self._journal.length(_LIST) + 1
        self._journal.append(_LIST, number, change.but(time_s=time.time()).model_dump_json(exclude_defaults=True))
        return number

    @contextmanager
    def _writing(self) -> Iterator[Roster]:
        """Open a transaction and give the roster. The first write moves an earlier release's list into the log."""
        with self._database.writing():
            roster = self.load()
            if not self._journal.length(_LIST) and self._old_list():
                self._append(roster.as_change())
            yield roster
        with suppress(OSError):
            self._old_file.unlink()

    def _texts(self) -> tuple[str, ...]:
        return tuple(self._journal.entries(_LIST)) or self._old_list()

    def _old_list(self) -> tuple[str, ...]:
        """Return an earlier release's list as the log's one entry, or no entry if there is no such list."""
        path = self._old_file
        # A power cut could leave it empty. The names in matches then become players again.
        if not path.exists() or not path.stat().st_size:
            return ()
        try:
            old = _OldList.model_validate(json.loads(read_text(path, OLD_FILE_LIMIT_BYTES, "list of players")))
        except (ValueError, RecursionError):
            raise CrokicamError(
                "damaged_log",
                f"{path}: The list of players is damaged, and was left as it is."
                " Restore it from a backup, or move it aside: the names in matches become players again.",
            ) from None
        return (RosterChange(players=old.players, deleted_ids=old.deleted_ids).model_dump_json(),)


@lru_cache(maxsize=2)
def _roster_of(texts: tuple[str, ...]) -> Roster:
    return Roster.of([RosterChange.model_validate_json(text) for text in texts])
