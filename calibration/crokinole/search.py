"""Guesses at where the board is: three rings of one ink round one centre."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera, project
from calibration.crokinole.board import OUTER_LINE_MM
from calibration.crokinole.ellipses import ALONG_ELLIPSE, Ellipse, find_ellipses
from calibration.crokinole.ridges import Ridges, find_ridges
from calibration.plan import shrink, shrunk_size, size_of

# (side of a square of the shrunk picture's area, weights of blue, green and red). The first nearly always serves;
# the rest are for a small board, thick lines, and ink as bright as the board.
LOOKS = (
    (860, (0.15, 0.5, 0.35)),
    (1400, (0.15, 0.5, 0.35)),
    (520, (0.15, 0.5, 0.35)),
    (860, (0.0, 0.0, 1.0)),
    (860, (1.0, 0.0, 0.0)),
)
# The middle and the inner line, as shares of the outer. Regulation is two thirds and one third.
MIDDLE_SHARES = (0.54, 0.82)
INNER_SHARES = (0.2, 0.46)
# Radii are counted in steps of one percent, from this far below the ellipse's own to this far above.
STEP, STEPS_BELOW, STEPS_ABOVE = 0.01, 200, 165
SECTORS = 60
LEAST_COVER = 0.16
MOST_GUESSES = 5
# The six ways to change a view that circles can show, apart from its scale: shift, stretch and perspective.
NUDGES = np.array(
    [
        [[0, 0, 1], [0, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 1], [0, 0, 0]],
        [[1, 0, 0], [0, -1, 0], [0, 0, 0]],
        [[0, 1, 0], [1, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 0], [1, 0, 0]],
        [[0, 0, 0], [0, 0, 0], [0, 1, 0]],
    ]
)


@dataclass(frozen=True)
class Guess:
    camera: Camera
    rings_mm: Array
    support: float


def guesses(image: Image, view: Array | None = None) -> Iterator[list[Guess]]:
    """The likeliest guesses from each look at the picture. `view` takes the unit circle to the outer line."""
    width, height = size_of(image)
    tried = set()
    for side_px, weights in LOOKS:
        size = shrunk_size((width, height), side_px / math.sqrt(width * height))
        if (size, weights) in tried or min(size) < 32:
            continue
        tried.add((size, weights))
        small = shrink(cv2.transform(image, np.array([weights])), size)
        hinted = None if view is None else Camera((width, height), view).resized(size).homography
        found = []
        for ridges in find_ridges(small):
            views = _views(find_ellipses(ridges), size) if hinted is None else _near(hinted, ridges, size)
            for homography in views:
                found += _rings(ridges, _upright(homography), size)
        yield [Guess(g.camera.resized((width, height)), g.rings_mm, g.support) for g in _distinct(found)]


def _views(ellipses: list[Ellipse], size_px: tuple[int, int]) -> Iterator[Array]:
    """Homographies that take the unit circle to an ellipse, and the origin to where the board's centre may be."""
    for outer, inner in permutations(ellipses, 2):
        if inner.radius_px < 0.85 * outer.radius_px and (centre := _common_centre(outer, inner)) is not None:
            yield outer.from_circle @ _recentre(centre)
    # Where only one ring shows well, its flattening gives the tilt but for its sign.
    for ellipse in ellipses[:2]:
        (minor, major), axes = np.linalg.eigh(ellipse.shape)
        slip = math.sqrt(1 - (minor / major) ** 2) * major / (0.8 * math.hypot(*size_px))
        for share in (-1.3, -0.8, 0, 0.8, 1.3):
            yield ellipse.from_circle @ _recentre(axes[:, 0] * np.clip(slip * share, -0.6, 0.6))


def _near(hinted: Array, ridges: Ridges, size_px: tuple[int, int]) -> list[Array]:
    """Views for four points that may each be a finger's width off, from the ridges inside them alone."""
    inside = np.hypot(*project(np.linalg.inv(hinted), ridges.points).T) < 1.15
    runs = [run for run in ridges.runs if inside[run].all()]
    return [hinted, _pulled_in(hinted, ridges), *_views(find_ellipses(replace(ridges, runs=runs)), size_px)]


