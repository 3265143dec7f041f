"""The ring of eight pegs: small spots at the corners of a regular octagon, on plain ground."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera, cross, project, resizing
from calibration.crokinole.board import directions
from calibration.crokinole.conics import FLATTEST
from calibration.filters import is_peak
from calibration.plan import sample, shrink, shrunk_size, size_of


@dataclass(frozen=True)
class PegParameters:
    # The picture is searched at these sizes (the side of a square of its area), for rings with a longer
    # radius in this range. A peg is then 2 to 8 pixels wide.
    sides_px: tuple[int, ...] = (1100, 600, 330)
    radii_px: tuple[float, float] = (26.0, 95.0)
    blur_px: float = 1.4  # turns a peg into one spot, and fades the lines
    noise_levels: float = 1.5  # contrast that plain wood has, in grey levels
    least_spot: float = 0.7  # how far a spot's contrast falls away, over the contrast round it
    most_spots: int = 220
    neighbours: int = 20  # enough to reach two pegs along, with discs lying between
    # Perspective moves a peg this far from the regular octagon, as a share of its radius.
    slack: float = 0.11
    # How far the pegs may lie from the best perspective view of an octagon, likewise.
    worst_fit: float = 0.035
    least_pegs: int = 6  # discs and hands hide the others
    least_contrast: float = 2.5  # of the pegs, over the ground round them
    most_rings: int = 3


PEGS = PegParameters()
OCTAGON = directions(8)


@dataclass(frozen=True)
class PegRing:
    """A ring of pegs in the picture.

    Pegs stand above the surface, so from the side it is seen beyond the inner line.
    """

    homography: Array  # from the unit circle, with a peg at every 45 degrees, to the picture
    points_px: Array  # the middle of each peg that shows
    contrast: float

    @property
    def radius_px(self) -> float:
        return float(np.linalg.norm(project(self.homography, OCTAGON) - self.centre_px, axis=1).max())

    @property
    def centre_px(self) -> Array:
        return np.asarray(self.homography[:2, 2] / self.homography[2, 2])


def find_peg_rings(image: Image) -> list[PegRing]:
    """Return the likeliest rings of pegs anywhere in the picture, the largest first."""
    grey, (width, height) = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), size_of(image)
    rings: list[PegRing] = []
    for size in dict.fromkeys(shrunk_size((width, height), side / math.sqrt(width * height)) for side in PEGS.sides_px):
        if min(size) > 2 * PEGS.radii_px[0]:
            rings += [_moved(ring, resizing(size, (width, height))) for ring in _rings_in(shrink(grey, size))]
    return sorted(_distinct(rings), key=lambda ring: -ring.radius_px)


def pegs_near(image: Image, camera: Camera, inner_mm: float) -> PegRing | None:
    """Return the ring of pegs on a board whose inner line is known, if it shows."""
    circle_px = camera.to_px(directions(16) * inner_mm)
    centre_px = circle_px.mean(axis=0)
    radius_px = float(np.linalg.norm(circle_px - centre_px, axis=1).max())
    low, high = (np.clip(centre_px + sign * 1.7 * radius_px, 0, size_of(image)).astype(int) for sign in (-1, 1))
    if (high - low).min() < 2 * PEGS.radii_px[0]:
        return None
    crop = cv2.cvtColor(image[low[1] : high[1], low[0] : high[0]], cv2.COLOR_BGR2GRAY)
    for wanted_px in (0.7 * PEGS.radii_px[1], 1.5 * PEGS.radii_px[0]):
        size = shrunk_size(size_of(crop), wanted_px / radius_px)
        to_picture = resizing(size, size_of(crop))
        to_picture[:2, 2] += low
        for ring in _distinct([_moved(ring, to_picture) for ring in _rings_in(shrink(crop, size))]):
            points_mm = camera.to_mm(project(ring.homography, OCTAGON))
            radii_mm = np.linalg.norm(points_mm - points_mm.mean(axis=0), axis=1)
            if np.abs(radii_mm / inner_mm - 1).max() < 2 * PEGS.slack:
                return ring
    return None


def _rings_in(grey: Image) -> list[PegRing]:
    """Return the rings of pegs in a grey picture, whose radii are within `PEGS.radii_px`."""
    contrast = _contrast(grey)
    spots = _spots(contrast)
    if len(spots) < PEGS.least_pegs:
        return []
    octagons, radii_px = _octagons(spots)
    # Each pixel's distance from the nearest spot tests thousands of octagons at a glance.
    marks = np.ones(grey.shape, np.uint8)
    marks[tuple(spots[:, ::-1].round().astype(int).T)] = 0
    gaps_px = sample(cv2.distanceTransform(marks, cv2.DIST_L2, 3), octagons) if len(octagons) else np.zeros((0, 8))
    misses = np.minimum(gaps_px / (PEGS.slack * radii_px[:, None]), 1)
    likely = np.flatnonzero((misses < 1).sum(axis=1) >= PEGS.least_pegs)
    if not len(likely):
        return []
    octagons = octagons[likely]
    merits = (1 - misses[likely] ** 2).sum(axis=1) + 2 * np.log(_contrast_ratios(grey, contrast, octagons))
    rings = [_fitted(grey, contrast, spots, octagon) for octagon in octagons[np.argsort(-merits)[:40]]]
    return [ring for ring in rings if ring]


def _contrast(grey: Image) -> Array:
    """Return how far each pixel is from the ground round it, lighter or darker, in grey levels."""
    width, height = size_of(grey)
    ground = cv2.resize(cv2.medianBlur(shrink(grey, (max(width // 4, 1), max(height // 4, 1))), 5), (width, height))
    return np.asarray(cv2.GaussianBlur(cv2.absdiff(grey, ground).astype(np.float32), (0, 0), PEGS.blur_px))


def _spots(contrast: Array) -> Array:
    """Return the peaks of contrast that fall away in every direction, as points on a line or an edge do not."""
    peaks = is_peak(contrast, 5, 5) & (contrast > 3 * PEGS.noise_levels)
    points = np.argwhere(peaks[3:-3, 3:-3])[:, ::-1] + 3
    if not len(points):
        return np.zeros((0, 2))
    around = sample(contrast, points[:, None] + np.concatenate([directions(16) * 7, directions(16) * 13]))
    falls = contrast[points[:, 1], points[:, 0]] - (around[:, :8] + around[:, 8:16]).max(axis=1) / 2
    ratios = falls / (around.mean(axis=1) + PEGS.noise_levels)
    points = points[np.argsort(-ratios)[: min(PEGS.most_spots, int((ratios > PEGS.least_spot).sum()))]]
    if not len(points):
        return np.zeros((0, 2))
    window = np.stack(np.meshgrid(np.arange(-3, 4), np.arange(-3, 4)), axis=-1).reshape(-1, 2)
    near = sample(contrast, points[:, None] + window)
    weights = np.maximum(near - 0.6 * near[:, [len(window) // 2]], 0)
    return np.asarray(points + weights @ window / weights.sum(axis=1)[:, None])


def _octagons(spots: Array) -> tuple[Array, Array]:
    """Return (n, 8, 2) octagons, and the longer radius of each.

    Each comes from a spot and two neighbours, taken as the pegs a quarter turn either side of it.
    """
    nearest = np.argsort(np.linalg.norm(spots[:, None] - spots, axis=-1), axis=1)[:, 1 : PEGS.neighbours + 1]
    one, other = (spots[nearest[:, index]].reshape(-1, 2) for index in np.triu_indices(nearest.shape[1], 1))
    centres = (one + other) / 2
    first, second = one - centres, np.repeat(spots, len(one) // len(spots), axis=0) - centres
    area = np.abs(cross(first, second))
    squares = (first**2 + second**2).sum(axis=1)
    longer = (np.sqrt(squares + 2 * area) + np.sqrt(np.maximum(squares - 2 * area, 0))) / 2
    kept = (longer > PEGS.radii_px[0]) & (longer < PEGS.radii_px[1]) & (area > FLATTEST * longer**2)
    return centres[kept, None] + OCTAGON @ np.stack([first[kept], second[kept]], axis=1), longer[kept]


def _contrast_ratios(grey: Image, contrast: Array, octagons: Array) -> Array:
    """Return how much more contrast the pegs have than the ground between, inside and outside them."""
    centres = octagons.mean(axis=1, keepdims=True)
    spokes = octagons - centres
    between = (spokes + np.roll(spokes, 1, axis=1)) / 2
    ground = np.concatenate([1.08 * between, 0.6 * between, 1.6 * between, 1.6 * spokes], axis=1)
    nudges = np.concatenate([np.zeros((1, 2)), directions(6) * 2.5])
    pegs = sample(contrast, octagons[:, :, None] + nudges).max(axis=2)
    usual = np.sort(sample(contrast, centres + ground), axis=1)[:, 20]
    # The ground is one piece of wood, so it has one brightness but for glare and shadow.
    levels = np.sort(sample(grey, centres + ground), axis=1)
    usual += 0.1 * (levels[:, 25] - levels[:, 6])
    return np.asarray((np.sort(pegs, axis=1)[:, 8 - PEGS.least_pegs] + 1e-3) / (usual + PEGS.noise_levels))


def _fitted(grey: Image, contrast: Array, spots: Array, octagon: Array) -> PegRing | None:
    """Return the view of an octagon that best fits the spots near a rough one. None if too few do."""
    radius_px = np.linalg.norm(octagon - octagon.mean(axis=0), axis=1).max()
    for reach in (PEGS.slack, 0.7 * PEGS.slack, 1.5 * PEGS.worst_fit):
        gaps_px = np.linalg.norm(octagon[:, None] - spots, axis=-1)
        nearest = gaps_px.argmin(axis=1)
        seen = (gaps_px.min(axis=1) < reach * radius_px + 0.5) & (gaps_px.argmin(axis=0)[nearest] == np.arange(8))
        if seen.sum() < PEGS.least_pegs:
            return None
        points_px = spots[nearest[seen]]
        homography = cv2.findHomography(OCTAGON[seen], points_px)[0]
        # The horizon must lie beyond the board, which is over three times as wide as the pegs.
        if homography is None or np.hypot(*homography[2, :2]) > 0.2:
            return None
        octagon = project(homography, OCTAGON)
    brightness = (
        sample(grey, points_px[None])[0].astype(float) - sample(grey, project(homography, 1.4 * OCTAGON[None, seen]))[0]
    )
    if abs(np.sign(brightness).sum()) < 2 * PEGS.least_pegs - 8:  # pegs are all lighter than the wood, or all darker
        return None
    misfit = math.sqrt(((octagon[seen] - points_px) ** 2).sum() / (seen.sum() - 4)) / radius_px
    ratio = float(_contrast_ratios(grey, contrast, octagon[None])[0])
    return PegRing(homography, points_px, ratio) if misfit < PEGS.worst_fit and ratio > PEGS.least_contrast else None


def _moved(ring: PegRing, homography: Array) -> PegRing:
    return PegRing(homography @ ring.homography, project(homography, ring.points_px), ring.contrast)


def _distinct(rings: list[PegRing]) -> list[PegRing]:
    """Return the best ring at each place."""
    kept: list[PegRing] = []
    for ring in sorted(rings, key=lambda ring: -len(ring.points_px) - math.log(ring.contrast)):
        if all(math.dist(ring.centre_px, other.centre_px) > 0.3 * other.radius_px for other in kept):
            kept.append(ring)
    return kept[: PEGS.most_rings]
