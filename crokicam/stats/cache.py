"""The statistics' cache: a SQLite file that follows the match log and the hall's, and can be deleted at any time."""

from __future__ import annotations

import json
import math
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from crokicam.errors import CrokicamError
from crokicam.games import GAMES, game_named
from crokicam.match import MatchState
from crokicam.match.names import name_key
from crokicam.match.state import Status
from crokicam.stats import night_cache
from crokicam.stats.nights import NightSource
from crokicam.stats.ratings import update_ratings
from crokicam.stats.seats import final_score, is_waiting, outcome_of, seats_in
from crokicam.store import MatchStore, database_copies
from crokicam.store.database import DAMAGE, HELD, code_of, connect, connect_frozen, transaction
from crokicam.store.stamps import LogMark, Stamp

PATH = Path("cache", "statistics.db")
# Raise it when what is cached changes between releases. A new release starts afresh anyway.
VERSION = 3
# Other programs that use the cache wait for about this long at a time.
BATCH_S = 0.5
# With more than these still to read or to rate, which takes over a second, a page works on them for only this long.
MANY_NIGHTS, MANY_RATINGS, GLANCE_S = 50, 5000, 0.04
TALLY_TYPE = np.dtype("<f4")
SET_ASIDE = "set_aside"  # the outcome in a match that was called practice, whose names are kept only for renaming

# A match's `place` sorts it by when it was played. A seat's `key` is empty if it is not a player's.
# Only a seat in one of a hall's games has a `reference`.
_SCHEMA = (
    "CREATE TABLE progress (mark TEXT, rate_from TEXT)",
    "INSERT INTO progress VALUES (NULL, NULL)",
    "CREATE TABLE pending (id TEXT PRIMARY KEY, number INTEGER, last_record TEXT)",
    "CREATE INDEX pending_by_number ON pending (number)",
    """CREATE TABLE matches (
        id TEXT PRIMARY KEY, number INTEGER, last_record TEXT,
        place TEXT UNIQUE, game TEXT, started TEXT, stand_ins TEXT, score TEXT, ended TEXT, is_unnamed INTEGER
    )""",
    "CREATE INDEX unnamed_matches ON matches (place) WHERE is_unnamed",
    """CREATE TABLE seats (
        key TEXT, game TEXT, place TEXT, seat INTEGER, name TEXT, outcome TEXT, tallies BLOB, reference TEXT,
        PRIMARY KEY (key, game, place, seat)
    ) WITHOUT ROWID""",
    "CREATE INDEX seats_by_place ON seats (place, seat, outcome)",
    "CREATE INDEX seats_by_outcome ON seats (key, game, outcome, place)",
    "CREATE INDEX seats_in_matches ON seats (key, outcome, place, name) WHERE reference IS NULL",
    "CREATE INDEX seats_with_tallies ON seats (place) WHERE tallies NOT NULL",
    "CREATE TABLE marks (place TEXT, seat INTEGER, marks TEXT, PRIMARY KEY (place, seat))",
    """CREATE TABLE ratings (
        key TEXT, game TEXT, place TEXT, mu REAL, sigma REAL, matches INTEGER, PRIMARY KEY (key, game, place)
    ) WITHOUT ROWID""",
    "CREATE INDEX ratings_by_place ON ratings (place)",
    "CREATE TABLE changed_results (place TEXT PRIMARY KEY)",
    *night_cache.SCHEMA,
)
_OF_MATCH = " WHERE place = (SELECT place FROM matches WHERE id = ?)"


class DamagedCacheError(CrokicamError):
    """The file has been removed, so trying again builds it afresh."""


class UnwritableCacheError(CrokicamError):
    """The disk is full or read-only."""


@contextmanager
def opened(home: Path, store: MatchStore, has_nights: bool) -> Iterator[Cache]:
    """No connection is kept between uses, so the file may be deleted while a server runs."""
    path = home / PATH
    try:
        if has_log := has_nights or store.path.exists():
            path.parent.mkdir(exist_ok=True)
        with closing(connect(path if has_log else ":memory:")) as connection:
            yield Cache(connection, store)
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        message = f"{path}: The statistics' cache cannot be used ({cause}). Try again. It is safe to delete."
        if code_of(error) in DAMAGE:
            with suppress(OSError):
                database_copies.remove(path)
                raise DamagedCacheError("log_unusable", message) from None
        kind = CrokicamError if code_of(error) in HELD else UnwritableCacheError
        raise kind("log_unusable", message) from None


