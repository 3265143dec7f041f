"""Opens the statistics' cache, a SQLite file that can be deleted at any time."""

from __future__ import annotations

import sqlite3
import weakref
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from crokicam.errors import CrokicamError
from crokicam.stats.cache import Cache
from crokicam.stats.nights import NightSource
from crokicam.store import MatchStore, database_copies
from crokicam.store.database import DAMAGE, HELD, code_of, connect, connect_frozen

PATH = Path("cache", "statistics.db")

AnswerT = TypeVar("AnswerT")


class CacheFile:
    """It is opened for each use, so that it may be deleted while a server runs. One thread at a time may use it."""

    def __init__(self, store: MatchStore, nights: NightSource | None) -> None:
        self._store, self._nights, self._path = store, nights, store.path.parent / PATH
        self._in_memory: Cache | None = None

    def use(self, work: Callable[[Cache], AnswerT]) -> AnswerT:
        """Run `work` on the cache. A damaged file is made afresh, and one that cannot be written moves to memory."""
        for _ in range(0 if self._in_memory else 2):
            try:
                with closing(self._connect()) as connection:
                    return work(Cache(connection, self._store))
            except (sqlite3.Error, OSError) as error:
                if code_of(error) in HELD:
                    message = f"The statistics' cache cannot be used ({error}). Try again. It is safe to delete."
                    raise CrokicamError("log_unusable", f"{self._path}: {message}") from None
                if code_of(error) not in DAMAGE:
                    break
                with suppress(OSError):
                    database_copies.remove(self._path)
        self._in_memory = self._in_memory or self._copy_to_memory()
        return work(self._in_memory)

    def _connect(self) -> sqlite3.Connection:
        # Reading must not make a data folder where nothing has been played.
        if not (self._store.path.exists() or (self._nights and self._nights.exists())):
            return connect(":memory:")
        self._path.parent.mkdir(exist_ok=True)
        return connect(self._path)

    def _copy_to_memory(self) -> Cache:
        connection = connect(":memory:")
        weakref.finalize(self, connection.close)
        with suppress(sqlite3.Error, OSError), closing(connect_frozen(self._path)) as saved:
            if saved.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                saved.backup(connection)
        return Cache(connection, self._store)
