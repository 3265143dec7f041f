"""Guesses at where the board lies, each a homography from board millimetres to pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import cross, project
from calibration.carrom.board import CORNERS, HALF_MM, OUTER_BASE_LINE_MM


@dataclass(frozen=True)
class SquareParameters:
    most_lines: int = 40
    most_squares: int = 300
    most_spots: int = 13
    # A board's side is at least this share of the picture's shorter side, and this long.
    shortest_side: float = 0.15
    shortest_side_px: float = 60.0
    # At 60 degrees of tilt, perspective keeps opposite sides within this angle, all four within this ratio of
    # lengths, and the sine of every corner above this.
    opposite_sides_rad: float = math.radians(60)
    side_ratio: float = 3.6
    least_corner_sine: float = 0.4
    # Pieces of one line agree this well in direction, and in place as a share of the picture: a wide lens bends it.
    same_line_rad: float = math.radians(4)
    same_line_share: float = 0.006
    spot_slack_mm: float = 16.0  # how far a base circle may be from its regulation place


SQUARES = SquareParameters()
# The eight base circles of a regulation board: four that turn into each other, then their mirror images.
_SPOT = np.array([254.0, 219.0])
SPOTS_MM = np.array([_SPOT, _SPOT[::-1] * (-1, 1), -_SPOT, _SPOT[::-1] * (1, -1)])
SPOTS_MM = np.concatenate([SPOTS_MM, (SPOTS_MM * (1, -1))[[3, 2, 1, 0]]])


def from_corners(corners_px: Array, model_mm: Array) -> Array:
    """Return the homography from four points of the board to their pixels. Both run anticlockwise as seen."""
    return np.asarray(cv2.getPerspectiveTransform(model_mm.astype(np.float32), corners_px.astype(np.float32)))


def anticlockwise(quads_px: Array) -> Array:
    offsets = quads_px - quads_px.mean(axis=-2, keepdims=True)
    order = np.argsort(np.arctan2(-offsets[..., 1], offsets[..., 0]), axis=-1)
    return np.take_along_axis(quads_px, order[..., None], axis=-2)


def could_be_square(quads_px: Array, shortest_px: float = SQUARES.shortest_side_px) -> Array:
    """Mark the anticlockwise quadrilaterals that a camera could make of a square."""
    sides = np.roll(quads_px, -1, axis=-2) - quads_px
    lengths = np.linalg.norm(sides, axis=-1) + 1e-9
    sines = cross(np.roll(sides, -1, axis=-2), sides) / (lengths * np.roll(lengths, -1, axis=-1))
    least = lengths.min(axis=-1)
    return np.asarray(
        (sines.min(axis=-1) > SQUARES.least_corner_sine)
        & (least > shortest_px)
        & (least * SQUARES.side_ratio > lengths.max(axis=-1))
    )


def find_quadrilaterals(image: Image) -> Array:
    """Return the corners, anticlockwise, of every four long lines that could be a square, and of the picture itself."""
    height, width = image.shape[:2]
    border = np.array([[(width, 0), (0, 0), (0, height), (width, height)]], float)
    return np.concatenate([_quadrilaterals(_long_lines(image), SQUARES.shortest_side * min(width, height)), border])


def from_quadrilaterals(quads_px: Array) -> list[Array]:
    """Guess views from quadrilaterals, taking each as the base lines and as the foot of the frame."""
    return [from_corners(quad, CORNERS * half_mm) for quad in quads_px for half_mm in (OUTER_BASE_LINE_MM, HALF_MM)]


def from_spots(spot_ink: Array) -> list[Array]:
    """Guess views from the red base circles, which outlast the lines on a worn board.

    Four spots propose a view, and two more must agree.
    """
    spots = _spots(spot_ink)
    if len(spots) < 6:
        return []
    quads = anticlockwise(spots[list(combinations(range(len(spots)), 4))])
    guesses = {}
    for quad in quads[could_be_square(quads, SQUARES.shortest_side * min(spot_ink.shape))]:
        for model_mm in (SPOTS_MM[:4], SPOTS_MM[4:]):
            gaps_mm = np.linalg.norm(project(from_corners(model_mm, quad), spots) - SPOTS_MM[:, None], axis=-1)
            seen = gaps_mm.min(axis=1) < SQUARES.spot_slack_mm
            agreed = gaps_mm.argmin(axis=1)[seen]
            if seen.sum() >= 6:
                guesses[frozenset(agreed)] = cv2.findHomography(SPOTS_MM[seen], spots[agreed])[0]
    return [guess for guess in guesses.values() if guess is not None and np.isfinite(guess).all()]


def _spots(spot_ink: Array) -> Array:
    """Return the centres of the roundest red patches that lie on plain ground, the likeliest first."""
    _, _, stats, centres = cv2.connectedComponentsWithStats((spot_ink > 0.4).astype(np.uint8))
    width, height, area = stats[1:, 2:].T
    longer = np.maximum(width, height)
    found = np.flatnonzero((area > 0.35 * longer**2) & (longer > 5) & (longer < 0.07 * max(spot_ink.shape)))
    # A patterned cloth has red patches too, but seldom on such plain ground.
    sums = cv2.integral(spot_ink)
    reach = 2 * longer[found, None]
    x0, y0, x1, y1 = np.clip(
        np.hstack([centres[1:][found] - reach, centres[1:][found] + reach]), 0, spot_ink.shape[::-1] * 2
    ).T.astype(int)
    around = sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0]
    merit = np.sqrt(area[found]) * np.minimum(area[found] / around, 0.4)
    return np.asarray(centres[1:][found[np.argsort(-merit)[: SQUARES.most_spots]]])


def _long_lines(image: Image) -> Array:
    """Return both ends of each of the longest and boldest straight lines, joined across the coins that break them."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    grey = cv2.convertScaleAbs(grey, alpha=220 / max(float(np.percentile(grey[::8, ::8], 95)), 20))
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, 0.7, quant=1.2).detect(grey)[0]
    ends = np.zeros((0, 2, 2)) if found is None else np.asarray(found, float).reshape(-1, 2, 2)
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    order = np.argsort(-lengths)[: min(500, int((lengths > 0.015 * max(grey.shape)).sum()))]
    ends, lengths = ends[order], lengths[order]
    along = (ends[:, 1] - ends[:, 0]) / lengths[:, None]
    boldness = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    middles = np.clip(ends.mean(axis=1), 0, np.array(grey.shape[::-1]) - 1).astype(int)
    merits = lengths * np.sqrt(boldness[middles[:, 1], middles[:, 0]].astype(float))
    free = np.ones(len(ends), bool)
    lines = []
    for seed in range(len(ends)):
        if not free[seed]:
            continue
        offsets = ends - ends[seed].mean(axis=0)
        places = offsets @ along[seed]
        slack = SQUARES.same_line_share * max(grey.shape) + 0.015 * np.abs(places)
        joins = free & (np.abs(cross(along, along[seed])) < SQUARES.same_line_rad)
        joins &= (np.abs(cross(offsets, along[seed])) < slack).all(axis=1)
        joins &= np.abs(places).min(axis=1) < 2.5 * lengths[seed] + lengths
        free &= ~joins
        points, places = ends[joins].reshape(-1, 2), places[joins].ravel()
        lines.append((merits[joins].sum(), points[[places.argmin(), places.argmax()]]))
    lines.sort(key=lambda line: -line[0])
    return np.array([line for _, line in lines[: SQUARES.most_lines]]).reshape(-1, 2, 2)


