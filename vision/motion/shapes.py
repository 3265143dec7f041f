"""What the changed parts of a view are: pieces, or anything else, which is called a hand.

Hands are known only by being too large for pieces, so a sleeve, a cue or a shadow is a hand too.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.field import PIXELS_PER_RADIUS, Overhead, round_kernel

# Longer than a piece smeared by its speed, in diameters.
HAND_LENGTH = 2.6
# More than the pieces that ever run in one knot, in pieces' areas.
HAND_AREA = 12
# Nothing but an arm reaches in from this far beyond the edge of the surface.
OUTSIDE_MM = 30.0
# A whole rim with bare board around it scores 1, and half a rim or the middle of a smear about 0.5.
LEAST_ROUNDNESS = 0.3
# The middle line rings more than this share of the view, and the outline of a faint hand less.
RING_SHARE = 0.15
# Of the strongest change in a shape.
STRONG_SHARE = 0.4


@dataclass(frozen=True)
class Shape:
    """A connected patch of change."""

    outline_px: Array
    mm: Array  # its centre
    length_mm: float
    width_mm: float
    is_hand: bool


def shapes_in(overhead: Overhead, mask: Image, joining_px: int) -> list[Shape]:
    """Changes within twice `joining_px` of each other make one shape."""
    grown = cv2.dilate(mask, round_kernel(joining_px))
    shapes = []
    for outline in _outlines(grown):
        centre, sides, _ = cv2.minAreaRect(outline)
        width_mm, length_mm = sorted((side + 1 - 2 * joining_px) * overhead.mm_per_px for side in sides)
        if length_mm < overhead.field.radius_mm:
            continue
        points = outline.reshape(-1, 2).astype(int)
        is_hand = points.min() == 0 or points.max() == len(mask) - 1
        if not is_hand and length_mm > HAND_LENGTH * 2 * overhead.field.radius_mm:
            reaches_in = overhead.depths_mm[points[:, 1], points[:, 0]].min() < -OUTSIDE_MM
            is_hand = reaches_in or cv2.contourArea(outline) > HAND_AREA * np.pi * (PIXELS_PER_RADIUS + joining_px) ** 2
        shapes.append(Shape(outline, overhead.plan.to_mm(centre), length_mm, width_mm, bool(is_hand)))
    return shapes


def _outlines(mask: Image) -> list[Array]:
    """A change that runs all the way round, as along a line or the ditch, is no shape, and hides nothing inside it."""
    outlines, links = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = [] if links is None else links[0, :, 3].tolist()
    holes = [(parent, outline) for parent, outline in zip(parents, outlines, strict=True) if parent >= 0]
    rings = {parent for parent, hole in holes if cv2.contourArea(hole) > RING_SHARE * mask.size}
    return [outline for index, outline in enumerate(outlines) if parents[index] < 0 and index not in rings]


def centred(overhead: Overhead, shape: Shape, differences: Image) -> Shape:
    """The shape with the centre of its strong part, leaving out the faint smear that a codec trails behind a piece."""
    left, top, width, height = cv2.boundingRect(shape.outline_px)
    own = differences[top : top + height, left : left + width] * _filled(shape)
    rows, columns = np.nonzero(own > STRONG_SHARE * own.max())
    # A faint piece that crosses a printed line is strong only there.
    if len(rows) < np.pi * PIXELS_PER_RADIUS**2 / 2:
        return shape
    return replace(shape, mm=overhead.plan.to_mm((left + columns.mean(), top + rows.mean())))


def _filled(shape: Shape) -> Image:
    """Ones inside the shape, over its bounding box."""
    left, top, width, height = cv2.boundingRect(shape.outline_px)
    box = np.zeros((height, width), np.uint8)
    return cv2.drawContours(box, [shape.outline_px], -1, (1,), cv2.FILLED, offset=(-left, -top))


@dataclass(frozen=True)
class Hands:
    """The hands in one view."""

    overhead: Overhead
    outlines_px: tuple[Array, ...]

    @classmethod
    def among(cls, overhead: Overhead, shapes: list[Shape]) -> Hands:
        return cls(overhead, tuple(shape.outline_px for shape in shapes if shape.is_hand))

    def gap_mm(self, point_mm: Array) -> float:
        """From a point to the nearest hand: negative under one, infinite with none in view."""
        x, y = self.overhead.plan.to_px(point_mm)
        inside_px = max((cv2.pointPolygonTest(outline, (x, y), True) for outline in self.outlines_px), default=-np.inf)
        return -inside_px * self.overhead.mm_per_px

    def mask(self) -> Image:
        mask = np.zeros_like(self.overhead.surface)
        cv2.drawContours(mask, self.outlines_px, -1, (255,), cv2.FILLED)
        return mask

    def share_of_surface(self) -> float:
        return cv2.mean(self.mask(), self.overhead.surface)[0] / 255 if self.outlines_px else 0.0


def pieces_in(overhead: Overhead, mask: Image, shape: Shape) -> list[Array]:
    """The centres of the pieces that make up a shape, the plainest first.

    A piece of the board's own colour shows only as a rim, so the rim is what is looked for.
    """
    rim, kernel = _rim_kernels()
    pad = len(kernel) // 2
    left, top, width, height = cv2.boundingRect(shape.outline_px)
    left_over = np.pad((_filled(shape) & mask[top : top + height, left : left + width]).astype(np.float32), pad)
    centres = []
    while left_over.sum() > LEAST_ROUNDNESS * np.count_nonzero(rim):
        scores = cv2.filter2D(left_over, -1, kernel, borderType=cv2.BORDER_CONSTANT)
        _, best, _, (x, y) = cv2.minMaxLoc(scores[pad:-pad, pad:-pad])
        if best < LEAST_ROUNDNESS:
            break
        around = np.maximum(scores[y + pad - 2 : y + pad + 3, x + pad - 2 : x + pad + 3] - 0.8 * best, 0)
        nudge = np.array([around.sum(axis=0), around.sum(axis=1)]) @ np.arange(-2, 3) / around.sum()
        centres.append(overhead.plan.to_mm(nudge + np.array([left + x, top + y])))
        cv2.circle(left_over, (x + pad, y + pad), PIXELS_PER_RADIUS + 1, (0,), cv2.FILLED)
    return centres


@cache
def _rim_kernels() -> tuple[Array, Array]:
    steps = np.arange(-PIXELS_PER_RADIUS - 3, PIXELS_PER_RADIUS + 4)
    radii = np.hypot(*np.meshgrid(steps, steps)) / PIXELS_PER_RADIUS
    rim, around = (radii > 0.7) & (radii < 1.15), (radii > 1.3) & (radii <= 1.55)
    return rim, (rim / rim.sum() - 0.6 * around / around.sum()).astype(np.float32)
