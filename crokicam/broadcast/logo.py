"""A club's or an event's logo."""

from __future__ import annotations

import io
import warnings
import zlib
from pathlib import Path

from PIL import Image, ImageOps

from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.sources.folders import reading

LOGO_FILE = "logo.png"
MOST_BYTES = 10_000_000
MOST_PIXELS = 25_000_000
# Sharp on a card at 4K.
KEPT_PX = (1024, 512)


def saved_logo(home: Path) -> Image.Image | None:
    """Return the logo that was chosen in the console."""
    return read_logo(home / LOGO_FILE) if (home / LOGO_FILE).is_file() else None


def save_logo(home: Path, data: bytes) -> str:
    """Keep an uploaded logo as a PNG. Returns a mark that differs for each picture."""
    file = io.BytesIO()
    decode_logo(data, "The logo").save(file, "PNG")
    write_whole(home / LOGO_FILE, file.getvalue())
    return f"{zlib.crc32(file.getvalue()):08x}"


def read_logo(path: Path) -> Image.Image:
    with reading(path), path.open("rb") as file:
        return decode_logo(file.read(MOST_BYTES + 1), path.name)


def decode_logo(data: bytes, name: str) -> Image.Image:
    """Decode a logo as upright RGBA, shrunk to the largest size that is ever shown."""
    too_large = CrokicamError("too_large", f"{name} is over the limit of 10 MB or 25 megapixels. Shrink it.")
    if len(data) > MOST_BYTES:
        raise too_large
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as file,
        ):
            if file.width * file.height > MOST_PIXELS:
                raise too_large
            logo = (ImageOps.exif_transpose(file) or file).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise CrokicamError("not_a_picture", f"{name} cannot be read. Use a PNG, JPEG or WebP file.") from error
    logo.thumbnail(KEPT_PX)
    return logo
