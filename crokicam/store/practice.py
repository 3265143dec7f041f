"""Practice results, in a file of their own, so that they never mix with matches."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from crokicam.home import data_folder
from crokicam.store.database import Database
from crokicam.store.schemas import PRACTICE

FILE_NAME = "practice.db"
NOBODY = ""  # the player of a set that was played with no name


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
        """Replace all of a session's sets with these."""
        with Database(self.path, PRACTICE) as database, database.writing() as connection:
            connection.execute("DELETE FROM sets WHERE session = ?", (session,))
            connection.executemany("INSERT INTO sets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", sets)

    def sets_of(self, player_ids: Sequence[str]) -> list[SetResult]:
        """Return the stored sets, the oldest first."""
        query = "SELECT * FROM sets WHERE player IN (SELECT value FROM json_each(?)) ORDER BY started, rowid"
        with Database(self.path, PRACTICE) as database:
            return [SetResult(*row) for row in database.rows(query, json.dumps(player_ids))]
