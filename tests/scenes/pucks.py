"""Discs, coins and pegs: round solids with a rounded edge, drawn as stacks of slices."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tests.scenes import shapes
from tests.scenes.stage import as_light

# A running piece is drawn this often along its streak.
BLUR_STEP_MM = 6.0
# Where the rounded edge is sliced, from level to upright.
EDGE_ANGLES = np.radians([0, 25, 45, 65, 90])


@dataclass(frozen=True)
class Puck:
    mm: tuple[float, float]
    rgb: tuple[int, int, int]
    radius_mm: float = 15.875
    height_mm: float = 9.5
    base_mm: float = 0.0  # the height of the middle of its underside
    edge_mm: float = 1.5  # the radius of its rounded edge
    dip: tuple[float, float] = (0.0, 0.0)  # toward its low side; the length is the angle in radians
    dish: float = 0.06  # how much darker the hollow in its top is


def draw_pucks(stage, image, pucks):
    """Draw the pucks and their shadows on a finished picture, in place."""
    foot = stage.view.position_mm[:2]
    placed = []
    for puck in sorted(pucks, key=lambda puck: puck.radius_mm**2 - math.dist(puck.mm, foot) ** 2):
        tip = np.add(puck.mm, np.multiply(stage.light.lean, puck.height_mm))
        heights = (puck.base_mm, puck.base_mm + puck.height_mm)
        if window := stage.window([puck.mm, tip], puck.radius_mm + 4, heights):
            placed.append((puck, window))
            _cast_shadow(stage, image, window, puck, tip)
    for puck, window in placed:
        _draw_body(stage, image, window, puck)


def exposed(scene, backdrop, running, exposure_s):
    """A new picture of the backdrop with the streaks of some pieces, each given with its velocity."""
    picture = backdrop.copy()
    streak_mm = exposure_s * max((math.hypot(*velocity) for _, velocity in running), default=0)
    for count, lag_s in enumerate(np.linspace(0, exposure_s, 1 + math.ceil(streak_mm / BLUR_STEP_MM)), 1):
        instant = backdrop.copy()
        pieces = [replace(piece, mm=tuple(piece.mm - lag_s * np.array(velocity))) for piece, velocity in running]
        draw_pucks(scene.stage, instant, [scene.puck(piece) for piece in pieces])
        picture = cv2.addWeighted(picture, 1 - 1 / count, instant, 1 / count, 0)
    return picture


def _cast_shadow(stage, image, window, puck, tip):
    x, y = stage.plane(puck.base_mm, window)
    cast = np.clip(0.5 - shapes.capsule(puck.mm, tip, puck.radius_mm - 1, puck.radius_mm - 1)(x, y) / 4, 0, 1)
    contact = np.clip(1 - shapes.circle(puck.radius_mm - puck.edge_mm, puck.mm)(x, y) / 5, 0, 1) ** 2
    seen = stage.unhidden[window] * (stage.sunken[window] if puck.base_mm < -4 else 1)
    stage.darken(image, window, 1 - seen * (1 - (1 - stage.light.shadow * cast) * (1 - 0.4 * contact)))


def _slices(puck):
    """Each slice's height and radius, and how far its normal points up, from the bottom."""
    edge, core = puck.edge_mm, puck.radius_mm - puck.edge_mm
    lower = [(edge * (1 - math.cos(a)), core + edge * math.sin(a), -math.cos(a)) for a in EDGE_ANGLES]
    steps = math.ceil(4 * puck.height_mm / puck.radius_mm)
    wall = [
        (height, puck.radius_mm, 0.0) for height in np.linspace(edge, puck.height_mm - edge, steps + 1)[1:-1].tolist()
    ]
    return lower + wall + [(puck.height_mm - height, radius, -up) for height, radius, up in reversed(lower)]


def _draw_body(stage, image, window, puck):
    # Work in the puck's own frame, so that a leaner is the same stack of slices.
    angle = math.hypot(*puck.dip)
    low_x, low_y = (puck.dip[0] / angle, puck.dip[1] / angle) if angle else (1.0, 0.0)
    cos, sin = math.cos(angle), math.sin(angle)
    frame = np.array([[low_x * cos, low_y * cos, -sin], [-low_y, low_x, 0], [low_x * sin, low_y * sin, cos]])
    lens_x, lens_y, lens_z = (frame @ (stage.view.position_mm - (*puck.mm, puck.base_mm))).tolist()
    ray_x, ray_y, ray_z = (a * stage.slope_x[window] + b * stage.slope_y[window] - c for a, b, c in frame.tolist())
    slope_x, slope_y = ray_x / -ray_z, ray_y / -ray_z
    lamp_x, lamp_y, lamp_z = (frame @ stage.lamp()).tolist()
    mm_per_px = lens_z * math.sqrt(
        abs(np.linalg.det([[s[0, 1] - s[0, 0], s[1, 0] - s[0, 0]] for s in (slope_x, slope_y)]))
    )

    direct = stage.light.shadow
    coverage, shade = np.zeros_like(slope_x), np.full_like(slope_x, 0.3 * (1 - direct))
    for height, radius, up in _slices(puck):
        x, y = lens_x + slope_x * (lens_z - height), lens_y + slope_y * (lens_z - height)
        out = shapes.length(x, y) + 1e-6
        share = np.clip(0.5 - (out - radius) / mm_per_px, 0, 1)
        if puck.base_mm < 0:
            share *= np.where(puck.base_mm + height * cos - x * sin < 0, stage.sunken[window], 1)
        facing = np.maximum(math.sqrt(1 - up * up) * (x * lamp_x + y * lamp_y) / out + up * lamp_z, 0)
        shade += ((1 - direct) * (0.68 + 0.32 * up) + direct * facing / stage.lamp()[2] - shade) * share
        coverage = np.maximum(coverage, share)
    shade *= 1 - puck.dish * np.clip(0.7 * puck.radius_mm - out, 0, 1) * (1 + (x * lamp_x + y * lamp_y) / 4)
    stage.lay(image, window, coverage * stage.unhidden[window], as_light(puck.rgb) * shade)
