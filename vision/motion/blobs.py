"""Sorts the changed parts of a view into pieces and hands.

A hand is known only by being too large for pieces, so a sleeve, a head or a cue is a hand too.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from vision.colour import tint, to_lab
from vision.motion.overhead import PIXELS_PER_RADIUS, Overhead, round_kernel
from vision.motion.parameters import BLOBS
from vision.motion.tints import Tints
from vision.observation import Point
from vision.regions import to_point

# Enough to close a faint rim, and little enough to see a piece that passes a hand.
JOINING_PX = 2
# The middle line rings more than this share of the view, and the outline of a faint hand less.
RING_SHARE = 0.15


@dataclass(frozen=True)
class Blob:
    """A patch of change that is one piece, a knot of them, or the streak of a fast one."""

    centre_mm: Array
    spots_mm: list[Array]  # where pieces would best fill it, the plainest first
    likeness: float  # about 1 for one piece of a known colour
    is_plain: bool  # its colour is a piece's; otherwise only its rim speaks for it
    is_ghost: bool  # it is bare board, where the backdrop has something


@dataclass(frozen=True)
class Blobs:
    overhead: Overhead
    pieces: list[Blob]
    hands_px: list[Array]  # outlines

    def hand_gap_mm(self, point_mm: ArrayLike) -> float:
        """Return the distance from a point to the nearest hand: negative under one, infinite with none in view."""
        if not self.hands_px:
            return math.inf
        x, y = self.overhead.plan.to_px(point_mm).tolist()
        inside_px = max(cv2.pointPolygonTest(outline, (x, y), True) for outline in self.hands_px)
        return -inside_px * self.overhead.mm_per_px


def blobs_in(overhead: Overhead, mask: Image, view: Image, backdrop: Image, tints: Tints) -> Blobs:
    """Find the pieces and hands in `mask`, which is where `view` differs from `backdrop`."""
    found = Blobs(overhead, [], [])
    for outline in _outlines(cv2.dilate(mask, round_kernel(JOINING_PX))):
        centre, sides, _ = cv2.minAreaRect(outline)
        if _in_radii(min(sides)) < BLOBS.thinnest_radii:
            continue
        length = _in_radii(max(sides))
        depths_mm = overhead.depths_mm[outline[:, 0, 1], outline[:, 0, 0]]
        if _is_a_hand(overhead, outline, length, float(depths_mm.min())):
            found.hands_px.append(outline)
        elif depths_mm.max() > overhead.layout.radius_mm:
            blob = _pieces_in(overhead, outline, mask, view, backdrop, tints)
            if blob and (length > 1 + 2 * overhead.piece_size or len(blob.spots_mm) > 1):
                # Only a long blob's outline says more of where it lies than its rim does.
                blob = replace(blob, centre_mm=overhead.plan.to_mm(centre))
            found.pieces.extend([blob] if blob else [])
    return found


def _in_radii(side_px: float) -> float:
    """Convert a side of the box round a joined outline to the size of what changed."""
    return (side_px + 1 - 2 * JOINING_PX) / PIXELS_PER_RADIUS


def _is_a_hand(overhead: Overhead, outline: Array, length_radii: float, least_depth_mm: float) -> bool:
    """Whether an outline reaches in from outside the board, or is too large for a knot of pieces."""
    is_cut_off = least_depth_mm < overhead.mm_per_px * JOINING_PX - BLOBS.watched_mm
    if is_cut_off or (least_depth_mm < -BLOBS.outside_mm and length_radii > BLOBS.longest_radii):
        return True
    return bool(
        cv2.contourArea(outline)
        > BLOBS.largest_pieces * overhead.piece_size * np.pi * (PIXELS_PER_RADIUS + JOINING_PX) ** 2
    )


def _pieces_in(
    overhead: Overhead, outline: Array, mask: Image, view: Image, backdrop: Image, tints: Tints
) -> Blob | None:
    """Find the pieces within an outline, by their tint and their rims."""
    left, top, across, down = cv2.boundingRect(outline)
    box = np.s_[top : top + down, left : left + across]
    inside = cv2.drawContours(np.zeros((down, across), np.uint8), [outline], -1, (1,), cv2.FILLED, offset=(-left, -top))
    own = cv2.bitwise_and(inside, mask[box])
    pieces = cv2.countNonZero(own) / (np.pi * PIXELS_PER_RADIUS**2)
    board_bgr = overhead.board_colour(view)
    colour = cv2.mean(view[box], own)[:3]
    lab, backdrop_lab, board_lab = to_lab(np.array([colour, cv2.mean(backdrop[box], own)[:3], board_bgr]))
    change, on_bare_board = lab - backdrop_lab, lab - board_lab  # tints, for one conversion
    likeness, strength = tints.likeness(change, pieces), math.hypot(*change)
    if likeness < BLOBS.least_likeness and strength > BLOBS.strong_tint / 2:  # over print, or in a sink
        likeness = tints.likeness(on_bare_board, pieces)
    is_plain = likeness > BLOBS.least_likeness or strength * min(pieces, 1) > BLOBS.strong_tint
    if not (is_plain or tints.may_be_faint):
        return None
    spots_px = _spots_in(
        own, overhead.lean_px, BLOBS.least_roundness if is_plain or tints.has_faint else BLOBS.plain_roundness
    )
    spots = [overhead.plan.to_mm((left + x, top + y)) for x, y in spots_px]
    if spots and not is_plain:
        middles = tint(overhead.patches(view, spots, 0.5).mean(axis=1), board_bgr)
        spots = [spot for spot, middle in zip(spots, middles, strict=True) if tints.allows_faint(middle)]
    elif len(spots) > 1:
        middles = tint(overhead.patches(view, spots, 0.5).mean(axis=1), board_bgr)
        if all(0 < tints.likeness(middle, 1) < BLOBS.streak_share for middle in middles):
            spots = spots[:1]  # several pieces in a knot would each show their whole colour
    spots = [spot for spot in spots if overhead.layout.depth_mm(to_point(spot)) > 0]
    is_ghost = not tints.has_faint and 2 * math.hypot(*on_bare_board) < strength
    return Blob(spots[0], spots, likeness, is_plain, is_ghost) if spots else None


def _outlines(mask: Image) -> list[Array]:
    """Return a mask's outlines, but for one that runs all the way round, as along a line or the ditch."""
    outlines, links = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = [] if links is None else links[0, :, 3].tolist()
    holes = [(parent, outline) for parent, outline in zip(parents, outlines, strict=True) if parent >= 0]
    rings = {parent for parent, hole in holes if cv2.contourArea(hole) > RING_SHARE * mask.size}
    return [outline for index, outline in enumerate(outlines) if parents[index] < 0 and index not in rings]


