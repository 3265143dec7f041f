"""The two colours, learned from the discs in the picture."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.arrays import Array
from vision.colour import appearance, name_of, to_lab, to_rgb
from vision.crokinole.discs import Colour

# Distances are in `appearance` units. Two groups nearer than this are one colour in different light...
LEAST_APART = 9.0
# ...as are two that are not this many times farther apart than their own discs scatter.
LEAST_SEPARATION = 2.6
# Discs of one set differ by this much, however even the light.
SCATTER_FLOOR = 1.5
# The ditch is in shade, so a colour seen only there must differ by more.
DITCH_APART = 16.0
# The board round a disc is darker in a shadow, but also where it is painted. Each reading is tried.
RELIGHTINGS = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Teams:
    """The colours that were seen, the lighter first: two, one or none."""

    bgr: Array
    scatter: float = SCATTER_FLOOR
    relighting: float = 0.0
    board_level: float = 1.0

    def relit(self, tops: Array, surrounds: Array) -> Array:
        """Colours as they would be under the light that falls on most discs."""
        return _relit(tops, surrounds, self.board_level, self.relighting)

    def distances(self, bgr: Array) -> Array:
        """A row per colour given, a column per team."""
        return np.asarray(np.linalg.norm(appearance(bgr)[:, None] - appearance(self.bgr), axis=-1))

    def colours(self) -> list[Colour]:
        rgbs = [to_rgb(bgr) for bgr in self.bgr]
        names = [name_of(rgb) for rgb in rgbs]
        if len(names) == 2 and names[0] == names[1]:
            names = [f"light {names[0]}", f"dark {names[1]}"]
        return [Colour(name, rgb) for name, rgb in zip(names, rgbs, strict=True)]


def learn_teams(tops: Array, surrounds: Array, ditch: Array) -> Teams:
    """From the tops of the discs on the surface, the board round each, and the tops of those in the ditch."""
    if not len(tops):
        return Teams(_lighter_first(_groups(ditch, DITCH_APART)[0])) if len(ditch) else Teams(np.zeros((0, 3)))
    level = float(np.median(surrounds.mean(axis=1)))
    tries = [(_groups(_relit(tops, surrounds, level, power), LEAST_APART), power) for power in RELIGHTINGS]
    # Had some relighting made the discs all alike, it was light that told them apart.
    (bgr, scatter, apart), power = min(tries, key=lambda t: t[0][2])
    if apart >= LEAST_APART:
        (bgr, scatter, apart), power = max(tries, key=lambda t: t[0][2] / t[0][1])
    strangers = _strangers(ditch, bgr, max(DITCH_APART, 1.3 * apart * (len(bgr) == 2)))
    if len(strangers) >= len(bgr):
        # The ditch shows the other side, so those on the surface are one.
        together = _relit(tops, surrounds, level, power)
        bgr = np.array([np.median(together, axis=0), np.median(strangers, axis=0)])
        scatter = max(scatter, apart / 2)
    return Teams(_lighter_first(bgr), scatter, power, level)


def _relit(tops: Array, surrounds: Array, level: float, power: float) -> Array:
    return np.asarray(tops * np.clip((level + 5) / (surrounds.mean(axis=1, keepdims=True) + 5), 0.6, 1.7) ** power)


def _groups(bgr: Array, least_apart: float) -> tuple[Array, float, float]:
    """One colour or two, how their discs scatter, and how far apart the best two groups are."""
    points, one = appearance(bgr), np.median(bgr, axis=0)[None]
    if len(points) < 2:
        return one, SCATTER_FLOOR, 0.0
    # Two medoids, by trying every pair: no seed, and a stray disc cannot drag a centre.
    gaps = np.linalg.norm(points[:, None] - points, axis=-1)
    pairs = np.array(list(combinations(range(len(points)), 2)))
    first, second = pairs[gaps[pairs].min(axis=1).sum(axis=1).argmin()]
    in_second = gaps[second] < gaps[first]
    if not in_second.any():
        return one, SCATTER_FLOOR, 0.0
    two = np.array([np.median(bgr[~in_second], axis=0), np.median(bgr[in_second], axis=0)])
    centres = appearance(two)
    apart = float(np.linalg.norm(centres[0] - centres[1]))
    scatter = SCATTER_FLOOR + float(np.linalg.norm(points - centres[in_second.astype(int)], axis=1).mean())
    if apart >= least_apart and apart >= LEAST_SEPARATION * scatter:
        return two, scatter, apart
    return one, SCATTER_FLOOR + float(np.linalg.norm(points - appearance(one), axis=1).mean()), apart


def _strangers(ditch: Array, known: Array, apart: float) -> Array:
    """The discs in the ditch that no shade would make from a known colour."""
    shaded = appearance(known[:, None] * np.linspace(0.6, 1.15, 8)[:, None])
    gaps = np.linalg.norm(appearance(ditch)[:, None] - shaded, axis=-1).min(axis=1)
    return np.asarray(ditch[gaps > 0.75 * apart])


def _lighter_first(bgr: Array) -> Array:
    return bgr[np.argsort(-to_lab(bgr)[:, 0])]
