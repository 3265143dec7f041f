"""The hall's log: every tournament, as its entries. Entries are only ever added."""

from __future__ import annotations

import sqlite3
import threading
from pathlib import Path

from pydantic import ValidationError

from crokicam.errors import CrokicamError
from crokicam.hall.events import HallEntry
from crokicam.store import database

FILE_NAME = "hall.db"
VERSION = 1
APPLICATION_ID = int.from_bytes(b"CRKH")

_SCHEMA = f"""
    BEGIN;
    CREATE TABLE tournaments (id TEXT PRIMARY KEY, shown INTEGER NOT NULL);
    CREATE TABLE entries (
        tournament TEXT NOT NULL REFERENCES tournaments,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (tournament, number)
    );
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# The tournament with the highest `shown` is the one on the screens.
_SHOW = "INSERT OR REPLACE INTO tournaments VALUES (?, (SELECT coalesce(max(shown), 0) + 1 FROM tournaments))"


class HallLog:
    """Any thread may use it. A write returns once it is on the disk."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.Lock()
        with database.explained(self.path):
            self._connection = sqlite3.connect(
                self.path, database.BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        application, version = self._connection.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not self._connection.execute("SELECT 1 FROM sqlite_master").fetchall():
            self._connection.executescript(f"PRAGMA journal_mode = WAL; {_SCHEMA}")
        elif application != APPLICATION_ID:
            raise database.damaged(self.path, "it is another program's database")
        elif version > VERSION:
            message = f"{self.path}: These events are from a newer crokicam, and were left as they are. Upgrade it."
            raise CrokicamError("newer_log", message)
        self._connection.execute("PRAGMA synchronous = FULL")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def ids(self) -> list[str]:
        """The tournament on the screens first."""
        return self._column("SELECT id FROM tournaments ORDER BY shown DESC")

    def entries(self, id: str, limit: int = -1) -> list[HallEntry]:
        texts = self._column("SELECT entry FROM entries WHERE tournament = ? ORDER BY number LIMIT ?", id, limit)
        if not texts:
            raise CrokicamError("no_event", "There is no such event.")
        try:
            return [HallEntry.model_validate_json(text) for text in texts]
        except ValidationError:
            raise database.damaged(self.path, f"an entry of event {id} cannot be read") from None

    def append(self, id: str, number: int, entry: HallEntry) -> None:
        """A tournament's first entry also puts it on the screens."""
        with self._lock, database.explained(self.path), database.transaction(self._connection):
            if number == 1:
                self._connection.execute(_SHOW, (id,))
            self._connection.execute("INSERT INTO entries VALUES (?, ?, ?)", (id, number, entry.model_dump_json()))

    def show(self, id: str) -> None:
        with self._lock, database.explained(self.path):
            self._connection.execute(_SHOW, (id,))

    def _column(self, query: str, *values: object) -> list[str]:
        with self._lock, database.explained(self.path):
            return [value for (value,) in self._connection.execute(query, values)]
