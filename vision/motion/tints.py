"""What this set's pieces look like, which tells them from the edges of shadows and from noise."""

from __future__ import annotations

import math

import numpy as np

from calibration.arrays import Array
from vision.motion.parameters import BLOBS

# Two sides, or carrom's four kinds of piece, each in plain light and in glare.
MOST_TINTS = 8


class Tints:
    """A tint is a piece's colour less the board's."""

    def __init__(self) -> None:
        self._tints: list[Array] = []

    def learn(self, tint: Array) -> None:
        others = [known for known in self._tints if math.dist(known, tint) > BLOBS.faint_levels]
        self._tints = [*others, tint][-MOST_TINTS:]

    def likeness(self, tint: Array, pieces: float) -> float:
        """What share of a known piece a change of this mean tint comes to, if it has the area of so many pieces.

        Blur spreads a piece's tint thinner and wider, and leaves the product of the two as it was.
        """
        known = np.reshape([each for each in self._tints if math.hypot(*each) > BLOBS.faint_levels], (-1, 3))
        along, sizes = known @ tint, np.linalg.norm(known, axis=1)
        is_alike = along > BLOBS.same_hue_cosine * sizes * math.hypot(*tint)
        return float((pieces * along / sizes**2)[is_alike].max(initial=0))

    @property
    def has_faint(self) -> bool:
        """Whether pieces of the board's own colour have been seen."""
        return any(math.hypot(*tint) < BLOBS.faint_levels for tint in self._tints)

    @property
    def may_be_faint(self) -> bool:
        """Whether there may be pieces that have no tint to speak of, and show only by their rims."""
        sizes = [math.hypot(*tint) for tint in self._tints]
        return len(sizes) < 2 or min(sizes) < 2 * BLOBS.faint_levels

    def allows_faint(self, tint: Array) -> bool:
        """Whether a faint piece could have this tint. That of a shadow is seldom one."""
        return len(self._tints) < 2 or any(math.dist(tint, known) < BLOBS.faint_levels for known in self._tints)
