"""The hall's log: every tournament, as its entries. Entries are only ever added."""

from __future__ import annotations

from pathlib import Path

from pydantic import ValidationError

from crokicam.errors import CrokicamError
from crokicam.hall.events import HallEntry
from crokicam.store.database import Database, Schema
from crokicam.store.journal import Journal

FILE_NAME = "hall.db"

_VERSION_1 = (
    "CREATE TABLE tournaments (id TEXT PRIMARY KEY, shown INTEGER NOT NULL)",
    """CREATE TABLE entries (
        tournament TEXT NOT NULL REFERENCES tournaments,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (tournament, number)
    )""",
)
# Entries of version 2 have more kinds of event, and hold players' ids in place of their names.
_VERSION_2 = ("CREATE TABLE seasons (id TEXT PRIMARY KEY, season TEXT NOT NULL)",)
SCHEMA = Schema("hall's log", int.from_bytes(b"CRKH"), [_VERSION_1, _VERSION_2])
# The tournament with the highest `shown` is the one on the screens.
_SHOW = "INSERT OR REPLACE INTO tournaments VALUES (?, (SELECT coalesce(max(shown), 0) + 1 FROM tournaments))"


class HallLog:
    """Any thread may use it. A write returns once it is on the disk."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._database = Database(self.path, SCHEMA)
        self._journal = Journal(self._database, "entries", ("tournament", "number", "entry"), "event")

    def close(self) -> None:
        self._database.close()

    def ids(self) -> list[str]:
        """List the tournaments, with the one on the screens first."""
        return [id for (id,) in self._database.rows("SELECT id FROM tournaments ORDER BY shown DESC")]

    def entries(self, id: str, limit: int = -1) -> list[HallEntry]:
        texts = self._journal.entries(id, limit=limit)
        if not texts:
            raise CrokicamError("no_event", "There is no such event.")
        try:
            return [HallEntry.model_validate_json(text) for text in texts]
        except ValidationError:
            raise self._database.damaged(f"an entry of event {id} cannot be read") from None

    def append(self, id: str, number: int, entry: HallEntry) -> None:
        """Store an entry. A tournament's first also puts it on the screens."""
        with self._database.writing():
            if number == 1:
                self.show(id)
            self._journal.append(id, number, entry.model_dump_json())

    def show(self, id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(_SHOW, (id,))
