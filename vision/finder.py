"""Round pieces in a picture of any board: proposed by the scanner and by Hough, then verified one by one."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.plan import sample, shrink, shrunk_size
from rules.layout import Layout
from vision import networks
from vision.patches import (
    CENTRE_PATCH_MM,
    LARGEST_RADIUS_MM,
    MID_HEIGHT_MM,
    PATCH_MM_PER_PX,
    PATCH_PX,
    USUAL_RADIUS_MM,
    Query,
    squeeze_for,
    verifier_inputs,
)
from vision.scanner import Scan, Scanner


@dataclass(frozen=True)
class FinderParameters:
    # The finest that edges, patches and the scan are sampled from. Any finer picks up grain and noise.
    finest_px_per_mm: tuple[float, float, float] = (2.3, 1.45, 0.85)
    # Below this logit a place is forgotten.
    least_logit: float = -4.0
    # A place gets a second look unless the first was surer than this, and this well centred.
    settled_logit: float = 4.5
    centred_mm: float = 2.5
    # The scanner's share in the final logit. It sees more of the board than the verifier, but less sharply.
    scanner_weight: float = 0.33
    # Two pieces cannot be nearer than the sum of their radii; this share of it allows for error and for leaners.
    overlap_share: float = 0.72
    # Two spots nearer than this share of that sum are one piece, found twice.
    same_share: float = 0.3
    # A piece's colour is read inside this share of its radius, and the board's between these distances from its rim.
    face_share: float = 0.62
    surround_mm: tuple[float, float] = (6.0, 11.0)
    # Between these leans, colour moves from the top alone, which mirrors the room from the side, to top and wall.
    wall_leans: tuple[float, float] = (0.9, 1.6)


FINDER = FinderParameters()

_STEPS_MM = (np.arange(PATCH_PX, dtype=np.float32) - (PATCH_PX - 1) / 2) * PATCH_MM_PER_PX
# The standard deviation of a Laplace distribution, over its mean error.
_SPREAD_PER_MEAN_ERROR = math.sqrt(2)


@dataclass(frozen=True, eq=False)
class Spot:
    """A place that may hold a piece."""

    mm: Array  # the centre of its base
    radius_mm: float
    logit: float  # the natural logarithm of the odds that it is a piece: 0 is even, 3 is twenty to one
    depth_error_mm: float  # one standard deviation, along the line of sight
    error_mm: float  # and across it
    kind_logits: Array  # for each kind of piece, where a game has several


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture at the sizes of a `PieceFinder`'s three cameras."""

    fine: Image
    medium: Image
    coarse: Image


