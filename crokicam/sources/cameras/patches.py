"""Raw frames kept in a small part of their memory, while they wait for a slow computer.

Tracking needs every frame but only at half size, so each is kept as a half-size JPEG. It is kept whole, with its noise,
as tracking judges a change against the noise in the rest of the picture. Measuring discs needs the full size but only
where nothing moves, so the picture is divided into cells, and a cell is kept in full each time that it becomes still.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Array, Image
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import ArrayFrame, PlanarFrame, resample, warped_as_four

# A third of a disc.
CELL_PX = 16
# Frames are compared shrunk by this much, which averages most of their noise away.
COMPARED_SHRINK = 4
# A change counts if it is over this plus a multiple of the mean difference, which is nearly all noise.
LEAST_CHANGE_LEVELS, NOISE_MULTIPLE, MOST_NOISE_LEVELS = 4, 3.0, 10
# A cell is still once it has not changed for this many frames.
STILL_FRAMES = 2
# A narrower picture is tracked at its full size.
LEAST_HALVED_WIDTH_PX = 1200

# Errors stay under a camera's own noise, and colour keeps its full detail.
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 92, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Patches:
    """What is kept of a frame. It needs the frame before it."""

    time_s: float
    dropped: int
    jpeg: Array
    moving: Array  # a mask of the cells that are known only from the JPEG
    settled: Array  # a mask of the cells that have just become still
    settled_pixels: tuple[Image, ...]  # those cells, for each plane

    @property
    def size_bytes(self) -> int:
        return sum(each.nbytes for each in (self.jpeg, self.moving, self.settled, *self.settled_pixels))

    def applied_to(self, previous: Frame) -> PatchedFrame:
        sharp = previous.sharp if isinstance(previous, PatchedFrame) else previous
        if self.settled.any():
            planes = tuple(plane.copy() for plane in _planes_of(sharp))
            for plane, pixels in zip(planes, self.settled_pixels, strict=True):
                _cells(plane, sharp.size_px)[self.settled] = pixels
            sharp = _with_planes(sharp, planes)
        return PatchedFrame(self, sharp)


@dataclass(frozen=True, eq=False)
class PatchedFrame:
    """A frame put together again. What moves in it has half the detail."""

    patches: Patches
    sharp: Frame  # each cell as it was when it last became still

    @property
    def time_s(self) -> float:
        return self.patches.time_s

    @property
    def dropped(self) -> int:
        return self.patches.dropped

    @property
    def size_px(self) -> tuple[int, int]:
        return self.sharp.size_px

    @property
    def focal_px(self) -> float | None:
        return self.sharp.focal_px

    def image(self) -> Image:
        image, moving = self.sharp.image(), self.patches.moving
        if moving.any():
            # A channel at a time, as a second picture of this size would be the peak of a Pi's memory.
            for channel, plane in enumerate(cv2.split(_decoded(self.patches))):
                enlarged = _cells(cv2.resize(plane, self.size_px), self.size_px)
                _cells(image, self.size_px)[moving, ..., channel] = enlarged[moving, ..., 0]
        return image

    def small(self, size_px: tuple[int, int]) -> Image:
        decoded = _decoded(self.patches)
        return resample(decoded if size_px[0] <= decoded.shape[1] else self.image(), size_px)

    def grey(self, size_px: tuple[int, int]) -> Image:
        return cv2.cvtColor(self.small(size_px), cv2.COLOR_BGR2GRAY)

    def warped(self, size_px: tuple[int, int], warp: Callable[[Image], Image]) -> Image:
        return warped_as_four(self.small(size_px), warp)

    def reduced(self, size_px: tuple[int, int]) -> Frame:
        return self


# Only the latest few, as the referee holds on to many frames that it will not look at again.
@lru_cache(maxsize=2)
def _decoded(patches: Patches) -> Image:
    return np.asarray(cv2.imdecode(patches.jpeg, cv2.IMREAD_COLOR))


class Patcher:
    """Turns the frames that follow `first` into patches."""

    def __init__(self, first: Frame) -> None:
        self._size_px = width, height = first.size_px
        self._jpeg_size_px = (width // 2, height // 2) if width >= LEAST_HALVED_WIDTH_PX else self._size_px
        self._compared_size_px = width // COMPARED_SHRINK, height // COMPARED_SHRINK
        # Each cell as it was when it last changed, so that a slow drift adds up.
        self._kept = resample(first.small(self._jpeg_size_px), self._compared_size_px)
        self._still_for = np.full((height // CELL_PX, width // CELL_PX), STILL_FRAMES + 1)

    def patches(self, frame: Frame) -> Patches:
        small = frame.small(self._jpeg_size_px)
        shrunk = resample(small, self._compared_size_px)
        self._still_for = np.where(self._changed_cells(shrunk), 0, self._still_for + 1)
        moving, settled = self._still_for < STILL_FRAMES, self._still_for == STILL_FRAMES
        renewed = (self._still_for == 0) | settled
        _cells(self._kept, self._size_px)[renewed] = _cells(shrunk, self._size_px)[renewed]
        settled_pixels = tuple(_cells(plane, self._size_px)[settled] for plane in _planes_of(frame))
        jpeg = cv2.imencode(".jpg", small, _JPEG)[1]
        return Patches(frame.time_s, frame.dropped, jpeg, moving, settled, settled_pixels)

    def _changed_cells(self, shrunk: Image) -> Array:
        """Mark the cells that have changed, and their neighbours, which hold the faint edge of a disc or a shadow."""
        (rows, columns), side = self._still_for.shape, CELL_PX // COMPARED_SHRINK
        differences = cv2.absdiff(shrunk, self._kept)[: rows * side, : columns * side]
        levels = LEAST_CHANGE_LEVELS + min(NOISE_MULTIPLE * max(cv2.mean(differences)), MOST_NOISE_LEVELS)
        over = cv2.threshold(differences, levels, 255, cv2.THRESH_BINARY)[1]
        changed = cv2.resize(over, (columns, rows), interpolation=cv2.INTER_AREA).any(axis=2)
        return np.asarray(cv2.dilate(np.asarray(changed, np.uint8), _NEIGHBOURS) > 0)


def can_patch(frame: Frame, previous: Frame) -> bool:
    """Whether both frames are stored upright and unstretched in planes of the same shapes, as a camera's are."""
    (width, height), shapes = frame.size_px, [plane.shape for plane in _planes_of(frame)]
    is_turned = isinstance(frame, PlanarFrame) and not frame.layout.is_upright
    is_plain = all(shape[:2] in ((height, width), (height // 2, width // 2)) for shape in shapes)
    is_alike = shapes == [plane.shape for plane in _planes_of(previous)]
    return is_plain and is_alike and not is_turned and min(width, height) >= CELL_PX


def size_bytes(frame: Frame) -> int:
    return sum(plane.nbytes for plane in _planes_of(frame))


def _planes_of(frame: Frame) -> tuple[Image, ...]:
    return frame.planes if isinstance(frame, PlanarFrame) else (frame.image(),)


def _with_planes(frame: Frame, planes: tuple[Image, ...]) -> Frame:
    if isinstance(frame, PlanarFrame):
        return PlanarFrame(planes, frame.layout, frame.time_s, frame.focal_px)
    return ArrayFrame(planes[0], frame.time_s, frame.focal_px)


def _cells(plane: Image, size_px: tuple[int, int]) -> Image:
    """Return a view of a picture's plane, by row and column of cells. Parts of cells at the edge are left out."""
    width, height = size_px
    rows, columns, side = height // CELL_PX, width // CELL_PX, round(CELL_PX * plane.shape[1] / width)
    return plane[: rows * side, : columns * side].reshape(rows, side, columns, side, -1).swapaxes(1, 2)
