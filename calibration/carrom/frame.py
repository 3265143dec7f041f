"""Where the playing surface ends: at the frame, and at the pockets."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.carrom.board import (
    CORNERS,
    FRAME_HEIGHT_MM,
    HALF_MM,
    OUTER_BASE_LINE_MM,
    POCKET_REACH,
    SIDES,
)
from calibration.filters import is_peak, nearby_max
from calibration.plan import sample
from rules.carrom.layout import POCKET_MM


@dataclass(frozen=True)
class FrameParameters:
    """Lengths are on a scale that puts the outer base line at its regulation place. Colours are in log levels."""

    # The frame is looked for this far from the centre; small boards put the base lines nearer to it or farther.
    range_mm: tuple[float, float] = (318.0, 440.0)
    spread_mm: float = 50.0  # round the regulation distance
    # A change of colour across 4 mm that is surely an edge, and one that is more than a shadow's or the grain's.
    bold_edge: float = 0.45
    faint_edge: float = 0.1
    behind_edge: float = 0.3  # an edge counts for this much less behind a bold one: it is the frame's top or outside
    off_centre_mm: int = 12  # hand-drawn lines are off centre by up to this much
    pocket_range_mm: tuple[float, float] = (40.0, 100.0)  # a pocket's reach from its corner


FRAME = FrameParameters()


def is_one_surface(image: Image, camera: Camera) -> bool:
    """Check whether the same wood goes on past the supposed base lines. If not, they are the edges of a frame."""
    outward_mm = OUTER_BASE_LINE_MM * np.array([0.75, 0.94, 1.1])[:, None, None, None]
    points_mm = outward_mm * SIDES[:, None] + np.linspace(-150, 150, 15)[:, None] * SIDES[:, None, ::-1]
    inside, *beyond = np.median(log_colours(image, camera.to_px(points_mm)), axis=2)
    return bool(np.median(np.linalg.norm(np.array(beyond) - inside, axis=-1), axis=1).min() < 2 * FRAME.faint_edge)


def find_frame(image: Image, camera: Camera) -> tuple[float, Array]:
    """Return the distance from the centre to the frame, and to where the surface is seen to end on each side."""
    steps_mm = np.arange(OUTER_BASE_LINE_MM + 15, FRAME.range_mm[1] + 15)
    along_mm = np.linspace(-260, 260, 48)
    edges = np.stack([_edges(image, camera, side, steps_mm, along_mm) for side in SIDES])
    halves_mm = np.arange(*FRAME.range_mm)
    expected_mm = seen_edges(camera, halves_mm)
    offsets_mm = np.arange(-FRAME.off_centre_mm, FRAME.off_centre_mm + 1)
    nearness = 1 - 0.5 * np.abs(offsets_mm) / FRAME.off_centre_mm
    near = [np.interp(expected_mm[:, [n]] + offsets_mm, steps_mm, edges[n]) * nearness for n in range(4)]
    votes = np.sum([side.max(axis=1) for side in near], axis=0)
    if votes.max() < 2 * FRAME.faint_edge:  # the board fills the picture
        return HALF_MM, seen_edges(camera, np.array([HALF_MM]))[0]
    votes *= np.exp(-0.5 * ((halves_mm - HALF_MM) / FRAME.spread_mm) ** 2)
    # A frame of the surface's own colour has a bolder edge outside it, but only the true one has pockets inside it.
    rivals = np.flatnonzero(is_peak(votes, 1, 9) & (votes > votes.max() / 5))
    pockets = np.array([pocket_contrasts(image, camera, expected_mm[rival]) for rival in rivals])
    best = int(rivals[(votes[rivals] + np.minimum(pockets, FRAME.bold_edge / 2).sum(axis=1)).argmax()])
    strays_mm = np.array([offsets_mm[side[best].argmax()] * (side[best].max() > FRAME.faint_edge) for side in near])
    return float(halves_mm[best] + np.median(strays_mm)), expected_mm[best] + strays_mm


def find_pockets(image: Image, camera: Camera, half_mm: float) -> float:
    """Return how far the pockets reach from the corners: the step in colour that all four diagonals share."""
    reaches_mm = np.arange(FRAME.pocket_range_mm[1] + 4, FRAME.pocket_range_mm[0] - 4, -1)
    inward = CORNERS[:, None, None] * (half_mm - reaches_mm[:, None, None] / np.sqrt(2))
    points_px = camera.to_px(inward + CORNERS[:, None, None] * (1, -1) * np.linspace(-7, 7, 9)[:, None])
    colours = np.median(log_colours(image, points_px), axis=2)  # an arrow is too thin to count
    steps = np.linalg.norm(colours[:, 4:] - colours[:, :-4], axis=-1) * camera.sees(points_px[:, 4:]).all(axis=2)
    shared = np.minimum(nearby_max(steps, 1, 5), FRAME.bold_edge).mean(axis=0)
    if shared.max() < FRAME.faint_edge:
        return POCKET_MM * POCKET_REACH
    return float(reaches_mm[6 + int(np.argmax(shared[:-2] > 0.7 * shared.max()))])


def pocket_contrasts(image: Image, camera: Camera, edges_mm: Array) -> Array:
    """Return how unlike the wood beside it each corner is, for a surface that is seen to end at `edges_mm`."""
    corners_mm = CORNERS * np.asarray(edges_mm)[[(0, 1), (2, 1), (2, 3), (0, 3)]]
    insets_mm = np.array([9.0, 15.0, 22.0, 30.0])[:, None, None, None]
    patch_mm = np.array([(0, 0), (4, -4), (-4, 4), (4, 4), (-3, -3)])
    beside_mm = np.array([(0, 0), (90, 0), (125, 0), (0, 90), (0, 125)])[:, None]
    # By corner, inset, place and point of the patch.
    points_px = camera.to_px(
        corners_mm[:, None, None, None] - CORNERS[:, None, None, None] * (insets_mm + beside_mm + patch_mm)
    )
    colours = log_colours(image, points_px)
    wood = np.median(colours[:, :, 1:], axis=3, keepdims=True)
    # A net's mesh is lighter and darker than the wood by turns, so each point is compared by itself.
    contrasts = np.median(np.linalg.norm(colours[:, :, :1] - wood, axis=-1), axis=-1).min(axis=2)
    return np.asarray((contrasts * camera.sees(points_px[:, :, 0, 0])).max(axis=1))


def seen_edges(camera: Camera, halves_mm: Array) -> Array:
    """Return, for frames of each size, where each side's foot is seen, or its top if that hides the foot."""
    foot_mm = SIDES @ camera.position_mm[:2]
    lens_mm = camera.position_mm[2]
    tops_mm = foot_mm + (halves_mm[:, None] - foot_mm) * lens_mm / (lens_mm - FRAME_HEIGHT_MM)
    return np.asarray(np.minimum(halves_mm[:, None], tops_mm))


def _edges(image: Image, camera: Camera, side: Array, steps_mm: Array, along_mm: Array) -> Array:
    """Score each step outward for being the first sharp edge that runs along the whole side."""
    points_px = camera.to_px(steps_mm[:, None, None] * side + along_mm[:, None] * side[::-1])
    colours = log_colours(image, points_px)
    change = np.linalg.norm(colours[4:] - colours[:-4], axis=-1)
    seen = camera.sees(points_px)[4:]
    # A frame is not quite parallel to hand-drawn lines.
    tolerant = nearby_max(change * seen, 3, 1)
    edge = np.pad(np.sort(tolerant, axis=1)[:, len(along_mm) // 3 :].mean(axis=1), 2)
    peaks = is_peak(edge, 1, 7) * np.minimum(edge, FRAME.bold_edge)
    before = np.pad(np.maximum.accumulate(peaks), (1, 0))[:-1]
    return np.asarray(np.maximum(peaks - (1 - FRAME.behind_edge) * before, 0))


def log_colours(image: Image, points_px: Array) -> Array:
    """Sample the picture in log levels, scaled so that the distance between two greys is the log of their ratio."""
    return np.log(sample(image, points_px).astype(np.float32) + 20) / np.float32(np.sqrt(3))
