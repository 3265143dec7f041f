"""Reads a text file as people's editors really save it."""

from __future__ import annotations

from pathlib import Path

from crokicam.errors import CrokicamError

# Windows' Western encoding is the only other that editors still save in. A short file tells too little to choose
# among more, and would be read as Cyrillic as readily.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_END_OF_FILE = "\x1a\0"  # as DOS tools leave it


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
    """The text of a file's bytes, with plain line ends. `name` is for the error."""
    from charset_normalizer import from_bytes

    # Names in any script are text, however odd they look to the library.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # It ranks them by their looks, but no other encoding gives valid UTF-8 by chance, except UTF-16 with its zeros.
    as_utf_8 = (each for each in readings if "utf_8" in each.could_be_from_charset)
    best = next((each for each in as_utf_8 if "\0" not in str(each).rstrip(_END_OF_FILE)), readings.best())
    text = str(best).lstrip("\ufeff").rstrip(_END_OF_FILE)
    if best is None or "\0" in text:
        raise CrokicamError("not_text", f"{name}: This is not a text file, or it is damaged. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
