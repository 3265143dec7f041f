"""Reads a text file as people's editors really save it."""

from __future__ import annotations

import codecs
from pathlib import Path

from crokicam.errors import CrokicamError

# UTF-32 comes first, as its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_END_OF_FILE = "\x1a"  # as DOS tools leave it


def read_text(path: Path | str, limit_bytes: int, what: str = "file") -> str:
    """The file's text with plain line ends. `what` names the kind of file in errors."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit_bytes + 1)
    except FileNotFoundError:
        raise CrokicamError("not_found", f"{path}: There is no such {what}.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CrokicamError("unreadable", f"{path}: The {what} could not be read: {cause}.") from None
    if len(data) > limit_bytes:
        size = f"{limit_bytes >> 20} MB" if limit_bytes >> 20 else f"{limit_bytes >> 10} kB"
        raise CrokicamError("too_large", f"{path}: This is too large for a {what}. The limit is {size}.")
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else Windows' Western encoding."""
    for encoding in _encodings_for(data):
        try:
            text = data.decode(encoding).lstrip("\ufeff").rstrip(_END_OF_FILE + "\0")
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise CrokicamError("not_text", f"{name}: This is not a text file, or it is damaged. Save it as UTF-8 text.")


def _encodings_for(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # Every file that we read starts with a plain character, so a zero byte there gives UTF-16 away.
    if 0 in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return ("utf-8", "cp1252")
