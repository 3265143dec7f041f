"""Ellipses among the ridges. Every pair of long arcs is tried, so nothing is left to chance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.crokinole.ridges import Ridges

LONGEST_RUNS = 260
MOST_ARCS = 70
MOST_ELLIPSES = 8
# Lens distortion bends a ring this far from any ellipse.
ON_ELLIPSE_PX = 1.6
ALONG_ELLIPSE = 0.97  # cosine of the angle between a ridge and the ellipse
SMALLEST_PX = 14.0
FLATTEST = 0.2  # minor over major axis: 78 degrees of tilt
SECTORS = 72
LEAST_COVER = 0.3
# Conics are fitted in units of this many pixels, to keep their sums well scaled.
UNIT_PX = 500.0


@dataclass(frozen=True)
class Ellipse:
    centre: Array
    shape: Array  # takes the unit circle to the ellipse
    cover: float  # the share of its way round that has a ridge

    @property
    def from_circle(self) -> Array:
        return np.vstack([np.column_stack([self.shape, self.centre]), [0, 0, 1]])

    @property
    def radius_px(self) -> float:
        return float(np.sqrt(np.linalg.det(self.shape)))


def find_ellipses(ridges: Ridges) -> list[Ellipse]:
    """The best covered first."""
    arcs = [run for run in ridges.runs[:LONGEST_RUNS] if _is_arc(ridges.points[run])][:MOST_ARCS]
    if len(arcs) < 2:
        return []
    terms = _terms(ridges.points)
    sums = np.array([terms[arc].T @ terms[arc] for arc in arcs])
    first, second = np.triu_indices(len(arcs), 1)
    conics = _fit(sums[first] + sums[second])
    sound = _is_ellipse(conics)
    conics, first, second = conics[sound], first[sound], second[sound]
    probes = np.array([arc[np.linspace(0, len(arc) - 1, 5).astype(int)] for arc in arcs])
    on_arcs = _on(conics, terms[probes.ravel()], ridges.normals[probes.ravel()]).reshape(len(conics), len(arcs), 5)
    joined = on_arcs.mean(axis=2) >= 0.8
    own = np.arange(len(conics))
    joined &= (joined[own, first] & joined[own, second])[:, None]
    lengths = np.array([len(arc) for arc in arcs], float)
    found: list[Ellipse] = []
    for _ in range(2 * MOST_ELLIPSES):
        support = joined @ lengths
        if not support.any():
            break
        best = support.argmax()
        ellipse, members = _grow(conics[best], terms, ridges)
        lengths[joined[best] | (members[probes].mean(axis=1) >= 0.8)] = 0
        if ellipse and ellipse.cover >= LEAST_COVER and not any(_is_same(ellipse, other) for other in found):
            found.append(ellipse)
    return sorted(found, key=lambda e: -e.cover)[:MOST_ELLIPSES]


def _is_arc(points: Array) -> bool:
    """Whether a run is smooth and bent."""
    offsets = points - points.mean(axis=0)
    across, along = (offsets @ np.linalg.eigh(offsets.T @ offsets)[1]).T
    along /= along.std()
    powers = np.vander(along, 4)
    cubic = np.linalg.solve(powers.T @ powers + np.eye(4) * 1e-9, powers.T @ across)
    return bool(abs(cubic[1]) > 0.12 and np.std(across - powers @ cubic) < 0.7)


def _terms(points: Array) -> Array:
    x, y = points.T / UNIT_PX
    return np.stack([x * x - y * y, x * y, x, y, np.ones_like(x), x * x + y * y], axis=-1)


def _fit(sums: Array) -> Array:
    """Least squares conics with a fixed trace, from sums of products of `_terms`."""
    solved = np.linalg.solve(sums[..., :5, :5] + np.eye(5) * 1e-12, -sums[..., :5, 5:])[..., 0]
    return np.concatenate([solved, np.ones_like(solved[..., :1])], axis=-1)


def _is_ellipse(conics: Array) -> Array:
    return np.asarray(np.hypot(conics[..., 0], conics[..., 1] / 2) < (1 - FLATTEST**2) / (1 + FLATTEST**2))


def _on(conics: Array, terms: Array, normals: Array, slack: float = 1.0) -> Array:
    a, b, c, d = (conics[..., n, None] for n in range(4))
    x, y = terms[:, 2], terms[:, 3]
    slope_x, slope_y = 2 * (1 + a) * x + b * y + c, 2 * (1 - a) * y + b * x + d
    slope = np.sqrt(slope_x * slope_x + slope_y * slope_y)
    near = np.abs(conics @ terms.T) < slope * (slack * ON_ELLIPSE_PX / UNIT_PX)
    return np.asarray(near & (np.abs(slope_x * normals[:, 0] + slope_y * normals[:, 1]) > ALONG_ELLIPSE * slope))


def _grow(conic: Array, terms: Array, ridges: Ridges) -> tuple[Ellipse | None, Array]:
    nearby = np.flatnonzero(_on(conic, terms, ridges.normals, slack=12))
    near_terms, near_normals = terms[nearby], ridges.normals[nearby]
    for slack in (1.5, 2, 2, 1.5, 1, 1):
        on = _on(conic, near_terms, near_normals, slack)
        conic = _fit(near_terms[on].T @ near_terms[on])
    members = np.zeros(len(terms), bool)
    members[nearby[on]] = True
    if not _is_ellipse(conic):
        return None, members
    a, b, c, d, e, _ = conic
    quadratic = np.array([[1 + a, b / 2], [b / 2, 1 - a]])
    centre = np.linalg.solve(quadratic, [-c / 2, -d / 2])
    level = centre @ quadratic @ centre - e
    if level < (SMALLEST_PX / UNIT_PX) ** 2:
        return None, members
    values, vectors = np.linalg.eigh(quadratic / level)
    shape = vectors / np.sqrt(values) @ vectors.T * UNIT_PX
    x, y = np.linalg.solve(shape, (ridges.points[members] - centre * UNIT_PX).T)
    counts = np.bincount((np.arctan2(y, x) / (2 * np.pi) % 1 * SECTORS).astype(int), minlength=SECTORS)
    full = 0.7 * 2 * np.pi * np.sqrt(np.linalg.det(shape)) / SECTORS
    return Ellipse(centre * UNIT_PX, shape, float(np.minimum(counts / full, 1).mean())), members


def _is_same(one: Ellipse, other: Ellipse) -> bool:
    return bool(np.abs(one.from_circle - other.from_circle).max() < ON_ELLIPSE_PX)
