"""A small network that says whether a patch shows a disc, and where.

It is trained on generated scenes alone, by `benchmarks/training/train.py`.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib.resources import files

import cv2
import numpy as np

from calibration.arrays import Array, Image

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


@dataclass(frozen=True)
class Opinions:
    """One row per patch. Odds are natural logarithms: 0 is even, 3 is twenty to one."""

    disc_odds: Array
    sunk_odds: Array  # for a patch centred on a hole: that a disc lies in it
    offsets_mm: Array  # from the patch's centre, along its axes
    radii_mm: Array
    errors_mm: Array  # the mean error to expect in each coordinate of the offset


class Verifier:
    """Not for sharing between threads."""

    def __init__(self) -> None:
        weights = files("vision").joinpath("verifier.onnx").read_bytes()
        self._network = cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))

    def judge(self, patches: Image) -> Opinions:
        """Patches have their x axis pointing the way that upright things lean."""
        outputs = np.zeros((0, 6))
        if len(patches):
            self._network.setInput(normalise(patches))
            outputs = self._network.forward().astype(float)
        disc, sunk, _, _, radius, log_error = outputs.T
        return Opinions(disc, sunk, outputs[:, 2:4], radius + USUAL_RADIUS_MM, np.exp(log_error))


def normalise(patches: Image) -> Array:
    """Patches as the network takes them: channels first, with exposure, tint and contrast taken out."""
    planes = np.ascontiguousarray(patches.transpose(0, 3, 1, 2)).reshape(len(patches), -1)
    levels: Array = np.asarray(cv2.LUT(planes, LOG_LEVELS)).reshape(len(patches), 3, -1)
    levels -= levels.mean(axis=2, keepdims=True)
    contrast = np.sqrt(np.einsum("ncp,ncp->n", levels, levels) / planes.shape[1])
    levels /= (contrast + LEAST_CONTRAST)[:, None, None]
    return levels.reshape(len(patches), 3, PATCH_PX, PATCH_PX)
