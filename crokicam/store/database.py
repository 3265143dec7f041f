"""The SQLite file behind the match log: opening it, its schema, and its failures in plain words."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crokicam.errors import CrokicamError

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"CROK")
# Another program's write takes milliseconds; a slow memory card can stretch that to seconds.
BUSY_TIMEOUT_S = 10.0

_SCHEMA = (
    """CREATE TABLE matches (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        started TEXT NOT NULL,
        live INTEGER NOT NULL,
        header TEXT NOT NULL
    )""",
    "CREATE INDEX matches_by_start ON matches (started)",
    "CREATE INDEX matches_by_live ON matches (live)",
    """CREATE TABLE events (
        match INTEGER NOT NULL REFERENCES matches,
        seq INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (match, seq)
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


def connect(path: Path, create: bool) -> sqlite3.Connection | None:
    """A connection to a log that this release understands, or None if there is no log yet and none is to be made."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.exists():
        return None
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
    try:
        is_blank = _is_blank(connection, path)
        # A commit returns only once it is on the disk.
        connection.execute("PRAGMA synchronous = FULL")
        if is_blank and not create:
            connection.close()
            return None
        if is_blank:
            # With a write-ahead log, readers and the writer never wait for each other.
            connection.execute("PRAGMA journal_mode = WAL")
            with transaction(connection):
                for statement in _SCHEMA if _is_blank(connection, path) else ():
                    connection.execute(statement)
    except BaseException:
        connection.close()
        raise
    return connection


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return True
    if application != APPLICATION_ID:
        raise damaged(path, "it is another program's database")
    if version > SCHEMA_VERSION:
        raise CrokicamError(
            "newer_log", f"{path}: This match log is from a newer crokicam, and was left as it is. Upgrade crokicam."
        )
    return False


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def damaged(path: Path, cause: object) -> CrokicamError:
    return CrokicamError(
        "damaged_log",
        f"{path}: The match log is damaged ({cause}), and was left as it is. "
        "Restore it from a backup, or move it aside to start a new one.",
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the disk's and SQLite's errors into ones that say what to do."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            message = "The disk is full, so that was not saved. Everything before it is safe. Free some space."
            raise CrokicamError("disk_full", f"{path}: {message}") from None
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise CrokicamError("log_busy", f"{path}: Another program is holding the match log. Try again.") from None
        if isinstance(error, OSError) or code in _DISK_FAULTS:
            cause = getattr(error, "strerror", None) or error
            advice = "Check that its folder can be written to, and that the disk has room."
            raise CrokicamError("log_unusable", f"{path}: The match log cannot be used ({cause}). {advice}") from None
        raise damaged(path, error) from None


_DISK_FAULTS = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM)
