"""Backing up the data folder to one zip file, and restoring from it."""

from __future__ import annotations

import filecmp
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from crokicam.errors import CrokicamError
from crokicam.match.values import utc_text
from crokicam.store import MatchStore, database_copies
from crokicam.store.schemas import MATCHES_FILE as LOG_NAME

VERSION = 1
MANIFEST = "crokicam-backup.json"
REPLACED_FOLDER = "replaced"
# Videos are too large to back up, and the rest can be made again.
LEFT_OUT_FOLDERS = ("videos", "published", "cache", REPLACED_FOLDER)
# Locks, half-written files, other backups, and the side files that SQLite's own copy takes in.
LEFT_OUT_ENDINGS = (".lock", ".part", ".zip", *database_copies.SIDE_FILE_ENDINGS)
UNREADABLE_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)


class Manifest(BaseModel):
    version: int = VERSION
    created: str  # UTC


@dataclass(frozen=True)
class Restored:
    files: int  # how many were changed
    replaced: Path | None  # a backup of what they held before


def back_up(home: Path, target: Path) -> int:
    """Write the data folder to a new file, and return how many files it holds. A server may be running."""
    if target.exists():
        raise CrokicamError("exists", f"{target}: This file exists already. Choose another name.")
    with _explained(target):
        names = list(_names_in(home))
        if not names:
            raise CrokicamError("nothing_to_back_up", f"{home} holds nothing to back up.")
        _write_archive(home, names, target, accept_damage=False)
    return len(names)


def read_manifest(source: Path) -> Manifest:
    with _opened(source) as archive:
        return _manifest_of(archive, source)


def restore(source: Path, home: Path) -> Restored:
    """Put a backup's files into the data folder. The caller makes sure that no server is using it.

    Nothing is touched until all of the backup has been checked and what it replaces has been saved. Each file then
    changes in one step, so after a power cut the same restore can be run again. Files that it does not have stay.
    """
    with _opened(source) as archive, _explained(home):
        _manifest_of(archive, source)
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".restoring-", dir=home) as scratch:
            staged = Path(scratch)
            names = _unpack(archive, source, staged)
            _check_databases(staged, names, source)
            changed = [name for name in names if not _is_same(staged / name, home / name)]
            replaced = _save_replaced(home, [name for name in changed if (home / name).is_file()])
            # The log goes first: it is the one that another program may be holding.
            for name in sorted(changed, key=lambda name: name != LOG_NAME):
                _put(staged / name, home / name)
    return Restored(len(changed), replaced)


def _names_in(home: Path) -> Iterator[str]:
    for entry in sorted(home.iterdir()) if home.is_dir() else ():
        if entry.name not in LEFT_OUT_FOLDERS:
            for path in sorted(entry.rglob("*")) if entry.is_dir() else [entry]:
                name = path.relative_to(home).as_posix()
                if path.is_file() and _belongs_in_backup(name):
                    yield name


def _belongs_in_backup(name: str) -> bool:
    """Also false for a name that would lead out of the data folder."""
    parts = name.split("/")
    is_plain = all(part and not part.startswith(".") and not set(part) & set("\\:\0") for part in parts)
    return is_plain and parts[0] not in LEFT_OUT_FOLDERS and not name.endswith(LEFT_OUT_ENDINGS) and name != MANIFEST


def _write_archive(home: Path, names: Iterable[str], target: Path, accept_damage: bool) -> None:
    """The file takes its name only once it is whole and on the disk."""
    with tempfile.TemporaryDirectory(prefix=".crokicam-", dir=target.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.touch(0o600)  # it holds the links' tokens
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, Manifest(created=utc_text(datetime.now(UTC))).model_dump_json())
            for name in names:
                with suppress(FileNotFoundError):  # a running server prunes old pictures
                    _add(archive, home / name, name, Path(scratch), accept_damage)
        _move_durably(draft, target)