def in_memory(home: Path, store: MatchStore) -> Cache:
    """A cache for while the disk cannot be written, which starts from what the file holds."""
    connection = connect(":memory:")
    with suppress(sqlite3.Error, OSError), closing(connect_frozen(home / PATH)) as saved:
        if saved.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            saved.backup(connection)
    return Cache(connection, store)


@cache
def _format_number() -> int:
    figures = [figure.key for game in GAMES for figure in game_named(game).statistics.figures]
    return zlib.crc32(repr((VERSION, version("crokicam"), figures)).encode()) >> 1


class Cache:
    def __init__(self, connection: sqlite3.Connection, store: MatchStore) -> None:
        self.sql, self._store = connection, store
        connection.execute("PRAGMA synchronous = NORMAL")
        if not self._is_current():
            connection.execute("PRAGMA journal_mode = WAL")
            with transaction(connection):
                if not self._is_current():
                    self._start_afresh()

    def _is_current(self) -> bool:
        return bool(self.sql.execute("PRAGMA user_version").fetchone()[0] == _format_number())

    def _start_afresh(self) -> None:
        for (table,) in self.sql.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            self.sql.execute(f'DROP TABLE "{table}"')
        for statement in (*_SCHEMA, f"PRAGMA user_version = {_format_number()}"):
            self.sql.execute(statement)

    def follow_log(self, for_s: float, nights: NightSource | None = None, is_rating: bool = True) -> int:
        """Read what has changed in the logs, newest first, and rate it, for about this long.

        Returns how many matches and nights are left. With far more left than there is time for, it returns sooner.
        """
        deadline_s = time.monotonic() + for_s
        while True:
            with transaction(self.sql):
                self._note_changes()
                self._read_pending(until_s=min(deadline_s, time.monotonic() + BATCH_S))
                matches: int = self.sql.execute("SELECT count(*) FROM pending").fetchone()[0]
                until_s = min(deadline_s, time.monotonic() + (BATCH_S if math.isinf(for_s) else GLANCE_S))
                unread = night_cache.follow_nights(self.sql, nights, self._store.players, until_s) if nights else 0
                unrated = self._rate(until_s) if is_rating and not matches and not unread else 0
            pending = matches + unread + unrated
            is_hopeless = not matches and (unread > MANY_NIGHTS or unrated > MANY_RATINGS) and math.isfinite(for_s)
            if not pending or is_hopeless or time.monotonic() >= deadline_s:
                return pending

    def _rate(self, until_s: float) -> int:
        if self.sql.execute("SELECT 1 FROM changed_results").fetchone():
            night_cache.count_each_game_once(self.sql)
        return update_ratings(self.sql, until_s)

    def stamps_with(self, key: str) -> list[Stamp]:
        """Of every match that names this player."""
        places = "SELECT place FROM seats WHERE key = ? AND reference IS NULL"
        query = f"SELECT id, number, last_record FROM matches WHERE place IN ({places})"
        return [Stamp(*row) for row in self.sql.execute(query, (key,))]

    @contextmanager
    def without(self, match_id: str | None) -> Iterator[None]:
        """Leave an unfinished match out of every answer within the block."""
        if match_id is None:
            yield
            return
        self.sql.execute("BEGIN IMMEDIATE")
        try:
            self.sql.execute("UPDATE seats SET tallies = NULL" + _OF_MATCH, (match_id,))
            self.sql.execute("DELETE FROM marks" + _OF_MATCH, (match_id,))
            yield
        finally:
            self.sql.rollback()

    def note_renamed(self, key: str, name: str) -> None:
        """A player has just been given this name, or none. Spare their matches from being read again for it."""
        with transaction(self.sql):
            before = {stamp.id: stamp for stamp in self.stamps_with(key)}
            for new in self._store.stamps(self._mark()).matches:
                if not ((old := before.get(new.id)) and old.has_same_events(new)):
                    continue
                query = "UPDATE matches SET last_record = ? WHERE id = ? AND last_record = ? RETURNING place"
                for (place,) in self.sql.execute(query, (new.last_record, old.id, old.last_record)).fetchall():
                    query = "UPDATE seats SET key = ?, name = ? WHERE key = ? AND place = ?"
                    self.sql.execute(query, (name_key(name), name, key, place))
                    self.sql.execute("INSERT OR IGNORE INTO changed_results VALUES (?)", (place,))
                    self._note_if_unnamed(place)

    def _mark(self) -> LogMark | None:
        (saved,) = self.sql.execute("SELECT mark FROM progress").fetchone()
        return LogMark(*json.loads(saved)) if saved else None

    def _note_changes(self) -> None:
        mark = self._mark()
        stamps = self._store.stamps(mark)
        if stamps.mark == mark:
            return
        if stamps.is_whole:
            self.sql.execute("DELETE FROM pending")
            numbers = {stamp.id: stamp.number for stamp in stamps.matches}
            for id, number in self.sql.execute("SELECT id, number FROM matches").fetchall():
                if numbers.get(id) != number:
                    self._replace(id, None)
        self.sql.executemany(
            "INSERT OR REPLACE INTO pending SELECT :id, :number, :last_record"
            " WHERE NOT EXISTS (SELECT 1 FROM matches WHERE id = :id AND last_record = :last_record)",
            (stamp._asdict() for stamp in stamps.matches),
        )
        self.sql.execute("UPDATE progress SET mark = ?", (json.dumps(astuple(stamps.mark)),))

    def _read_pending(self, until_s: float) -> None:
        while row := self.sql.execute("SELECT * FROM pending ORDER BY number DESC LIMIT 1").fetchone():
            stamp = Stamp(*row)
            try:
                self._replace(stamp.id, (stamp, self._store.load(stamp.id).state))
            except CrokicamError as error:
                if error.kind not in ("damaged_log", "no_match"):
                    raise
                self._replace(stamp.id, None)  # the list of matches says that it is damaged
            self.sql.execute("DELETE FROM pending WHERE id = ?", (stamp.id,))
            if time.monotonic() >= until_s:
                return

    def _replace(self, id: str, match: tuple[Stamp, MatchState] | None) -> None:
        """Put the match in place of what was cached of it, and note if ratings must be worked out again."""
        query = (
            "SELECT place, seat, key, outcome FROM matches JOIN seats USING (place)"
            f" WHERE id = ? AND outcome IN ('won', 'lost', 'drawn', '{night_cache.IN_HALL}')"
        )
        result = set(self.sql.execute(query, (id,)))
        for table in "seats", "seats_set_aside", "marks", "matches":
            self.sql.execute(f"DELETE FROM {table}{_OF_MATCH}", (id,))
        if match:
            self._insert(*match)
        changed = result ^ set(self.sql.execute(query, (id,)))
        self.sql.executemany("INSERT OR IGNORE INTO changed_results VALUES (?)", [row[:1] for row in changed])

    def _insert(self, stamp: Stamp, state: MatchState) -> None:
        place, game = f"{state.started}{stamp.number:08}", game_named(state.game.name).statistics
        # What to call a side while it has no players.
        stand_ins = [(side.colour or "").capitalize() or f"Side {'AB'[team]}" for team, side in enumerate(state.teams)]
        score = json.dumps(final_score(state)) if state.is_over else None
        row = (*stamp, place, state.game.name, state.started, json.dumps(stand_ins), score, state.ended)
        self.sql.execute("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", row)
        is_credited = state.status is not Status.PRACTICE and not is_waiting(state) and bool(state.rounds)
        for seat in seats_in(state):
            outcome = SET_ASIDE if state.status is Status.PRACTICE else outcome_of(state, seat.part.team)
            tallies = np.array(game.tallies(seat.part), TALLY_TYPE).tobytes() if is_credited else None
            values = (seat.key, state.game.name, place, seat.number, seat.name, outcome, tallies)
            self.sql.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", values)
            if is_credited and seat.key and (marks := [mark.as_json() for mark in game.marks(seat.part)]):
                self.sql.execute("INSERT INTO marks VALUES (?, ?, ?)", (place, seat.number, json.dumps(marks)))
        self._note_if_unnamed(place)

    def _note_if_unnamed(self, place: str) -> None:
        sides = "SELECT 1 FROM seats WHERE place = :place AND tallies NOT NULL GROUP BY seat % 2 HAVING max(key) = ''"
        self.sql.execute(f"UPDATE matches SET is_unnamed = EXISTS ({sides}) WHERE place = :place", {"place": place})
