"""Whether a board is still where its calibration has it. This runs on many frames, so it is cheap."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Image
from calibration.crokinole.board import CrokinoleCalibration, directions
from calibration.crokinole.markings import trace_rim
from calibration.crokinole.trace import Trace, trace
from calibration.plan import size_of


@dataclass(frozen=True)
class StillParameters:
    window_mm: float = 2.5
    # A point found this near its old place has not moved, but for noise.
    near_mm: float = 0.7
    near_px: float = 0.45
    # The share of the way round on which the lines, or else the rim, must be near their old place.
    least_line_share: float = 0.5
    least_rim_share: float = 0.45
    # Taken together, they must have moved by less than this: the root mean square round the board.
    still_mm: float = 0.11
    still_px: float = 0.11
    rim_slack: float = 1.6  # an edge also moves with the exposure and the shadows


STILL = StillParameters()


def fits(image: Image, calibration: CrokinoleCalibration) -> bool:
    """Check whether the lines, or else the rim, lie where they did. Discs and hands do not matter."""
    camera, count = calibration.camera, calibration.strays_mm.shape[1]
    if size_of(image) != camera.size_px:
        return False
    lines = trace(image, camera, np.array(calibration.rings_mm), STILL.window_mm, count, 1, edges=calibration.painted)
    movement = _movement(lines, calibration.strays_mm, STILL.least_line_share)
    if movement is not None:
        return movement < 1
    if calibration.rim_strays_mm is None:
        return False
    rim = trace_rim(image, camera, calibration.surface_mm, len(calibration.rim_strays_mm))
    movement = _movement(rim, calibration.rim_strays_mm, STILL.least_rim_share)
    return movement is not None and movement < STILL.rim_slack


def _movement(traced: Trace, strays_mm: Array, least_share: float) -> float | None:
    """Return how far the circles have moved as a whole, where 1 is the limit.

    Return None if too little of them is near its old place.
    """
    moves_mm, count = traced.offsets_mm - strays_mm, traced.offsets_mm.shape[1]
    near = traced.found & (np.abs(moves_mm) < STILL.near_mm + STILL.near_px * traced.mm_per_px)
    if near.sum() < least_share * max(traced.in_view.sum(), count):
        return None
    limits_mm = STILL.still_mm + STILL.still_px * traced.mm_per_px[near]
    x, y = directions(count)[np.nonzero(near)[1]].T
    # A shift, a zoom and a stretch each move the circles in their own pattern round the board.
    patterns = np.stack([x, y, np.ones_like(x), x * x - y * y, 2 * x * y], axis=1) / limits_mm[:, None]
    amounts = np.linalg.lstsq(patterns, moves_mm[near] / limits_mm, rcond=None)[0]
    return float(np.sqrt(np.mean((patterns @ amounts) ** 2)))