def _spots_in(mask: Image, lean_px: Point, least_roundness: float) -> list[tuple[float, float]]:
    """Return the centres of the rims in a mask, the best first. A piece of the board's colour shows only its rim."""
    rim_px, kernel = _rim_kernel(lean_px)
    left_over, spots = mask.astype(np.float32), []
    while cv2.countNonZero(left_over) > least_roundness * rim_px:
        scores = cv2.filter2D(left_over, -1, kernel, borderType=cv2.BORDER_CONSTANT)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < least_roundness:
            break
        left, top = max(x - 2, 0), max(y - 2, 0)
        peak = cv2.moments(np.maximum(scores[top : y + 3, left : x + 3] - 0.8 * best, 0))
        spots.append((left + peak["m10"] / peak["m00"], top + peak["m01"] / peak["m00"]))
        right, down = round(lean_px[0]), round(lean_px[1])
        cv2.line(left_over, (x - right, y - down), (x + right, y + down), (0,), 2 * PIXELS_PER_RADIUS + 4)
    return spots


@lru_cache(maxsize=4)
def _rim_kernel(lean_px: Point) -> tuple[int, Array]:
    """Return how many pixels a piece's rim has, and a filter that rewards a rim and penalises anything round it.

    The rim lies one radius from the segment between -lean and +lean.
    """
    lean = complex(*lean_px)
    reach_px = PIXELS_PER_RADIUS + 3 + round(abs(lean))
    steps = np.arange(-reach_px, reach_px + 1)
    offsets = steps + 1j * steps[:, None]
    along = (offsets / lean).real.clip(-1, 1) if lean else 0
    radii = np.abs(offsets - along * lean) / PIXELS_PER_RADIUS
    rim, around = (radii > 0.7) & (radii < 1.15), (radii > 1.3) & (radii <= 1.55)
    return int(rim.sum()), (rim / rim.sum() - 0.6 * around / around.sum()).astype(np.float32)
