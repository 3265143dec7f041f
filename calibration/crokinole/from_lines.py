"""Guesses at where the board is: three rings of one ink round one centre."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera, project, resizing
from calibration.crokinole.board import OUTER_LINE_MM, oddness
from calibration.crokinole.conics import Ellipse, unmirrored
from calibration.crokinole.ellipses import ELLIPSES, find_ellipses
from calibration.crokinole.fit import Model
from calibration.crokinole.ridges import Ridges, find_edges, find_ridges
from calibration.filters import is_peak, nearby_max
from calibration.plan import shrink, shrunk_size, size_of


@dataclass(frozen=True)
class RingParameters:
    # Ways to look at the picture: (side of a square of the shrunk picture's area, weights of blue, green and red).
    # The first nearly always serves; the rest are for a small board, thick lines, and ink as bright as the board.
    looks: tuple[tuple[int, tuple[float, float, float]], ...] = (
        (860, (0.15, 0.5, 0.35)),
        (1400, (0.15, 0.5, 0.35)),
        (520, (0.15, 0.5, 0.35)),
        (860, (0.0, 0.0, 1.0)),
        (860, (1.0, 0.0, 0.0)),
    )
    edges_side_px: int = 640
    # The middle and the inner line, as shares of the outer. Regulation is two thirds and one third.
    middle_shares: tuple[float, float] = (0.54, 0.82)
    inner_shares: tuple[float, float] = (0.2, 0.46)
    # Radii are counted in steps of one percent, from this far below the ellipse's own to this far above.
    step: float = 0.01
    steps_below: int = 200
    steps_above: int = 165
    sectors: int = 60
    least_cover: float = 0.16  # the share of the way round on which a ring has a ridge
    least_painted_support: float = 1.6  # the sum of three such shares, for edges between painted zones
    most_guesses: int = 5
    most_outlines: int = 3


RINGS = RingParameters()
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


# A model, after how well the ridges support it.
_Guess = tuple[float, Model]


def guesses_from_lines(image: Image, pointed: Camera | None = None) -> Iterator[list[Model]]:
    """Yield the likeliest guesses from the dark lines and then the light lines of each look at the picture.

    `pointed` takes the unit circle to the outer line.
    """
    tried = set()
    for side_px, weights in RINGS.looks:
        size = _size_for(image, side_px)
        if (size, weights) in tried or min(size) < 32:
            continue
        tried.add((size, weights))
        for ridges in find_ridges(shrink(cv2.transform(image, np.array([weights])), size)):
            views = (
                _near(pointed.resized(size).homography, ridges, size)
                if pointed
                else _views(find_ellipses(ridges), size)
            )
            yield _best_models(ridges, views, size, size_of(image))


def guesses_from_edges(image: Image) -> tuple[list[Model], list[Ellipse]]:
    """Return guesses at a board of painted zones, and the largest outlines that could be any board's rim or rail."""
    size = _size_for(image, RINGS.edges_side_px)
    if min(size) < 32:
        return [], []
    edges = find_edges(shrink(image, size))
    ellipses = find_ellipses(edges)
    painted = _best_models(edges, _views(ellipses, size), size, size_of(image), RINGS.least_painted_support)
    enlarge = resizing(size, size_of(image))
    largest = sorted(ellipses, key=lambda ellipse: -ellipse.radius_px)[: RINGS.most_outlines]
    return (
        [replace(model, painted=True) for model in painted],
        [Ellipse(project(enlarge, ellipse.centre), enlarge[:2, :2] @ ellipse.shape) for ellipse in largest],
    )


def _size_for(image: Image, side_px: int) -> tuple[int, int]:
    width, height = size_of(image)
    return shrunk_size((width, height), side_px / math.sqrt(width * height))


def _views(ellipses: list[Ellipse], size_px: tuple[int, int]) -> Iterator[Array]:
    """Yield homographies that take the unit circle to an ellipse, and the origin to where the board's centre may be."""
    for outer, inner in permutations(ellipses, 2):
        if inner.radius_px < 0.85 * outer.radius_px and (centre := _common_centre(outer, inner)) is not None:
            yield outer.view(centre)
    # Where only one ring shows well, its flattening gives the tilt but for its sign.
    for ellipse in ellipses[:2]:
        (minor, major), axes = np.linalg.eigh(ellipse.shape)
        slip = math.sqrt(1 - (minor / major) ** 2) * major / (0.8 * math.hypot(*size_px))
        for share in (-1.3, -0.8, 0, 0.8, 1.3):
            yield ellipse.view(axes[:, 0] * np.clip(slip * share, -0.6, 0.6))


def _near(hinted: Array, ridges: Ridges, size_px: tuple[int, int]) -> list[Array]:
    """Return views for four points that may each be a finger's width off, from the ridges inside them alone."""
    inside = np.hypot(*project(np.linalg.inv(hinted), ridges.points).T) < 1.15
    runs = [run for run in ridges.runs if inside[run].all()]
    return [hinted, _pulled_in(hinted, ridges), *_views(find_ellipses(replace(ridges, runs=runs)), size_px)]


