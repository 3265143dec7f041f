"""A small network that says whether a patch shows a disc, and where.

It is trained on generated scenes alone, by `benchmarks/training/train.py`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.network import convolved, dense, layers_in

PATCH_PX = 40
PATCH_MM_PER_PX = 1.4
# Halfway up a disc, its outline is symmetric about its centre from any viewpoint.
PATCH_HEIGHT_MM = 4.75
USUAL_RADIUS_MM = 15.9
# A hole is judged on a closer patch, scaled to the discs in play: one in the hole is then of a known size.
HOLE_ZOOM = 0.8
# Light scales brightness, so on a log scale the same disc looks the same in sun and in shade.
LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 16)
# Keeps the noise in a blank patch from being stretched into a picture.
LEAST_CONTRAST = 0.06
# The kernel and stride of each, in pixels. Dense layers follow.
CONVOLUTIONS = ((4, 2), (3, 2), (3, 1), (3, 2))


@dataclass(frozen=True)
class Opinions:
    """One row per patch. Odds are natural logarithms: 0 is even, 3 is twenty to one."""

    disc_odds: Array
    sunk_odds: Array  # for a patch centred on a hole: that a disc lies in it
    offsets_mm: Array  # from the patch's centre, along its axes
    radii_mm: Array
    errors_mm: Array  # the mean error to expect in each coordinate of the offset


def judge(patches: Image) -> Opinions:
    """Patches have their x axis pointing the way that upright things lean."""
    disc, sunk, along, across, radius, log_error = outputs_of(patches, layers_in("verifier.npz")).T
    return Opinions(disc, sunk, np.stack([along, across], axis=1), radius + USUAL_RADIUS_MM, np.exp(log_error))


def outputs_of(patches: Image, layers: Sequence[Array]) -> Array:
    values = normalise(patches)
    for layer, (kernel_px, stride_px) in zip(layers, CONVOLUTIONS, strict=False):
        values = convolved(values, layer, kernel_px, stride_px)
    return dense(values.reshape(len(patches), -1), layers[len(CONVOLUTIONS) :])


def normalise(patches: Image) -> Array:
    """Patches as the network takes them, with exposure, tint and contrast taken out."""
    levels: Array = np.asarray(cv2.LUT(patches.reshape(len(patches), -1), LOG_LEVELS))
    rows, shares = levels.reshape(len(patches), PATCH_PX, -1), np.full(PATCH_PX, 1 / PATCH_PX, np.float32)
    means = shares @ (shares @ rows).reshape(len(patches), PATCH_PX, 3)
    rows -= np.tile(means, PATCH_PX)[:, None]
    contrast = np.sqrt(np.einsum("np,np->n", levels, levels) / levels.shape[1])
    levels *= 1 / (contrast + LEAST_CONTRAST)[:, None]
    return levels.reshape(patches.shape)
