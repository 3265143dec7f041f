"""From a picture of a calibrated carrom board to its pieces."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Image
from calibration.carrom.board import CORNERS, FRAME_HEIGHT_MM, SIDES, CarromCalibration
from vision.carrom.coins import DetectedCoin, Kind
from vision.carrom.kinds import KINDS, MOST_ON_A_BOARD, kind_logits
from vision.carrom.printing import cover_without_print, print_logits
from vision.colour import to_rgb
from vision.detections import Detections, Doubt, probability, where
from vision.doubts import DOUBT, BlindSpots
from vision.empty_board import compared_with_empty, remembered
from vision.finder import FINDER, Picture, PieceFinder, Spot, overlaps
from vision.legal import Pick, best_reading
from vision.networks import GameNetworks
from vision.patches import MID_HEIGHT_MM, USUAL_RADIUS_MM
from vision.regions import to_point

NETWORKS = GameNetworks("carrom", game_code=1.0)
NAMES = {Kind.WHITE: "a white coin", Kind.BLACK: "a black coin", Kind.QUEEN: "the queen", Kind.STRIKER: "a striker"}
BEHIND_FRAME = "The frame hides the edge of the board {}; a coin against it would be missed."


@dataclass(frozen=True)
class ReaderParameters:
    # Room round the surface for the outline of a coin against the frame.
    margin_mm: float = 12.0
    # A piece's centre cannot be nearer the frame than its radius, less the calibration's error. What seems to be is
    # the frame's shadow, a screw or a label. How far inside the frame a centre is, and the logit that it adds.
    depths_mm: tuple[float, float] = (3.0, 11.0)
    depth_logits: tuple[float, float] = (-14.0, 0.0)
    # The same where the near frame or the picture's edge hides a centre, which is only half a coin at most.
    unseen_logit: float = -3.0
    # Pockets hold nets and fallen coins, whose centres lie well inside the rim, while a coin can rest with its centre
    # on it. How far a centre is outside the rim, and the logit that it adds.
    pocket_gaps_mm: tuple[float, float] = (-10.0, 1.0)
    pocket_logits: tuple[float, float] = (-12.0, 0.0)
    # A coin against the frame reaches this far in with a third of itself, which is enough to find it by.
    resting_depth_mm: float = 19.0
    coin_height_mm: float = 8.0
    # The frame sets the scale, and is found to about this.
    scale_error_mm: float = 1.0


READER = ReaderParameters()


class Reader:
    """Finds the pieces on a carrom board. It is slow to make, so keep one for each calibration."""

    def __init__(self, calibration: CarromCalibration) -> None:
        self.calibration = calibration
        outline_mm = CORNERS * (calibration.half_mm + READER.margin_mm)
        self.finder = PieceFinder(calibration.camera, outline_mm, calibration.layout, NETWORKS)
        self._empty = remembered(self.finder, calibration)
        # How much of a coin's top the frame hides on each side, if the coin lies against it.
        strips_mm = calibration.half_mm - np.array(calibration.edges_mm)
        self._hidden_mm = strips_mm * (1 - READER.coin_height_mm / FRAME_HEIGHT_MM)
        cells_mm = self.finder.scanner.cells_mm
        self._board = self._depth_mm(cells_mm) > 0
        resting = np.minimum(self._depth_mm(cells_mm), calibration.to_pocket_mm(cells_mm)) > READER.resting_depth_mm
        self._blind_spots = BlindSpots(calibration.camera, self.finder.scanner, resting, "coin")
        self._behind_frame = self._blind_spots.doubts(self._hidden_by_frame(cells_mm), "obstructed", BEHIND_FRAME)

    def read(self, image: Image) -> Detections[DetectedCoin]:
        finder, board, picture = self.finder, self.calibration, self.finder.prepare(image)
        scan = finder.scanner.scan(picture.coarse, self._board, self._empty.coarse if self._empty else None)
        spots = [spot for spot in finder.find(picture, scan, (0, 0)) if self._depth_mm(spot.mm) > READER.depths_mm[0]]
        cells_mm = finder.scanner.cells_mm
        cover = cover_without_print(picture.coarse, finder.coarse_camera, board, cells_mm, scan.cover_logits)
        doubts = self._blind_spots.find(cover, spots) + self._behind_frame
        spots = compared_with_empty(finder, picture, self._empty, spots + self._centre_circle(picture, spots))
        if not spots:
            return Detections((), tuple(doubts))

        tops, surrounds = finder.colours(picture, spots)
        logits = self._place_logits(np.array([spot.mm for spot in spots])) + [spot.logit for spot in spots]
        spots = [replace(spot, logit=logit) for spot, logit in zip(spots, logits.tolist(), strict=True)]
        if self._empty is None:
            logits += print_logits(picture.medium, finder.camera, board, spots, (tops, surrounds), scan.board_bgr)
        by_kind = kind_logits(spots, logits, tops, surrounds, scan.board_bgr)
        choices = best_reading(by_kind, overlaps(spots), list(MOST_ON_A_BOARD.values()))
        coins = list(map(self._coin, spots, choices, tops))
        counted = tuple(coin for coin, choice in zip(coins, choices, strict=True) if choice.logit > 0)
        near_misses = tuple(
            c for c, choice in zip(coins, choices, strict=True) if FINDER.least_logit < choice.logit <= 0
        )
        doubts += filter(None, map(self._doubt, coins, choices))
        return Detections(counted, (*doubts, *self._rival_queens(counted)), near_misses=near_misses)

    def _centre_circle(self, picture: Picture, spots: list[Spot]) -> list[Spot]:
        """Return any red circle at the centre that was taken for print.

        Its colour may yet show that it is the queen.
        """
        if any(math.hypot(*spot.mm) < USUAL_RADIUS_MM for spot in spots):
            return []
        (spot,) = self.finder.examine(picture, (0, 0))
        return [spot] if KINDS[spot.kind_logits.argmax()] == Kind.QUEEN else []

    def _place_logits(self, places_mm: Array) -> Array:
        """Return each place's logit against a piece, for being in a pocket, in the frame or out of sight."""
        board = self.calibration
        is_behind_frame = (places_mm @ SIDES.T > board.half_mm - self._hidden_mm).any(axis=1)
        is_unseen = is_behind_frame | ~board.camera.sees(board.camera.to_px(places_mm, MID_HEIGHT_MM))
        in_pocket = np.interp(board.to_pocket_mm(places_mm), READER.pocket_gaps_mm, READER.pocket_logits)
        in_frame = np.interp(self._depth_mm(places_mm), READER.depths_mm, READER.depth_logits)
        return np.asarray(in_pocket + np.minimum(in_frame, READER.unseen_logit * is_unseen))

    def _depth_mm(self, points_mm: Array) -> Array:
        """Return how far inside the frame each point is."""
        return np.asarray(self.calibration.half_mm - np.abs(points_mm).max(axis=-1))

    def _hidden_by_frame(self, cells_mm: Array) -> Array:
        """Mark the cells along each side where a coin against the frame would be more than half hidden."""
        board = self.calibration
        beside = cells_mm @ SIDES.T > board.half_mm - READER.resting_depth_mm
        return np.asarray(self._board & (beside & (self._hidden_mm > USUAL_RADIUS_MM)).any(axis=-1))

    def _coin(self, spot: Spot, choice: Pick, bgr: Array) -> DetectedCoin:
        camera = self.calibration.camera
        return DetectedCoin(
            mm=to_point(spot.mm),
            radius_mm=spot.radius_mm,
            px=to_point(camera.to_px(spot.mm, MID_HEIGHT_MM)),
            radius_px=spot.radius_mm * float(camera.px_per_mm(spot.mm)),
            rgb=to_rgb(bgr),
            uncertainty_mm=2 * math.hypot(spot.depth_error_mm, self.calibration.fit_mm, READER.scale_error_mm),
            kind=KINDS[choice.kind],
            confidence=probability(choice.logit),
        )

    def _doubt(self, coin: DetectedCoin, choice: Pick) -> Doubt | None:
        place, name = where(self.calibration.camera, coin.mm), NAMES[coin.kind]
        if abs(choice.logit) < DOUBT.unsure_logit:
            fate = "counted" if choice.logit > 0 else "left out"
            topic, message = "unsure_disc", f"Something {place} may be {name}. It was {fate}; please check."
        elif choice.logit > 0 and choice.kind_logit < DOUBT.unsure_logit:
            topic, rival = "colour", NAMES[KINDS[choice.rival]]
            message = f"The piece {place} was counted as {name}, but may be {rival}."
        else:
            return None
        return Doubt(topic, message, coin.mm, DOUBT.piece_radii * coin.radius_mm)

    def _rival_queens(self, coins: tuple[DetectedCoin, ...]) -> list[Doubt]:
        queens = [coin for coin in coins if coin.kind == Kind.QUEEN]
        message = "The red piece {} was counted as a queen, but so was another. One may be a striker, or print."
        return [
            Doubt("colour", message.format(where(self.calibration.camera, q.mm)), q.mm, DOUBT.piece_radii * q.radius_mm)
            for q in queens
            if len(queens) > 1
        ]
