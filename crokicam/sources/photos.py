"""Photos as phones, editors and browsers save them, read by content into upright sRGB."""

from __future__ import annotations

import io
import math
import re
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
from PIL import ExifTags, JpegImagePlugin

from calibration.arrays import Image
from calibration.plan import size_of
from crokicam.errors import CrokicamError
from crokicam.sources.folders import PHOTO_SIGNATURE, PHOTO_SUFFIXES, reading
from crokicam.sources.hdr import Hdr
from crokicam.sources.pictures import resample

MOST_BYTES = 300_000_000
# A camera's JPEG is decoded at a quarter of its width, so a 200-megapixel phone's costs little memory.
MOST_JPEG_PIXELS = 208_000_000
# Any other picture, a progressive JPEG included, is held whole while it is decoded. This takes a 64-megapixel phone's.
MOST_PIXELS = 65_000_000
LEAST_SIDE_PX = 32
# A 12-megapixel photo already gives about four pixels a millimetre; more would cost memory and add nothing.
WORKING_PIXELS = 13_000_000
# A 35 mm-equivalent focal length gives the same view across the diagonal as it would on 36 x 24 mm film.
FILM_DIAGONAL_MM = math.hypot(36, 24)
# From an ultra-wide to a long zoom. Cameras write 0 or 65535 when they don't know.
PLAUSIBLE_FOCAL_MM = (8, 600)
# Rounding in a resize changes a picture's shape by less than this share; a crop changes it by more.
CROP_TOLERANCE = 0.02
# Neither of the usual piece colours, black and white.
BEHIND_TRANSPARENCY = (128, 128, 128)

_FORMATS = ("PNG", "WEBP", "AVIF", "TIFF", "BMP")
_JPEG_REDUCTIONS = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}
# The primaries and the transfer curve, as an AVIF's colour box and an ICC profile's `cicp` tag hold them.
_COLOUR_BOX = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
_CICP_TAG = re.compile(rb"cicp\0\0\0\0(.)(.)", re.DOTALL)
_HEADER_BYTES = 65536
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # EXIF orientation -> cv2.flip's code; 5 to 8 transpose first


@dataclass(frozen=True, eq=False)
class Photo:
    image: Image  # upright BGR, halved until it is within WORKING_PIXELS
    focal_px: float | None  # in pixels of `image`
    full_size_px: tuple[int, int]

    @property
    def scale(self) -> float:
        """Pixels of the file to one of `image`."""
        return self.full_size_px[0] / size_of(self.image)[0]

    def to_full_px(self, point_px: tuple[float, float]) -> tuple[float, float]:
        return (point_px[0] + 0.5) * self.scale - 0.5, (point_px[1] + 0.5) * self.scale - 0.5

    def from_full_px(self, point_px: tuple[float, float]) -> tuple[float, float]:
        return (point_px[0] + 0.5) / self.scale - 0.5, (point_px[1] + 0.5) / self.scale - 0.5


def read_photo(path: str | Path) -> Photo:
    path = Path(path)
    with reading(path), path.open("rb") as file:
        size = path.stat().st_size
        _check_bytes(size, path.name)
        data = file.read(size or MOST_BYTES + 1)  # a pipe states no size
    return decode_photo(data, path.name)


def read_photo_from(file: BinaryIO, name: str) -> Photo:
    """Read from where the file stands to its end, and leave it open."""
    data = bytearray()
    try:
        # A socket or a pipe may give less than is asked for.
        while len(data) <= MOST_BYTES and (part := file.read(1 << 20)):
            data += part
    except (TypeError, UnicodeError) as error:
        raise CrokicamError("not_a_picture", f"{name} is open as text. Open it in binary mode, 'rb'.") from error
    except (OSError, ValueError) as error:
        raise CrokicamError("unreadable", f"{name} cannot be read: {error}.") from error
    return decode_photo(bytes(data), name)


def is_photo(path: Path) -> bool:
    """Whether a file is a still rather than a video. A raw MJPEG video starts like a JPEG, so the name counts."""
    with reading(path), path.open("rb") as file:
        if not file.read(1):
            raise _empty(path.name)
    return path.suffix.lower() in PHOTO_SUFFIXES


