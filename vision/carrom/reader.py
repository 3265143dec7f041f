"""From a picture of a calibrated carrom board to its pieces."""

from __future__ import annotations

import math

import numpy as np

from calibration.arrays import Image
from calibration.carrom.board import CarromCalibration
from vision.carrom.coins import Coin, Kind
from vision.carrom.kinds import black_limit, coin_radius_mm, kind_of
from vision.carrom.looks import Look, base_circle_colour, looks_of
from vision.carrom.obstruction import Obstructions
from vision.carrom.search import Search
from vision.carrom.weighing import sure_of, weigh
from vision.colour import to_rgb
from vision.detections import Detections, Doubt, probability, where
from vision.finder import Finder
from vision.regions import to_point
from vision.verifier import LOG_LEVELS, PATCH_HEIGHT_MM

# Within this of even odds (a natural logarithm), the user is asked to look.
UNSURE = 1.2
# Room round the surface for the outline of a coin against the frame.
MARGIN_MM = 10.0
# The frame sets the scale, and is found to about this.
SCALE_ERROR_MM = 1.0
NAMES = {Kind.WHITE: "a white coin", Kind.BLACK: "a black coin", Kind.QUEEN: "the queen", Kind.STRIKER: "a striker"}


class Reader:
    """Keeps its maps, so make one per calibration. Not for sharing between threads."""

    def __init__(self, calibration: CarromCalibration) -> None:
        self.calibration = calibration
        self.finder = Finder(calibration.camera, calibration.half_mm + MARGIN_MM)
        self._search = Search(calibration, self.finder)
        self._obstructions = Obstructions(calibration, self.finder.coarse_camera)

    def read(self, image: Image) -> Detections[Coin]:
        picture = self.finder.prepare(image)
        view = (picture.image, self.finder.camera, self.calibration)
        looks = weigh(looks_of(*view, self._search.spots(picture)), base_circle_colour(*view))
        sure = sure_of(looks)
        coin_mm = coin_radius_mm(sure)
        black_below = black_limit(sure, coin_mm)
        coins, doubts = [], []
        for look in looks:
            kind, rival = kind_of(look, coin_mm, black_below)
            if look.spot.odds > 0:
                coins.append(self._coin(look, kind))
            if doubt := self._doubt(look, kind, rival):
                doubts.append(doubt)
        doubts += self._rival_queens(coins)
        doubts += self._obstructions.find(picture, [look.spot for look in looks if look.spot.odds > -UNSURE])
        return Detections(tuple(coins), tuple(doubts))

    def _coin(self, look: Look, kind: Kind) -> Coin:
        spot, camera = look.spot, self.calibration.camera
        return Coin(
            mm=to_point(spot.mm),
            radius_mm=spot.radius_mm,
            px=to_point(camera.to_px(spot.mm, PATCH_HEIGHT_MM)),
            radius_px=spot.radius_mm * float(camera.px_per_mm(spot.mm)),
            rgb=to_rgb(np.interp(look.colour + look.wood, LOG_LEVELS, np.arange(256))),
            uncertainty_mm=2 * math.hypot(spot.error_mm, self.calibration.fit_mm, SCALE_ERROR_MM),
            kind=kind,
            confidence=probability(spot.odds),
        )

    def _doubt(self, look: Look, kind: Kind, rival: Kind | None) -> Doubt | None:
        spot = look.spot
        place = where(self.calibration.camera, to_point(spot.mm))
        if abs(spot.odds) < UNSURE:
            fate = "counted" if spot.odds > 0 else "left out"
            topic, message = "unsure_disc", f"Something {place} may be {NAMES[kind]}. It was {fate}; please check."
        elif spot.odds > 0 and rival:
            topic, message = "colour", f"The piece {place} was counted as {NAMES[kind]}, but may be {NAMES[rival]}."
        else:
            return None
        return Doubt(topic, message, to_point(spot.mm), 1.5 * spot.radius_mm)

    def _rival_queens(self, coins: list[Coin]) -> list[Doubt]:
        queens = [coin for coin in coins if coin.kind == Kind.QUEEN]
        message = "The red piece {} was counted as a queen, but so was another. One may be a striker, or print."
        return [
            Doubt("colour", message.format(where(self.calibration.camera, coin.mm)), coin.mm, 1.5 * coin.radius_mm)
            for coin in queens
            if len(queens) > 1
        ]
