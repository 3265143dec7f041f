"""The centre hole: empty, holding a 20, or with a leaner over it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.crokinole.board import directions
from vision.finder import Finder, Picture, Spot, without_overlaps
from vision.verifier import HOLE_ZOOM, PATCH_HEIGHT_MM, USUAL_RADIUS_MM

HOLE_RADIUS_MM, HOLE_DEPTH_MM = 17.45, 6.0
# A disc in the hole has 1.6 mm of play. Within this of the centre, what is seen is the hole or a disc lying in it.
SUNK_MM = 4.0
# A leaner and the hole beside it make one long blob that Hough cannot split, so it is looked for this far out.
LEANER_MM = 8.0


def off_centre_mm(camera: Camera, mm: Array) -> float:
    """How far a place is from where the hole, or a disc in it, would be taken to stand."""
    slip = -camera.lean((0, 0)) * (PATCH_HEIGHT_MM + HOLE_DEPTH_MM / 2)
    share = np.clip(mm @ slip / (slip @ slip + 1e-9), 0.35, 1)
    return math.dist(mm, slip * share)


def with_hole(finder: Finder, picture: Picture, spots: list[Spot]) -> tuple[list[Spot], Spot | None]:
    """The spots with any leaner among them, and the hole's own spot unless a disc lies over it."""
    sure = [spot.radius_mm for spot in spots if spot.odds > 2 and math.hypot(*spot.mm) > HOLE_RADIUS_MM]
    radius_mm = float(np.median(sure)) if sure else USUAL_RADIUS_MM
    around = [spot for spot in finder.glance(picture, directions(5) * LEANER_MM) if spot.odds > 0]
    around = [spot for spot in around if off_centre_mm(finder.camera, spot.mm) > SUNK_MM]
    spots = spots + finder.examine(picture, [spot.mm for spot in without_overlaps(around)])
    spots = without_overlaps([spot for spot in spots if off_centre_mm(finder.camera, spot.mm) > SUNK_MM])
    centre = -finder.camera.lean((0, 0)) * PATCH_HEIGHT_MM
    zoom = HOLE_ZOOM * radius_mm / USUAL_RADIUS_MM
    looks = [finder.glance(picture, centre, zoom, mirrored)[0] for mirrored in (False, True)]
    odds = sum(look.sunk_odds for look in looks) / 2
    over = max((spot.odds for spot in spots if math.hypot(*spot.mm) < 1.4 * radius_mm), default=-math.inf)
    if over > max(odds, 0):
        return spots, None
    spots = [spot for spot in spots if math.hypot(*spot.mm) > radius_mm]
    return spots, replace(looks[0], mm=centre, odds=odds, radius_mm=radius_mm, error_mm=0.3)
