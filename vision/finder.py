"""Round pieces in a picture of any board: proposed by Hough, verified, then measured by their edges."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.plan import Plan, sample, shrink, shrunk_size
from vision import proposals
from vision.verifier import PATCH_HEIGHT_MM, PATCH_MM_PER_PX, PATCH_PX, judge

# Finer than this, sampling picks up grain and noise instead of averaging them away.
FINEST_PX_PER_MM = 2.3
# Proposals are verified a batch at a time, best first, until this many in a row are no piece.
BATCH, ENOUGH_MISSES, MOST_PROPOSALS = 12, 10, 144
# Odds (natural logarithms) below which a place is not worth centring on, and above which it is taken for a piece.
WORTH_A_LOOK, LIKELY = -3.5, 0.0
# A patch this well centred gains nothing from a second look.
CENTRED_MM = 1.2
# Two pieces cannot be nearer than the sum of their radii; this share of it allows for error and for leaners.
OVERLAP = 0.72
# The top is read inside this share of the radius, and the board round it between these distances from the rim.
FACE_SHARE, SURROUND_MM = 0.62, (6.0, 11.0)

_STEPS_MM = (np.arange(PATCH_PX, dtype=np.float32) - (PATCH_PX - 1) / 2) * PATCH_MM_PER_PX
_SUNFLOWER = np.sqrt(np.linspace(0.1, 1, 48)) * np.exp(2.39996j * np.arange(48))


@dataclass(frozen=True, eq=False)
class Spot:
    """A place that may hold a piece."""

    mm: Array  # the centre of its base
    radius_mm: float
    error_mm: float  # one standard deviation in each coordinate
    odds: float  # that it is a piece, as a natural logarithm: 0 is even, 3 is twenty to one
    sunk_odds: float  # for the centre of a hole: that a piece lies in it


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture made ready for a `Finder`."""

    image: Image  # at the size of the finder's camera
    coarse: Image  # at the size of its coarse camera


class Finder:
    """Keeps its maps, so make one per calibration."""

    def __init__(self, camera: Camera, reach_mm: float) -> None:
        px_per_mm = float(camera.px_per_mm())
        # Whole factors shrink several times faster than others.
        self.camera = camera.resized(shrunk_size(camera.size_px, 1 / math.ceil(px_per_mm / FINEST_PX_PER_MM)))
        halve = self.camera.px_per_mm() * proposals.MM_PER_PX > 1.7
        self.coarse_camera = camera.resized(shrunk_size(self.camera.size_px, 0.5 if halve else 1))
        self.plan = Plan(self.coarse_camera, reach_mm, proposals.MM_PER_PX, PATCH_HEIGHT_MM)

    def prepare(self, image: Image) -> Picture:
        fine = shrink(image, self.camera.size_px)
        return Picture(fine, shrink(fine, self.coarse_camera.size_px))

    def find(self, picture: Picture, allowed: Array | None = None) -> list[Spot]:
        """Every piece and near miss, the likeliest first. `allowed` is a mask over `plan`."""
        allowed = self.plan.in_view if allowed is None else allowed & self.plan.in_view
        votes = proposals.votes_for_circles(self.plan.view(picture.coarse))
        places = self.plan.to_mm(proposals.propose(votes, allowed, MOST_PROPOSALS))
        spots: list[Spot] = []
        for start in range(0, len(places), BATCH):
            spots += self.examine(picture, places[start : start + BATCH])
            if all(spot.odds < LIKELY for spot in spots[-ENOUGH_MISSES:]):
                break
        return without_overlaps([spot for spot in spots if spot.odds > WORTH_A_LOOK])

    def examine(self, picture: Picture, places_mm: ArrayLike, scale: float = 1.0) -> list[Spot]:
        """What lies within about 6 mm of each place. Radii of 12 to 22 mm, times `scale`, can be told."""
        places = np.asarray(places_mm, float).reshape(-1, 2)
        spots = self.glance(picture, places, scale)
        again = [
            n for n, spot in enumerate(spots) if spot.odds > WORTH_A_LOOK and math.dist(spot.mm, places[n]) > CENTRED_MM
        ]
        # The second look is mirrored, so that the two err differently.
        for n, spot in zip(again, self.glance(picture, [spots[n].mm for n in again], scale, True), strict=True):
            spots[n] = replace(spot, odds=0.7 * spot.odds + 0.3 * spots[n].odds)
        return spots

    def glance(
        self, picture: Picture, places_mm: ArrayLike, scale: float = 1.0, mirrored: ArrayLike = False
    ) -> list[Spot]:
        """One look at each place, without centring on what is there. `mirrored` may differ from place to place."""
        places = np.asarray(places_mm, float).reshape(-1, 2)
        if not len(places):
            return []
        lean = self.camera.lean(places)
        angles = np.arctan2(lean[:, 1], lean[:, 0])
        along = np.stack([np.cos(angles), np.sin(angles)], axis=-1) * scale
        across = along[:, ::-1] * np.where(np.reshape(mirrored, (-1, 1)), (1, -1), (-1, 1))
        origins, ahead, aside = self.camera.to_px([places, places + along, places + across], PATCH_HEIGHT_MM)
        # Over a patch the view is as good as linear.
        columns = (origins[:, None] + _STEPS_MM[:, None] * (ahead - origins)[:, None]).astype(np.float32)
        rows = np.tile((_STEPS_MM[:, None] * (aside - origins)[:, None]).astype(np.float32), PATCH_PX)
        points = (columns.reshape(len(places), 1, -1) + rows).reshape(-1, PATCH_PX, PATCH_PX, 2)
        seen = judge(sample(picture.image, points))
        centres = places + seen.offsets_mm[:, :1] * along + seen.offsets_mm[:, 1:] * across
        # A mean error is 0.8 of a standard deviation.
        figures = np.stack([seen.radii_mm * scale, seen.errors_mm * scale / 0.8, seen.disc_odds, seen.sunk_odds], 1)
        return [Spot(centre, *row) for centre, row in zip(centres, figures.tolist(), strict=True)]

    def colours(self, picture: Picture, spots: list[Spot]) -> tuple[Array, Array]:
        """The median BGR of each piece's top, and of the board round it."""
        if not spots:
            return np.zeros((0, 3)), np.zeros((0, 3))
        centres, radii = np.array([s.mm for s in spots]), np.array([s.radius_mm for s in spots])[:, None]
        face = _SUNFLOWER * radii * FACE_SHARE
        surround = _SUNFLOWER / np.abs(_SUNFLOWER) * (radii + np.resize(SURROUND_MM, len(_SUNFLOWER)))
        offsets = np.stack([face, surround])
        points = centres[:, None] + np.stack([offsets.real, offsets.imag], axis=-1)
        heights_mm = np.array([2 * PATCH_HEIGHT_MM, PATCH_HEIGHT_MM])[:, None, None]
        tops, surrounds = np.median(sample(picture.image, self.camera.to_px(points, heights_mm)), axis=2)
        return tops, surrounds


def without_overlaps(spots: list[Spot]) -> list[Spot]:
    """Where two claim one place, the likelier stays."""
    spots = sorted(spots, key=lambda s: -s.odds)
    x, y, radii = np.array([(*spot.mm, spot.radius_mm) for spot in spots]).reshape(-1, 3).T
    clashes = np.hypot(x[:, None] - x, y[:, None] - y) <= OVERLAP * (radii[:, None] + radii)
    kept: list[int] = []
    for n, clash in enumerate(clashes.tolist()):
        if not any(clash[other] for other in kept):
            kept.append(n)
    return [spots[n] for n in kept]