def decode_photo(data: bytes, name: str) -> Photo:
    """Read a file's bytes. Every refusal starts with `name`."""
    if not data:
        raise _empty(name)
    _check_bytes(len(data), name)
    try:
        with warnings.catch_warnings(action="ignore"), _open(data) as picture:
            is_streamed = isinstance(picture, JpegImagePlugin.JpegImageFile) and not picture.info.get("progressive")
            _check_size(picture.size, name, MOST_JPEG_PIXELS if is_streamed else MOST_PIXELS)
            return _decode(picture, data)
    except PIL.Image.DecompressionBombError as error:
        raise _too_many_pixels(name) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each decoder has its own
        if isinstance(error, PIL.UnidentifiedImageError) and not PHOTO_SIGNATURE.match(data):
            message = f"{name} is not a picture that can be read. Use a JPEG, PNG, WebP, HEIC or AVIF file."
            raise CrokicamError("not_a_picture", message) from error
        raise CrokicamError("damaged", f"{name} is cut off or damaged. Copy it from the camera again.") from error


def photo_from_array(array: Image, name: str = "The array") -> Photo:
    """Take grey, BGR or BGRA pixels of 8 or 16 bits."""
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels not in (1, 3, 4) or array.dtype not in (np.uint8, np.uint16):
        message = f"{name} has shape {array.shape} and type {array.dtype}. Give grey, BGR or BGRA of uint8 or uint16."
        raise CrokicamError("not_a_picture", message)
    size_px = size_of(array)
    _check_size(size_px, name, MOST_JPEG_PIXELS)
    image = resample(np.ascontiguousarray(array), _working_size(size_px))
    if image.dtype == np.uint16:
        image = _eight_bits(image)
    if channels != 3:
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_BGRA2BGR)
    return Photo(image, None, size_px)


def _empty(name: str) -> CrokicamError:
    return CrokicamError("empty", f"{name} is empty. Copy it from the camera again.")


def _too_many_pixels(name: str) -> CrokicamError:
    limits = f"{MOST_PIXELS // 10**6} megapixels, or {MOST_JPEG_PIXELS // 10**6} for a camera's own JPEG"
    return CrokicamError("too_large", f"{name} is over the limit of {limits}. Shrink it.")


def _check_bytes(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise CrokicamError("too_large", f"{name} is over the limit of {MOST_BYTES // 10**6} MB. Save it as a JPEG.")


def _check_size(size_px: tuple[int, int], name: str, most_pixels: int) -> None:
    if size_px[0] * size_px[1] > most_pixels:
        raise _too_many_pixels(name)
    if min(size_px) < LEAST_SIDE_PX:
        message = f"{name} is only {size_px[0]} x {size_px[1]} pixels, too small to show a board. Use the original."
        raise CrokicamError("too_small", message)


def _open(data: bytes) -> PIL.Image.Image:
    if data.startswith(b"\xff\xd8\xff"):
        return JpegImagePlugin.JpegImageFile(io.BytesIO(data))  # `open` would refuse one of over 179 megapixels
    try:
        return PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.UnidentifiedImageError:
        _load_heif()
        return PIL.Image.open(io.BytesIO(data), formats=["HEIF"])


@cache
def _load_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()


def _reduction(size_px: tuple[int, int]) -> int:
    return next(by for by in _JPEG_REDUCTIONS if size_px[0] * size_px[1] <= WORKING_PIXELS * by * by)


def _working_size(size_px: tuple[int, int]) -> tuple[int, int]:
    by = _reduction(size_px)
    return math.ceil(size_px[0] / by), math.ceil(size_px[1] / by)


def _decode(picture: PIL.Image.Image, data: bytes) -> Photo:
    if picture.format == "TIFF":
        picture.load()  # Pillow turns a TIFF upright as it loads
    width, height = picture.size
    image = _plain_jpeg(picture, data)
    if image is None:
        image = _any_picture(picture, _hdr(picture, data))
    orientation, focal_mm = _exif(picture, width / height)
    if orientation >= 5:
        image, width, height = cv2.transpose(image), height, width
    if orientation in _FLIPS:
        image = cv2.flip(image, _FLIPS[orientation])
    focal_px = focal_mm * math.hypot(*size_of(image)) / FILM_DIAGONAL_MM if focal_mm else None
    return Photo(image, focal_px, (width, height))


def _plain_jpeg(picture: PIL.Image.Image, data: bytes) -> Image | None:
    """OpenCV decodes straight to BGR, but would fill a cut-off file with grey, so it gets only those that end well."""
    is_plain = picture.format == "JPEG" and picture.mode in ("RGB", "L") and _other_profile(picture) is None
    if not is_plain or not data.endswith(b"\xff\xd9"):
        return None
    flags = _JPEG_REDUCTIONS[_reduction(picture.size)] | cv2.IMREAD_IGNORE_ORIENTATION
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)


