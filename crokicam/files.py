"""Writing a file without harm to the one that was there."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from crokicam.errors import CrokicamError


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a full disk leaves the old one as it was."""
    draft = path.parent / f".crokicam-{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():  # a pipe or a device must stay one
            path.write_bytes(data)
            return
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CrokicamError("unwritable", f"{path} cannot be written: {error.strerror or error}.") from error
