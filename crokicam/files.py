"""The one way to write a file: whole, on the disk before the call returns, and never over somebody else's."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from crokicam.errors import CrokicamError

# The second is where earlier releases staged a restore.
_DRAFT_NAME = re.compile(r"\.crokicam-[0-9a-f]{12}\.part|\.restoring-\w{8}")
# Windows cannot lock a folder, so there a draft counts as abandoned once it has been left for this long.
_ABANDONED_AFTER_S = 3600
# In the data folder: a receipt for each output that was written, and the folder of each that is being written.
_RECEIPTS = Path("cache", "outputs")
_UNFINISHED = Path("cache", "unfinished")
_RECEIPT_SAMPLE_BYTES = 1 << 20


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a full disk or a power cut leaves the old one or the new."""
    with drafting(path, allows_devices=True) as draft:
        draft.write_bytes(data)


@contextmanager
def drafting(path: Path, allows_devices: bool = False) -> Iterator[Path]:
    """Give a hidden name to write. When the block ends that file is synced and takes `path`'s place.

    If the block fails, the draft is deleted and `path` is as it was.
    """
    try:
        if not path.exists() or path.is_file():
            target = Path(os.path.realpath(path))  # a link stays a link
            with scratch_in(target.parent) as draft:
                yield draft
                move_into_place(draft, target)
        elif allows_devices:  # a pipe or a device must stay one
            yield path
        else:
            raise OSError("it is not a file")
    except OSError as error:
        raise CrokicamError("unwritable", f"{path} cannot be written: {error.strerror or error}.") from error


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Give an unused hidden name for a file or folder. It is deleted afterwards, or by `clear_drafts` after a kill."""
    make_folder(folder)
    scratch = folder / f".crokicam-{uuid.uuid4().hex[:12]}.part"
    with ExitStack() as held:
        with suppress(OSError):  # some network disks have no locks
            held.enter_context(_locked(folder, alone=False))
        try:
            yield scratch
        finally:
            _delete(scratch)


def move_into_place(draft: Path, path: Path) -> None:
    """Sync a finished file, rename it, and sync the new name. Both are on one disk."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)


def set_aside_unread(path: Path) -> None:
    """Rename a JSON file that could not be read, if that is possible. It may be a newer release's."""
    with suppress(OSError):
        path.replace(path.with_suffix(".unread.json"))


def make_folder(folder: Path) -> None:
    """Make a folder and any missing parents, so that they outlast a power cut."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in missing:
        sync_folder(each.parent)


def sync_folder(folder: Path) -> None:
    """Put the names in a folder on the disk."""
    with suppress(OSError), _opened_folder(folder) as descriptor:  # Windows and some network disks cannot
        os.fsync(descriptor)


@contextmanager
def guarding_outputs(
    paths: Iterable[Path | None],
    home: Path,
    force: bool = False,
    subject: str = "",
    is_ours: Callable[[Path], bool] = lambda _: False,
) -> Iterator[None]:
    """Wrap the work of a command that writes these files, each through `drafting` or `write_whole`.

    Without `force` it refuses at once if one exists, unless that is empty or is an output from this data folder which
    nobody has changed since. An output with a `subject` replaces only one with the same subject. `is_ours` can vouch
    for a file by its contents.
    """
    named = [path for path in paths if path]
    before = {path: _receipt(path, subject) for path in named}
    for path, receipt in before.items():
        if receipt and not (force or receipt == _read_note(home / _RECEIPTS, path) or is_ours(path)):
            cause = "This file exists already, and is not an earlier output of this kind"
            raise CrokicamError("exists", f"{path}: {cause}. Choose another name, or add --force to replace it.")
    _clear_unfinished_outputs(home)
    folders = {Path(os.path.realpath(path)).parent for path in named}
    for folder in folders:
        _clear_drafts_in(folder)
        _write_note(home / _UNFINISHED, folder, os.fsencode(folder))
    try:
        yield
    finally:
        for path in named:
            if (receipt := _receipt(path, subject)) and receipt != before[path]:
                _write_note(home / _RECEIPTS, path, receipt)
        for folder in folders:
            _delete(_note_of(home / _UNFINISHED, folder))


def protect(path: Path, home: Path) -> None:
    """Stop treating a file as a replaceable output, because something stored now depends on it."""
    _delete(_note_of(home / _RECEIPTS, path))


def clear_drafts(home: Path) -> None:
    """Delete the drafts that killed programs left in the data folder, and beside their outputs."""
    _clear_unfinished_outputs(home)
    for folder, subfolders, files in os.walk(home):
        if any(map(_DRAFT_NAME.fullmatch, (*subfolders, *files))):
            _clear_drafts_in(Path(folder))
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]


def _clear_unfinished_outputs(home: Path) -> None:
    for note in (home / _UNFINISHED).glob("*"):
        with suppress(OSError, ValueError):
            folder = Path(os.fsdecode(note.read_bytes()))
            if not folder.is_absolute() or _clear_drafts_in(folder):
                note.unlink()


def _clear_drafts_in(folder: Path) -> bool:
    """Delete the folder's drafts unless a program is writing there. Returns whether it got the chance."""
    try:
        with _locked(folder, alone=True):
            for draft in [path for path in folder.iterdir() if _DRAFT_NAME.fullmatch(path.name)]:
                if sys.platform != "win32" or time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_S:
                    _delete(draft)
    except OSError:
        return False
    return True


@contextmanager
def _locked(folder: Path, alone: bool) -> Iterator[None]:
    """Writers share a folder's lock, which ends with their process. Asking for it `alone` fails while one holds it."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with _opened_folder(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        yield


@contextmanager
def _opened_folder(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _delete(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def _receipt(path: Path, subject: str) -> bytes | None:
    """Describe a file well enough to tell if it changes. None if there is nothing there to lose."""
    try:
        status = path.stat()
    except OSError:
        return None
    if not (stat.S_ISREG(status.st_mode) and status.st_size):
        return None
    try:
        with path.open("rb") as file:
            start = hashlib.sha256(file.read(_RECEIPT_SAMPLE_BYTES)).hexdigest()
    except OSError:
        start = "unreadable"
    return f"1 {status.st_size} {status.st_mtime_ns} {start} {subject}".encode()


def _note_of(notes: Path, about: Path) -> Path:
    return notes / hashlib.sha256(os.fsencode(os.path.realpath(about))).hexdigest()[:32]


def _read_note(notes: Path, about: Path) -> bytes | None:
    with suppress(OSError):
        return _note_of(notes, about).read_bytes()
    return None


def _write_note(notes: Path, about: Path, text: bytes) -> None:
    # A lost note only means that --force is asked for, so it is not synced, and never fails the command.
    with suppress(OSError):
        notes.mkdir(parents=True, exist_ok=True)
        _note_of(notes, about).write_bytes(text)
