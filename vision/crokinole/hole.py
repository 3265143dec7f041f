"""The centre hole: empty, holding a 20, or with a leaner over it.

A painted hole looks much like a disc. What tells them apart is that a 20 is one of the set: it has the very colour
and size of its team's other discs, where the hole is a tenth wider and its paint is seldom an exact match.
"""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, median, quantile
from calibration.camera import Camera
from calibration.crokinole.board import directions
from calibration.plan import sample
from vision.finder import Finder, Picture, Spot, without_overlaps
from vision.verifier import HOLE_ZOOM, PATCH_HEIGHT_MM, USUAL_RADIUS_MM

HOLE_RADIUS_MM = 17.45
# A disc in the hole has 1.6 mm of play. Within this of the centre, what is seen is the hole or a disc lying in it.
SUNK_MM = 3.0
# What shows of the hole or a sunk disc is this much lower than the middle of a disc on the surface.
LOWER_MM = (3.0, 5.3)
# A leaner and the hole beside it make one long blob that Hough cannot split, so it is looked for this far out.
LEANER_MM = 8.0
RAYS = 36


def off_centre_mm(camera: Camera, mm: Array) -> float:
    """How far a place is from where the hole, or a disc in it, would be taken to stand."""
    slip = -camera.lean((0, 0))
    return math.dist(mm, slip * np.clip(mm @ slip / (slip @ slip + 1e-9), *LOWER_MM))


def with_hole(finder: Finder, picture: Picture, spots: list[Spot]) -> list[Spot]:
    """The spots with any leaner among them, and last the hole's own, with the odds that it holds a disc."""
    sure = [spot.radius_mm for spot in spots if spot.odds > 2 and math.hypot(*spot.mm) > HOLE_RADIUS_MM]
    radius_mm = float(median(sure)) if sure else USUAL_RADIUS_MM

    def standing(found: list[Spot]) -> list[Spot]:
        return without_overlaps([spot for spot in found if off_centre_mm(finder.camera, spot.mm) > SUNK_MM])

    around = standing([spot for spot in finder.glance(picture, directions(5) * LEANER_MM) if spot.odds > 0])
    spots = standing(spots + finder.examine(picture, [spot.mm for spot in around]))
    centre = -finder.camera.lean((0, 0)) * PATCH_HEIGHT_MM
    zoom = HOLE_ZOOM * radius_mm / USUAL_RADIUS_MM
    looks = finder.glance(picture, [centre, centre], zoom, mirrored=(False, True))
    odds = sum(look.sunk_odds for look in looks) / 2
    return [*spots, replace(looks[0], mm=centre, odds=odds, radius_mm=radius_mm, error_mm=0.3)]


def colour_radius_mm(finder: Finder, picture: Picture, spot: Spot, top: Array, surround: Array) -> float:
    """How far a spot's own colour reaches. At a slant, only across the slant, where no side wall adds to it."""
    headings, steps_mm = directions(RAYS), np.arange(0.7, 1.3, 0.015) * spot.radius_mm
    points = finder.camera.to_px(spot.mm + steps_mm[:, None] * headings[:, None], PATCH_HEIGHT_MM)
    colours = cv2.blur(sample(picture.image, points).astype(np.float32), (3, 1))
    gone = np.linalg.norm(colours - top, axis=-1) > np.linalg.norm(top - surround) / 2
    radii = steps_mm[np.where(gone.any(axis=1), gone.argmax(axis=1), -1)].reshape(2, -1).mean(axis=0)
    slants = np.abs(headings[: RAYS // 2] @ finder.camera.lean(spot.mm))
    return float(median(radii[slants <= max(0.2, quantile(slants, 0.4))]))
