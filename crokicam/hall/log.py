"""The hall's log: every tournament, as entries that are only ever added, and the seasons."""

from __future__ import annotations

from pathlib import Path
from typing import Self

from pydantic import ValidationError

from crokicam.errors import CrokicamError
from crokicam.hall.events import HallEntry
from crokicam.hall.seasons import Season
from crokicam.store.database import Database, Schema
from crokicam.store.journal import Journal

FOLDER = "hall"  # within the data folder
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
    """The hall's database. Any thread may use it, and a write returns once it is on the disk."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._database = Database(self.path, SCHEMA)
        self._journal = Journal(self._database, "entries", ("tournament", "number", "entry"), "event")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def ids(self) -> list[str]:
        """List the tournaments, with the one on the screens first."""
        return [id for (id,) in self._database.rows("SELECT id FROM tournaments ORDER BY shown DESC")]

    def stamps(self) -> dict[str, str]:
        """Return each tournament's count of entries and the time of its last, the earliest tournament first."""
        query = """
            SELECT id, (
                SELECT number || substr(entry, 1, 30) FROM entries WHERE tournament = id ORDER BY number DESC LIMIT 1
            ) FROM tournaments ORDER BY (SELECT rowid FROM entries WHERE tournament = id AND number = 1)
        """
        return dict(self._database.rows(query))

    def number_of(self, id: str) -> int:
        """Return a number that is higher for a tournament that was stored later."""
        return int(self._database.rows("SELECT rowid FROM entries WHERE tournament = ? AND number = 1", id)[0][0])

    def entries(self, id: str) -> list[HallEntry]:
        texts = self._journal.entries(id)
        if not texts:
            raise CrokicamError("no_event", "There is no such event.")
        try:
            return [HallEntry.model_validate_json(text) for text in texts]
        except ValidationError:
            raise self._database.damaged(f"an entry of event {id} cannot be read") from None

    def append(self, id: str, number: int, entry: HallEntry, season: str | None = None) -> None:
        """Store an entry. A tournament's first also puts it on the screens, and in the season with this id."""
        with self._database.writing():
            if number == 1:
                self.show(id)
            if season:
                joined = self.season(season)
                self.save_season(season, joined.but(events=(*joined.events, id)))
            self._journal.append(id, number, entry.model_dump_json())

    def show(self, id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(_SHOW, (id,))

    def seasons(self) -> dict[str, Season]:
        """Return the seasons by their ids, the earliest first."""
        rows = self._database.rows("SELECT id, season FROM seasons ORDER BY rowid")
        try:
            return {id: Season.model_validate_json(text) for id, text in rows}
        except ValidationError:
            raise self._database.damaged("a season cannot be read") from None

    def season(self, id: str) -> Season:
        if (season := self.seasons().get(id)) is None:
            raise CrokicamError("no_event", "There is no such season.")
        return season

    def save_season(self, id: str, season: Season | None) -> None:
        """Store a season, or with None delete it."""
        with self._database.writing() as connection:
            if season is None:
                connection.execute("DELETE FROM seasons WHERE id = ?", (id,))
            else:
                query = "INSERT INTO seasons VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET season = ?2"
                connection.execute(query, (id, season.model_dump_json()))
