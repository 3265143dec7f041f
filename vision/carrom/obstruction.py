"""Patches of the board that are neither wood, nor print, nor a piece that was found."""

from __future__ import annotations

import math

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.carrom.board import SIDES, CarromCalibration
from calibration.carrom.symmetry import CENTRE_MM, eight_views
from calibration.plan import Plan
from vision.detections import Doubt, where
from vision.finder import Picture, Spot
from vision.regions import circles_round
from vision.verifier import LOG_LEVELS

MM_PER_PX = 3.5
# In log colour: a tint that no wood has, and a shade that no shadow casts.
TINT, SHADE = 0.14, 0.75
# Three quarters of a coin, so that a missed coin is caught and lettering is not.
NARROWEST_MM = 24.0
# The frame's shadow, and a piece's, reach about this far.
SHADOW_MM = 8.0
# One warning points at no more than a hand's breadth.
WIDEST_MM = 110.0
# A narrower strip along the frame may be out of the picture, as part of any coin there still shows.
COIN_WIDTH_MM = 30.0
COVERED = "Something lies on the board {}; it may be a coin, or hide one."
CUT_OFF = "The board is cut off {}; a coin there would be missed."


class Obstructions:
    def __init__(self, calibration: CarromCalibration, coarse_camera: Camera) -> None:
        self._board = calibration
        self._plan = Plan(coarse_camera, calibration.half_mm, MM_PER_PX)
        steps = np.arange(self._plan.size_px)
        self._mm = self._plan.to_mm(np.stack(np.meshgrid(steps, steps), axis=-1))
        inside = (self._mm @ SIDES.T < np.array(calibration.edges_mm) - SHADOW_MM / 2).all(axis=-1)
        inside &= calibration.to_pocket_mm(self._mm) > SHADOW_MM
        self._surface = inside & self._plan.in_view
        out_mm, (inner_mm, outer_mm) = np.abs(self._mm).max(axis=-1), calibration.base_lines_mm
        self._artwork = (np.linalg.norm(self._mm, axis=-1) < CENTRE_MM) | ((out_mm > inner_mm) & (out_mm < outer_mm))
        self._brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(NARROWEST_MM / MM_PER_PX),) * 2)
        unseen = inside & ~self._plan.in_view & (out_mm < calibration.half_mm - COIN_WIDTH_MM)
        self._cut_off = self._doubts(unseen, "cut_off", CUT_OFF, math.inf)

    def find(self, picture: Picture, pieces: list[Spot]) -> list[Doubt]:
        levels = np.asarray(cv2.LUT(self._plan.view(picture.coarse), LOG_LEVELS))
        blue, green, red = cv2.split(levels - np.median(levels[::5, ::5][self._surface[::5, ::5]], axis=0))
        tint = np.maximum(np.abs(red - green), np.abs(green - blue) / 1.5)
        odd = ((tint > TINT) & (red < 0.1)) | (red < -SHADE) | (red - green > TINT)
        odd &= eight_views(odd).sum(axis=0) < 5
        free = (odd & self._surface).astype(np.uint8)
        for piece in pieces:
            x, y = np.rint(self._plan.to_px(piece.mm)).astype(int).tolist()
            cv2.circle(free, (x, y), round((piece.radius_mm + SHADOW_MM) / MM_PER_PX), (0,), -1)
        count, labels = cv2.connectedComponents(cv2.morphologyEx(free, cv2.MORPH_OPEN, self._brush))
        # A star may lie at the centre and a maker's name between the base lines, so a patch must reach beyond them.
        beyond = np.bincount(labels[~self._artwork], minlength=count) > 0
        return self._cut_off + self._doubts(beyond[labels.astype(int)] & (labels > 0), "obstructed", COVERED, WIDEST_MM)

    def _doubts(self, mask: Array, kind: str, message: str, widest_mm: float) -> list[Doubt]:
        count, labels = cv2.connectedComponents(mask.astype(np.uint8))
        doubts = []
        for label in range(1, count):
            for centre, radius_mm in circles_round(self._mm[labels == label], widest_mm):
                place = where(self._board.camera, centre)
                doubts.append(Doubt(kind, message.format(place), centre, radius_mm + MM_PER_PX))
        return doubts
