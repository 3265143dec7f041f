"""Pictures as the encoder takes them, and graphics laid over them without a trip through RGB."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import PIL.Image

from calibration.arrays import Array, Image
from crokicam.sources.pictures import BT709, PlanarFrame, yuv_matrix

# OpenCV draws between pixels when it is given coordinates with this many binary places.
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class PictureFormat:
    """8-bit 4:2:0 in video range, which every browser plays."""

    size_px: tuple[int, int]  # both even
    standard: tuple[float, float]

    @classmethod
    def of(cls, frame: PlanarFrame) -> PictureFormat:
        width, height = (max(2, side - side % 2) for side in frame.size_px)
        return cls((width, height), BT709 if frame.layout.hdr else frame.layout.standard)

    def from_bgr(self) -> Array:
        return yuv_matrix(self.standard, full_range=False)


class Planes:
    """One picture, which may be drawn on."""

    def __init__(self, format: PictureFormat, data: Image | None = None) -> None:
        width, height = format.size_px
        self.format = format
        self.data = np.empty((height * 3 // 2, width), np.uint8) if data is None else data
        self.planes = (self.data[:height], *self.data[height:].reshape(2, height // 2, width // 2))

    @classmethod
    def of(cls, frame: PlanarFrame, format: PictureFormat) -> Planes:
        """Convert a decoded frame to the format's size, range and colour standard."""
        picture, layout = cls(format), frame.layout
        if layout.hdr or layout.standard != format.standard:
            converted = cv2.split(cv2.transform(frame.small(format.size_px), format.from_bgr()))
            for plane, source in zip(picture.planes, converted, strict=True):
                cv2.resize(source, plane.shape[::-1], plane)
            return picture
        for index, (plane, source) in enumerate(zip(picture.planes, frame.planes, strict=True)):
            source = frame.upright(source, plane.shape[::-1])
            if layout.full_range or layout.bits > 8:
                gain = (224 if index else 219) / 255 if layout.full_range else 1.0
                offset = (128 * (1 - gain) if index else 16) if layout.full_range else 0.0
                cv2.convertScaleAbs(source, plane, gain * 2.0 ** (8 - layout.bits), offset)
            else:
                plane[:] = source
        return picture

    def copy(self) -> Planes:
        return Planes(self.format, self.data.copy())

    def line(self, points_px: Array, rgb: Sequence[int], width_px: float) -> None:
        levels = self.format.from_bgr() @ (*rgb[::-1], 1)
        for plane, level, scale in zip(self.planes, levels, (1, 0.5, 0.5), strict=True):
            points = np.round(((points_px + 0.5) * scale - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
            thickness = max(1, round(width_px * scale))
            cv2.polylines(plane, [points], False, float(level), thickness, cv2.LINE_AA, SUBPIXEL_BITS)


class Patch:
    """A graphic in its place, made ready once and then laid over any number of pictures."""

    def __init__(self, graphic: PIL.Image.Image, left_px: int, top_px: int, format: PictureFormat) -> None:
        # The colour planes have one sample for each two pixels, so the patch must start and end on an even one.
        left, top = (max(0, place - place % 2) for place in (left_px, top_px))
        ends = left_px + graphic.width, top_px + graphic.height
        right, bottom = (min(side, end + end % 2) for side, end in zip(format.size_px, ends, strict=True))
        pixels = np.asarray(graphic.crop((left - left_px, top - top_px, right - left_px, bottom - top_px)))
        opacity = pixels[..., 3].astype(np.float32) / 255
        levels = cv2.split(cv2.transform(pixels[..., 2::-1].astype(np.float32), format.from_bgr()))
        self._layers = []
        for level, step in zip(levels, (1, 2, 2), strict=True):
            size_px = (right - left) // step, (bottom - top) // step
            paint, clear = (cv2.resize(part, size_px) for part in (level * opacity, 255 * (1 - opacity)))
            place = np.s_[top // step : bottom // step, left // step : right // step]
            self._layers.append((place, cv2.convertScaleAbs(paint), cv2.convertScaleAbs(clear)))

    def lay_over(self, picture: Planes, opacity: float = 1.0) -> None:
        for plane, (place, paint, clear) in zip(picture.planes, self._layers, strict=True):
            covered = cv2.add(cv2.multiply(plane[place], clear, scale=1 / 255), paint)
            plane[place] = covered if opacity >= 1 else cv2.addWeighted(covered, opacity, plane[place], 1 - opacity, 0)
