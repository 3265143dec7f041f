"""Ellipses among the ridges. Every pair of long arcs is tried, so nothing is left to chance."""

from __future__ import annotations

from dataclasses import dataclass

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
    """The best covered first."""
    arcs = [run for run in ridges.runs[: ELLIPSES.longest_runs] if _is_arc(ridges.points[run])][: ELLIPSES.most_arcs]
    if len(arcs) < 2:
        return []
    terms = conic_terms(ridges.points)
    sums = np.array([terms[arc].T @ terms[arc] for arc in arcs])
    first, second = np.triu_indices(len(arcs), 1)
    conics = fit_conics(sums[first] + sums[second])
    sound = are_ellipses(conics)
    conics, first, second = conics[sound], first[sound], second[sound]
    probes = np.array([arc[np.linspace(0, len(arc) - 1, 5).astype(int)] for arc in arcs])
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


def _is_arc(points: Array) -> bool:
    """Whether a run is smooth and bent."""
    offsets = points - points.mean(axis=0)
    across, along = (offsets @ np.linalg.eigh(offsets.T @ offsets)[1]).T
    along /= along.std()
    powers = np.vander(along, 4)
    cubic = np.linalg.solve(powers.T @ powers + np.eye(4) * 1e-9, powers.T @ across)
    return bool(abs(cubic[1]) > ELLIPSES.least_bow_px and np.std(across - powers @ cubic) < ELLIPSES.roughest_px)


def _on(conics: Array, terms: Array, normals: Array, slack: float = 1.0) -> Array:
    """Which ridge points lie on each conic and run along it."""
    gaps_px, normal_x, normal_y = distances_px(conics, terms)
    along = np.abs(normal_x * normals[:, 0] + normal_y * normals[:, 1]) > ELLIPSES.along_ellipse
    return np.asarray(along & (gaps_px < slack * ELLIPSES.on_ellipse_px))


def _grow(conic: Array, terms: Array, ridges: Ridges) -> tuple[Ellipse | None, Array]:
    """The ellipse refitted to all the ridge points along it, and which points those are."""
    nearby = np.flatnonzero(_on(conic, terms, ridges.normals, slack=12))
    near_terms, near_normals = terms[nearby], ridges.normals[nearby]
    for slack in (1.5, 2, 2, 1.5, 1, 1):
        on = _on(conic, near_terms, near_normals, slack)
        conic = fit_conics(near_terms[on].T @ near_terms[on])
    members = np.zeros(len(terms), bool)
    members[nearby[on]] = True
    return to_ellipse(conic, ELLIPSES.smallest_px), members


def _cover(ellipse: Ellipse, points: Array) -> float:
    sectors = ELLIPSES.sectors
    x, y = np.linalg.solve(ellipse.shape, (points - ellipse.centre).T)
    counts = np.bincount((np.arctan2(y, x) / (2 * np.pi) % 1 * sectors).astype(int), minlength=sectors)
    full = 0.7 * 2 * np.pi * ellipse.radius_px / sectors
    return float(np.minimum(counts / full, 1).mean())


def _is_same(one: Ellipse, other: Ellipse) -> bool:
    return bool(np.abs(one.from_circle - other.from_circle).max() < ELLIPSES.on_ellipse_px)
