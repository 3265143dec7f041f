"""The colours of this set's pieces, which tell a piece from the edge of a shadow and from noise."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from calibration.arrays import Array
from vision.colour import blur_match
from vision.motion.parameters import BLOBS, REST
from vision.observation import RestingBoard, RestingPiece

# Up to four kinds of piece, each in plain light and in glare.
MOST_TINTS = 8


def examples_on(board: RestingBoard) -> list[RestingPiece]:
    """Return the pieces that were read surely enough for their tints to be learnt."""
    sure = (piece for piece in board.pieces if piece.label and piece.logit >= REST.surest_logit - 1)
    return [piece for piece in sure if piece.is_on_board and not piece.is_hidden]


def has_weak_tints_of(known: Sequence[Array], others: Sequence[Array]) -> bool:
    """Whether these tints include each of the others that is too weak to be noticed before it is learnt."""
    weak = (tint for tint in others if math.hypot(*tint) < BLOBS.strong_tint)
    return all(any(math.dist(tint, each) < BLOBS.faint_tint for each in known) for tint in weak)


class Tints:
    """The tints, as in `vision.colour`, of the pieces that have been read for sure."""

    def __init__(self) -> None:
        self.known: Sequence[Array] = ()  # it is replaced, never changed
        self._strong = np.zeros((0, 3))

    def learn(self, tint: Array) -> None:
        """Add a piece's tint, in place of any that is the same."""
        others = [known for known in self.known if math.dist(known, tint) > BLOBS.faint_tint]
        self.known = [*others, tint][-MOST_TINTS:]
        self._strong = np.reshape([each for each in self.known if math.hypot(*each) > BLOBS.faint_tint], (-1, 3))

    def likeness(self, tint: Array, pieces: float) -> float:
        """Return how many known pieces a change amounts to, from its mean tint and its area in pieces.

        Blur spreads a piece's tint thinner and wider, and leaves the product of the two unchanged.
        """
        shares, gaps = blur_match(self._strong, tint, most_share=np.inf)
        is_same_hue = gaps < BLOBS.other_hue_share * math.hypot(*tint)
        return pieces * float(shares[is_same_hue].max(initial=0))

    @property
    def has_faint(self) -> bool:
        """Whether pieces of the board's own colour have been seen."""
        return len(self._strong) < len(self.known)

    @property
    def may_be_faint(self) -> bool:
        """Whether there may be pieces with almost no tint, which show only by their rims."""
        sizes = [math.hypot(*tint) for tint in self.known]
        return len(sizes) < 2 or min(sizes) < 2 * BLOBS.faint_tint

    def allows_faint(self, tint: Array) -> bool:
        """Whether a faint piece could have this tint. A shadow's seldom matches one."""
        return len(self.known) < 2 or any(math.dist(tint, known) < BLOBS.faint_tint for known in self.known)
