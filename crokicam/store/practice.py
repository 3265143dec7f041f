"""Practice results, in a file of their own, so that they never mix with matches."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from crokicam.errors import CrokicamError
from crokicam.home import data_folder
from crokicam.store.database import BUSY_TIMEOUT_S, transaction

FILE_NAME = "practice.db"
VERSION = 1
NOBODY = ""  # the player of a set that was played with no name
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS sets (
        session TEXT NOT NULL, number INTEGER NOT NULL, player TEXT NOT NULL, drill TEXT NOT NULL,
        started TEXT NOT NULL, attempts INTEGER NOT NULL, score INTEGER NOT NULL, best_streak INTEGER NOT NULL,
        complete INTEGER NOT NULL, UNIQUE (session, number)
    )""",
    "CREATE INDEX IF NOT EXISTS sets_by_player ON sets (player)",
    f"PRAGMA user_version = {VERSION}",
)


class SetResult(NamedTuple):
    session: str
    number: int  # within its session
    player: str  # an id
    drill: str
    started: str  # when its session did
    attempts: int
    score: int
    best_streak: int
    complete: bool


class PracticeStore:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = data_folder(folder) / FILE_NAME

    def save(self, session: str, sets: Sequence[SetResult]) -> None:
        """These are now all the sets of that session."""
        with self._opened() as connection, transaction(connection):
            connection.execute("DELETE FROM sets WHERE session = ?", (session,))
            connection.executemany("INSERT INTO sets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", sets)

    def sets_of(self, player_ids: Sequence[str]) -> list[SetResult]:
        """The oldest first."""
        if not self.path.exists():
            return []
        query = "SELECT * FROM sets WHERE player IN (SELECT value FROM json_each(?)) ORDER BY started, rowid"
        with self._opened() as connection:
            return [SetResult(*row) for row in connection.execute(query, (json.dumps(player_ids),))]

    def forget(self, player_ids: Sequence[str]) -> None:
        if self.path.exists():
            with self._opened() as connection:
                connection.executemany("DELETE FROM sets WHERE player = ?", [(id,) for id in player_ids])

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, isolation_level=None)) as connection:
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise sqlite3.DatabaseError("they are from a newer crokicam")
                for statement in _SCHEMA if version < VERSION else ():
                    connection.execute(statement)
                yield connection
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            advice = "Check that the disk has room. If the file is damaged, restore it from a backup or move it aside."
            message = f"{self.path}: The practice results cannot be used ({cause}). {advice}"
            raise CrokicamError("log_unusable", message) from None
