"""Places and patches on a board, in the form that pieces and doubts give them."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from vision.detections import Point


def to_point(values: Array) -> Point:
    return float(values[0]), float(values[1])


def circles_round(camera: Camera, points_mm: Array, widest_mm: float) -> list[tuple[Point, float]]:
    """Return the centres and radii of a few circles that hold all the points, none with a radius over `widest_mm`.

    They are circles in the picture, where they are drawn, and a radius is at the picture's scale at its centre.
    """
    points_px = camera.to_px(points_mm).astype(np.float32)
    offsets_px = points_px - points_px.mean(axis=0)
    ranks = np.argsort(np.argsort(offsets_px @ np.linalg.eigh(offsets_px.T @ offsets_px)[1][:, 1]))
    groups, count = np.zeros((len(ranks), 1), np.int32), 1
    while True:
        circles = [_circle_round(camera, points_px[groups.ravel() == group]) for group in np.unique(groups)]
        if all(radius_mm <= widest_mm for _, radius_mm in circles):
            return circles
        # k-means from equal slices along the longest axis, so that the answer needs no seed.
        count += 1
        groups = (ranks * count // len(ranks)).astype(np.int32)[:, None]
        cv2.kmeans(points_px, count, groups, (cv2.TERM_CRITERIA_COUNT, 10, 0), 1, cv2.KMEANS_USE_INITIAL_LABELS)


def _circle_round(camera: Camera, points_px: Array) -> tuple[Point, float]:
    centre_px, radius_px = cv2.minEnclosingCircle(points_px)
    centre_mm = camera.to_mm(centre_px)
    return to_point(centre_mm), radius_px / float(camera.px_per_mm(centre_mm))
