"""Every place on a carrom board that may hold a piece."""

from __future__ import annotations

import math
from itertools import combinations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.carrom.board import SIDES, CarromCalibration
from calibration.carrom.symmetry import common
from calibration.plan import sample
from vision import proposals
from vision.finder import WORTH_A_LOOK, Finder, Picture, Spot
from vision.verifier import USUAL_RADIUS_MM

# The finder knows radii up to 22 mm. Home strikers reach 35, so they are looked for again at this scale.
LARGE_SCALE = 1.7
MOST_LARGE = 9  # five printed circles are of this size too
MOST_UNPRINTED = 36  # a full set, and as many again
SMALLEST_LARGE_MM = 23.0
# A piece's centre cannot be nearer the frame than its radius, less the calibration's error; nor well over a pocket.
LEAST_DEPTH_MM = 5.0
OVERHANG_MM = 2.0
# Coins within this many radii of each other may both touch a third.
NEIGHBOURS = 2.25
# A frame that hides this much of the surface spoils the outline of a coin against it.
HIDING_MM = 3.0
FRAME_STEP_MM = 10.0
MOST_BEHIND_FRAME = 10
# A place this near a known spot has been looked at.
SEEN_MM = 8.0


class Search:
    def __init__(self, calibration: CarromCalibration, finder: Finder) -> None:
        self._board, self._finder = calibration, finder
        steps = np.arange(finder.plan.size_px)
        self._allowed = self.holds(finder.plan.to_mm(np.stack(np.meshgrid(steps, steps), axis=-1)), slack_mm=4.0)
        self._shrunk = (round(len(steps) / LARGE_SCALE),) * 2
        allowed = (self._allowed & finder.plan.in_view).astype(np.uint8)
        self._allowed_large = cv2.resize(allowed, self._shrunk, interpolation=cv2.INTER_NEAREST) > 0

    def holds(self, points_mm: Array, slack_mm: float = 0.0) -> Array:
        """Whether a piece could rest with its centre at each point."""
        inside = np.abs(points_mm).max(axis=-1) < self._board.half_mm - LEAST_DEPTH_MM + slack_mm
        return np.asarray(inside & (self._board.to_pocket_mm(points_mm) > -OVERHANG_MM - slack_mm))

    def spots(self, picture: Picture) -> list[Spot]:
        """They may overlap."""
        view = self._finder.plan.view(picture.coarse)
        spots = self._finder.find(picture, self._allowed)
        spots += self._examine(picture, self._unprinted(view), spots)
        spots += self._examine(picture, np.concatenate([np.zeros((1, 2)), self._behind_frame(picture)]), spots)
        for _ in range(2):
            spots += self._examine(picture, _nooks([spot for spot in spots if spot.odds > 0]), spots)
        spots += self._large(picture, view)
        return [spot for spot in spots if spot.odds > WORTH_A_LOOK and self.holds(spot.mm)]

    def _examine(self, picture: Picture, places_mm: Array, known: list[Spot]) -> list[Spot]:
        fresh: list[Array] = []
        for place in places_mm:
            taken = any(
                math.dist(place, spot.mm) < (1.6 * spot.radius_mm if spot.odds > 0 else SEEN_MM / 2) for spot in known
            )
            if not taken and all(math.dist(place, other) > SEEN_MM for other in fresh):
                fresh.append(place)
        return self._finder.examine(picture, fresh)

    def _unprinted(self, view: Image) -> Array:
        """The roundest places that the other seats lack. Bold print outranks a coin of the wood's own colour."""
        votes = proposals.votes_for_circles(view)
        printed = np.maximum(common(votes), 0)
        allowed = self._allowed & self._finder.plan.in_view
        return self._finder.plan.to_mm(
            proposals.propose(votes - printed / 2, allowed & (votes > 1.5 * printed), MOST_UNPRINTED)
        )

    def _large(self, picture: Picture, view: Image) -> list[Spot]:
        plan = self._finder.plan
        view = cv2.resize(view, self._shrunk, interpolation=cv2.INTER_AREA)
        places_px = proposals.propose(proposals.votes_for_circles(view), self._allowed_large, MOST_LARGE)
        places_px = (places_px + 0.5) * plan.size_px / len(view)
        spots = self._finder.examine(picture, plan.to_mm(places_px - 0.5), LARGE_SCALE)
        return [spot for spot in spots if spot.radius_mm > SMALLEST_LARGE_MM]

    def _behind_frame(self, picture: Picture) -> Array:
        """Where the colour is uneven along a side whose frame hides part of any coin against it."""
        board, camera = self._board, self._finder.coarse_camera
        along_mm = np.arange(-board.half_mm + board.pocket_mm, board.half_mm - board.pocket_mm, FRAME_STEP_MM)[:, None]
        places = [np.zeros((0, 2))]
        for side, edge_mm in zip(SIDES, board.edges_mm, strict=True):
            if board.half_mm - edge_mm > HIDING_MM:
                strip_mm = along_mm * side[::-1] + (edge_mm - np.arange(6, 22, 2))[:, None, None] * side
                levels = sample(picture.coarse, camera.to_px(strip_mm)).astype(np.float32)
                unlike = np.abs(levels - np.median(levels, axis=1, keepdims=True)).mean(axis=(0, 2))
                oddest = np.argsort(-unlike)[:MOST_BEHIND_FRAME]
                places.append(along_mm[oddest] * side[::-1] + (board.half_mm - USUAL_RADIUS_MM) * side)
        return np.concatenate(places)


def _nooks(coins: list[Spot]) -> Array:
    """Where a coin would touch two neighbours. In a pack, each outline is too broken to be proposed by itself."""
    places = []
    for first, second in combinations(coins, 2):
        gap_mm, radius_mm = math.dist(first.mm, second.mm), min(first.radius_mm, second.radius_mm)
        if 1.7 * radius_mm < gap_mm < NEIGHBOURS * radius_mm:
            across = (second.mm - first.mm)[::-1] * (-1, 1) * math.sqrt(3) / 2
            places += [(first.mm + second.mm) / 2 + way * across for way in (1, -1)]
    return np.reshape(places, (-1, 2))