class PieceFinder:
    """Finds round pieces in one camera's pictures. It is slow to make, so keep one for each calibration."""

    def __init__(self, camera: Camera, outline_mm: Array, layout: Layout, game: networks.GameNetworks) -> None:
        """`outline_mm` goes round all that is searched."""
        # From the side, the scale across the line of sight is the finer one.
        px_per_mm = float(camera.px_per_mm()) / math.sqrt(math.cos(math.radians(camera.tilt_degrees)))
        cameras = [camera]
        for finest in FINDER.finest_px_per_mm:
            factor = math.ceil(px_per_mm / finest)  # whole factors shrink several times faster than others
            cameras.append(camera.resized(shrunk_size(cameras[-1].size_px, 1 / factor)))
            px_per_mm /= factor
        _, self.fine_camera, self.camera, self.coarse_camera = cameras
        self.scanner, self._game = Scanner(self.coarse_camera, outline_mm, game), game
        self._has_kinds = len(layout.pieces) > 1
        self._has_sizes = layout.shot_radius_mm > layout.radius_mm
        self._has_flat_centre = layout.sink_gap_mm((0, 0)) > 0

    def prepare(self, image: Image) -> Picture:
        fine = shrink(image, self.fine_camera.size_px)
        medium = shrink(fine, self.camera.size_px)
        return Picture(fine, medium, shrink(medium, self.coarse_camera.size_px))

    def find(self, picture: Picture, scan: Scan, more_mm: ArrayLike = ()) -> list[Spot]:
        """Return every piece and near miss among the proposals and `more_mm`, the likeliest first. They may overlap."""
        places_mm = np.concatenate([scan.places_mm, np.reshape(more_mm, (-1, 2))])
        scales = np.ones(len(places_mm))
        if self._has_sizes:
            large = np.flatnonzero(scan.radii_mm > LARGEST_RADIUS_MM)
            scales[large] = scan.radii_mm[large] / (0.85 * LARGEST_RADIUS_MM)
        spots = self.examine(picture, places_mm, scales)
        centres_mm = np.array([spot.mm for spot in spots]).reshape(-1, 2)
        # The scanner cannot tell a piece from the hole, or from a circle printed at the centre.
        weights = FINDER.scanner_weight * (np.linalg.norm(centres_mm, axis=1) > CENTRE_PATCH_MM)
        scanned = self.scanner.highest_round(scan.piece_logits, centres_mm)
        spots = [
            replace(spot, logit=spot.logit + weight * (logit - spot.logit))
            for spot, weight, logit in zip(spots, weights.tolist(), scanned.tolist(), strict=True)
        ]
        return apart([spot for spot in spots if spot.logit > FINDER.least_logit], FINDER.same_share)

    def examine(self, picture: Picture, places_mm: ArrayLike, scales: ArrayLike = 1.0) -> list[Spot]:
        """Return what lies within about 6 mm of each place, each thing once.

        It tells radii of 11 to 22 mm, times `scales`.
        """
        places = np.asarray(places_mm, float).reshape(-1, 2)
        scales = np.broadcast_to(scales, len(places))
        spots = self._look(picture, places, scales)
        distinct = apart(spots, FINDER.same_share)
        again = [
            n
            for n, spot in enumerate(spots)
            if spot in distinct
            and spot.logit > FINDER.least_logit
            and (self._sureness(spot) < FINDER.settled_logit or math.dist(spot.mm, places[n]) > FINDER.centred_mm)
        ]
        # The second look is centred, and mirrored so that the two err differently.
        seconds = self._look(picture, np.array([spots[n].mm for n in again]), scales[again], mirrored=True)
        is_distinct = [spot in distinct for spot in spots]
        for n, second in zip(again, seconds, strict=True):
            logit, kind_logits = (spots[n].logit + second.logit) / 2, (spots[n].kind_logits + second.kind_logits) / 2
            spots[n] = replace(second, logit=logit, kind_logits=kind_logits)
        return list(compress(spots, is_distinct))

    def sunk_logit(self, picture: Picture, place_mm: Array, scale: float) -> float:
        """Return the logit that a piece lies in the shallow sink which shows at a place."""
        places, mirrored = np.array([place_mm] * 2), np.array([False, True])
        return float(self._ask(picture, places, np.full(2, scale), mirrored, [Query.SUNK] * 2)[0][:, 1].mean())

    def colours(self, picture: Picture, spots: list[Spot]) -> tuple[Array, Array]:
        """Return the BGR of each piece, and of the board round it, both (spots, 3)."""
        if not spots:
            return np.zeros((0, 3)), np.zeros((0, 3))
        centres, radii = np.array([s.mm for s in spots]), np.array([s.radius_mm for s in spots])[:, None, None]
        leans, along, across = self._axes(centres)
        points = sunflower(48)
        rim = points / np.linalg.norm(points, axis=1, keepdims=True)
        offsets = np.stack([points * radii * FINDER.face_share, rim * (radii + np.resize(FINDER.surround_mm, (48, 1)))])
        points_mm = centres[:, None] + offsets[..., :1] * along[:, None] + offsets[..., 1:] * across[:, None]
        heights_mm = MID_HEIGHT_MM * np.stack([np.interp(leans, FINDER.wall_leans, (1.6, 1)), np.ones_like(leans)])
        ordered = np.sort(sample(picture.medium, self.camera.to_px(points_mm, heights_mm[..., None])), axis=2)
        # The mean of the middle third passes over glints, lines and a peg in front.
        tops, surrounds = ordered[:, :, 16:32].mean(axis=2)
        return tops, surrounds

    def _sureness(self, spot: Spot) -> float:
        """Return a spot's logit, or its kind's lead over the next if there are kinds and that is less."""
        second, first = np.sort(spot.kind_logits)[-2:].tolist()
        return min(spot.logit, first - second) if self._has_kinds else spot.logit

    def _look(self, picture: Picture, places_mm: Array, scales: Array, mirrored: bool = False) -> list[Spot]:
        """Ask the verifier once about each place, without centring on what is there."""
        if not len(places_mm):
            return []
        # A piece that leans over a hole is told from the hole by its place, which measures better than asking.
        is_central = self._has_flat_centre & (np.linalg.norm(places_mm, axis=1) < CENTRE_PATCH_MM)
        questions = np.where(is_central, Query.PIECE_AT_CENTRE, Query.PIECE)
        answers, along, across = self._ask(picture, places_mm, scales, np.full(len(scales), mirrored), questions)
        centres = places_mm + answers[:, 2:3] * along + answers[:, 3:4] * across
        errors_mm = _SPREAD_PER_MEAN_ERROR * np.exp(answers[:, 5:7]) * np.linalg.norm([along, across], axis=-1).T
        figures = np.column_stack([(answers[:, 4] + USUAL_RADIUS_MM) * scales, answers[:, 0], errors_mm]).tolist()
        return [
            Spot(mm, radius_mm, logit, depth_mm, across_mm, kinds)
            for mm, (radius_mm, logit, depth_mm, across_mm), kinds in zip(centres, figures, answers[:, 7:], strict=True)
        ]

    def _ask(
        self, picture: Picture, places_mm: Array, scales: Array, mirrored: Array, questions: ArrayLike
    ) -> tuple[Array, Array, Array]:
        """Return the verifier's answers, and the step on the board for a millimetre along each axis of its patches.

        An answer's columns are: the logit of a piece, the logit of a sunk one, the offsets along and across, the radius
        less the usual, the logs of the two offsets' errors, and then each kind's logit.
        """
        leans, along, across = self._axes(places_mm)
        along, across = along * scales[:, None], across * np.where(mirrored, -scales, scales)[:, None]
        origins, ahead, aside = self.camera.to_px([places_mm, places_mm + along, places_mm + across], MID_HEIGHT_MM)
        # Over a patch the view is as good as linear.
        columns = (origins[:, None] + _STEPS_MM[:, None] * (ahead - origins)[:, None]).astype(np.float32)
        rows = np.tile((_STEPS_MM[:, None] * (aside - origins)[:, None]).astype(np.float32), PATCH_PX)
        points = (columns.reshape(len(leans), 1, -1) + rows).reshape(-1, PATCH_PX, PATCH_PX, 2)
        patches, facts = verifier_inputs(sample(picture.medium, points), leans, self._game.game_code, questions)
        return networks.run(f"{self._game.folder}/verifier", patches=patches, facts=facts).astype(float), along, across

    def _axes(self, places_mm: Array) -> tuple[Array, Array, Array]:
        """Return the lean at each place, and the steps along and across it that make a piece there look round."""
        x, y = self.camera.lean(places_mm).T
        leans, angles = np.hypot(x, y), np.arctan2(y, x)
        along = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
        return leans, along * squeeze_for(leans)[:, None], along[:, ::-1] * (-1, 1)


def sunflower(count: int) -> Array:
    """Return `count` points spread evenly over the unit disc, from the centre outward, a golden angle apart."""
    points = np.sqrt((np.arange(count) + 0.5) / count) * np.exp(2.39996j * np.arange(count))
    return np.stack([points.real, points.imag], axis=-1)


def overlaps(spots: list[Spot], share: float = FINDER.overlap_share) -> Array:
    """Mark the pairs of spots that are nearer than `share` of the sum of their radii, as (spots, spots)."""
    x, y, radii = np.array([(*spot.mm, spot.radius_mm) for spot in spots]).reshape(-1, 3).T
    near = np.hypot(x[:, None] - x, y[:, None] - y) <= share * (radii[:, None] + radii)
    return np.asarray(near & ~np.eye(len(spots), dtype=bool))


def apart(spots: list[Spot], share: float = FINDER.overlap_share) -> list[Spot]:
    """Return the spots that overlap no likelier one, the likeliest first."""
    spots = sorted(spots, key=lambda spot: -spot.logit)
    kept: list[int] = []
    for n, clashes in enumerate(overlaps(spots, share).tolist()):
        if not any(clashes[other] for other in kept):
            kept.append(n)
    return [spots[n] for n in kept]
