"""The pictures of rounds and questions, kept for as long as the disk has room."""

from __future__ import annotations

import math
import re
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.files import make_folder, write_whole
from crokicam.home import PICTURE_RESERVE
from crokicam.match import MatchState
from crokicam.match.picture_names import close_up_after

# Places are published to a hundredth of a millimetre.
SAME_PLACE_MM = 0.1


def new_name() -> str:
    return uuid.uuid4().hex


def close_up_name(mm: tuple[float, float]) -> str:
    """Name a close-up by its place, which stays the same when its question is renumbered or its match changes id."""
    return f"close_{round(mm[0] * 100)}_{round(mm[1] * 100)}"


class PictureStore:
    """A folder of pictures. Each stays until its match is erased, and a nearly full disk takes no new ones."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, name: str, jpeg: bytes) -> None:
        if (free_bytes := self._free_bytes()) < PICTURE_RESERVE.stop_bytes:
            message = f"The {free_bytes // 10**6} MB left on the disk are saved for the scores. Free some space."
            raise CrokicamError("disk_full", message)
        if path := self._path(name):
            write_whole(path, jpeg)

    def warning(self) -> str | None:
        """Return what to tell people while the disk is filling up, before any picture goes unkept."""
        if (free_bytes := self._free_bytes()) >= PICTURE_RESERVE.warning_bytes:
            return None
        limit = f"Below {PICTURE_RESERVE.stop_bytes // 10**6} MB, new rounds get no picture."
        return f"The disk has {free_bytes // 10**6} MB left. {limit} Delete a video, or erase old matches."

    def has(self, name: str | None) -> bool:
        path = self._path(name)
        return path is not None and path.is_file()

    def get(self, name: str | None) -> bytes:
        if path := self._path(name):
            with suppress(OSError):
                return path.read_bytes()
        raise CrokicamError("no_picture", "No picture of that was kept.")

    def close_up_for(self, state: MatchState, mm: tuple[float, float], shot_id: int | None = None) -> bytes | None:
        """Return the close-up that was kept for an open question about this place, if there is one.

        With `shot_id`, it is never one of another shot.
        """
        for asked in state.questions:
            if (place := asked.question.mm) and math.dist(place, mm) < SAME_PLACE_MM:
                shot = None if asked.shot is None else state.shot(asked.shot)
                of_shot = close_up_after(shot, place) if shot and shot_id in (None, shot.id) else None
                for name in of_shot, close_up_name(place):
                    with suppress(CrokicamError):
                        return self.get(name)
        return None

    def delete(self, names: Iterable[str]) -> None:
        for path in filter(None, map(self._path, names)):
            path.unlink(missing_ok=True)

    def _path(self, name: str | None) -> Path | None:
        # An imported match can name anything as its picture.
        return self._folder / f"{name}.jpg" if name and re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) else None

    def _free_bytes(self) -> int:
        try:
            make_folder(self._folder)
            return shutil.disk_usage(self._folder).free
        except OSError as error:
            raise CrokicamError("unwritable", f"{self._folder} cannot be written: {error.strerror}.") from None
