"""Making the data folder what a backup says, after saying what that will do."""

from __future__ import annotations

import filecmp
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from crokicam.english import counted
from crokicam.errors import CrokicamError
from crokicam.files import clear_drafts, make_folder, move_into_place, scratch_in, sync_folder
from crokicam.match import MatchState
from crokicam.store import MatchStore, backup, database_copies
from crokicam.store.backup import MANIFEST, Manifest, explained
from crokicam.store.forgetting import HALL_FILE
from crokicam.store.players import OLD_FILE_NAME
from crokicam.store.schemas import MATCHES_FILE

UNREADABLE_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)
# How many of the matches that a restore drops are named.
NAMED_MATCHES = 10
# Nothing is taken from a folder with none of these, which may be somebody's own, named by mistake.
_SIGNS_OF_A_DATA_FOLDER = (MATCHES_FILE, OLD_FILE_NAME, "access.json", HALL_FILE)


@dataclass(frozen=True)
class RestorePlan:
    created: str  # UTC
    matches: int  # in the backup
    dropped: int  # matches here that it does not have
    newest_dropped: tuple[str, ...]  # each as its sides and day
    turned_back: int  # matches that have been played on or corrected since
    files_removed: int

    @property
    def sentences(self) -> list[str]:
        """What restoring will do, to show before asking."""
        sentences = [f"This backup was made on {_day(self.created)}, and holds {counted(self.matches, 'match')}."]
        if self.dropped:
            others = self.dropped - len(self.newest_dropped)
            named = "; ".join([*self.newest_dropped, *([f"and {others:,} more"] if others else [])])
            sentences.append(f"It drops {counted(self.dropped, 'match')} that it does not have: {named}.")
        if self.turned_back:
            sentences.append(f"{counted(self.turned_back, 'match')} will lose what was played or corrected since.")
        removed = f", and {counted(self.files_removed, 'newer file')} will go" if self.files_removed else ""
        return [
            *sentences,
            f"The players, practice, hall, pictures and settings become the backup's{removed}.",
            "Links and videos stay as they are. What is replaced is saved first, so that you can go back.",
        ]


@dataclass(frozen=True)
class Restored:
    files: int  # how many were changed or removed
    replaced: Path | None  # a backup of the folder as it was


def plan_restore(source: Path, home: Path) -> RestorePlan:
    """Work out what `restore` would do, and change nothing. A server may be running."""
    with _opened(source) as archive, explained(home), scratch_in(home) as staged:
        created, names = _manifest_of(archive, source).created, _names_of(archive, source)
        _unpack(archive, [name for name in names if name == MATCHES_FILE], staged, source)
        with MatchStore(staged) as saved:
            kept = {stamp.id: stamp for stamp in saved.stamps().matches}
            count = saved.count()
        dropped, named, turned_back = 0, [], 0
        with suppress(CrokicamError), MatchStore(home) as store:  # a damaged log can be restored over
            stamps = store.stamps().matches
            turned_back = sum(stamp.id in kept and not stamp.ends_as(kept[stamp.id]) for stamp in stamps)
            newest_first = store.ids(set_aside=True)
            dropped = len(ids := [id for id in newest_first if id not in kept])
            named = [_line_of(store.load(id).state) for id in ids[:NAMED_MATCHES]]
        removed = set(_extra_names(home, names)) - {OLD_FILE_NAME}  # the backup's log may have taken that file in
        return RestorePlan(created, count, dropped, tuple(named), turned_back, len(removed))


def restore(source: Path, home: Path) -> Restored:
    """Make the data folder the backup's, but for its links and videos. Stop its table and hall first.

    Nothing is touched until all of the backup has been checked and the folder has been saved. Each file then changes
    in one step, so after a power cut the same restore can be run again. An open `MatchStore` stays usable.
    """
    clear_drafts(home)
    with _opened(source) as archive, explained(home), scratch_in(home) as staged:
        _manifest_of(archive, source)
        names = _names_of(archive, source)
        _unpack(archive, names, staged, source)
        if MATCHES_FILE not in names and (home / MATCHES_FILE).exists():
            # Another part of the program may have it open, so it is emptied and not removed.
            with MatchStore(staged) as empty, empty.database.writing():
                names.append(MATCHES_FILE)
        changed = [name for name in names if not _is_same(staged / name, home / name)]
        extra = _extra_names(home, names)
        replaced = _save(home) if extra or any((home / name).is_file() for name in changed) else None
        # The log goes first: it is the one that another program may be holding.
        for name in sorted(changed, key=lambda name: name != MATCHES_FILE):
            _put(staged / name, home / name)
        for name in extra:
            database_copies.remove(home / name)
        for folder in {(home / name).parent for name in extra}:
            sync_folder(folder)
        for cache in (home / "cache").glob("*.db"):
            database_copies.remove(cache)
    return Restored(len(changed) + len(extra), replaced)


