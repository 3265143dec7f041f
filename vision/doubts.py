"""Places where a piece could be and the picture cannot tell: under a hand or an object, or outside the picture."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from vision.detections import Doubt, where, where_all
from vision.finder import Spot
from vision.regions import circles_round
from vision.scanner import Scanner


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
    # A board that is cut off in more places than this gets one warning for them all.
    most_cut_off_places: int = 3
    # Two warnings are about one place if their circles differ by less than this share of the smaller's radius.
    same_place_share: float = 0.6


DOUBT = DoubtParameters()
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class BlindSpots:
    """Finds where a piece could be hidden or out of view. Keep one for each calibration."""

    def __init__(self, camera: Camera, scanner: Scanner, matters: Array, noun: str) -> None:
        """`matters` says in which cells a piece's centre would count. `noun` is the game's word for a piece."""
        self._camera, self._scanner, self._cells_mm, self._noun = camera, scanner, scanner.cells_mm, noun
        self._outside = cv2.dilate(matters.astype(np.uint8), _NEIGHBOURS, iterations=DOUBT.outside_cells) == 0
        self._seen = matters & scanner.in_view
        self._cut_off = self._cut_off_doubts(matters & ~scanner.in_view)

    def find(self, cover_logits: Array, spots: list[Spot]) -> list[Doubt]:
        """Return a doubt for whatever is cut off, is covered, or lies across one of the spots."""
        solid = self._solid_cover(cover_logits)
        crossed = self._scanner.highest_round(cover_logits, [spot.mm for spot in spots]) > DOUBT.crossed_logit
        for spot in compress(spots, crossed):
            solid |= np.linalg.norm(self._cells_mm - spot.mm, axis=-1) < DOUBT.cell_mm
        if not (solid & self._seen).any():
            return list(self._cut_off)
        # An arm or a sleeve is plainer than fingers, so what has been found is followed as far as any hint of it.
        _, labels = cv2.connectedComponents((solid | (cover_logits > DOUBT.hint_logit)).astype(np.uint8))
        followed = np.any([self._with_arm(labels == label) for label in np.unique(labels[solid & self._seen])], axis=0)
        covered = cv2.dilate(followed.astype(np.uint8), _NEIGHBOURS, iterations=DOUBT.beside_cells)
        message = f"Something covers the board {{}}; a {self._noun} may be hidden."
        return self._cut_off + self.doubts((covered > 0) & self._seen, "obstructed", message)

    def _with_arm(self, cells: Array) -> Array:
        """Extend long cover to the board's edge.

        It is a hand or a cue, which runs on even where it cannot be made out.
        """
        points_mm = self._cells_mm[cells]
        centre_mm = points_mm.mean(axis=0)
        variances, axes = np.linalg.eigh((points_mm - centre_mm).T @ (points_mm - centre_mm) / len(points_mm))
        if variances[1] <= DOUBT.long_ratio**2 * variances[0]:
            return cells
        across_mm, along_mm = np.moveaxis((self._cells_mm - centre_mm) @ axes, -1, 0)
        outward = along_mm * (centre_mm @ axes[:, 1]) > 0
        return np.asarray(cells | (outward & (across_mm**2 < 3 * variances[0] + DOUBT.cell_mm**2)))

    def _solid_cover(self, cover_logits: Array) -> Array:
        """Mark the patches of cover that have a sure core, and either reach in from outside or are mostly core."""
        edge, core = (cover_logits > logit for logit in DOUBT.cover_logits)
        count, found = cv2.connectedComponents(edge.astype(np.uint8))
        labels = found.astype(int)
        cells, cores, outside = (np.bincount(labels[m], minlength=count) for m in (edge, core, edge & self._outside))
        is_solid = (cores >= DOUBT.core_cells) & ((outside > 0) | (cores > DOUBT.alone_core_share * cells))
        return np.asarray(is_solid[labels])

    def _cut_off_doubts(self, cells: Array) -> list[Doubt]:
        """Return doubts about the cells that are out of view.

        If there are many, one says that a new picture is needed.
        """
        message = f"The board is cut off {{}}; a {self._noun} there would be missed."
        doubts = self.doubts(cells, "cut_off", message)
        if len(doubts) <= DOUBT.most_cut_off_places:
            return doubts
        ((centre, radius_mm),) = circles_round(self._camera, self._cells_mm[cells], math.inf)
        if math.hypot(*centre) < radius_mm / 2:
            return [Doubt("cut_off", message.format("on more than one side"))]
        return [Doubt("cut_off", message.format(where(self._camera, centre)), centre, radius_mm + DOUBT.cell_mm)]

    def doubts(self, cells: Array, kind: str, message: str) -> list[Doubt]:
        """Return doubts that point at all these cells between them. `message` has a gap for the place."""
        if not cells.any():
            return []
        circles = circles_round(self._camera, self._cells_mm[cells], DOUBT.widest_mm - DOUBT.cell_mm)
        summary = message.format(where_all(self._camera, [centre for centre, _ in circles]))
        return [
            Doubt(kind, message.format(where(self._camera, centre)), centre, radius_mm + DOUBT.cell_mm, summary)
            for centre, radius_mm in circles
        ]


def one_for_each_place(doubts: Iterable[Doubt], camera: Camera) -> tuple[Doubt, ...]:
    """Keep the first doubt about each piece or patch, and word each so that it reads unlike the rest."""
    kept: list[Doubt] = []
    for doubt in doubts:
        if not any(_is_same_place(doubt, earlier) for earlier in kept):
            kept.append(doubt)
    alike: dict[str, list[Doubt]] = defaultdict(list)
    for doubt in sorted(kept, key=lambda doubt: math.hypot(*doubt.mm or (0, 0))):
        alike[doubt.message].append(doubt)
    return tuple(_told_apart(doubt, alike[doubt.message], camera) for doubt in kept)


def _is_same_place(one: Doubt, other: Doubt) -> bool:
    if not (one.mm and one.radius_mm and other.mm and other.radius_mm):
        return one == other
    smaller_mm, larger_mm = sorted((one.radius_mm, other.radius_mm))
    return math.dist(one.mm, other.mm) + larger_mm - smaller_mm < DOUBT.same_place_share * smaller_mm


def _told_apart(doubt: Doubt, alike: list[Doubt], camera: Camera) -> Doubt:
    """Add to a doubt's place where it comes among the `alike`, which have its words and run from the centre outward."""
    if len(alike) == 1 or doubt.mm is None:
        return doubt
    place, rank = where(camera, doubt.mm), alike.index(doubt)
    names = {2: ("inner", "outer"), 3: ("inner", "middle", "outer")}.get(len(alike))
    which = f"the {names[rank]} one" if names else f"{rank + 1} of {len(alike)}, counting outward"
    return replace(doubt, message=doubt.message.replace(place, f"{place} ({which})"))
