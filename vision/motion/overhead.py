"""The small view from straight above in which motion is watched."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image, median
from calibration.board import Calibration
from calibration.plan import KNOT_PX, Plan, sample
from vision.layout import depths_mm
from vision.motion.parameters import BLOBS, CHANGE
from vision.observation import CELL_MM, CELLS, Area, Point

# Enough to see the rim of a piece that is the colour of its board.
PIXELS_PER_RADIUS = 6
# Half way up a piece, so that its base and its top lean away equally.
VIEW_HEIGHT_MM = 5.0
# A piece's shadow reaches this far past its outline.
FRINGE_MM = 7.0
# Light is measured in cells of this many pixels a side, and in so many bands of the frame's rows.
CELL_PX, BANDS = 4, 64
_CELL_MIDDLES = np.s_[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]


class Overhead:
    """Turns small frames into views in which every piece is a few pixels across, wherever it lies."""

    def __init__(self, calibration: Calibration) -> None:
        self.camera = calibration.camera
        layout = self.layout = calibration.layout
        self.mm_per_px = layout.radius_mm / PIXELS_PER_RADIUS
        # Halving is the cheapest way to shrink a frame; stop before detail of the view's own size is lost.
        shrink = 2 ** int(np.clip(np.log2(float(self.camera.px_per_mm()) * self.mm_per_px) + 0.25, 0, 3))
        self.frame_size_px = (self.camera.size_px[0] // shrink, self.camera.size_px[1] // shrink)
        self.plan = Plan(self.camera.resized(self.frame_size_px), calibration.reach_mm, self.mm_per_px, VIEW_HEIGHT_MM)
        # OpenCV samples fastest from separate maps, with long rows and no border to repeat.
        inside_px = self.plan.source_px.clip(0, np.array(self.frame_size_px, np.float32) - 1)
        self._maps = cv2.split(inside_px.reshape(-1, KNOT_PX * self.plan.size_px, 2))
        steps = np.arange(self.plan.size_px)
        self.depths_mm = depths_mm(layout, self.plan.to_mm(np.stack(np.meshgrid(steps, steps), axis=-1)))
        self.surface = ((self.depths_mm > 0) & self.plan.in_view).astype(np.uint8) * 255
        self.watched = ((self.depths_mm > -BLOBS.watched_mm) & self.plan.in_view).astype(np.uint8) * 255
        # From the side, a piece is a capsule: its top and its base lie this far to either side of its middle.
        right_px, up_px = (self.camera.lean((0, 0)) * VIEW_HEIGHT_MM / self.mm_per_px).round(1).tolist()
        self.lean_px: Point = (right_px, -up_px)
        self.piece_size = 1 + math.hypot(*self.lean_px) / PIXELS_PER_RADIUS  # its area, in pieces seen from above
        self.surface_cells = self.surface[_CELL_MIDDLES] > 0
        self.row_of_cell, self.cells_by_row = self._bands()
        self._samples = np.flatnonzero(self.surface)[::61]
        corner_px, step_px = self.plan.to_px([-(CELLS - 1) / 2 * CELL_MM] * 2), CELL_MM / self.mm_per_px
        self._from_cells = np.array([[step_px, 0, corner_px[0]], [0, -step_px, corner_px[1]]])
        self._coloured: tuple[Image, Array] | None = None

    def view(self, small: Image, shift: Array | None = None) -> Image:
        """Resample a picture of `frame_size_px`. `shift` is the (2, 3) affine map by which its pixels have moved."""
        if shift is None:
            rows = cv2.remap(small, self._maps[0], self._maps[1], cv2.INTER_LINEAR)
            return rows.reshape(self.surface.shape + small.shape[2:])
        return sample(small, cv2.transform(self.plan.source_px, shift))

    def frame_mask(self, size_px: tuple[int, int], margin_mm: float) -> Image:
        """Return a mask of the surface, and a margin round it, in a frame of this size."""
        points_mm = self.plan.to_mm(np.argwhere(self.depths_mm[::4, ::4] > -margin_mm)[:, ::-1] * 4)
        outline = cv2.convexHull(self.camera.resized(size_px).to_px(points_mm).astype(np.int32))
        return cv2.fillConvexPoly(np.zeros(size_px[::-1], np.uint8), outline, (255,))

    def sample(self, view: Image) -> Array:
        """Return several hundred pixels from all over the surface."""
        return np.asarray(view.reshape(-1, *view.shape[2:]).take(self._samples, axis=0))

    def board_colour(self, view: Image) -> Array:
        """Return the surface's median colour. That of the latest view is remembered, as several stages ask for it."""
        if self._coloured is None or self._coloured[0] is not view:
            self._coloured = view, median(self.sample(view)[::3])
        return self._coloured[1]

    def patches(self, view: Image, centres_mm: ArrayLike, radii: float = 1.0) -> Array:
        """Return the (centres, pixels, ...) values within so many of a piece's radii of each centre."""
        return np.asarray(
            view.reshape(-1, *view.shape[2:]).take(self.pixels_round(centres_mm, radii), axis=0, mode="clip")
        )

    def pixels_round(self, centres_mm: ArrayLike, radii: float) -> Array:
        """Return the (centres, pixels) indexes of those patches in a flattened view."""
        reach, size, step_mm = round(radii * PIXELS_PER_RADIUS), self.plan.size_px, self.mm_per_px
        # This is `Plan.to_px`, which takes several times as long over so few points.
        middle_px, places_mm = (size - 1) / 2, np.asarray(centres_mm).reshape(-1, 2).tolist()
        centres = [round(middle_px + x / step_mm) + size * round(middle_px - y / step_mm) for x, y in places_mm]
        return np.asarray(np.array(centres, int)[:, None] + _offsets(reach, size))

    def footprints(self, pieces: Iterable[tuple[ArrayLike, float]], fringe_mm: float = FRINGE_MM) -> Image:
        """Return a mask of all that pieces of these places and radii hide or shade."""
        mask = np.zeros_like(self.surface)
        for mm, radius_mm in pieces:
            lean_mm = self.camera.lean(mm) * VIEW_HEIGHT_MM
            base, top = np.rint(self.plan.to_px(np.add(mm, [-lean_mm, lean_mm]))).astype(int).tolist()
            cv2.line(mask, base, top, (255,), round(2 * (radius_mm + fringe_mm) / self.mm_per_px))
        return mask

    def filled(self, outlines_px: Sequence[Array]) -> Image:
        return cv2.drawContours(np.zeros_like(self.surface), outlines_px, -1, (255,), cv2.FILLED)

    def depth_of(self, mask: Image) -> float:
        """Return how far in from the edge a mask reaches."""
        return float(self.depths_mm[::4, ::4][mask[::4, ::4] > 0].max(initial=-np.inf))

    def area(self, mask: Image) -> Area:
        """Return the cells of an observation's grid whose centres lie in a mask."""
        return Area.from_grid(cv2.warpAffine(mask, self._from_cells, (CELLS, CELLS), flags=cv2.WARP_INVERSE_MAP))

    def _bands(self) -> tuple[Array, Array]:
        """Return each cell's band of the frame's rows, (n, n), and a sample of each band's cells, (BANDS, 31)."""
        rows_px, cells = self.plan.source_px[_CELL_MIDDLES][..., 1], np.flatnonzero(self.surface_cells)
        ordered = cells[np.argsort(rows_px.flat[cells])]
        members = ordered[np.linspace(0, len(ordered) - 1, BANDS * 31).astype(int)].reshape(BANDS, 31)
        return np.searchsorted(rows_px.flat[members[:-1, -1]], rows_px), members


