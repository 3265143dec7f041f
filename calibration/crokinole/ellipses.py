"""Ellipses among the ridges. Every pair of long arcs is tried, so nothing is left to chance."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

import numpy as np

from calibration.arrays import Array
from calibration.crokinole.conics import Ellipse, are_ellipses, conic_terms, distances_px, fit_conics, to_ellipse
from calibration.crokinole.ridges import Ridges


@dataclass(frozen=True)
class EllipseParameters:
    longest_runs: int = 260
    most_arcs: int = 70
    # An arc bows out by this much, at one standard deviation of its length, and keeps this close to a cubic.
    least_bow_px: float = 0.12
    roughest_px: float = 0.7
    most_ellipses: int = 8
    on_ellipse_px: float = 1.6  # lens distortion bends a ring this far from any ellipse
    along_ellipse: float = 0.97  # cosine of the angle between a ridge and the ellipse
    smallest_px: float = 14.0
    sectors: int = 72
    least_cover: float = 0.3  # the share of an ellipse's way round that has a ridge


ELLIPSES = EllipseParameters()


def find_ellipses(ridges: Ridges) -> list[Ellipse]:
    """Find the ellipses that the ridges trace, the best covered first."""
    runs = ridges.runs[: ELLIPSES.longest_runs]
    arcs = list(compress(runs, _are_arcs(ridges.points, runs)))[: ELLIPSES.most_arcs] if runs else []
    if len(arcs) < 2:
        return []
    terms = conic_terms(ridges.points)
    sums = np.array([terms[arc].T @ terms[arc] for arc in arcs])
    first, second = np.triu_indices(len(arcs), 1)
    conics = fit_conics(sums[first] + sums[second])
    sound = are_ellipses(conics)
    conics, first, second = conics[sound], first[sound], second[sound]
    probes = np.array([arc[np.arange(5) * (len(arc) - 1) // 4] for arc in arcs])
    on_arcs = _on(conics, terms[probes.ravel()], ridges.normals[probes.ravel()]).reshape(len(conics), len(arcs), 5)
    joined = on_arcs.mean(axis=2) >= 0.8
    own = np.arange(len(conics))
    joined &= (joined[own, first] & joined[own, second])[:, None]
    lengths = np.array([len(arc) for arc in arcs], float)
    found: list[tuple[float, Ellipse]] = []
    for _ in range(2 * ELLIPSES.most_ellipses):
        support = joined @ lengths
        if not support.any():
            break
        best = support.argmax()
        ellipse, members = _grow(conics[best], terms, ridges)
        lengths[joined[best] | (members[probes].mean(axis=1) >= 0.8)] = 0
        if ellipse and not any(_is_same(ellipse, other) for _, other in found):
            cover = _cover(ellipse, ridges.points[members])
            found += [(cover, ellipse)] * (cover >= ELLIPSES.least_cover)
    return [ellipse for _, ellipse in sorted(found, key=lambda entry: -entry[0])[: ELLIPSES.most_ellipses]]


def _are_arcs(points: Array, runs: list[Array]) -> Array:
    """Mark the runs that are smooth and bent, from a cubic fitted along each."""
    counts = np.array([len(run) for run in runs])
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(runs)), counts)

    def means(values: Array) -> Array:
        return np.asarray(np.add.reduceat(values, starts, axis=-1) / counts)

    places = points[np.concatenate(runs)] @ np.array([1, 1j])
    places -= means(places)[owners]
    places *= np.exp(-0.5j * np.angle(means(places * places)))[owners]  # each run now lies along the real axis
    along, across = places.real / np.sqrt(means(places.real**2))[owners], places.imag
    powers = np.vander(along, 7, increasing=True).T
    products, moments = means(powers).T[:, np.add.outer(np.arange(4), np.arange(4))], means(powers[:4] * across).T
    cubics = np.linalg.solve(products + np.eye(4) * 1e-9, moments[..., None])[..., 0]
    misfits = means(across**2) - (cubics * moments).sum(axis=1)
    return np.asarray((np.abs(cubics[:, 2]) > ELLIPSES.least_bow_px) & (misfits < ELLIPSES.roughest_px**2))


def _on(conics: Array, terms: Array, normals: Array, slack: float = 1.0) -> Array:
    """Mark the ridge points that lie on each conic and run along it."""
    gaps_px, normal_x, normal_y = distances_px(conics, terms)
    along = np.abs(normal_x * normals[:, 0] + normal_y * normals[:, 1]) > ELLIPSES.along_ellipse
    return np.asarray(along & (gaps_px < slack * ELLIPSES.on_ellipse_px))


def _grow(conic: Array, terms: Array, ridges: Ridges) -> tuple[Ellipse | None, Array]:
    """Return the ellipse refitted to all the ridge points along it, and which points those are."""
    nearby = np.flatnonzero(_on(conic, terms, ridges.normals, slack=12))
    near_terms, near_normals = terms[nearby], ridges.normals[nearby]
    for slack in (1.5, 2, 2, 1.5, 1, 1):
        on = _on(conic, near_terms, near_normals, slack)
        conic = fit_conics(near_terms[on].T @ near_terms[on])
    members = np.zeros(len(terms), bool)
    members[nearby[on]] = True
    return to_ellipse(conic, ELLIPSES.smallest_px), members


def _cover(ellipse: Ellipse, points: Array) -> float:
    """Return the share of the way round the ellipse that the points fill."""
    sectors = ELLIPSES.sectors
    x, y = np.linalg.solve(ellipse.shape, (points - ellipse.centre).T)
    counts = np.bincount((np.arctan2(y, x) / (2 * np.pi) % 1 * sectors).astype(int), minlength=sectors)
    full = 0.7 * 2 * np.pi * ellipse.radius_px / sectors
    return float(np.minimum(counts / full, 1).mean())


def _is_same(one: Ellipse, other: Ellipse) -> bool:
    return bool(np.abs(one.from_circle - other.from_circle).max() < ELLIPSES.on_ellipse_px)
