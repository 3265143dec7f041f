"""Copying SQLite databases that may be in use, or that a power cut has left with a write-ahead log."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.store.database import DAMAGE, HELD, code_of, connect

SIDE_FILE_ENDINGS = ("-wal", "-shm", "-journal")
HEADER = b"SQLite format 3\0"


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(HEADER)) == HEADER


def files_of(path: Path) -> Iterator[tuple[str, Path]]:
    """Yield the database's own file and any side files, each with what it adds to the name."""
    for ending in ("", *SIDE_FILE_ENDINGS):
        if (file := path.with_name(path.name + ending)).is_file():
            yield ending, file


def remove(path: Path) -> None:
    for _, file in reversed(list(files_of(path))):
        file.unlink()


def check(path: Path) -> None:
    """Raise sqlite3.DatabaseError if the database is damaged."""
    with closing(connect(path)) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))


def copy_out(path: Path, copy: Path) -> None:
    """Make `copy` one whole, checked file with all that has been committed to the database."""
    try:
        _copy_pages(path, copy)
    except sqlite3.OperationalError:
        # A read-only or full disk has no room for SQLite's shared memory. Nothing can be writing there either.
        copy_files(path, copy)
    check(copy)  # closing its only connection also takes in the write-ahead log


def copy_files(path: Path, copy: Path) -> None:
    """Copy the database and its side files byte for byte."""
    remove(copy)
    for ending, file in files_of(path):
        shutil.copyfile(file, copy.with_name(copy.name + ending))


def compact(path: Path) -> None:
    """Write the database afresh, so that nothing deleted stays in it. No other connection may be open."""
    fresh = path.with_name(f"{path.name}.part")
    with closing(connect(path)) as connection:
        # A plain VACUUM would need as much room in the system's temporary folder, which may be in memory.
        connection.execute("VACUUM INTO ?", (str(fresh),))
    with closing(connect(fresh)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    fresh.replace(path)


def copy_in(copy: Path, path: Path) -> bool:
    """Replace the database's contents in one transaction. False if it is too damaged for that."""
    try:
        _copy_pages(copy, path)
    except sqlite3.Error as error:
        if code_of(error) in DAMAGE:
            return False
        raise CrokicamError("log_unusable", f"{path} cannot be written ({error}), and was left as it is.") from None
    return True


def _copy_pages(source: Path, target: Path) -> None:
    def give_up_if_held(status: int, _remaining: int, _total: int) -> None:
        # Python would otherwise try again for ever.
        if status in HELD:
            raise CrokicamError("log_busy", "Another program is holding the match log. Close it, and try again.")

    with closing(connect(source)) as reader, closing(connect(target)) as writer:
        writer.execute("PRAGMA synchronous = FULL")
        reader.backup(writer, progress=give_up_if_held)
