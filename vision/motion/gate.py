"""The cheapest test of whether a frame is worth a closer look."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.camera import Camera
from vision.motion.change import LEAST_CHANGE_LEVELS, NOISE_MULTIPLE
from vision.motion.field import Overhead

# Beyond this from the surface, only people move.
WATCHED_MARGIN_MM = 40.0
# In a noisier picture the gate stands open, which costs only time.
HIGHEST_THRESHOLD_LEVELS = 12
LEAST_CHANGED_PX = 3


class Gate:
    """Compares grey frames of `size_px` with the last that it let through."""

    def __init__(self, overhead: Overhead, camera: Camera) -> None:
        self.size_px = (overhead.frame_size_px[0] // 2, overhead.frame_size_px[1] // 2)
        watched_mm = overhead.plan.to_mm(np.argwhere(overhead.depths_mm[::4, ::4] > -WATCHED_MARGIN_MM)[:, ::-1] * 4)
        outline = cv2.convexHull(camera.resized(self.size_px).to_px(watched_mm).astype(np.int32))
        self._watched = cv2.fillConvexPoly(np.zeros(self.size_px[::-1], np.uint8), outline, (255,))
        self._last: Image | None = None

    def opens(self, grey: Image) -> bool:
        if self._last is not None:
            differences = cv2.bitwise_and(cv2.absdiff(grey, self._last), self._watched)
            noise = cv2.mean(differences, self._watched)[0]
            levels = min(LEAST_CHANGE_LEVELS + NOISE_MULTIPLE * noise, HIGHEST_THRESHOLD_LEVELS)
            if cv2.countNonZero(cv2.threshold(differences, levels, 255, cv2.THRESH_BINARY)[1]) < LEAST_CHANGED_PX:
                return False
        self._last = grey
        return True