def _pulled_in(view: Array, ridges: Ridges) -> Array:
    """Return the view, shifted and stretched until the ridges round it line up best."""
    inside = np.flatnonzero(np.hypot(*project(np.linalg.inv(view), ridges.points).T) < 1.15)
    few = inside[:: len(inside) // 2500 + 1]
    ridges = Ridges(ridges.points[few], ridges.normals[few], [])
    for step in (0.03, 0.02, 0.015, 0.01, 0.007, 0.005):
        for nudge in NUDGES:
            tries = [view @ (np.eye(3) + sign * step * nudge) for sign in (0, 1, -1)]
            view = max(tries, key=lambda tried: float((_cover(ridges, tried) ** 2).sum()))
    return view


def _common_centre(outer: Ellipse, inner: Ellipse) -> Array | None:
    """Return the centre of two concentric circles seen in perspective, in the outer's unit circle, or None.

    It is the one point with the same polar line in both. For their matrices A and B, that is the eigenvector of A^-1 B
    with the odd eigenvalue; the other two eigenvalues are equal if the circles are concentric.
    """
    cone = np.diag([1.0, 1.0, -1.0])
    to_inner = np.linalg.solve(inner.from_circle, outer.from_circle)
    values, vectors = np.linalg.eig(cone @ to_inner.T @ cone @ to_inner)
    order = np.argsort(np.abs(values))
    point = vectors[:, order[0]].real
    alike = abs(values[order[2]]) < 1.12 * abs(values[order[1]])
    return np.asarray(point[:2] / point[2]) if alike and np.hypot(*point[:2]) < 0.6 * abs(point[2]) else None


def _rings(ridges: Ridges, homography: Array, size_px: tuple[int, int]) -> list[_Guess]:
    """Return every three rings round this view's centre whose radii are in a board's proportions."""
    cover = _cover(ridges, homography)
    peaks = np.flatnonzero((cover >= RINGS.least_cover) & is_peak(cover, 1, 5))
    peaks = np.sort(peaks[np.argsort(-cover[peaks])[:12]])
    radii = np.exp((peaks + 0.5 - RINGS.steps_below) * RINGS.step)
    shares = radii[:, None] / radii
    are_inner = (shares > RINGS.inner_shares[0]) & (shares < RINGS.inner_shares[1])
    are_middle = (shares > RINGS.middle_shares[0]) & (shares < RINGS.middle_shares[1])
    found = []
    for trio in np.argwhere(are_inner[:, None, :] & are_middle[None]):
        scale = radii[trio[2]] / OUTER_LINE_MM
        rings_mm = radii[trio] / scale
        support = cover[peaks[trio]].sum() - oddness(rings_mm)
        found.append((float(support), Model(Camera(size_px, homography @ np.diag([scale, scale, 1])), rings_mm)))
    return found


def _cover(ridges: Ridges, homography: Array) -> Array:
    """Return, for each step of radius, the share of the way round that has a ridge, over what its neighbours have."""
    if not len(ridges.points):
        return np.zeros(RINGS.steps_below + RINGS.steps_above, np.float32)
    inverse = np.linalg.inv(homography)
    points, ahead = (cv2.perspectiveTransform(ends[None], inverse)[0].T for ends in (ridges.points, ridges.ahead))
    (x, y), (along_x, along_y) = points, ahead - points
    radii = np.sqrt(x * x + y * y) + 1e-9
    outward = (along_x * x + along_y * y) / (radii * np.sqrt(along_x * along_x + along_y * along_y))
    steps = np.log(radii) / RINGS.step + RINGS.steps_below
    counted = (
        (outward**2 < 1 - ELLIPSES.along_ellipse**2) & (steps >= 0) & (steps < RINGS.steps_below + RINGS.steps_above)
    )
    sectors = (np.arctan2(y[counted], x[counted]) / (2 * np.pi) * RINGS.sectors).astype(int) % RINGS.sectors
    seen = np.zeros((RINGS.sectors, RINGS.steps_below + RINGS.steps_above), np.float32)
    seen[sectors, steps[counted].astype(int)] = 1
    # The sharp count centres the peak; the wide one forgives a rough guess.
    cover = (0.3 * seen + 0.7 * nearby_max(seen, 1, 3)).mean(axis=0)
    cover = cv2.GaussianBlur(cover[None], (3, 1), 0.6)
    return np.asarray(cover - cv2.morphologyEx(cover, cv2.MORPH_OPEN, np.ones((1, 15), np.uint8))).ravel()


def _best_models(
    ridges: Ridges,
    views: Iterable[Array],
    size_px: tuple[int, int],
    full_px: tuple[int, int],
    least_support: float = -math.inf,
) -> list[Model]:
    """Return the best supported boards round these views that differ from each other, for a picture of `full_px`."""
    found = sorted(
        (guess for view in views for guess in _rings(ridges, unmirrored(view), size_px)), key=lambda g: -g[0]
    )
    kept: list[Model] = []
    for support, model in found:
        if len(kept) == RINGS.most_guesses or support < least_support or (kept and support < 0.65 * found[0][0]):
            break
        if not any(_is_same(model, other) for other in kept):
            kept.append(model)
    return [replace(model, camera=model.camera.resized(full_px)) for model in kept]


def _is_same(one: Model, other: Model) -> bool:
    probes = one.rings_mm[:, None, None] * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    radii = np.linalg.norm(other.camera.to_mm(one.camera.to_px(probes)), axis=-1)
    return bool(np.abs(radii - other.rings_mm[:, None]).max() < 5)
