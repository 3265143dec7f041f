"""Two tables on one data folder would both resume, and write to, the same match."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from crokicam.errors import CrokicamError

LOCK_NAME = "serve.lock"


@contextmanager
def sole_table(home: Path) -> Iterator[None]:
    """Lock a data folder for one table, or refuse if another has it.

    SQLite's file lock works on every system, and ends with the process however that ends.
    """
    with ExitStack() as held:
        try:
            home.mkdir(parents=True, exist_ok=True)
            lock = sqlite3.connect(home / LOCK_NAME, timeout=0, check_same_thread=False)
            held.enter_context(closing(lock))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                message = f"crokicam is already serving from {home}. Stop it, or give a second board its own --home."
                raise CrokicamError("already_serving", message) from error
            raise CrokicamError("unwritable", f"The data folder {home} cannot be used: {error}.") from error
        yield
