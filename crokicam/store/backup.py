"""Backing up the data folder to one zip file."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from crokicam.english import counted
from crokicam.errors import CrokicamError
from crokicam.files import guarding_outputs, move_into_place, scratch_in
from crokicam.match.values import utc_now
from crokicam.store import MatchStore, database_copies, practice
from crokicam.store.forgetting import FILES_WITH_NAMES, HALL_FILE, forget_deleted_players
from crokicam.store.schemas import MATCHES_FILE

VERSION = 1
MANIFEST = "crokicam-backup.json"
REPLACED_FOLDER = "replaced"
VIDEO_FOLDERS = ("videos", "published", "shots")
# Videos are too large to back up, and the rest can be made again.
LEFT_OUT_FOLDERS = (*VIDEO_FOLDERS, "cache", REPLACED_FOLDER)
# Locks, half-written files, other backups, and the side files that SQLite's own copy takes in.
LEFT_OUT_ENDINGS = (".lock", ".part", ".zip", *database_copies.SIDE_FILE_ENDINGS)
# Links, passwords and cameras belong to this computer. Restoring them would let in whoever has been shut out since.
OWN_FILES = (
    *("access.json", "certificate.pem", "hall-link.json", "cameras.json"),
    *("app.json", "app.unread.json", "running.json"),
)
_DATABASES = (MATCHES_FILE, practice.FILE_NAME, HALL_FILE)
# A part that is empty or hidden, or a character that some system reads as more than a letter.
_ODD_NAME = re.compile(r"(^|/)(\.|/|$)|[\\:\0]")


class Manifest(BaseModel):
    version: int = VERSION
    created: str  # UTC


@dataclass(frozen=True)
class BackupPlan:
    matches: int
    files: int
    size_bytes: int  # before compression
    videos_left_out: int
    video_bytes: int

    @property
    def sentences(self) -> list[str]:
        """What a backup will hold and leave out, to show before it is made."""
        held = f"The backup holds {counted(self.matches, 'match')}, with the players, pictures and settings"
        sentences = [f"{held}: {_size(self.size_bytes)}.", "It leaves out the links and the camera's password."]
        if self.videos_left_out:
            videos = f"{counted(self.videos_left_out, 'video')} ({_size(self.video_bytes)})"
            folders = f"{', '.join(VIDEO_FOLDERS[:-1])} and {VIDEO_FOLDERS[-1]}"
            sentences.append(f"It leaves out {videos}. To keep them, copy the folders {folders}.")
        return sentences


def plan_backup(home: Path) -> BackupPlan:
    """Work out what `back_up` would do, and write nothing."""
    with explained(home), MatchStore(home) as store:
        sizes = _sizes_of(_files_to_back_up(home).values())
        videos = _sizes_of(file for folder in VIDEO_FOLDERS for _, file in _files_in(home / folder, folder))
        return BackupPlan(store.count(), len(sizes), sum(sizes), len(videos), sum(videos))


def back_up(home: Path, target: Path) -> int:
    """Write the data folder to a new file, and return how many files it holds. A server may be running."""
    # Unlike other outputs, an earlier backup cannot be made again.
    if target.exists():
        raise CrokicamError("exists", f"{target}: This file exists already. Choose another name.")
    with explained(target):
        names = list(_files_to_back_up(home))
        with guarding_outputs([target], home, subject="backup"):
            return write_archive(home, names, target, accept_damage=False)


def names_in(home: Path) -> list[str]:
    """Return the data folder's files that belong in a backup, by their names in one."""
    return list(_belonging_in(home))


def is_plain_name(name: str) -> bool:
    """Whether a backup may hold a file of this name. Never one that would lead out of the data folder."""
    is_left_out = name.partition("/")[0] in LEFT_OUT_FOLDERS or name.endswith(LEFT_OUT_ENDINGS) or name == MANIFEST
    return not (is_left_out or _ODD_NAME.search(name))


def write_archive(home: Path, names: Sequence[str], target: Path, accept_damage: bool) -> int:
    """Zip these files, and return how many there were. The zip takes its name only once it is whole and on the disk."""
    with scratch_in(target.parent) as scratch:
        scratch.mkdir(0o700)
        copies, draft = scratch / "copies", scratch / "backup.zip"
        copied = {name for name in names if _copy_if_changing(home, name, copies, accept_damage)}
        try:
            forget_deleted_players(copies)
        except CrokicamError:
            if not accept_damage:
                raise
        files = {name: home / name for name in names if name not in copied}
        files |= {path.relative_to(copies).as_posix(): path for path in copies.rglob("*") if path.is_file()}
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, Manifest(created=utc_now()).model_dump_json())
            for name, path in files.items():
                with suppress(FileNotFoundError):  # a running server may erase a match
                    archive.write(path, name, zipfile.ZIP_STORED if path.suffix == ".jpg" else None)
        move_into_place(draft, target)
    return len(files)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the disk's errors into a message that names this path."""
    try:
        yield
    except OSError as error:
        raise CrokicamError("unwritable", f"{path} cannot be used: {error.strerror or error}.") from None


def _belonging_in(home: Path) -> dict[str, os.DirEntry[str]]:
    return {name: file for name, file in _files_in(home) if is_plain_name(name) and file.name not in OWN_FILES}


def _files_in(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield each file that is not hidden, with its name.

    Only a folder at the top may be a link, as to a larger disk.
    """
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name) if folder.is_dir() else ():
        name = f"{prefix}/{entry.name}" if prefix else entry.name
        if entry.name.startswith(".") or name in LEFT_OUT_FOLDERS:
            continue
        if entry.is_dir(follow_symlinks=not prefix):
            yield from _files_in(Path(entry), name)
        elif entry.is_file():
            yield name, entry


def _files_to_back_up(home: Path) -> dict[str, os.DirEntry[str]]:
    if files := _belonging_in(home):
        return files
    raise CrokicamError("nothing_to_back_up", f"{home} holds nothing to back up.")


def _copy_if_changing(home: Path, name: str, copies: Path, accept_damage: bool) -> bool:
    """Copy a database, or a file from which names may have to be taken. Returns whether it is one."""
    if name.endswith(".jpg"):  # there are thousands, and opening each would double the work
        return False
    path, copy = home / name, copies / name
    # Reading a database's file, even its header, would drop the locks that this program's connections hold on it.
    is_database = name in _DATABASES or (path.suffix == ".db" and database_copies.is_database(path))
    if not (is_database or name in FILES_WITH_NAMES):
        return False
    copy.parent.mkdir(parents=True, exist_ok=True)
    if not is_database:
        shutil.copy2(path, copy)
        return True
    try:
        database_copies.copy_out(path, copy)
    except sqlite3.Error as error:
        if not accept_damage:
            message = f"{path} is damaged ({error}), so no backup was made. Restore it from an earlier one."
            raise CrokicamError("damaged_log", message) from None
        database_copies.copy_files(path, copy)
    return True


def _sizes_of(files: Iterable[os.DirEntry[str]]) -> list[int]:
    return [file.stat().st_size for file in files]


def _size(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{max(size_bytes / 1e6, 0.1):.1f} MB"
