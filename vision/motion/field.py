"""The part of a board that is watched, and the small overhead view that it is watched in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import Calibration
from calibration.plan import Plan

# Enough to see the rim of a disc that is the colour of its board.
PIXELS_PER_RADIUS = 6
# Between the surface and the tops of the pieces.
VIEW_HEIGHT_MM = 6.0


@dataclass(frozen=True)
class Field:
    """What a game says about its board. Both functions take points of any leading shape."""

    depth_mm: Callable[[Array], Array]  # how far inside the edge of the playing surface; negative outside
    launch_gap_mm: Callable[[Array], Array]  # how far from the nearest place that a shot may be played from
    radius_mm: float  # of the usual piece
    widest_radius_mm: float  # of the largest, such as a striker


class Overhead:
    """Turns small frames into views from straight above, where every piece is a circle of the same few pixels."""

    def __init__(self, calibration: Calibration, field: Field) -> None:
        self.field = field
        self.mm_per_px = field.radius_mm / PIXELS_PER_RADIUS
        camera = calibration.camera
        # Halving is the cheapest way to shrink a frame; stop before detail of the view's own size is lost.
        shrink = 2 ** int(np.clip(np.log2(float(camera.px_per_mm()) * self.mm_per_px), 0, 3))
        self.frame_size_px = (camera.size_px[0] // shrink, camera.size_px[1] // shrink)
        self.plan = Plan(camera.resized(self.frame_size_px), calibration.reach_mm, self.mm_per_px, VIEW_HEIGHT_MM)
        self._maps = cv2.convertMaps(self.plan.source_px, None, cv2.CV_16SC2)  # type: ignore[call-overload]
        steps = np.arange(self.plan.size_px)
        self.depths_mm = field.depth_mm(self.plan.to_mm(np.stack(np.meshgrid(steps, steps), axis=-1)))
        self.surface = ((self.depths_mm > 0) & self.plan.in_view).astype(np.uint8) * 255
        self._samples = np.flatnonzero(self.surface)[::37]

    def view(self, small: Image) -> Image:
        """`small` is a frame at `frame_size_px`."""
        return cv2.remap(small, self._maps[0], self._maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def sample(self, view: Image) -> Array:
        """A thousand or so pixels from all over the surface."""
        return np.asarray(view.reshape(-1, *view.shape[2:])[self._samples])

    def board_colour(self, view: Image) -> Array:
        return np.asarray(np.median(self.sample(view), axis=0))

    def patch(self, view: Image, centre_mm: Array, radius_mm: float) -> Array:
        """The pixels within a circle."""
        reach = round(radius_mm / self.mm_per_px)
        x, y = np.clip(np.rint(self.plan.to_px(centre_mm)).astype(int), reach, self.plan.size_px - reach - 1)
        return np.asarray(view[y - reach : y + reach + 1, x - reach : x + reach + 1][round_kernel(reach) > 0])

    def colour_at(self, view: Image, centre_mm: Array) -> Array:
        """Of the middle of a piece, clear of its rim and of most blur."""
        return np.asarray(self.patch(view, centre_mm, self.field.radius_mm / 2).mean(axis=0))

    def tint_at(self, view: Image, centre_mm: Array) -> Array:
        """A piece's colour less the board's."""
        return np.asarray(self.colour_at(view, centre_mm) - self.board_colour(view))


def round_kernel(radius_px: int) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1,) * 2)
