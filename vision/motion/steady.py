"""Holding the overhead view still while the camera shakes, which is far cheaper than calibrating each frame."""

from __future__ import annotations

import math

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.field import Overhead

# Pegs, the ends of lines and resting pieces serve as landmarks. Most of them must agree, to within a pixel.
MOST_LANDMARKS, LEAST_AGREEING_SHARE, AGREEMENT_PX = 60, 0.4, 1.0
LEAST_AGREEING = 6
# Less than this is no movement. More than the second is a new view, which a shift and a turn do not describe.
STILL_MM, FARTHEST_MM = 0.6, 25.0
# A camera that has not moved for this long has settled.
SETTLED_S = 1.0


class Steadier:
    """Maps views back on to an anchor view. It is off, and costs nothing, until it is first asked to."""

    def __init__(self, overhead: Overhead, anchor: Image, shaken_s: float = -math.inf) -> None:
        self.shaken_s = shaken_s  # when the view last moved
        self._overhead, self._anchor = overhead, anchor
        self._landmarks: tuple[Image, Array] | None = None
        self._corners_px = self._last_px = np.array([[0.25, 0.25], [0.75, 0.75]]) * len(anchor)

    def is_shaking(self, time_s: float) -> bool:
        return time_s - self.shaken_s < SETTLED_S

    def steadied(self, time_s: float, view: Image) -> Image | None:
        """None if the view cannot be brought on to the anchor."""
        matrix = self._movement(view)
        if matrix is None:
            return None
        corners_px = self._corners_px @ matrix[:, :2].T + matrix[:, 2]
        if self._farthest_mm(corners_px, self._corners_px) > FARTHEST_MM:
            return None
        if self._farthest_mm(corners_px, self._last_px) > STILL_MM:
            self.shaken_s, self._last_px = time_s, corners_px
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        steady = cv2.warpAffine(softened(view), matrix, view.shape[:2], flags=flags, borderMode=cv2.BORDER_REPLICATE)
        # What has slid out of the view is left as the anchor has it, or it would be taken for a hand.
        rim = math.ceil(2 * np.abs(corners_px - self._corners_px).max()) + 2
        framed = softened(self._anchor)
        framed[rim:-rim, rim:-rim] = steady[rim:-rim, rim:-rim]
        return framed

    def _movement(self, view: Image) -> Array | None:
        if self._landmarks is None:
            grey = self._levelled(self._anchor)
            found = cv2.goodFeaturesToTrack(grey, MOST_LANDMARKS, 0.03, 8, mask=self._overhead.surface)
            self._landmarks = grey, np.zeros((0, 1, 2), np.float32) if found is None else found
        anchor, places = self._landmarks
        if len(places) < LEAST_AGREEING:
            return None
        moved = cv2.calcOpticalFlowPyrLK(anchor, self._levelled(view), places, None, winSize=(15, 15), maxLevel=2)[0]
        matrix, agreeing = cv2.estimateAffinePartial2D(places, moved, ransacReprojThreshold=AGREEMENT_PX)
        is_found = matrix is not None and agreeing.sum() >= max(LEAST_AGREEING, LEAST_AGREEING_SHARE * len(places))
        return matrix if is_found else None

    def _levelled(self, view: Image) -> Image:
        grey = cv2.cvtColor(softened(view), cv2.COLOR_BGR2GRAY)
        return cv2.convertScaleAbs(grey, alpha=160 / (float(np.median(self._overhead.sample(grey))) + 1))

    def _farthest_mm(self, points_px: Array, others_px: Array) -> float:
        return float(np.linalg.norm(points_px - others_px, axis=1).max()) * self._overhead.mm_per_px


def softened(view: Image) -> Image:
    """A thin line's darkness depends on how it falls across the pixels. Blurred, it is the same at any shift."""
    return cv2.GaussianBlur(view, (3, 3), 0.8)
