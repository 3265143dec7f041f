"""The textbook way to score a photo: blur, Hough circles on the full frame, and distance from the centre."""

import math

import cv2
import numpy as np

from calibration.crokinole.board import OUTER_LINE_MM
from rules.crokinole import disc_value
from rules.crokinole.value import DISC_RADIUS_MM

# A circle this near the centre is taken for the hole, which is empty far more often than not.
HOLE_SLACK_MM = 12.0


def score(path):
    """A result in the shape of `crokicam score --json`. It assumes a regulation board, seen from overhead."""
    image = cv2.imread(str(path))
    grey = cv2.medianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 5)
    side_px = min(grey.shape)
    boards = _circles(grey, 1, side_px, 100, 30, side_px * 0.32, side_px * 0.42)
    if not boards:
        return {"error": {"message": "no large circle"}}
    *centre, outer_px = boards[0]  # the strongest large circle is nearly always the outer line
    px_per_mm = outer_px / OUTER_LINE_MM
    disc_px = DISC_RADIUS_MM * px_per_mm
    circles = _circles(grey, 1, 1.7 * disc_px, 70, 20, 0.8 * disc_px, 1.2 * disc_px)
    circles = [circle for circle in circles if HOLE_SLACK_MM * px_per_mm < math.dist(circle[:2], centre) < outer_px]
    discs = []
    for (x, y, radius_px), team in zip(circles, _teams(image, circles), strict=True):
        value = disc_value(math.dist((x, y), centre) / px_per_mm)
        call = {"points": value.points, "margin_mm": value.margin_mm, "uncertainty_mm": 0, "close": False}
        discs.append({"team": team, "px": (x, y), "radius_px": radius_px, **call})
    return {"game": "crokinole", "discs": discs, "warnings": []}


def _circles(grey, coarseness, apart_px, edge, votes, least_px, most_px):
    found = cv2.HoughCircles(
        grey, cv2.HOUGH_GRADIENT, coarseness, apart_px, None, edge, votes, round(least_px), round(most_px)
    )
    return [] if found is None else found.reshape(-1, 3).tolist()


def _teams(image, circles):
    if len(circles) < 2:
        return [0] * len(circles)
    colours = np.array([cv2.getRectSubPix(image, (9, 9), (x, y)).mean(axis=(0, 1)) for x, y, _ in circles], np.float32)
    cv2.setRNGSeed(0)
    return (
        cv2.kmeans(colours, 2, None, (cv2.TERM_CRITERIA_MAX_ITER, 10, 0), 3, cv2.KMEANS_PP_CENTERS)[1].ravel().tolist()
    )
