"""Where the playing surface ends: at the frame, and at the pockets."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.carrom.board import (
    CORNERS,
    FRAME_HEIGHT_MM,
    HALF_MM,
    OUTER_BASE_LINE_MM,
    POCKET_RADIUS_MM,
    POCKET_REACH,
    SIDES,
)
from calibration.plan import sample

# All lengths here are on a scale that puts the outer base line at its regulation place.
# The frame is looked for this far from the centre; small boards put the base lines nearer to it or farther.
FRAME_RANGE_MM = (318.0, 440.0)
# A change in log colour across 4 mm that is surely an edge, and one that is more than a shadow's or the grain's.
BOLD_EDGE = 0.45
FAINT_EDGE = 0.1
# Hand-drawn lines are off centre by up to this much.
OFF_CENTRE_MM = 12
POCKET_RANGE_MM = (40.0, 100.0)


def is_one_surface(image: Image, camera: Camera) -> bool:
    """Whether the same wood goes on past the supposed base lines. If not, they are the edges of a frame."""
    outward_mm = OUTER_BASE_LINE_MM * np.array([0.75, 0.94, 1.1])[:, None, None, None]
    points_mm = outward_mm * SIDES[:, None] + np.linspace(-150, 150, 15)[:, None] * SIDES[:, None, ::-1]
    inside, *beyond = np.median(_log_colours(image, camera.to_px(points_mm)), axis=2)
    return bool(np.median(np.linalg.norm(np.array(beyond) - inside, axis=-1), axis=1).min() < 2 * FAINT_EDGE)


def find_frame(image: Image, camera: Camera) -> tuple[float, Array]:
    """The distance from the centre to the frame, and to where the surface is seen to end on each side."""
    steps_mm = np.arange(OUTER_BASE_LINE_MM + 15, FRAME_RANGE_MM[1] + 15)
    along_mm = np.linspace(-260, 260, 48)
    edges = np.stack([_edges(image, camera, side, steps_mm, along_mm) for side in SIDES])
    halves_mm = np.arange(*FRAME_RANGE_MM)
    expected_mm = seen_edges(camera, halves_mm)
    offsets_mm = np.arange(-OFF_CENTRE_MM, OFF_CENTRE_MM + 1)
    nearness = 1 - 0.5 * np.abs(offsets_mm) / OFF_CENTRE_MM
    near = [np.interp(expected_mm[:, [n]] + offsets_mm, steps_mm, edges[n]) * nearness for n in range(4)]
    votes = np.sum([side.max(axis=1) for side in near], axis=0)
    if votes.max() < 2 * FAINT_EDGE:  # the board fills the picture
        return HALF_MM, seen_edges(camera, np.array([HALF_MM]))[0]
    best = int(votes.argmax())
    strays_mm = np.array([offsets_mm[side[best].argmax()] * (side[best].max() > FAINT_EDGE) for side in near])
    return float(halves_mm[best] + np.median(strays_mm)), expected_mm[best] + strays_mm


def find_pockets(image: Image, camera: Camera, half_mm: float) -> float:
    """How far the pockets reach from the corners: the step in colour that all four diagonals share."""
    reaches_mm = np.arange(POCKET_RANGE_MM[1] + 4, POCKET_RANGE_MM[0] - 4, -1)
    inward = CORNERS[:, None, None] * (half_mm - reaches_mm[:, None, None] / np.sqrt(2))
    points_px = camera.to_px(inward + CORNERS[:, None, None] * (1, -1) * np.linspace(-7, 7, 9)[:, None])
    colours = np.median(_log_colours(image, points_px), axis=2)  # an arrow is too thin to count
    steps = np.linalg.norm(colours[:, 4:] - colours[:, :-4], axis=-1) * camera.sees(points_px[:, 4:]).all(axis=2)
    shared = np.minimum(cv2.dilate(steps, np.ones((1, 5), np.uint8)), BOLD_EDGE).mean(axis=0)
    if shared.max() < FAINT_EDGE:
        return POCKET_RADIUS_MM * POCKET_REACH
    return float(reaches_mm[6 + int(np.argmax(shared[:-2] > 0.7 * shared.max()))])


def seen_edges(camera: Camera, halves_mm: Array) -> Array:
    """For frames of each size, where each side's foot is seen, or its top if that hides the foot."""
    foot_mm = SIDES @ camera.position_mm[:2]
    lens_mm = camera.position_mm[2]
    tops_mm = foot_mm + (halves_mm[:, None] - foot_mm) * lens_mm / (lens_mm - FRAME_HEIGHT_MM)
    return np.asarray(np.minimum(halves_mm[:, None], tops_mm))


def _edges(image: Image, camera: Camera, side: Array, steps_mm: Array, along_mm: Array) -> Array:
    """Going outward, how much each step looks like the first sharp edge that runs the whole side."""
    points_px = camera.to_px(steps_mm[:, None, None] * side + along_mm[:, None] * side[::-1])
    colours = _log_colours(image, points_px)
    change = np.linalg.norm(colours[4:] - colours[:-4], axis=-1)
    seen = camera.sees(points_px)[4:]
    # A frame is not quite parallel to hand-drawn lines.
    tolerant = cv2.dilate(change * seen, np.ones((3, 1), np.uint8))
    edge = np.pad(np.sort(tolerant, axis=1)[:, len(along_mm) // 3 :].mean(axis=1), 2)
    peaks = (edge >= cv2.dilate(edge[:, None], np.ones((7, 1), np.uint8))[:, 0]) * np.minimum(edge, BOLD_EDGE)
    before = np.pad(np.maximum.accumulate(peaks), (1, 0))[:-1]
    return np.asarray(np.maximum(peaks - 0.7 * before, 0))


def _log_colours(image: Image, points_px: Array) -> Array:
    return np.log(sample(image, points_px).astype(np.float32) + 20) / np.float32(np.sqrt(3))