def _pulled_in(view: Array, ridges: Ridges) -> Array:
    """The view, shifted and stretched until the ridges round it line up best."""
    inside = np.flatnonzero(np.hypot(*project(np.linalg.inv(view), ridges.points).T) < 1.15)
    few = inside[:: len(inside) // 2500 + 1]
    ridges = Ridges(ridges.points[few], ridges.normals[few], [])
    for step in (0.03, 0.02, 0.015, 0.01, 0.007, 0.005):
        for nudge in NUDGES:
            tries = [view @ (np.eye(3) + sign * step * nudge) for sign in (0, 1, -1)]
            view = max(tries, key=lambda tried: float((_cover(ridges, tried) ** 2).sum()))
    return view


def _common_centre(outer: Ellipse, inner: Ellipse) -> Array | None:
    """The centre of two circles seen in perspective: the one point that has the same polar line in both."""
    cone = np.diag([1.0, 1.0, -1.0])
    to_inner = np.linalg.solve(inner.from_circle, outer.from_circle)
    values, vectors = np.linalg.eig(cone @ to_inner.T @ cone @ to_inner)
    order = np.argsort(np.abs(values))
    point = vectors[:, order[0]].real
    alike = abs(values[order[2]]) < 1.12 * abs(values[order[1]])
    return np.asarray(point[:2] / point[2]) if alike and np.hypot(*point[:2]) < 0.6 * abs(point[2]) else None


def _recentre(centre: Array) -> Array:
    """The homography that keeps the unit circle and moves the origin to `centre`."""
    stretch = 1 / math.sqrt(1 - centre @ centre)
    block = np.eye(2) + np.outer(centre, centre) * stretch**2 / (1 + stretch)
    return np.vstack([np.column_stack([block, stretch * centre]), [*stretch * centre, stretch]])


def _upright(homography: Array) -> Array:
    """Pixels count down and the board's y goes up, so a view from above mirrors."""
    homography = homography / homography[2, 2]
    return np.asarray(homography @ np.diag([1, -np.sign(np.linalg.det(homography)), 1]))


def _rings(ridges: Ridges, homography: Array, size_px: tuple[int, int]) -> list[Guess]:
    cover = _cover(ridges, homography)
    peaks = np.flatnonzero((cover >= LEAST_COVER) & (cover >= cv2.dilate(cover[None], np.ones((1, 5), np.uint8))[0]))
    peaks = np.sort(peaks[np.argsort(-cover[peaks])[:12]])
    radii = np.exp((peaks + 0.5 - STEPS_BELOW) * STEP)
    shares = radii[:, None] / radii
    are_inner = (shares > INNER_SHARES[0]) & (shares < INNER_SHARES[1])
    are_middle = (shares > MIDDLE_SHARES[0]) & (shares < MIDDLE_SHARES[1])
    found = []
    for trio in np.argwhere(are_inner[:, None, :] & are_middle[None]):
        scale = radii[trio[2]] / OUTER_LINE_MM
        rings_mm = radii[trio] / scale
        support = cover[peaks[trio]].sum() - oddness(rings_mm)
        found.append(Guess(Camera(size_px, homography @ np.diag([scale, scale, 1])), rings_mm, float(support)))
    return found


def oddness(rings_mm: Array) -> float:
    """How far the rings are from regulation. It settles ties, as between the outer line and the board's edge."""
    return float(np.abs(rings_mm[:2] / rings_mm[2] - (1 / 3, 2 / 3)).sum() * 2)


def _cover(ridges: Ridges, homography: Array) -> Array:
    """For each step of radius, the share of the way round that has a ridge, over what its neighbours have."""
    inverse = np.linalg.inv(homography)
    points = project(inverse, ridges.points)
    along = project(inverse, ridges.points + ridges.normals[:, ::-1] * (1, -1)) - points
    radii = np.hypot(*points.T) + 1e-9
    outward = np.einsum("ij,ij->i", along, points) / (radii * np.hypot(*along.T))
    steps = np.log(radii) / STEP + STEPS_BELOW
    counted = (outward**2 < 1 - ALONG_ELLIPSE**2) & (steps >= 0) & (steps < STEPS_BELOW + STEPS_ABOVE)
    sectors = (np.arctan2(points[counted, 1], points[counted, 0]) / (2 * np.pi) * SECTORS).astype(int) % SECTORS
    seen = np.zeros((SECTORS, STEPS_BELOW + STEPS_ABOVE), np.float32)
    seen[sectors, steps[counted].astype(int)] = 1
    # The sharp count centres the peak; the wide one forgives a rough guess.
    cover = (0.3 * seen + 0.7 * cv2.dilate(seen, np.ones((1, 3), np.uint8))).mean(axis=0)
    cover = cv2.GaussianBlur(cover[None], (3, 1), 0.6)
    return np.asarray(cover - cv2.morphologyEx(cover, cv2.MORPH_OPEN, np.ones((1, 15), np.uint8))).ravel()


def _distinct(found: list[Guess]) -> list[Guess]:
    kept: list[Guess] = []
    for guess in sorted(found, key=lambda g: -g.support):
        if len(kept) == MOST_GUESSES or (kept and guess.support < 0.65 * kept[0].support):
            break
        if not any(_is_same(guess, other) for other in kept):
            kept.append(guess)
    return kept


def _is_same(one: Guess, other: Guess) -> bool:
    probes = one.rings_mm[:, None, None] * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    radii = np.linalg.norm(other.camera.to_mm(one.camera.to_px(probes)), axis=-1)
    return bool(np.abs(radii - other.rings_mm[:, None]).max() < 5)