def _add(archive: zipfile.ZipFile, path: Path, name: str, scratch: Path, accept_damage: bool) -> None:
    if name != LOG_NAME and not database_copies.is_database(path):
        archive.write(path, name, zipfile.ZIP_STORED if path.suffix == ".jpg" else None)
        return
    copy = scratch / "database"
    try:
        database_copies.copy_out(path, copy)
        archive.write(copy, name)
    except sqlite3.Error as error:
        if not accept_damage:
            message = f"{path} is damaged ({error}), so no backup was made. Restore it from an earlier one."
            raise CrokicamError("damaged_log", message) from None
        for ending, file in database_copies.files_of(path):
            archive.write(file, name + ending)
    finally:
        database_copies.remove(copy)


@contextmanager
def _opened(source: Path) -> Iterator[zipfile.ZipFile]:
    if not source.is_file():
        raise CrokicamError("not_found", f"{source}: There is no such file.")
    try:
        with _explained(source), zipfile.ZipFile(source) as archive:
            yield archive
    except UNREADABLE_ZIP as error:
        raise _bad_backup(source, str(error)) from None


def _manifest_of(archive: zipfile.ZipFile, source: Path) -> Manifest:
    try:
        with archive.open(MANIFEST) as file:
            manifest = Manifest.model_validate_json(file.read(10_000))
    except (KeyError, ValidationError):
        raise _bad_backup(source, f"it has no {MANIFEST}") from None
    if manifest.version > VERSION:
        raise CrokicamError("newer_backup", f"{source}: This backup is from a newer crokicam. Upgrade crokicam.")
    return manifest


def _unpack(archive: zipfile.ZipFile, source: Path, folder: Path) -> list[str]:
    members = [member for member in archive.infolist() if not member.is_dir() and member.filename != MANIFEST]
    for member in members:
        if not _belongs_in_backup(member.filename):
            raise _bad_backup(source, f"it holds {member.filename!r:.80}")
    needed_bytes = sum(member.file_size for member in members)
    # As much again, for the copy of what it replaces.
    if 2 * needed_bytes > shutil.disk_usage(folder).free:
        message = f"Restoring needs {2 * needed_bytes / 1e6:.0f} MB free in {folder.parent}. Nothing was changed."
        raise CrokicamError("disk_full", message)
    for member in members:
        path = Path(archive.extract(member, folder))
        is_private = member.external_attr >> 16 & 0o077 == 0
        path.chmod(0o600 if is_private else 0o644)
    return sorted({member.filename for member in members})


def _check_databases(folder: Path, names: list[str], source: Path) -> None:
    try:
        for name in names:
            if name == LOG_NAME or database_copies.is_database(folder / name):
                database_copies.check(folder / name)
        MatchStore(folder).close()
    except sqlite3.Error as error:
        raise _bad_backup(source, str(error)) from None
    except CrokicamError as error:
        if error.kind == "newer_log":
            message = f"{source}: Its match log is from a newer crokicam. Upgrade crokicam."
            raise CrokicamError("newer_backup", message) from None
        raise _bad_backup(source, "its match log cannot be read") from None


def _is_same(staged: Path, present: Path) -> bool:
    # A database's latest changes may be in a side file, so its bytes say nothing.
    return present.is_file() and not database_copies.is_database(staged) and filecmp.cmp(staged, present, False)


def _save_replaced(home: Path, names: list[str]) -> Path | None:
    if not names:
        return None
    folder = home / REPLACED_FOLDER
    folder.mkdir(exist_ok=True)
    target = folder / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
    _write_archive(home, names, target, accept_damage=True)
    return target


def _put(staged: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if database_copies.is_database(staged):
        if target.is_file() and database_copies.copy_in(staged, target):
            return
        # A side file that a power cut left behind would corrupt the new database.
        database_copies.remove(target)
    draft = target.with_name(f".{target.name}.part")
    shutil.move(staged, draft)  # a folder may be a link to another disk
    _move_durably(draft, target)


def _move_durably(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(target)
    with suppress(OSError):  # not every system can sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _bad_backup(source: Path, cause: str) -> CrokicamError:
    message = f"{source} is not a crokicam backup, or is damaged ({cause}). Nothing was changed."
    return CrokicamError("bad_backup", message)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CrokicamError("unwritable", f"{path} cannot be used: {error.strerror or error}.") from None
