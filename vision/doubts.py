"""Places where a piece could be and the picture cannot tell: under a hand or an object, or outside the picture."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from vision.detections import Doubt, where
from vision.finder import Spot
from vision.regions import circles_round
from vision.scanner import Scan, Scanner


@dataclass(frozen=True)
class DoubtParameters:
    # Within this logit of even odds, the user is asked to look.
    unsure_logit: float = 1.5
    # A warning about one piece is this many of its radii wide.
    piece_radii: float = 1.5
    # Cover reaches as far as the first logit does, from a core of this many cells above the second.
    cover_logits: tuple[float, float] = (-1.0, 1.5)
    core_cells: int = 6
    # It is then followed down to this logit, and warned of this many cells farther.
    hint_logit: float = -2.3
    beside_cells: int = 2
    # Cover that is this many times as long as it is wide has a direction.
    long_ratio: float = 1.4
    # Over a spot, this much cover is enough: a cue can change a piece's colour and place.
    crossed_logit: float = 0.0
    # Hands and cues reach in from outside. What lies alone may be dark grain or glare, unless this share of it is core.
    alone_core_share: float = 0.45
    # Outside begins this many cells beyond those that matter, which is about where the surface ends.
    outside_cells: int = 3
    # A cell's reach beyond its centre.
    cell_mm: float = 7.0
    # One warning points at no more than a hand's breadth.
    widest_mm: float = 105.0


DOUBT = DoubtParameters()
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class BlindSpots:
    """Keeps the cells that matter, so make one per calibration."""

    def __init__(self, camera: Camera, scanner: Scanner, matters: Array, noun: str) -> None:
        """`matters` says in which cells a piece's centre would count. `noun` is the game's word for a piece."""
        self._camera, self._scanner, self._cells_mm, self._noun = camera, scanner, scanner.cells_mm, noun
        self._outside = cv2.dilate(matters.astype(np.uint8), _NEIGHBOURS, iterations=DOUBT.outside_cells) == 0
        self._seen = matters & scanner.in_view
        message = f"The board is cut off {{}}; a {noun} there would be missed."
        self._cut_off = self.doubts(matters & ~scanner.in_view, "cut_off", message)

    def find(self, scan: Scan, spots: list[Spot]) -> list[Doubt]:
        """Whatever is cut off, covered, or lies across one of the spots."""
        solid = self._solid_cover(scan.cover_logits)
        crossed = self._scanner.highest_round(scan.cover_logits, [spot.mm for spot in spots]) > DOUBT.crossed_logit
        for spot in compress(spots, crossed):
            solid |= np.linalg.norm(self._cells_mm - spot.mm, axis=-1) < DOUBT.cell_mm
        if not (solid & self._seen).any():
            return list(self._cut_off)
        # An arm or a sleeve is plainer than fingers, so what has been found is followed as far as any hint of it.
        _, labels = cv2.connectedComponents((solid | (scan.cover_logits > DOUBT.hint_logit)).astype(np.uint8))
        followed = np.any([self._with_arm(labels == label) for label in np.unique(labels[solid & self._seen])], axis=0)
        covered = cv2.dilate(followed.astype(np.uint8), _NEIGHBOURS, iterations=DOUBT.beside_cells)
        message = f"Something covers the board {{}}; a {self._noun} may be hidden."
        return self._cut_off + self.doubts((covered > 0) & self._seen, "obstructed", message)

    def _with_arm(self, cells: Array) -> Array:
        """Long cover is a hand or a cue, and runs on out of the board even where it cannot be made out."""
        points_mm = self._cells_mm[cells]
        centre_mm = points_mm.mean(axis=0)
        variances, axes = np.linalg.eigh((points_mm - centre_mm).T @ (points_mm - centre_mm) / len(points_mm))
        if variances[1] <= DOUBT.long_ratio**2 * variances[0]:
            return cells
        across_mm, along_mm = np.moveaxis((self._cells_mm - centre_mm) @ axes, -1, 0)
        outward = along_mm * (centre_mm @ axes[:, 1]) > 0
        return np.asarray(cells | (outward & (across_mm**2 < 3 * variances[0] + DOUBT.cell_mm**2)))

    def _solid_cover(self, cover_logits: Array) -> Array:
        edge, core = (cover_logits > logit for logit in DOUBT.cover_logits)
        count, found = cv2.connectedComponents(edge.astype(np.uint8))
        labels = found.astype(int)
        cells, cores, outside = (np.bincount(labels[m], minlength=count) for m in (edge, core, edge & self._outside))
        is_solid = (cores >= DOUBT.core_cells) & ((outside > 0) | (cores > DOUBT.alone_core_share * cells))
        return np.asarray(is_solid[labels])

    def doubts(self, cells: Array, kind: str, message: str) -> list[Doubt]:
        """Doubts that point at all these cells between them. `message` has a gap for the place."""
        count, labels = cv2.connectedComponents(cells.astype(np.uint8))
        return [
            Doubt(kind, message.format(where(self._camera, centre)), centre, radius_mm + DOUBT.cell_mm)
            for label in range(1, count)
            for centre, radius_mm in circles_round(self._cells_mm[labels == label], DOUBT.widest_mm - DOUBT.cell_mm)
        ]
