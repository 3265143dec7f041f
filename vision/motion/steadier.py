"""Measuring how the camera has moved, which is far cheaper than finding the board in each frame."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.overhead import Overhead
from vision.motion.parameters import BLOBS, STEADY


class Steadier:
    """Follows pegs, the ends of lines and resting pieces from an anchor frame. Frames are small and in colour."""

    def __init__(self, overhead: Overhead, anchor: Image) -> None:
        self._overhead, self._anchor = overhead, anchor
        camera = overhead.camera.resized(overhead.frame_size_px)
        reach_mm = overhead.plan.size_px * overhead.mm_per_px / 3
        self._corners_px = camera.to_px(reach_mm * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))
        self._px_per_mm = float(camera.px_per_mm())

    def shift(self, small: Image) -> Array | None:
        """The affine map from the anchor's pixels to this frame's. None if this is another view, or a covered one."""
        anchor, places = self._landmarks
        if len(places) < STEADY.least_landmarks:
            return None
        moved = cv2.calcOpticalFlowPyrLK(anchor, self._levelled(small), places, None, winSize=(15, 15), maxLevel=2)[0]
        shift, agreeing = cv2.estimateAffinePartial2D(places, moved, ransacReprojThreshold=STEADY.agreement_px)
        if shift is None or agreeing.sum() < max(STEADY.least_landmarks, STEADY.agreeing_share * len(places)):
            return None
        return np.asarray(shift) if self.size_mm(shift) < STEADY.farthest_mm else None

    def size_mm(self, shift: Array) -> float:
        """How far a shift moves the board, at most."""
        moved_px = self._corners_px @ shift[:, :2].T + shift[:, 2]
        return float(np.linalg.norm(moved_px - self._corners_px, axis=1).max()) / self._px_per_mm

    @cached_property
    def _board(self) -> Image:
        return self._overhead.frame_mask(self._overhead.frame_size_px, BLOBS.watched_mm)

    @cached_property
    def _landmarks(self) -> tuple[Image, Array]:
        grey = self._levelled(self._anchor)
        found = cv2.goodFeaturesToTrack(grey, maxCorners=60, qualityLevel=0.01, minDistance=8, mask=self._board)
        return grey, np.zeros((0, 1, 2), np.float32) if found is None else found

    def _levelled(self, small: Image) -> Image:
        """Fine detail only, so that a change of light is not taken for movement."""
        grey = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (3, 3), 0.8)
        return cv2.addWeighted(grey, 1, cv2.blur(grey, (15, 15)), -1, 128)
