"""Lines, marks and text over a BGR picture, in place. Quick enough for every frame of a live view."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from calibration.arrays import Array, Image
from calibration.board import Calibration
from calibration.plan import size_of
from crokicam.photo.results import Mark
from vision.detections import Point, Rgb

WHITE, INK, GREY = (255, 255, 255), (22, 25, 31), (160, 168, 180)
# Neither is a colour that boards or pieces come in.
LINE, DOUBT = (0, 225, 255), (255, 190, 30)

# OpenCV draws between pixels when coordinates are given in sixteenths.
_SHIFT = 4
# Text is set this many times too large and shrunk, as small letters snap to whole pixels and space unevenly.
_FINE = 3


def draw_lines(image: Image, calibration: Calibration) -> None:
    """Draw the fitted lines on a picture of the calibration's view, at any size."""
    camera = calibration.camera.resized(size_of(image))
    for line in calibration.lines_mm():
        draw_path(image, camera.to_px(in_steps(line)), LINE, max(1, round(float(camera.px_per_mm()) / 1.4)))


def draw_marks(image: Image, marks: Iterable[Mark], scale: float = 1.0) -> None:
    """Ring each piece, and show its label on its side's colour. `scale` is this picture's size over the marks'."""
    for mark in marks:
        centre = (mark.px[0] + 0.5) * scale - 0.5, (mark.px[1] + 0.5) * scale - 0.5
        radius, weight = mark.radius_px * scale, max(1, round(mark.radius_px * scale / 12))
        draw_circle(image, centre, radius * 1.2, INK, weight + 2)
        draw_circle(image, centre, radius * 1.2, DOUBT if mark.inset else GREY if mark.faint else WHITE, weight)
        draw_circle(image, centre, radius * 0.74, mark.rgb, cv2.FILLED)
        draw_text(image, mark.label, centre, max(8, round(radius)), ink_on(mark.rgb), centred=True, bold=True)


def draw_path(image: Image, points_px: Array, rgb: Rgb, weight: int = 1) -> None:
    cv2.polylines(image, [_fixed(points_px)], False, rgb[::-1], weight, cv2.LINE_AA, _SHIFT)


def draw_circle(image: Image, centre_px: Point, radius_px: float, rgb: Rgb, weight: int = 1) -> None:
    x, y, radius = _fixed(np.array([*centre_px, radius_px])).tolist()
    cv2.circle(image, (x, y), radius, rgb[::-1], weight, cv2.LINE_AA, _SHIFT)


def draw_text(
    image: Image, text: str, at_px: Point, size_px: int, rgb: Rgb = WHITE, centred: bool = False, bold: bool = False
) -> None:
    """Draw one line of text, from its top left or about its centre. The font has plain Latin letters only."""
    mask = _lettering(text, size_px, centred, bold)
    left, top = (round(at - (side - 1) / 2 * centred) for at, side in zip(at_px, mask.shape[::-1], strict=True))
    mask = mask[max(0, -top) : max(0, image.shape[0] - top), max(0, -left) : max(0, image.shape[1] - left)]
    patch = image[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
    patch[:] = patch + (np.array(rgb[::-1], np.float32) - patch) * mask[..., None]


def text_width(text: str, size_px: int) -> float:
    return _font(size_px).getlength(text) / _FINE


def ink_on(rgb: Rgb) -> Rgb:
    """Choose dark or white type, whichever reads better on this colour."""
    return INK if np.dot(rgb, (0.3, 0.59, 0.11)) > 140 else WHITE


@lru_cache(maxsize=256)
def _lettering(text: str, size_px: int, trimmed: bool, bold: bool) -> Array:
    """Render text as a mask from 0 to 1. With `trimmed` it is cropped to the letters."""
    sheet = PIL.Image.new("L", (round(_FINE * (text_width(text, size_px) + 4)), round(_FINE * (1.3 * size_px + 2))))
    ImageDraw.Draw(sheet).text((_FINE, 0), text, 255, _font(size_px), stroke_width=bold * round(_FINE * size_px / 45))
    sheet = sheet.reduce(_FINE)
    return np.asarray(sheet.crop(sheet.getbbox()) if trimmed else sheet, np.float32) / 255


@lru_cache(maxsize=32)
def _font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_FINE * size_px)


def in_steps(line: Array) -> Array:
    """Add points along a line that has few, so that it can show how a lens bends it."""
    return line if len(line) > 30 else np.concatenate(np.linspace(line[:-1], line[1:], 16, axis=1))


def _fixed(values: Array) -> Array:
    """Convert pixels to the whole sixteenths that OpenCV draws with."""
    return np.asarray(np.rint(np.clip(np.nan_to_num(values), -3e4, 3e4) * (1 << _SHIFT)), np.int32)