class Gate:
    """Tests cheaply whether a frame is worth a closer look, by a tiny grey copy of it."""

    def __init__(self, overhead: Overhead) -> None:
        self.size_px = (overhead.frame_size_px[0] // 2, overhead.frame_size_px[1] // 2)
        self._watched = overhead.frame_mask(self.size_px, margin_mm=0)
        self._last: Image | None = None

    def reset(self) -> None:
        """Let the next frame through, whatever it shows."""
        self._last = None

    def opens(self, grey: Image) -> bool:
        """Whether this frame differs from the last that was let through."""
        if self._last is not None:
            differences = cv2.bitwise_and(cv2.absdiff(grey, self._last), self._watched)
            noise = cv2.mean(differences, self._watched)[0]
            levels = min(CHANGE.least_levels + CHANGE.noise_multiple * noise, CHANGE.gate_levels)
            if cv2.countNonZero(cv2.threshold(differences, levels, 255, cv2.THRESH_BINARY)[1]) < 3:
                return False
        self._last = grey
        return True


def channels_of(image: Image) -> Sequence[Image]:
    """Split a picture into its channels, for use at once.

    Into planes that are aligned alike, `cv2.split` writes past the cache, and reading them back takes twice as long.
    """
    rows, columns, count = image.shape
    staggered = np.empty((count, rows * columns + 1), image.dtype)[:, :-1]
    return cv2.split(image, list(staggered.reshape(count, rows, columns)))


@cache
def round_kernel(radius_px: int) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1,) * 2)


@cache
def _offsets(radius_px: int, size_px: int) -> Array:
    return np.asarray((np.argwhere(round_kernel(radius_px)) - radius_px) @ (size_px, 1))
