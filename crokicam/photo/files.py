"""Opens the pictures that users give, and names output files so that none replaces an input."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO, TypeAlias

import cv2
import numpy as np

from calibration.arrays import Image
from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.sources.photos import Photo, decode_photo, photo_from_array, read_photo, read_photo_from

Picture: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | Image

JPEG_QUALITY = 90
# File systems allow 255 bytes in a name; this leaves room for an ending.
LONGEST_STEM_BYTES = 200


def open_picture(picture: Picture) -> Photo:
    """Read a picture given as a path, bytes, an open file or an array."""
    if isinstance(picture, np.ndarray):
        return photo_from_array(picture)
    if isinstance(picture, str | os.PathLike):
        return read_photo(Path(picture))
    if isinstance(picture, bytes | bytearray | memoryview):
        return decode_photo(bytes(picture), "The picture")
    if not hasattr(picture, "read"):
        raise TypeError(f"Give a path, bytes, a binary file or an array, not {type(picture).__name__}.")
    return read_photo_from(picture, "The picture")


def path_of(picture: Picture) -> str | None:
    """Return the picture's path as it was given, or None if it was given in another form."""
    return os.fspath(picture) if isinstance(picture, str | os.PathLike) else None


@contextmanager
def naming(picture: Picture) -> Iterator[None]:
    """Put the file's name before the message of any CrokicamError that the block raises."""
    try:
        yield
    except CrokicamError as error:
        if (path := path_of(picture)) is None:
            raise
        raise CrokicamError(error.kind, f"{Path(path).name}: {error.message}") from error


class Outputs:
    """Names the pictures that are made from inputs. No name is an input's, and none is given twice."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self._folder = folder
        self._inputs = {_identity(path) for path in inputs} - {None}
        self._given: set[str] = set()

    def claim(self, stem: str, ending: str) -> Path:
        """Return a free path STEM-ENDING.jpg, with a number added if that is needed."""
        stem = os.fsdecode(os.fsencode(stem)[:LONGEST_STEM_BYTES])
        paths = (self._folder / f"{stem}-{ending}{f'-{n}' * (n > 1)}.jpg" for n in count(1))
        unused = (path for path in paths if path.name.casefold() not in self._given)
        path = next(path for path in unused if _identity(path) not in self._inputs)
        self._given.add(path.name.casefold())
        return path


def is_among(path: Path, inputs: Iterable[Path]) -> bool:
    """Check whether a path leads to one of these files, by any name or link."""
    identity = _identity(path)
    return identity is not None and identity in map(_identity, inputs)


def write_jpeg(path: Path, image: Image) -> None:
    write_whole(path, cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes())


def _identity(path: Path) -> tuple[int, int] | None:
    """Return a value that is the same for every name and link of one file, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
