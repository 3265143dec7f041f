"""What hides the board, even if it lies still."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Image
from vision.motion.change import Reference
from vision.motion.field import Overhead
from vision.motion.shapes import Hands, shapes_in

# What has covered a place for this long is taken to belong there: a cup, or the board where a hand first lay.
FURNITURE_S = 6.0
JOINING_PX = 2


class Cover:
    """Remembers the board as it last looked with nothing over it."""

    def __init__(self, view: Image) -> None:
        self._clear = view.copy()
        self._since_s = np.full(view.shape[:2], np.inf)

    def hands(self, overhead: Overhead, time_s: float, view: Image) -> Hands:
        if view.shape != self._clear.shape:
            self._clear, self._since_s = view.copy(), np.full(view.shape[:2], np.inf)
        changes = Reference(overhead, self._clear).changes(view)
        hands = Hands.among(overhead, shapes_in(overhead, changes, JOINING_PX))
        self._since_s = np.where(hands.mask() > 0, np.minimum(self._since_s, time_s), np.inf)
        is_hidden = (self._since_s <= time_s) & (time_s - self._since_s < FURNITURE_S)
        if is_hidden.any():
            # The light may have changed, so what is kept is brought to the new light.
            ratios = (overhead.sample(view) + 1.0) / (overhead.sample(self._clear) + 1.0)
            is_clear = ~overhead.sample(is_hidden)
            gain = np.median(ratios[is_clear], axis=0) if is_clear.any() else np.ones(3)
            kept = cv2.transform(self._clear, np.diag(gain))
            self._clear = cv2.copyTo(kept, is_hidden.astype(np.uint8), view.copy())
        else:
            self._clear = view
        return hands
