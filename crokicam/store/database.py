"""The one place that opens SQLite: versions, migrations, full and read-only disks, and failures in plain words."""

from __future__ import annotations

import errno
import sqlite3
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from crokicam.errors import CrokicamError
from crokicam.files import make_folder

# Another program's write takes milliseconds; a slow memory card can stretch that to seconds.
BUSY_TIMEOUT_S = 10.0
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
HELD = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
DISK_FAULTS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
)


@dataclass(frozen=True)
class Schema:
    """One kind of database. Its version is its number of migrations, so a released one is never changed."""

    what: str  # its name in messages, such as "match log"
    application_id: int
    migrations: Sequence[Sequence[str]]  # the statements that take it from each version to the next, starting from 0


class Database:
    """One SQLite file, made by the first write and migrated when opened. Any thread or program may use it."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self.path, self._schema = path, schema
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        # While the disk cannot be written: how the files looked when the read-only connection was opened.
        self._frozen_as: object = None
        with self._explained():
            self._reader()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the file. Using the database again opens it again."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = self._frozen_as = None

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run a query. There are no rows while there is no file."""
        with self._lock, self._explained():
            connection = self._reader()
            return connection.execute(query, values).fetchall() if connection else []

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction, which is on the disk when the block ends. One inside another is part of the outer."""
        with self._lock:
            if self._connection and self._connection.in_transaction:
                yield self._connection
                return
            with self._explained():
                if self._frozen_as or not self._connection:
                    self.close()
                    make_folder(self.path.parent)
                    self._connection = self._prepared(connect(self.path), create=True)
                assert self._connection
                with transaction(self._connection):
                    yield self._connection

    def damaged(self, cause: object) -> CrokicamError:
        """Return the error for contents that cannot be read."""
        advice = "Restore it from a backup, or move it aside to start a new one."
        message = f"{self.path}: The {self._schema.what} is damaged ({cause}), and was left as it is. {advice}"
        return CrokicamError("damaged_log", message)

    def _reader(self) -> sqlite3.Connection | None:
        if self._frozen_as and self._frozen_as != _looks_of(self.path):
            self.close()
        if not self._connection and self.path.exists():
            try:
                self._connection = self._prepared(connect(self.path), create=False)
            except sqlite3.Error as error:
                if code_of(error) not in DISK_FAULTS:
                    raise
                self._connection = self._prepared(self._frozen(), create=False)
                self._frozen_as = _looks_of(self.path)
        return self._connection

    def _frozen(self) -> sqlite3.Connection:
        """Open the file without writing to its disk. One that needs migrating is copied into memory for that."""
        with closing(connect_frozen(self.path)) as frozen:
            if self._version_of(frozen) == len(self._schema.migrations):
                return connect_frozen(self.path)
            frozen.backup(copy := connect(":memory:"))
            return copy

    def _prepared(self, connection: sqlite3.Connection, create: bool) -> sqlite3.Connection | None:
        """Bring the connection's database up to date. None if it is blank and is not to be made."""
        try:
            version = self._version_of(connection)
            connection.execute("PRAGMA synchronous = FULL")
            # What is erased must not linger in the file's free pages.
            connection.execute("PRAGMA secure_delete = ON")
            if not version and not create:
                connection.close()
                return None
            if not version:
                # With a write-ahead log, readers and the writer never wait for each other.
                connection.execute("PRAGMA journal_mode = WAL")
            if version < len(self._schema.migrations):
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        with transaction(connection):
            # Another program may have migrated it while this one waited.
            for migration in self._schema.migrations[self._version_of(connection) :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {self._schema.application_id}")
            connection.execute(f"PRAGMA user_version = {len(self._schema.migrations)}")

    def _version_of(self, connection: sqlite3.Connection) -> int:
        application, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (application or version or tables) and application != self._schema.application_id:
            raise self.damaged("it is another program's database")
        if version > len(self._schema.migrations):
            message = f"This {self._schema.what} is from a newer crokicam, and was left as it is. Upgrade crokicam."
            raise CrokicamError("newer_log", f"{self.path}: {message}")
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the disk's and SQLite's errors into ones that say what to do."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            code, what = code_of(error), self._schema.what
            if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                kind = "disk_full"
                message = "The disk is full, so that was not saved. Everything before it is safe. Free some space."
            elif code in HELD:
                kind, message = "log_busy", f"Another program is holding the {what}. Try again."
            elif isinstance(error, OSError) or code in DISK_FAULTS:
                cause = getattr(error, "strerror", None) or error
                advice = "Check that its folder can be written to, and that the disk has room."
                kind, message = "log_unusable", f"The {what} cannot be used ({cause}). {advice}"
            else:
                raise self.damaged(error) from None
            raise CrokicamError(kind, f"{self.path}: {message}") from None


def connect(path: Path | str, options: str = "") -> sqlite3.Connection:
    """Return a plain connection, for caches and copies. `options` are those of SQLite's URIs."""
    name = f"{Path(path).absolute().as_uri()}?{options}" if options else path
    return sqlite3.connect(
        name, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False, uri=bool(options)
    )


def connect_frozen(path: Path) -> sqlite3.Connection:
    """Read all that was committed to a database on a full or read-only disk, where no program can be writing."""
    if not _looks_of(path)[1]:
        return connect(path, "immutable=1")
    # A power cut has left a write-ahead log. In exclusive mode its index is kept in memory, not in a new file.
    connection = connect(path, f"mode=ro&vfs={'win32' if sys.platform == 'win32' else 'unix'}-none")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Commit when the block ends, or roll back if it fails."""
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def code_of(error: Exception) -> int:
    """Return SQLite's primary result code, or 0 for another kind of error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _looks_of(path: Path) -> list[tuple[int, int] | None]:
    """Return the size and time of a database and of its write-ahead log, or None for one that is missing or empty."""
    files = path, path.with_name(f"{path.name}-wal")
    statuses = (file.stat() if file.exists() else None for file in files)
    return [(status.st_size, status.st_mtime_ns) if status and status.st_size else None for status in statuses]
