"""Keeps the statistics' cache up with the match log and the hall's."""

from __future__ import annotations

import json
import math
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from functools import cache
from importlib.metadata import version

import numpy as np

from crokicam.errors import CrokicamError
from crokicam.games import GAMES, game_named
from crokicam.match import MatchState
from crokicam.match.names import name_key
from crokicam.match.state import Status
from crokicam.stats import night_cache
from crokicam.stats.nights import NightSource
from crokicam.stats.ratings import update_ratings
from crokicam.stats.same_games import count_each_game_once
from crokicam.stats.schema import HAS_RESULT, IN_HALL, SET_ASIDE, SUMS_TYPE, TABLES, note_changed
from crokicam.stats.seats import is_waiting, outcome_of, seats_in
from crokicam.store import MatchStore
from crokicam.store.database import transaction
from crokicam.store.stamps import LogMark, Stamp

# Raise it when what is cached changes between releases. A new release starts afresh anyway.
VERSION = 4
# Other programs that use the cache wait for about this long at a time.
BATCH_S = 0.5
# With more than these still to read or to rate, which takes over a second, a page works on them for only this long.
MANY_NIGHTS, MANY_RATINGS, GLANCE_S = 50, 5000, 0.04
_OF_MATCH = " WHERE place = (SELECT place FROM matches WHERE id = ?)"


@cache
def _format_number() -> int:
    figures = [figure.key for game in GAMES for figure in game_named(game).statistics.figures]
    return zlib.crc32(repr((VERSION, version("crokicam"), figures)).encode()) >> 1


class Cache:
    """An open connection to the cache. One from another release is emptied first."""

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
        for statement in (*TABLES, f"PRAGMA user_version = {_format_number()}"):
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
            count_each_game_once(self.sql)
        return update_ratings(self.sql, until_s)

    def stamps_with(self, key: str) -> list[Stamp]:
        """Return the stamp of every match that names this player."""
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
            self.sql.execute("UPDATE seats SET sums = NULL" + _OF_MATCH, (match_id,))
            self.sql.execute("DELETE FROM marks" + _OF_MATCH, (match_id,))
            yield
        finally:
            self.sql.rollback()

    def note_renamed(self, key: str, name: str) -> None:
        """Rename a player's seats, so that their matches need not be read again. An empty name is a delete."""
        with transaction(self.sql):
            before = {stamp.id: stamp for stamp in self.stamps_with(key)}
            for new in self._store.stamps(self._mark()).matches:
                if not ((old := before.get(new.id)) and old.of_events == new.of_events):
                    continue
                query = "UPDATE matches SET last_record = ? WHERE id = ? AND last_record = ? RETURNING place"
                for (place,) in self.sql.execute(query, (new.last_record, old.id, old.last_record)).fetchall():
                    query = "UPDATE seats SET key = ?, name = ? WHERE key = ? AND place = ?"
                    self.sql.execute(query, (name_key(name), name, key, place))
                    note_changed(self.sql, place)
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
            f" WHERE id = ? AND ({HAS_RESULT} OR outcome = '{IN_HALL}')"
        )
        result = set(self.sql.execute(query, (id,)))
        for table in "seats", "marks", "matches":
            self.sql.execute(f"DELETE FROM {table}{_OF_MATCH}", (id,))
        if match:
            self._insert(*match)
        for place, *_ in result ^ set(self.sql.execute(query, (id,))):
            note_changed(self.sql, place)

    def _insert(self, stamp: Stamp, state: MatchState) -> None:
        place, game = f"{state.started}{stamp.number:08}", game_named(state.game.name).statistics
        stand_ins = [side.stand_in(team) for team, side in enumerate(state.teams)]
        score = json.dumps(state.final_score) if state.is_over else None
        row = (*stamp, place, state.game.name, state.started, json.dumps(stand_ins), score, state.ended)
        self.sql.execute("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", row)
        is_credited = state.status is not Status.PRACTICE and not is_waiting(state) and bool(state.rounds)
        for seat in seats_in(state):
            outcome = SET_ASIDE if state.status is Status.PRACTICE else outcome_of(state, seat.part.team)
            sums = np.array(game.sums(seat.part), SUMS_TYPE).tobytes() if is_credited else None
            values = (seat.key, state.game.name, place, seat.number, seat.name, outcome, sums)
            self.sql.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)", values)
            if is_credited and seat.key and (marks := [mark.as_json() for mark in game.marks(seat.part)]):
                self.sql.execute("INSERT INTO marks VALUES (?, ?, ?)", (place, seat.number, json.dumps(marks)))
        self._note_if_unnamed(place)

    def _note_if_unnamed(self, place: str) -> None:
        sides = "SELECT 1 FROM seats WHERE place = :place AND sums NOT NULL GROUP BY seat % 2 HAVING max(key) = ''"
        self.sql.execute(f"UPDATE matches SET is_unnamed = EXISTS ({sides}) WHERE place = :place", {"place": place})
