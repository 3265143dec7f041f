"""Raw frames kept as only what changed in them, so that seconds of play fit in the memory of a few frames.

The picture is divided into cells. A cell in which something moves is kept at half size, which is all that tracking
uses. Once it is still again it is kept at full size, for measuring the discs.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from crokicam.sources.cameras.two_streams import TwoStreamFrame
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import ArrayFrame, PlanarFrame

# A third of a disc. Every plane of a camera's frame, down to the small stream's colour, divides it evenly.
CELL_PX = 16
# Frames are compared shrunk by this much, which averages most of their noise away.
COMPARED_SHRINK = 4
# A change counts if it is over this plus a multiple of the mean difference, which is nearly all noise.
LEAST_CHANGE_LEVELS, NOISE_MULTIPLE, MOST_NOISE_LEVELS = 4, 3.0, 10
# A cell is still once it has not changed for this many frames.
STILL_FRAMES = 2
# A narrower picture is tracked at its full size.
LEAST_HALVED_WIDTH_PX = 1200

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Patches:
    """How a frame differs from the one before it."""

    time_s: float
    dropped: int
    moving: Array  # a mask of cells
    moving_pixels: tuple[Image, ...]  # those cells, for each plane
    settled: Array  # the cells that have just become still
    settled_pixels: tuple[Image, ...]

    @property
    def size_bytes(self) -> int:
        return sum(each.nbytes for each in (self.moving, self.settled, *self.moving_pixels, *self.settled_pixels))

    def applied_to(self, previous: Frame) -> Frame:
        planes = _planes_of(previous)
        if self.moving.any() or self.settled.any():
            planes = tuple(plane.copy() for plane in planes)
            for plane, moving, settled in zip(planes, self.moving_pixels, self.settled_pixels, strict=True):
                cells = _cells(plane, previous)
                cells[self.settled] = settled
                cells[self.moving] = _resized(moving, cells.shape[2], cv2.INTER_NEAREST)
        return _with_planes(previous, planes, self.time_s, self.dropped)


class Patcher:
    """Turns the frames that follow `first` into patches."""

    def __init__(self, first: Frame) -> None:
        self._grid = first.size_px[1] // CELL_PX, first.size_px[0] // CELL_PX
        self._kept = self._shrunk(first).copy()  # the picture that the patches so far would give
        self._still_for = np.full(self._grid, STILL_FRAMES + 1)

    def patches(self, frame: Frame) -> Patches:
        shrunk = self._shrunk(frame)
        moving = self._changed_cells(shrunk)
        self._still_for = np.where(moving, 0, self._still_for + 1)
        settled = self._still_for == STILL_FRAMES
        _cells(self._kept, frame)[moving | settled] = _cells(shrunk, frame)[moving | settled]
        planes = [_cells(plane, frame) for plane in _planes_of(frame)]
        moving_pixels = [cells[moving] for cells in planes]
        if frame.size_px[0] >= LEAST_HALVED_WIDTH_PX:  # the small stream's planes come last, and stay as they are
            moving_pixels[:3] = [_resized(each, each.shape[1] // 2, cv2.INTER_LINEAR) for each in moving_pixels[:3]]
        settled_pixels = tuple(cells[settled] for cells in planes)
        return Patches(frame.time_s, frame.dropped, moving, tuple(moving_pixels), settled, settled_pixels)

    def _shrunk(self, frame: Frame) -> Image:
        return frame.small((frame.size_px[0] // COMPARED_SHRINK, frame.size_px[1] // COMPARED_SHRINK))

    def _changed_cells(self, shrunk: Image) -> Array:
        """With their neighbours, which hold the faint edge of a streak or a shadow."""
        (rows, columns), side = self._grid, CELL_PX // COMPARED_SHRINK
        differences = cv2.absdiff(shrunk, self._kept)[: rows * side, : columns * side]
        levels = LEAST_CHANGE_LEVELS + min(NOISE_MULTIPLE * max(cv2.mean(differences)), MOST_NOISE_LEVELS)
        over = cv2.threshold(differences, levels, 255, cv2.THRESH_BINARY)[1]
        changed = cv2.resize(over, (columns, rows), interpolation=cv2.INTER_AREA).any(axis=2)
        return np.asarray(cv2.dilate(np.asarray(changed, np.uint8), _NEIGHBOURS) > 0)


def can_patch(frame: Frame, previous: Frame) -> bool:
    """Whether both frames are stored upright and unstretched in planes of the same shapes, as a camera's are."""
    planes = _planes_of(frame)
    is_upright = not isinstance(frame, PlanarFrame) or not frame.layout.quarter_turns
    is_plain = is_upright and planes[0].shape[1::-1] == frame.size_px and min(frame.size_px) >= CELL_PX
    is_plain = is_plain and all(_covers_evenly(plane, frame) for plane in planes)
    return is_plain and [each.shape for each in planes] == [each.shape for each in _planes_of(previous)]


def _covers_evenly(plane: Image, frame: Frame) -> bool:
    width, height = frame.size_px
    shrink = round(width / plane.shape[1])
    return shrink in (1, 2, 4) and plane.shape[:2] == (height // shrink, width // shrink)


def size_bytes(frame: Frame) -> int:
    return sum(plane.nbytes for plane in _planes_of(frame))


def _planes_of(frame: Frame) -> tuple[Image, ...]:
    if isinstance(frame, TwoStreamFrame):
        return frame.planes + frame.small_stream.planes
    return frame.planes if isinstance(frame, PlanarFrame) else (frame.image(),)


def _with_planes(frame: Frame, planes: tuple[Image, ...], time_s: float, dropped: int) -> Frame:
    if isinstance(frame, TwoStreamFrame):
        small_stream = replace(frame.small_stream, planes=planes[3:])
        return replace(frame, planes=planes[:3], small_stream=small_stream, time_s=time_s, dropped=dropped)
    if isinstance(frame, PlanarFrame):
        return replace(frame, planes=planes, time_s=time_s, dropped=dropped)
    return ArrayFrame(planes[0], time_s, frame.focal_px, dropped)


def _cells(plane: Image, frame: Frame) -> Image:
    """A view of a frame's plane, indexed by row and column of cells. A part of a cell at the edge is left out."""
    width, height = frame.size_px
    rows, columns, side = height // CELL_PX, width // CELL_PX, round(CELL_PX * plane.shape[1] / width)
    return plane[: rows * side, : columns * side].reshape(rows, side, columns, side, -1).swapaxes(1, 2)


def _resized(cells: Image, side_px: int, interpolation: int) -> Image:
    count, side, _, channels = cells.shape
    if side == side_px or not count:
        return cells.reshape(count, side_px, side_px, channels)
    column = cv2.resize(cells.reshape(-1, side, channels), (side_px, count * side_px), interpolation=interpolation)
    return column.reshape(count, side_px, side_px, channels)
