"""Part of a frame, cut out without converting the rest."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, TypeGuard

from crokicam.sources.frame import Frame
from crokicam.sources.pictures import ArrayFrame, PlanarFrame


class Box(NamedTuple):
    """In pixels. All four are even, as colour is stored for every other one."""

    left: int
    top: int
    width: int
    height: int

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width, self.height


def is_plain(frame: Frame) -> TypeGuard[PlanarFrame]:
    """Check that a frame is stored as it is shown: upright, unstretched and in ordinary colour."""
    if not isinstance(frame, PlanarFrame):
        return False
    layout = frame.layout
    is_upright = layout.is_upright and frame.planes[0].shape[::-1] == layout.size_px
    return is_upright and layout.bits == 8 and not layout.hdr


def cropped(frame: Frame, box: Box) -> Frame:
    """Return a view of the part of the frame inside the box."""
    if not is_plain(frame):
        return ArrayFrame(frame.image()[box.top : box.top + box.height, box.left : box.left + box.width], frame.time_s)
    planes = []
    for plane in frame.planes:
        across, down = round(frame.size_px[0] / plane.shape[1]), round(frame.size_px[1] / plane.shape[0])
        rows = slice(box.top // down, (box.top + box.height) // down)
        planes.append(plane[rows, box.left // across : (box.left + box.width) // across])
    return PlanarFrame(tuple(planes), replace(frame.layout, size_px=box.size_px), frame.time_s)
