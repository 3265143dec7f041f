"""Finding photos on disk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crokicam.errors import CrokicamError

# A file with one of these names is listed even if it is broken, so that the user hears of it.
PHOTO_SUFFIXES = {".avif", ".bmp", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
# How JPEG, PNG, WebP, and HEIC or AVIF files begin. Raw camera files begin as TIFF does, so that is left out.
PHOTO_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(hei[cx]|mif1|avif)", re.DOTALL)


def photos_in(folder: str | Path) -> list[Path]:
    """Return the folder's own photos, with `round 2` before `round 10`. Hidden files and subfolders are left out."""
    folder = Path(folder)
    with reading(folder):
        files = [path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file()]
    photos = [path for path in files if path.suffix.lower() in PHOTO_SUFFIXES or _starts_like_a_photo(path)]
    if not photos:
        raise CrokicamError("no_pictures", f"{folder} holds no photos. Subfolders are not searched; name one itself.")
    return sorted(photos, key=_natural_order)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Put the system's refusal to read `path` in plain words."""
    name = path.name or path
    try:
        yield
    except FileNotFoundError as error:
        raise CrokicamError("not_found", f"{name} does not exist. Check the name and the folder.") from error
    except OSError as error:
        raise CrokicamError("unreadable", f"{name} cannot be read: {error.strerror or error}.") from error


def _starts_like_a_photo(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return PHOTO_SIGNATURE.match(file.read(12)) is not None
    except OSError:
        return False


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