@contextmanager
def _opened(source: Path) -> Iterator[zipfile.ZipFile]:
    if not source.is_file():
        raise CrokicamError("not_found", f"{source}: There is no such file.")
    try:
        with explained(source), zipfile.ZipFile(source) as archive:
            yield archive
    except UNREADABLE_ZIP as error:
        raise _bad_backup(source, str(error)) from None


def _manifest_of(archive: zipfile.ZipFile, source: Path) -> Manifest:
    try:
        with archive.open(MANIFEST) as file:
            manifest = Manifest.model_validate_json(file.read(10_000))
    except (KeyError, ValidationError):
        raise _bad_backup(source, f"it has no {MANIFEST}") from None
    if manifest.version > backup.VERSION:
        raise CrokicamError("newer_backup", f"{source}: This backup is from a newer crokicam. Upgrade crokicam.")
    return manifest


def _names_of(archive: zipfile.ZipFile, source: Path) -> list[str]:
    """Return the files to restore. An earlier release's backup also holds links, which are passed over."""
    names = {member.filename for member in archive.infolist() if not member.is_dir()} - {MANIFEST}
    for name in names:
        if not backup.is_plain_name(name):
            raise _bad_backup(source, f"it holds {name!r:.80}")
    return sorted(name for name in names if name.rpartition("/")[2] not in backup.OWN_FILES)


def _extra_names(home: Path, names: list[str]) -> list[str]:
    is_data_folder = any((home / sign).exists() for sign in _SIGNS_OF_A_DATA_FOLDER)
    return sorted(set(backup.names_in(home)) - {*names, MATCHES_FILE}) if is_data_folder else []


def _unpack(archive: zipfile.ZipFile, names: list[str], folder: Path, source: Path) -> None:
    """Unpack these files and check them."""
    folder.mkdir()
    members = list(map(archive.getinfo, names))
    # Twice their size leaves room for the copy of what it replaces.
    needed_bytes = 2 * sum(member.file_size for member in members)
    if needed_bytes > shutil.disk_usage(folder).free:
        message = f"Restoring needs {needed_bytes / 1e6:.0f} MB free in {folder.parent}. Nothing was changed."
        raise CrokicamError("disk_full", message)
    for member in members:
        is_private = member.external_attr >> 16 & 0o077 == 0
        Path(archive.extract(member, folder)).chmod(0o600 if is_private else 0o644)
    try:
        for name in names:
            if name == MATCHES_FILE or database_copies.is_database(folder / name):
                database_copies.check(folder / name)
        MatchStore(folder).close()  # this migrates the log, which a store that is already open would not do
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


def _save(home: Path) -> Path:
    """Back up all of the folder, since restoring that file to go back removes whatever it lacks."""
    target = home / backup.REPLACED_FOLDER / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
    backup.write_archive(home, backup.names_in(home), target, accept_damage=True)
    return target


def _put(staged: Path, target: Path) -> None:
    make_folder(target.parent)
    if database_copies.is_database(staged):
        if target.is_file() and database_copies.copy_in(staged, target):
            return
        # A side file that a power cut left behind would corrupt the new database.
        database_copies.remove(target)
    with scratch_in(target.parent) as draft:
        shutil.move(staged, draft)  # a folder may be a link to another disk
        move_into_place(draft, target)


def _line_of(state: MatchState) -> str:
    return f"{state.name_of(0)} v {state.name_of(1)} ({_day(state.started)})"


def _day(moment: str) -> str:
    """Return the local day of a time in UTC."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(moment).astimezone().date().isoformat()
    return "an unknown day"


def _bad_backup(source: Path, cause: str) -> CrokicamError:
    message = f"{source} is not a crokicam backup, or is damaged ({cause}). Nothing was changed."
    return CrokicamError("bad_backup", message)
