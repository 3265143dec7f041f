"""Writing a file without harm to the one that was there."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crokicam.errors import CrokicamError


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a full disk leaves the old one as it was."""
    with drafting(path, allows_devices=True) as draft:
        draft.write_bytes(data)


@contextmanager
def drafting(path: Path, allows_devices: bool = False) -> Iterator[Path]:
    """Gives a hidden file to write, which takes `path`'s place when the block ends, and is deleted if it fails."""
    draft = path.parent / f".crokicam-{uuid.uuid4().hex[:12]}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.is_file():
            yield draft
            draft.replace(path)
        elif allows_devices:  # a pipe or a device must stay one
            yield path
        else:
            raise OSError("it is not a file")
    except OSError as error:
        raise CrokicamError("unwritable", f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
