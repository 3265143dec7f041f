"""Places and patches on a board, in the form that pieces and doubts give them."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array
from vision.detections import Point


def to_point(values: Array) -> Point:
    return float(values[0]), float(values[1])


def circles_round(points_mm: Array, widest_mm: float) -> list[tuple[Point, float]]:
    """Centres and radii of circles that hold all the points between them, none with a radius over `widest_mm`."""
    (x, y), radius_mm = cv2.minEnclosingCircle(points_mm.astype(np.float32))
    if radius_mm <= widest_mm:
        return [((x, y), radius_mm)]
    along = points_mm[:, np.ptp(points_mm, axis=0).argmax()]
    first = along < (along.min() + along.max()) / 2
    return circles_round(points_mm[first], widest_mm) + circles_round(points_mm[~first], widest_mm)