def _any_picture(picture: PIL.Image.Image, hdr: Hdr | None) -> Image:
    size_px, profile = _working_size(picture.size), None if hdr else _other_profile(picture)
    by = _reduction(picture.size)
    picture.draft(None, (max(1, picture.width // by), max(1, picture.height // by)))
    if picture.mode.startswith(("I", "F")):
        picture = PIL.Image.fromarray(_eight_bits(np.asarray(picture).astype(np.float32)))
    elif picture.has_transparency_data:
        clear = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        picture = PIL.Image.new("RGB", clear.size, BEHIND_TRANSPARENCY)
        picture.paste(clear, mask=clear)
    elif picture.mode not in ("RGB", "L", "CMYK"):
        picture = picture.convert("RGB")
    if picture.size != size_px:
        picture = picture.resize(size_px, PIL.Image.Resampling.BOX)
    picture = _in_srgb(picture, profile)
    image = cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
    if hdr:
        hdr.map_colour(image)
    return image


def _hdr(picture: PIL.Image.Image, data: bytes) -> Hdr | None:
    if tags := picture.info.get("nclx_profile"):
        return Hdr.tagged(tags["transfer_characteristics"], tags["color_primaries"])
    if profile := picture.info.get("icc_profile"):
        found = _CICP_TAG.search(profile)
    else:  # Pillow does not report an AVIF's tags. The first box is the picture's; a later one is its gain map's.
        found = _COLOUR_BOX.search(data, 0, _HEADER_BYTES) if picture.format == "AVIF" else None
    return Hdr.tagged(ord(found[2]), ord(found[1])) if found else None


def _eight_bits(values: Image) -> Image:
    """Deep pictures run from 0 to 1, or hold 8 to 16 bits in a wider word."""
    top = float(values.max())
    white = next((white for white in (1, 255, 1023, 4095) if top <= white), max(top, 65535))
    return cv2.convertScaleAbs(values, alpha=255 / white)


def _other_profile(picture: PIL.Image.Image) -> bytes | None:
    """Return the picture's colour profile, unless its description, in ASCII or UTF-16, says sRGB."""
    profile = picture.info.get("icc_profile")
    if not isinstance(profile, bytes) or not profile or b"sRGB" in profile.replace(b"\0", b""):
        return None
    return profile


def _in_srgb(picture: PIL.Image.Image, profile: bytes | None) -> PIL.Image.Image:
    if profile:
        from PIL import ImageCms

        try:
            source, target = ImageCms.getOpenProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, source, target, outputMode="RGB") or picture
        except ImageCms.PyCMSError:
            pass  # viewers, too, show a picture with a broken profile as it is
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _exif(picture: PIL.Image.Image, aspect: float) -> tuple[int, float | None]:
    """Return the orientation and the 35 mm-equivalent focal length. Broken notes never cost the picture."""
    orientation = 1
    try:
        exif = picture.getexif()
        if exif.get(ExifTags.Base.Orientation) in range(1, 9):
            orientation = int(exif[ExifTags.Base.Orientation])
        notes = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
        focal_mm = float(notes.get(ExifTags.Base.FocalLengthIn35mmFilm, 0))
        width, height = notes.get(ExifTags.Base.ExifImageWidth), notes.get(ExifTags.Base.ExifImageHeight)
        taken_aspect = width / height if width and height else aspect
        # A crop narrows the view, and leaves the focal length as it was.
        is_cropped = abs(abs(math.log(taken_aspect)) - abs(math.log(aspect))) > CROP_TOLERANCE
    except (OSError, ValueError, TypeError, SyntaxError, KeyError):
        return orientation, None
    is_known = PLAUSIBLE_FOCAL_MM[0] <= focal_mm <= PLAUSIBLE_FOCAL_MM[1] and not is_cropped
    return orientation, focal_mm if is_known else None
