"""The patterns on strikers: stars, lattices, petals, lettering and rings, one over another."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from calibration.arrays import Array
from training import palette as p
from training.canvas import heading, lay, step
from training.palette import one_of


def draw_pattern(rng: Generator, colour: Array, places: Array, top: Array) -> None:
    """Paint the face in `colour`. `places` are complex, in radii from its centre, and `top` is where it shows."""
    places, reach = places * heading(rng), one_of(rng, 1.0, 0.95, rng.uniform(0.55, 0.95))
    inks = [p.pick(rng, (3, p.white), (3, p.black), (2, p.red), (4, p.paint), (1, p.pale_wood)) for _ in range(2)]
    for _ in range(one_of(rng, 1, 1, 2, 2, 3)):
        motif = one_of(rng, _star, _star, _lattice, _lattice, _petals, _lettering, _rings, _swirl)
        coverage = motif(rng, places / reach) * step(reach - np.abs(places), 0.04)
        lay(colour, (coverage * top).astype(np.float32), one_of(rng, inks[0], *inks))
        reach *= rng.uniform(0.5, 1)


def _star(rng: Generator, places: Array) -> Array:
    """Solid or outlined, with a smaller one inside."""
    points, waist = one_of(rng, 4, 5, 6, 8, 8, 10, 12, 16), rng.uniform(0.3, 0.75)
    along = np.abs(np.angle(places) * points / (2 * np.pi) % 1 * 2 - 1)
    share = np.abs(places) / (waist + (1 - waist) * along)
    inner = one_of(rng, 0, rng.uniform(0.4, 0.8))
    return step(np.minimum(1 - share, np.maximum(share - inner, inner * rng.random() - share)), 0.07)


def _lattice(rng: Generator, places: Array) -> Array:
    """A grid, its holes, a chequer or stripes."""
    phases = places * rng.uniform(7, 24)
    across, down = np.cos(phases.real), np.cos(phases.imag)
    waves = one_of(rng, np.maximum(across, down), np.maximum(across, down), across * down, across + down, across)
    return step(one_of(rng, 1, -1) * (waves - rng.uniform(0, 0.6)), 0.6)


def _petals(rng: Generator, places: Array) -> Array:
    waves = np.cos(np.angle(places) * rng.integers(5, 20)) * np.cos(np.abs(places) * rng.uniform(2, 14))
    return step(one_of(rng, waves, np.abs(waves) - 0.35, 0.3 - np.abs(waves)), 0.4)


def _lettering(rng: Generator, places: Array) -> Array:
    """Strokes as fine as a maker's name, round the rim or across the middle."""
    if rng.random() < 0.7:
        along, across = np.angle(places), np.abs(places) - 0.8
    else:
        along, across = places.real, places.imag
    strokes = np.sin(along * rng.uniform(18, 35) + 2 * np.sin(along * 11 + across * 20))
    words = np.cos(along * 2) > rng.uniform(-1, 0.3)
    return np.asarray(step(strokes, 0.8) * step(rng.uniform(0.08, 0.2) - np.abs(across), 0.04) * words)


def _rings(rng: Generator, places: Array) -> Array:
    return step(np.sin(np.abs(places) * rng.uniform(3, 20) + rng.uniform(0, 7)) - rng.uniform(0, 0.7), 0.4)


def _swirl(rng: Generator, places: Array) -> Array:
    return step(np.sin(np.angle(places) * rng.integers(1, 9) + np.abs(places) * rng.uniform(0, 12)), 0.4)
