"""What the networks are shown. Training and reading share these definitions."""

from __future__ import annotations

from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from calibration.filters import log_levels

USUAL_RADIUS_MM = 15.9
# Halfway up a piece, its outline is symmetric about its centre from any viewpoint.
MID_HEIGHT_MM = 4.75
LOG_LEVELS = log_levels(np.arange(256))

PATCH_PX, PATCH_MM_PER_PX = 48, 1.35
# The hole is judged on a closer patch, scaled to the pieces in play, so that a piece in it has a known size.
HOLE_ZOOM = 0.75
# A larger piece is looked at from farther off.
LARGEST_RADIUS_MM = 22.0
# The verifier is told when a patch is this near the board's centre, where the hole or a printed circle lies.
CENTRE_PATCH_MM = 24.0
SCAN_MM_PER_PX = 2.4
# The scanner answers once for each square of this many pixels.
SCAN_CELL_PX = 4

# Seen at a slant, a piece's side wall lengthens its outline by this share for each unit of lean.
_WALL_SHARE = 0.22
# In log levels. Keeps the noise on bare board from being stretched into a picture.
_LEAST_CONTRAST = 0.06


class Query(IntEnum):
    """What the verifier is asked of a patch."""

    SUNK = -2
    PIECE = 0
    PIECE_AT_CENTRE = 2


def squeeze_for(lean: ArrayLike) -> Array:
    """Return how much to shorten a plan view along the lean, so that a piece's outline is as long as it is wide."""
    return np.asarray(1 + _WALL_SHARE * np.asarray(lean))


def verifier_inputs(patches: Image, leans: Array, game_codes: ArrayLike, questions: ArrayLike) -> tuple[Array, Array]:
    """Return (n, 3, 48, 48) patches without their exposure, tint and contrast, and (n, 8) facts that include those."""
    count = len(patches)
    levels = np.asarray(cv2.LUT(np.ascontiguousarray(patches.transpose(0, 3, 1, 2)).reshape(count, -1), LOG_LEVELS))
    planes = levels.reshape(count, 3, -1)
    means = planes.mean(axis=2)
    planes -= means[..., None]
    contrasts = np.sqrt(np.einsum("np,np->n", levels, levels) / levels.shape[1]) + _LEAST_CONTRAST
    levels *= 1 / contrasts[:, None]
    facts = np.empty((count, 8), np.float32)
    facts[:, 0], facts[:, 1:3] = 2 * (means[:, 1] - 4.9), 4 * np.diff(means, axis=1)
    facts[:, 3], facts[:, 4] = 2 * np.log(contrasts / 0.3), 4 * contrasts - 1
    facts[:, 5], facts[:, 6], facts[:, 7] = 2 * np.arctan(leans) - 1, game_codes, questions
    return levels.reshape(count, 3, PATCH_PX, PATCH_PX), facts


def scanner_input(view: Image, board_levels: Array, game_code: float) -> Array:
    """Return five planes: lightness and two tints against the board's, locally stretched detail, and the game."""
    blue, green, red = (cv2.LUT(plane, LOG_LEVELS - board_levels[n]) for n, plane in enumerate(cv2.split(view)))
    lightness = (blue + green + red) / 3
    detail = lightness - cv2.blur(lightness, (7, 7))
    detail /= cv2.blur(np.abs(detail), (7, 7)) + _LEAST_CONTRAST / 3
    game = np.full_like(detail, game_code)
    return np.stack([2 * lightness, 5 * (red - green), 4 * (green - blue), detail, game], dtype=np.float32)
