"""The pictures kept on disk, within a cap."""

from __future__ import annotations

import re
import uuid
from contextlib import suppress
from pathlib import Path
from threading import Lock

from crokicam.errors import CrokicamError
from crokicam.files import write_whole

# A few thousand rounds, on a small part of the smallest SD card.
CAP_BYTES = 500_000_000
# Pruning lists the whole folder, so it makes room for many more pictures at once.
PRUNED_SHARE = 0.9


def new_name() -> str:
    return uuid.uuid4().hex


def close_up_name(mm: tuple[float, float]) -> str:
    """A question's place, to a hundredth of a millimetre, outlasts its number and its match's id."""
    return f"close_{round(mm[0] * 100)}_{round(mm[1] * 100)}"


class PictureStore:
    """When it is full, the oldest pictures go. The matches that name them stay."""

    def __init__(self, folder: Path, cap_bytes: int = CAP_BYTES) -> None:
        self._folder, self._cap_bytes = folder, cap_bytes
        self._room_bytes = 0  # at least this much is free; the first picture finds out how much
        self._lock = Lock()

    def keep(self, name: str, jpeg: bytes) -> None:
        with self._lock:
            if path := self._path(name):
                write_whole(path, jpeg)
            self._room_bytes -= len(jpeg)
            if self._room_bytes < 0:
                with suppress(OSError):
                    self._prune()

    def has(self, name: str | None) -> bool:
        path = self._path(name)
        return path is not None and path.is_file()

    def get(self, name: str | None) -> bytes:
        if path := self._path(name):
            with suppress(OSError):
                return path.read_bytes()
        raise CrokicamError("no_picture", "No picture of that was kept.")

    def _path(self, name: str | None) -> Path | None:
        # An imported match can name anything as its picture.
        return self._folder / f"{name}.jpg" if name and re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) else None

    def _prune(self) -> None:
        files = {path: path.stat() for path in self._folder.glob("*.jpg")}
        used = sum(status.st_size for status in files.values())
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns):
            if used <= PRUNED_SHARE * self._cap_bytes:
                break
            path.unlink()
            used -= files[path].st_size
        self._room_bytes = self._cap_bytes - used
