"""One pass over the whole board, for places that may hold a piece and for what covers it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image, median
from calibration.camera import Camera
from calibration.filters import nearby_max
from calibration.plan import KNOT_PX, between_knots, resampled
from vision import networks
from vision.patches import (
    LOG_LEVELS,
    MID_HEIGHT_MM,
    SCAN_CELL_PX,
    SCAN_MM_PER_PX,
    USUAL_RADIUS_MM,
    scanner_input,
    squeeze_for,
)
from vision.proposals import circles_in


@dataclass(frozen=True)
class ScanParameters:
    # From this lean at the board's centre, the view is turned and squeezed. Below it, pieces lean every way.
    side_lean: float = 0.45
    # The scanner proposes every peak above this logit, up to a full set with as many again.
    least_logit: float = -3.5
    most_peaks: int = 60
    # Hough adds up to this many circles that the scanner did not propose, and did not rule out below this logit.
    most_circles: int = 3
    ruled_out_logit: float = -8.0
    # A circle this near a peak is the same proposal.
    same_mm: float = 14.0
    # The board's usual colour is read within this share of its reach.
    surface_share: float = 0.72


SCAN = ScanParameters()


@dataclass(frozen=True, eq=False)
class Scan:
    places_mm: Array  # the proposals, the likeliest first
    radii_mm: Array
    piece_logits: Array  # for each cell, that a piece's centre is in or beside it
    cover_logits: Array  # for each cell, that a hand or an object hides it
    board_bgr: Array


class Scanner:
    """Takes a plan view halfway up the pieces. From the side it is squeezed, so that they look round in it."""

    def __init__(self, camera: Camera, outline_mm: Array, game: networks.GameNetworks) -> None:
        self._game = game
        lean = complex(*camera.lean((0, 0)))
        along, squeeze = (lean / abs(lean), float(squeeze_for(abs(lean)))) if abs(lean) > SCAN.side_lean else (1, 1.0)
        self._axes = (
            np.array([[along.real * squeeze, along.imag * squeeze], [along.imag, -along.real]]) * SCAN_MM_PER_PX
        )
        reach_px = np.abs(outline_mm @ np.linalg.inv(self._axes)).max(axis=0)
        knots = [math.ceil(2 * each / KNOT_PX) for each in reach_px]
        self._centre_px = (np.array(knots) * KNOT_PX - 1) / 2
        knots_mm = self._grid_mm([np.arange(-1, each + 1) for each in knots], KNOT_PX)
        self._source_px = between_knots(camera.to_px(knots_mm, MID_HEIGHT_MM))

        self.cells_mm = self._grid_mm([np.arange(each * KNOT_PX // SCAN_CELL_PX) for each in knots], SCAN_CELL_PX)
        self.in_view = camera.sees(camera.to_px(self.cells_mm, MID_HEIGHT_MM))
        self._nearly_in_view = nearby_max(self.in_view.astype(np.uint8), 3, 3) > 0
        self._middle = np.linalg.norm(self.cells_mm, axis=-1) < SCAN.surface_share * np.abs(outline_mm).max()

    def scan(self, image: Image, allowed: Array, empty_board: Image | None = None, may_be_faint: bool = True) -> Scan:
        """Propose places for pieces, and say what covers the board.

        `allowed` marks the cells that can hold a centre. Hough adds the faint pieces that the network passes over.
        """
        view, allowed = resampled(image, self._source_px), allowed & self._nearly_in_view
        board_bgr = median(view[2::SCAN_CELL_PX, 2::SCAN_CELL_PX][self._middle][::5])
        planes = scanner_input(view, LOG_LEVELS[board_bgr.astype(int)], self._game.game_code)
        logits, cover, along, across, sizes = networks.run(f"{self._game.folder}/scanner", views=planes[None])[0]
        nearby = nearby_max(logits, 3, 3)
        rows, columns = np.nonzero((logits >= nearby) & (logits > SCAN.least_logit) & allowed)
        order = np.argsort(-logits[rows, columns])[: SCAN.most_peaks]
        peaks = rows[order], columns[order]
        peaks_mm = self.cells_mm[peaks] + np.stack([along[peaks], across[peaks]], axis=-1) * SCAN_CELL_PX @ self._axes

        circles_mm = np.zeros((0, 2))
        if may_be_faint:
            open_cells = allowed & ((nearby > SCAN.ruled_out_logit) | (empty_board is not None))
            circles_mm = self._circles_mm(view, open_cells, empty_board, peaks_mm)
        radii_mm = USUAL_RADIUS_MM * np.exp(np.pad(sizes[peaks], (0, len(circles_mm))))
        return Scan(np.concatenate([peaks_mm, circles_mm]), radii_mm, logits, cover, board_bgr)

    def highest_round(self, by_cell: Array, places_mm: ArrayLike) -> Array:
        """Return the highest value among the four cells round each place."""
        px = np.reshape(places_mm, (-1, 2)) @ np.linalg.inv(self._axes) + self._centre_px
        column, row = np.clip((px + 0.5) / SCAN_CELL_PX - 0.5, 0, np.array(by_cell.shape[::-1]) - 2).astype(int).T
        return np.asarray(np.max([by_cell[row + down, column + right] for down in (0, 1) for right in (0, 1)], axis=0))

    def _circles_mm(self, view: Image, open_cells: Array, empty_board: Image | None, peaks_mm: Array) -> Array:
        """Return the centres of the few plainest circles that lie in the open cells, and apart from the peaks."""
        levels: Array = np.asarray(cv2.LUT(view, LOG_LEVELS))
        if empty_board is not None:
            levels -= cv2.LUT(resampled(empty_board, self._source_px), LOG_LEVELS)
        circles_mm = self._to_mm(circles_in(levels, open_cells.repeat(SCAN_CELL_PX, 0).repeat(SCAN_CELL_PX, 1)))
        gaps_mm = np.linalg.norm(circles_mm[:, None] - peaks_mm, axis=-1).min(axis=1, initial=np.inf)
        return np.asarray(circles_mm[gaps_mm > SCAN.same_mm][: SCAN.most_circles])

    def _to_mm(self, px: Array) -> Array:
        return np.asarray((px - self._centre_px) @ self._axes)

    def _grid_mm(self, steps: list[Array], step_px: int) -> Array:
        return self._to_mm((np.stack(np.meshgrid(*steps), axis=-1) + 0.5) * step_px - 0.5)
