"""Hands and objects that could hide a disc.

Artwork, veneer and shadows also differ from the board's colour, but the printed lines run on through them. What stands
on the board hides its lines.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.crokinole.board import CrokinoleCalibration, directions
from calibration.crokinole.trace import trace
from calibration.plan import Plan
from vision.crokinole.hole import HOLE_RADIUS_MM
from vision.detections import Doubt, where
from vision.finder import Picture, Spot
from vision.regions import circles_round

MM_PER_PX = 5.0
DIRECTIONS = 120
# A colour this far from the board's, in log levels, is something else...
UNLIKE = 0.13
# ...unless it is only darker or lighter by up to this, as in a shadow.
SHADE = 0.42
# Anything narrower leaves a disc showing.
NARROWEST_MM = 25.0
# A patch that crosses no line could be a logo. It counts only if it is this unlike an otherwise plain board.
STARK = 0.45
# Across an outline some channel steps by this many log levels.
OUTLINE = 0.16
# A break in a line as long as this is wider than any disc and its shadow.
BREAK_MM = 45.0
# One warning points at no more than a hand's breadth.
WIDEST_MM = 115.0


class Obstructions:
    def __init__(self, calibration: CrokinoleCalibration, camera: Camera, coarse_camera: Camera) -> None:
        self._camera, self._rings_mm = camera, np.array(calibration.rings_mm)
        self._plan = Plan(coarse_camera, calibration.surface_mm, MM_PER_PX)
        self._mm = self._plan.to_mm(np.stack(np.meshgrid(*[np.arange(self._plan.size_px)] * 2), axis=-1))
        out_mm = np.linalg.norm(self._mm, axis=-1)
        self._surface = self._plan.in_view & (out_mm < calibration.surface_mm - MM_PER_PX)
        self._scoring = out_mm < self._rings_mm[2]
        self._on_lines = np.rint(self._plan.to_px(self._rings_mm[:, None, None] * directions(DIRECTIONS))).astype(int)
        self._brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(NARROWEST_MM / MM_PER_PX),) * 2)

    def find(self, picture: Picture, discs: list[Spot]) -> list[Doubt]:
        levels = cv2.log(cv2.medianBlur(self._plan.view(picture.coarse), 3).astype(np.float32) + 16)
        free = self._surface.astype(np.uint8)
        for centre, radius_mm in [(np.zeros(2), HOLE_RADIUS_MM), *((disc.mm, disc.radius_mm) for disc in discs)]:
            x, y = np.rint(self._plan.to_px(centre)).astype(int).tolist()
            cv2.circle(free, (x, y), round((radius_mm + 6) / MM_PER_PX), (0,), -1)
        change = levels - np.median(levels[::3, ::3][self._surface[::3, ::3]], axis=0)
        mean = np.full((1, 3), 1 / 3, np.float32)
        brighter = cv2.transform(change, mean)
        tint = np.sqrt(np.maximum(3 * (cv2.transform(change * change, mean) - brighter**2), 0))
        unlike = np.maximum(tint, np.abs(brighter) - SHADE + UNLIKE) * free
        traced = trace(picture.image, self._camera, self._rings_mm, 1.5, DIRECTIONS, width=1)
        columns, rows = self._on_lines.T.transpose(0, 2, 1)
        askable = traced.in_view & (free[rows, columns] > 0)
        # Pegs, and the shadows of pegs and discs, hide a line too, but only at one step or two.
        gone = askable & (traced.depths < 0.15 * traced.usual_depths[:, None])
        covered = self._hiding_lines(unlike > UNLIKE, rows, columns, gone, askable)
        covered |= self._standing_alone(unlike, covered, rows, columns, askable & ~gone)
        covered = self._outlined(covered, levels, free)
        plain = traced.depths > 0.6 * traced.usual_depths[:, None]
        covered |= self._breaks(gone & (brighter[rows, columns] < UNLIKE) & ~covered[rows, columns], plain)
        return self._doubts(covered & self._scoring)

    def _patches(self, mask: Array) -> tuple[int, Array]:
        count, labels = cv2.connectedComponents(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, self._brush))
        return count, labels

    def _hiding_lines(self, unlike: Array, rows: Array, columns: Array, gone: Array, askable: Array) -> Array:
        count, labels = self._patches(unlike)
        steps_mm = np.broadcast_to(2 * math.pi * self._rings_mm[:, None] / DIRECTIONS, gone.shape)
        under = labels[rows, columns]
        hidden_mm = np.bincount(under[gone], steps_mm[gone], count)
        crossed_mm = np.bincount(under[askable], steps_mm[askable], count)
        hides = (hidden_mm >= NARROWEST_MM) & (hidden_mm >= 0.4 * crossed_mm)
        hides[0] = False
        return np.asarray(hides[labels])

    def _standing_alone(self, unlike: Array, covered: Array, rows: Array, columns: Array, showing: Array) -> Array:
        count, labels = self._patches((unlike > STARK) & ~covered)
        painted = np.bincount(labels[rows, columns][showing], minlength=count)[1:] >= 2
        return np.asarray((labels > 0) & (not painted.any()) & (count <= 3))

    def _outlined(self, covered: Array, levels: Array, free: Array) -> Array:
        """Glare also hides lines, but it fades out where a thing has an outline."""
        count, labels = cv2.connectedComponents(covered.astype(np.uint8))
        if count == 1:
            return covered
        square = np.ones((3, 3), np.uint8)
        steps = cv2.dilate(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, square).max(axis=2), square)
        rim = covered & (cv2.erode(covered.astype(np.uint8), square) == 0) & (cv2.erode(free, square, iterations=2) > 0)
        rims = labels[rim].astype(int)
        sharp = np.bincount(rims, steps[rim] > OUTLINE, count) > 0.5 * np.bincount(rims, minlength=count)
        return np.asarray(covered & sharp[labels.astype(int)])

    def _breaks(self, gone: Array, plain: Array) -> Array:
        """A hand can be the colour of the wood. It still cuts a line off cleanly, where wear and glare fade it."""
        covered = np.zeros_like(self._scoring, np.uint8)
        for ring, start in np.argwhere(gone & ~np.roll(gone, 1, axis=1)):
            steps = int(np.roll(gone[ring], -start).argmin())
            around = np.roll(plain[ring], -start)
            clean = around[-3:].any() and around[steps : steps + 3].any()
            if clean and steps * 2 * math.pi * self._rings_mm[ring] / DIRECTIONS >= BREAK_MM:
                for x, y in np.roll(self._on_lines[ring], -start, axis=0)[:steps].tolist():
                    cv2.circle(covered, (x, y), round(BREAK_MM / MM_PER_PX), (1,), -1)
        return covered > 0

    def _doubts(self, covered: Array) -> list[Doubt]:
        count, labels = self._patches(covered)
        doubts = []
        for label in range(1, count):
            for centre, radius_mm in circles_round(self._mm[labels == label], WIDEST_MM - MM_PER_PX):
                message = f"Something covers the board {where(self._camera, centre)}; a disc may be hidden."
                doubts.append(Doubt("obstructed", message, centre, radius_mm + MM_PER_PX))
        return doubts
