"""What the board looks like with nothing moving over it, pieced together from the views so far."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.difference import Lighting, Reference, difference
from vision.motion.overhead import PIXELS_PER_RADIUS, Overhead, round_kernel
from vision.motion.parameters import CHANGE
from vision.motion.tints import Tints


@dataclass(frozen=True)
class Contrast:
    """A view compared with the bare board."""

    backdrop: Backdrop
    view: Image
    bare: Image  # in the view's light
    changes: Image

    def is_bare(self, places_mm: Array) -> Array:
        """Mark the places that have been seen bare, and show no change since for a piece's width round."""
        unknown = self.backdrop.overhead.patches(self.changes | self.backdrop.guessed, places_mm, 1.2)
        return np.asarray(~unknown.any(axis=1))


class Backdrop:
    """Two pictures in one light: the bare board, and the board with its resting pieces.

    Each view is compared with the second, so only hands and moving pieces stand out. When a piece sets off, its place
    is filled in from the first, so that it leaves no ghost.
    """

    def __init__(self, overhead: Overhead, time_s: float, view: Image, pieces: Image) -> None:
        """Start from a view and a mask of its pieces. What lies under them is guessed until it has been seen."""
        self.overhead = overhead
        self.resting = Reference(overhead, view)
        self.bare = _painted_out(overhead, view, pieces)
        self.guessed = pieces
        self.tints = Tints()
        self._checked_s, self._checked_view = time_s, view
        # For how many checks in a row a hand has lain still on each pixel.
        self._still_checks: Image = np.zeros_like(pieces)

    def contrast(self, view: Image) -> Contrast:
        bare = Reference(self.overhead, self.bare)
        changes = bare.changes(view)
        return Contrast(self, view, bare.lit, changes)

    def lift(self, footprint: Image) -> None:
        """Replace a resting piece that has been disturbed with the bare board."""
        self.resting = Reference(self.overhead, cv2.copyTo(self.bare, footprint, self.resting.view.copy()))

    def lay(self, view: Image, footprint: Image) -> None:
        """Add a piece that has come to rest."""
        self._patch(view, in_resting=footprint, in_bare=None)

    def refresh(self, view: Image, pieces: Image, hands: Image) -> None:
        """Take in all that this view shows of the board at rest. `pieces` and `hands` are masks."""
        clear = ~(pieces | hands)
        self._renew(view, self.resting.lighting(view), in_resting=~hands, in_bare=clear)
        self.guessed = self.guessed & ~clear

    def forget_ghosts(self, time_s: float, view: Image, hands: Image) -> bool:
        """Take in what only seems to be a hand: bare board where one first lay, or furniture. Return if any was."""
        if time_s - self._checked_s < CHANGE.ghost_s:
            return False
        earlier, self._checked_s, self._checked_view = self._checked_view, time_s, view
        if not cv2.hasNonZero(hands):
            self._still_checks[:] = 0
            return False
        is_still = (
            cv2.threshold(difference(view, earlier), CHANGE.most_noise_levels, 255, cv2.THRESH_BINARY_INV)[1] & hands
        )
        self._still_checks = cv2.add(self._still_checks, is_still & 1) & is_still
        stale = cv2.threshold(self._still_checks, CHANGE.furniture_s / CHANGE.ghost_s, 255, cv2.THRESH_BINARY)[1]
        still_on_top = is_still & self.overhead.surface
        left, top, width, height = cv2.boundingRect(still_on_top)
        if width and height:
            box = np.s_[top : top + height, left : left + width]
            # Repeating a row is several times quicker than filling with a colour.
            board = np.full((1, width, 3), self.overhead.board_colour(view), np.uint8).repeat(height, axis=0)
            was, now = difference(self.resting.lit[box], board), difference(view[box], board)
            is_barer = (was // 2 > now) * still_on_top[box]
            # A pale hand over a printed line is barer too, but only along the line.
            stale[box] = np.maximum(stale[box], cv2.morphologyEx(is_barer, cv2.MORPH_OPEN, round_kernel(2)))
        if not cv2.hasNonZero(stale):
            return False
        stale = cv2.dilate(stale, round_kernel(2))
        self._patch(view, in_resting=stale, in_bare=stale)
        return True

    def _patch(self, view: Image, in_resting: Image, in_bare: Image | None) -> None:
        """Copy these parts of a view in. Any shadow on them is taken out, or it would stay when the rest moves on."""
        lighting = self.resting.lighting(view)
        self._renew(lighting.removed_from(view), replace(lighting, shade=None), in_resting, in_bare)

    def _renew(self, view: Image, lighting: Lighting, in_resting: Image, in_bare: Image | None) -> None:
        """Take these parts from a view, and bring the rest into its light."""
        self.bare, resting = (lighting.applied_to(each.copy()) for each in (self.bare, self.resting.view))
        if in_bare is not None:
            cv2.copyTo(view, in_bare, self.bare)
        self.resting = Reference(self.overhead, cv2.copyTo(view, in_resting, resting))


def _painted_out(overhead: Overhead, view: Image, mask: Image) -> Image:
    """Fill each masked place with the mean colour of the plain board near it."""
    board: Array = overhead.board_colour(view)
    is_plain = (np.abs(view - board).max(axis=2) < CHANGE.most_noise_levels) & (mask == 0)
    weights, span = is_plain.astype(np.float32), (5 * PIXELS_PER_RADIUS,) * 2
    nearby = (cv2.blur(view * weights[..., None], span) + board / 255) / (cv2.blur(weights, span)[..., None] + 1 / 255)
    return cv2.copyTo(nearby.astype(np.uint8), mask, view.copy())
