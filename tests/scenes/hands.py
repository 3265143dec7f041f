"""Hands and cues held over a board."""

from dataclasses import dataclass

import numpy as np

from tests.scenes import shapes
from tests.scenes.stage import as_light

SKIN_TONES = ((240, 200, 180), (224, 172, 140), (190, 135, 100), (140, 92, 64), (84, 56, 42))


@dataclass(frozen=True)
class Hand:
    tip_mm: tuple[float, float]  # of the first finger
    from_degrees: float = 270.0  # where the arm comes from, anticlockwise from the x axis
    skin: tuple[int, int, int] = SKIN_TONES[1]
    sleeve: tuple[int, int, int] | None = (60, 70, 110)
    height_mm: float = 25.0
    ring: bool = False

    def limbs(self):
        """(start, end, start radius, end radius, colour), as (toward the arm, across) from the tip, lowest first."""
        fingers = [((8, 0), (95, 2)), ((30, 21), (95, 21)), ((42, 41), (98, 39)), ((62, 60), (105, 54))]
        limbs = [(tip, knuckle, 8, 10.5, self.skin) for tip, knuckle in fingers]
        limbs += [((62, -32), (140, 2), 9, 16, self.skin), ((118, 25), (160, 25), 42, 33, self.skin)]
        limbs.append(((165, 25), (480, 40), 28, 42, self.skin))
        if self.ring:
            limbs.append(((70, 35), (70, 45), 4, 4, (230, 190, 80)))
        if self.sleeve:
            limbs.append(((250, 29), (480, 40), 42, 52, self.sleeve))
        return limbs


@dataclass(frozen=True)
class Cue:
    tip_mm: tuple[float, float]
    from_degrees: float = 270.0
    rgb: tuple[int, int, int] = (170, 120, 70)
    height_mm: float = 14.0

    def limbs(self):
        return [((5, 0), (480, 0), 5, 9, self.rgb)]


def draw_hand(stage, image, hand):
    """Draw a Hand or a Cue, and its shadow, on a finished picture, in place."""
    frame = np.array([shapes.heading(hand.from_degrees), shapes.heading(hand.from_degrees + 90)])
    fall = np.multiply(stage.light.lean, hand.height_mm)
    parts = []
    for start, end, start_radius, end_radius, rgb in hand.limbs():
        ends = hand.tip_mm + np.array([start, end]) @ frame
        radius = max(start_radius, end_radius)
        if window := stage.window([*ends, *ends + fall], radius + 0.2 * hand.height_mm + 2, (0, hand.height_mm)):
            parts.append((window, shapes.capsule(*ends, start_radius, end_radius), radius, rgb))
    # Parts overlap, so their shadows and their depths are gathered before anything is drawn.
    left, depth = np.ones_like(stage.slope_x), np.zeros_like(stage.slope_x)
    for window, shape, radius, _ in parts:
        left[window] = np.minimum(left[window], stage.shadow(shape, hand.height_mm, window=window))
        depth[window] = np.maximum(depth[window], -shape(*stage.plane(hand.height_mm, window)) / radius)
    for window, *_ in parts:
        stage.darken(image, window, left[window])
        left[window] = 1
    for window, shape, _, rgb in parts:
        roundness = 0.45 + 0.55 * np.sqrt(np.clip(1.6 * depth[window], 0, 1))
        stage.lay(image, window, stage.cover(shape, hand.height_mm, window), as_light(rgb) * roundness)
