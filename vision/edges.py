"""Sub-pixel centres and radii, from the colour edge all round each piece.

A piece seen at a slant is outlined by its base on the near side and by its top on the far side. That outline is
modelled, so the centre found is the centre of the base. Pieces of a set are fitted together, since they share a size.
"""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.plan import sample
from vision.finder import Spot
from vision.verifier import PATCH_HEIGHT_MM

RAYS = 48
REACH_MM, STEP_MM = 3.6, 0.3
ROUNDING_MM = 1.5
# Half the height of the straight side wall, and how far real pieces stray from that.
WALL_MM, WALL_SPREAD_MM = PATCH_HEIGHT_MM - ROUNDING_MM, 0.7
# Lens distortion that calibration could not see shrinks pieces towards the rim: by this share at 300 mm, give or take.
SHRINK_SPREAD = 0.02
# An edge is looked for this near the outline as last fitted: shadows and the top's own rim lie just beyond.
WINDOWS_MM = (0.9, 0.55)
# A ray whose edge is this far off the outline has met something else.
STRAY_MM = 0.35
# A change of this many grey levels per pixel makes an edge half as good as a perfect one.
HALF_EDGE = 7.0
# What a perfect ray is worth, given that its neighbours err with it.
RAY_ERROR_MM = 0.42
LINEAR_LIGHT = ((np.arange(256, dtype=np.float32) / 255) ** 2.2).astype(np.float32)

_ANGLES = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
_NORMALS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)
_STEPS_MM = np.arange(-REACH_MM, REACH_MM + STEP_MM / 2, STEP_MM, dtype=np.float32)


def fit_edges(image: Image, camera: Camera, spots: list[Spot], sets: list[int]) -> list[Spot]:
    """The spots, measured. Those with the same number in `sets` are of one size."""
    if not spots:
        return []
    first = np.array([spot.mm for spot in spots])
    members = np.unique(sets, return_inverse=True)[1]
    sizes = np.array([spot.radius_mm for spot in spots])
    usual = np.array([np.median(sizes[members == n]) for n in range(members.max() + 1)])
    lean = camera.lean(first)
    slant = lean @ _NORMALS.T
    outline = usual[members, None] + ROUNDING_MM * (np.hypot(1, slant) - 1) + WALL_MM * np.abs(slant)
    sideways = (WALL_MM * np.sign(slant) + ROUNDING_MM * slant / np.hypot(1, slant))[..., None] * lean[:, None]
    sideways -= np.einsum("drc,rc->dr", sideways, _NORMALS)[..., None] * _NORMALS
    strengths, grey_slopes = _edges(image, camera, first[:, None] + outline[..., None] * _NORMALS + sideways)

    # Unknowns: each centre's shift, each set's change of radius, the wall's, and the shrinking towards the rim.
    count, places = len(spots), first / 300
    slopes = np.zeros((count, RAYS, 2 * count + len(usual) + 2))
    for n in range(count):
        slopes[n, :, 2 * n : 2 * n + 2] = _NORMALS
        slopes[n, :, 2 * count + members[n]] = 1
    off_centre = (places**2).sum(axis=1)
    slopes[..., -2] = np.abs(slant)
    slopes[..., -1] = usual[members, None] * (off_centre[:, None] + 2 * (places @ _NORMALS.T) ** 2)
    wall_spread = np.hypot(WALL_SPREAD_MM, WALL_MM * camera.height_error)
    spreads = [*np.repeat([1.3 * spot.error_mm for spot in spots], 2), *[0.6] * len(usual), wall_spread, SHRINK_SPREAD]
    slopes, holds = slopes.reshape(count * RAYS, -1), np.diag(1 / np.array(spreads) ** 2)
    solved = np.zeros(len(holds))
    for window_mm in WINDOWS_MM:
        offsets_mm, at = _peaks(strengths, slopes @ solved, window_mm)
        sharpness = grey_slopes[np.arange(len(at)), at] ** 2
        for _ in range(3):
            misses = (offsets_mm - slopes @ solved) / (STRAY_MM * window_mm / WINDOWS_MM[-1])
            weights = sharpness / (sharpness + HALF_EDGE**2) / (1 + misses**2) ** 2 / RAY_ERROR_MM**2
            normal = slopes.T @ (slopes * weights[:, None]) + holds
            solved = np.linalg.solve(normal, slopes.T @ (weights * offsets_mm))
    variances = np.diag(np.linalg.inv(normal))
    errors = np.sqrt(variances[: 2 * count].reshape(-1, 2).mean(axis=1) + variances[2 * count + members])
    centres = first + solved[: 2 * count].reshape(-1, 2)
    # The radius is given along the line from the board's centre, the way that a line call needs it.
    radii = (usual + solved[2 * count : -2])[members] * (1 + 3 * solved[-1] * off_centre)
    return [
        replace(spot, mm=centre, radius_mm=float(radius), error_mm=float(error))
        for spot, centre, radius, error in zip(spots, centres, radii, errors, strict=True)
    ]


def _edges(image: Image, camera: Camera, starts_mm: Array) -> tuple[Array, Array]:
    """How fast the colour changes along every ray: in light, where blur leaves an edge in place, and in levels."""
    origins, ahead = camera.to_px([starts_mm, starts_mm + _NORMALS], PATCH_HEIGHT_MM).reshape(2, -1, 1, 2)
    points = origins.astype(np.float32) + _STEPS_MM[:, None] * (ahead - origins).astype(np.float32)
    steps_per_px = 1 / (STEP_MM * float(camera.px_per_mm()))
    colours = sample(image, points)
    slopes = []
    for values in (cv2.LUT(colours, LINEAR_LIGHT), colours.astype(np.float32)):
        smooth = cv2.GaussianBlur(values, (9, 1), max(1.0, 0.4 * steps_per_px), borderType=cv2.BORDER_REPLICATE)
        change = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1, scale=steps_per_px / 2)
        slopes.append(cv2.sqrt(cv2.transform(change * change, np.full((1, 3), 1 / 3, np.float32))))
    return slopes[0], slopes[1] * camera.sees(origins)


def _peaks(strengths: Array, expected_mm: Array, window_mm: float) -> tuple[Array, Array]:
    """For each ray, the strong edge nearest to where it is expected: its offset, and its step."""
    inner = strengths[:, 1:-1]
    is_peak = (inner >= strengths[:, :-2]) & (inner > strengths[:, 2:])
    nearness = 1 / (1 + ((_STEPS_MM[1:-1] - expected_mm[:, None].astype(np.float32)) / window_mm) ** 2) ** 2
    at = (inner * is_peak * nearness).argmax(axis=1) + 1
    before, peak, after = (strengths[np.arange(len(at)), at + shift] for shift in (-1, 0, 1))
    between = (after - before) / np.maximum(2 * (2 * peak - before - after), 1e-9)
    return _STEPS_MM[at] + np.clip(between, -1, 1) * STEP_MM, at
