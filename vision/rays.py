"""Where a piece's outline crosses each of a ring of short rays.

The steepest change of colour is the outline only for a dark piece on a pale board. On a pale piece it is the shading
of the rounded rim, half a millimetre inside, and beside a shadow it may be the shadow's edge. So each colour profile
is read by a very small network, trained on generated scenes by `training/rays.py`.
"""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision import networks
from vision.patches import LOG_LEVELS, MID_HEIGHT_MM

RAYS = 40
# From a lower camera than this lean, a pixel is too deep for a ray to find the outline in.
STEEPEST_LEAN = 1.6
STEPS_MM = np.linspace(-4.5, 4.0, 18, dtype=np.float32)
ROUNDING_MM = 1.5
# Half the height of the straight side wall.
WALL_MM = MID_HEIGHT_MM - ROUNDING_MM
# Keeps the noise on a ray with no edge from being stretched into one.
LEAST_CONTRAST = 0.04

_ANGLES = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
NORMALS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)


def outlines_mm(radii_mm: Array, leans: Array) -> Array:
    """Return each piece's outline from its centre, as (pieces, rays, 2), on the plane halfway up it.

    Seen at a slant, that is its base on the near side and its top on the far side.
    """
    slants = leans @ NORMALS.T
    stretch = np.hypot(1, slants)
    along_lean = WALL_MM * np.sign(slants) + ROUNDING_MM * slants / stretch
    outward = radii_mm[:, None] + ROUNDING_MM * (1 / stretch - 1)
    return np.asarray(outward[..., None] * NORMALS + along_lean[..., None] * leans[:, None])


def features(profiles: Image, leans: Array) -> Array:
    """Return a row for each ray: its profile, its neighbours', and how it is seen.

    `profiles` is (pieces, rays, steps, 3).
    """
    levels = np.asarray(cv2.LUT(profiles.reshape(-1, len(STEPS_MM) * 3), LOG_LEVELS)).reshape(profiles.shape)
    top = levels[:, :, :2].mean(axis=(1, 2), keepdims=True)
    own = (levels - top).reshape(len(profiles), RAYS, -1)
    near = (np.roll(own, 1, axis=1) + np.roll(own, -1, axis=1)) / 2
    contrast = np.sqrt((own * own + near * near).mean(axis=2, keepdims=True) / 2) + LEAST_CONTRAST
    about = [
        np.log(contrast) / 2,
        (leans @ NORMALS.T)[..., None],
        np.broadcast_to(top.mean(axis=3) - 4.7, contrast.shape),
    ]
    rows = np.concatenate([own / contrast, near / contrast, *about], axis=2, dtype=np.float32)
    return rows.reshape(len(profiles) * RAYS, -1)


def read_rays(profiles: Image, leans: Array) -> tuple[Array, Array]:
    """Return how far out along each ray the outline lies, and the mean error to expect."""
    offsets_mm, log_errors = networks.run("rays", rays=features(profiles, leans)).astype(float).T
    return offsets_mm, np.exp(log_errors)
