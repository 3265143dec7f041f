"""The pieces that move in a play, frame by frame.

Each frame is held against the views before and after the play, with those pieces painted out. So the place that a
piece has left, or that the shooter's hand has left, does not show as a change.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.change import Reference, marked
from vision.motion.field import Overhead
from vision.motion.shapes import Hands, pieces_in, shapes_in
from vision.motion.watcher import Play

# A piece's side wall and shadow reach this far past its top.
FRINGE_MM = 5.0
# Enough to close a faint rim, and little enough to see a piece that passes a hand.
JOINING_PX = 2
# A change under this share of the faintest piece in the play is a shadow, or what the codec leaves behind a piece.
FAINTEST_SHARE = 0.25
# The middle of a piece that stays put changes by less than this.
OTHER_FACE_LEVELS = 12.0


@dataclass(frozen=True)
class Spots:
    time_s: float
    mm: Array  # a row for each piece on the surface
    tints: Array  # their colours less the board's
    hands: Hands


def spots_of(play: Play, starts_mm: Sequence[Array], ends_mm: Sequence[Array]) -> Iterator[Spots]:
    """`starts_mm` and `ends_mm` are where the pieces that may have moved lay before and after, as far as is known."""
    overhead, last = play.overhead, play.glimpses[-1]
    tints = [overhead.tint_at(play.before.view, mm) for mm in starts_mm]
    tints += [play.flick.tint, *(overhead.tint_at(last.view, mm) for mm in ends_mm)]
    least_levels = FAINTEST_SHARE * float(np.abs(tints).max(axis=1).min())
    before = Reference(overhead, _painted_out(overhead, play.before.view, starts_mm))
    arrivals = spots_in(
        overhead, last.time_s, last.view, marked(overhead, before.difference(last.view), least_levels=least_levels)
    ).mm
    # Paint wipes out a line or a shadow's edge too, which then seems to arrive where the piece has left.
    left = [mm for mm in starts_mm if _has_left(play, mm)]
    arrived = [mm for mm in arrivals if all(math.dist(mm, start) > overhead.field.radius_mm for start in left)]
    after = Reference(overhead, _painted_out(overhead, last.view, [*ends_mm, *arrived]))
    for glimpse in play.glimpses:
        if glimpse.time_s <= play.rest_s or glimpse is last:
            differences = cv2.min(before.difference(glimpse.view), after.difference(glimpse.view))
            yield spots_in(
                overhead, glimpse.time_s, glimpse.view, marked(overhead, differences, least_levels=least_levels)
            )


def spots_in(overhead: Overhead, time_s: float, view: Image, mask: Image) -> Spots:
    """The pieces and hands that make up a mask of changes."""
    shapes = shapes_in(overhead, mask, JOINING_PX)
    depth_mm = overhead.field.depth_mm
    near = [shape for shape in shapes if not shape.is_hand and depth_mm(shape.mm) > -shape.length_mm / 2]
    centres = [centre for shape in near for centre in pieces_in(overhead, mask, shape) if depth_mm(centre) > 0]
    colours = np.reshape([overhead.colour_at(view, centre) for centre in centres], (-1, 3))
    tints = colours - overhead.board_colour(view)
    return Spots(time_s, np.reshape(centres, (-1, 2)), tints, Hands.among(overhead, shapes))


def _has_left(play: Play, mm: Array) -> bool:
    before, after = (play.overhead.tint_at(glimpse.view, mm) for glimpse in (play.before, play.glimpses[-1]))
    return bool(np.abs(after - before).max() > max(OTHER_FACE_LEVELS, np.abs(before).max() / 2))


def _painted_out(overhead: Overhead, view: Image, centres_mm: Iterable[Array]) -> Image:
    painted = view.copy()
    radius_mm = overhead.field.widest_radius_mm + FRINGE_MM
    for centre in centres_mm:
        around = overhead.patch(view, centre, 2.2 * radius_mm)
        x, y = np.rint(overhead.plan.to_px(centre)).astype(int).tolist()
        cv2.circle(painted, (x, y), round(radius_mm / overhead.mm_per_px), np.median(around, axis=0).tolist(), -1)
    return painted
