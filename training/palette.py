"""The colours that boards, pieces and people come in, as linear BGR shaped to broadcast over a picture's planes."""

from __future__ import annotations

import colorsys
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from calibration.arrays import Array

T = TypeVar("T")
Palette = Callable[[Generator], Array]


def one_of(rng: Generator, *options: T) -> T:
    return options[int(rng.random() * len(options))]


def pick(rng: Generator, *weighted: tuple[int, Palette]) -> Array:
    """A colour from one of several (weight, palette) pairs."""
    return one_of(rng, *(palette for weight, palette in weighted for _ in range(weight)))(rng)


def from_hsv(hue: float, saturation: float, value: float) -> Array:
    srgb = np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)
    return np.asarray(srgb[:, None, None] ** 2.2 + 0.002)


def near(rng: Generator, colour: Array, darkest: float, lightest: float, tint: float = 0.1) -> Array:
    """A shade of a colour, slightly tinted."""
    shade = colour * rng.uniform(darkest, lightest) * rng.uniform(1 - tint, 1 + tint, (3, 1, 1))
    return np.asarray(np.minimum(shade, 0.95), np.float32)


def wood(rng: Generator) -> Array:
    return from_hsv(rng.uniform(0.05, 0.14), rng.uniform(0.12, 0.8), rng.uniform(0.5, 0.97))


def pale_wood(rng: Generator) -> Array:
    return from_hsv(rng.uniform(0.06, 0.15), rng.uniform(0.12, 0.52), rng.uniform(0.72, 0.97))


def brown(rng: Generator) -> Array:
    return from_hsv(rng.uniform(0.025, 0.09), rng.uniform(0.3, 0.75), rng.uniform(0.2, 0.46))


def tan(rng: Generator) -> Array:
    """Oiled or handled boxwood, from orange to mid-brown."""
    return from_hsv(rng.uniform(0.045, 0.115), rng.uniform(0.28, 0.72), rng.uniform(0.48, 0.85))


def grey(rng: Generator) -> Array:
    """Black that mirrors a lamp."""
    return from_hsv(rng.random(), rng.uniform(0, 0.14), rng.uniform(0.25, 0.52))


def faded_red(rng: Generator) -> Array:
    """Maroon or magenta that mirrors a lamp."""
    return from_hsv(rng.uniform(-0.13, -0.005), rng.uniform(0.35, 0.8), rng.uniform(0.36, 0.7))


def paint(rng: Generator) -> Array:
    return from_hsv(rng.random(), rng.uniform(0.3, 0.95), rng.uniform(0.25, 0.95))


def cool_paint(rng: Generator) -> Array:
    """Yellow through green to violet: any paint that no carrom coin has."""
    return from_hsv(rng.uniform(0.14, 0.75), rng.uniform(0.45, 0.95), rng.uniform(0.4, 0.95))


def black(rng: Generator) -> Array:
    return from_hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.05, 0.28))


def slate(rng: Generator) -> Array:
    """Black under a dusty or glossy finish."""
    return from_hsv(rng.uniform(0.53, 0.66), rng.uniform(0, 0.35), rng.uniform(0.2, 0.4))


def white(rng: Generator) -> Array:
    return from_hsv(one_of(rng, 0.1, 0.14, 0.14, 0.58), rng.uniform(0, 0.17), rng.uniform(0.75, 0.98))


def red(rng: Generator) -> Array:
    return from_hsv(rng.uniform(-0.06, 0.03), rng.uniform(0.58, 0.95), rng.uniform(0.4, 0.92))


def pink(rng: Generator) -> Array:
    return from_hsv(rng.uniform(-0.12, -0.01), rng.uniform(0.35, 0.7), rng.uniform(0.55, 0.95))


def maroon(rng: Generator) -> Array:
    return from_hsv(rng.uniform(-0.14, -0.01), rng.uniform(0.65, 0.95), rng.uniform(0.24, 0.45))


def skin(rng: Generator) -> Array:
    return from_hsv(rng.uniform(-0.02, 0.085), rng.uniform(0.18, 0.6), rng.uniform(0.3, 0.97))


def anything(rng: Generator) -> Array:
    return pick(rng, (3, paint), (3, black), (2, white), (1, wood), (1, slate))