def _quadrilaterals(lines: Array, shortest_px: float) -> Array:
    """Return the quadrilaterals whose sides best match the lines' own extents."""
    starts, spans = lines[:, 0], lines[:, 1] - lines[:, 0]
    lengths = np.linalg.norm(spans, axis=1)
    crossed = cross(spans[:, None], spans[None])
    parallel = np.abs(crossed) < np.sin(SQUARES.opposite_sides_rad) * np.outer(lengths, lengths)
    # Where line j cuts line i, as a share of line i from its start.
    cuts = cross(starts[None] - starts[:, None], spans[None]) / np.where(np.abs(crossed) < 1e-6, 1e-6, crossed)
    apart = np.abs(cross(lines.mean(axis=1)[None] - starts[:, None], spans[:, None])) > shortest_px * lengths[:, None]
    pairs = np.argwhere(np.triu(parallel & apart))
    first, second = np.triu_indices(len(pairs), 1)
    sides = np.stack([pairs[first, 0], pairs[second, 0], pairs[first, 1], pairs[second, 1]], axis=1)
    begin, end = cuts[sides, np.roll(sides, 1, axis=1)], cuts[sides, np.roll(sides, -1, axis=1)]
    low, high = np.minimum(begin, end), np.maximum(begin, end)
    overlap = (np.minimum(high, 1) - np.maximum(low, 0)) / (np.maximum(high, 1) - np.minimum(low, 0))
    likely = np.flatnonzero(overlap.min(axis=1) > 0.1)
    likely = likely[np.argsort(-overlap[likely].mean(axis=1))]
    quads = anticlockwise(starts[sides[likely]] + end[likely, :, None] * spans[sides[likely]])
    return np.asarray(quads[could_be_square(quads, shortest_px)][: SQUARES.most_squares])
