"""The two colours, learned from the discs in the picture."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.arrays import Array
from vision.colour import appearance, name_of, to_lab, to_rgb
from vision.crokinole.discs import Colour

# Distances are in `appearance` units. Two groups nearer than this are one colour in different light...
LEAST_APART = 8.0
# ...as are two that are not this many times farther apart than their own discs scatter.
LEAST_SEPARATION = 2.6
# Discs of one set differ by this much, however even the light.
SCATTER_FLOOR = 1.5
# The ditch is in shade, so a colour seen only there must differ by more.
DITCH_APART = 14.0
# The board round a disc is darker in a shadow and paler in glare, but also where it is painted. So each disc has
# several readings: (power of the board's darkening to undo, multiple of its glare to take off). The first is plain.
READINGS = np.array([(0, 0), (0.5, 0), (1, 0), (0, 0.5), (0, 1), (0, 1.8), (0, 3)])
GAMMA = 2.2


@dataclass(frozen=True)
class Teams:
    """The colours that were seen, the lighter first: two, one or none."""

    bgr: Array
    scatter: float = SCATTER_FLOOR

    def match(self, readings: Array) -> tuple[Array, Array]:
        """Each disc's distance from each team, and its reading that is nearest to any."""
        if not len(self.bgr):
            return np.zeros((len(readings), 0)), readings[:, 0]
        gaps = _gaps(readings, self.bgr)
        return gaps.min(axis=1), readings[np.arange(len(gaps)), gaps.min(axis=2).argmin(axis=1)]

    def colours(self) -> list[Colour]:
        rgbs = [to_rgb(bgr) for bgr in self.bgr]
        names = [name_of(rgb) for rgb in rgbs]
        if len(names) == 2 and names[0] == names[1]:
            names = [f"light {names[0]}", f"dark {names[1]}"]
        return [Colour(name, rgb) for name, rgb in zip(names, rgbs, strict=True)]


def readings_of(tops: Array, surrounds: Array, board: Array) -> Array:
    """What each disc's colour might be under the light that falls on most of the `board`."""
    top, surround, usual = ((np.asarray(bgr) / 255) ** GAMMA for bgr in (tops, surrounds, board))
    gain = np.clip((usual.sum() + 0.01) / (surround.sum(axis=1) + 0.01), 0.5, 4)[:, None] ** READINGS[:, 0]
    glare = np.maximum((surround - usual)[:, usual.argmin()], 0)[:, None] * READINGS[:, 1]
    glare = np.minimum(glare, 0.97 * top.min(axis=1, keepdims=True))
    return np.asarray(255 * ((top[:, None] - glare[..., None]) * gain[..., None]).clip(0, 1) ** (1 / GAMMA))


def learn_teams(readings: Array, ditch: Array) -> Teams:
    """From the readings of the discs on the surface, and the plain colours of those in the ditch."""
    if not len(readings):
        return _groups(ditch[:, None], DITCH_APART) if len(ditch) else Teams(np.zeros((0, 3)))
    teams = _groups(readings, LEAST_APART)
    apart = float(np.linalg.norm(np.ptp(appearance(teams.bgr), axis=0)))
    shaded = (teams.bgr[:, None] * np.linspace(0.55, 1.15, 9)[:, None]).reshape(-1, 3)
    strangers = ditch[_gaps(ditch[:, None], shaded).min(axis=(1, 2)) > max(DITCH_APART, apart)]
    if len(strangers) < len(teams.bgr):
        return teams
    # The ditch shows the other side, so those on the surface are one.
    one = _settle(readings, np.median(readings[:, 0], axis=0)[None])
    return Teams(_lighter_first(np.vstack([one.bgr, np.median(strangers, axis=0)])), one.scatter)


def _gaps(readings: Array, bgr: Array) -> Array:
    """Distances by disc, reading and colour."""
    points = appearance(readings).reshape(*readings.shape[:2], 1, 3)
    return np.asarray(np.linalg.norm(points - appearance(bgr), axis=-1))


def _groups(readings: Array, least_apart: float) -> Teams:
    one = _settle(readings, np.median(readings[:, 0], axis=0)[None])
    if len(readings) < 2:
        return one
    # Two medoids, by trying every pair: no seed, and a stray disc cannot drag a centre.
    gaps = _gaps(readings, readings[:, 0]).min(axis=1).T
    pairs = np.array(list(combinations(range(len(readings)), 2)))
    two = _settle(readings, readings[pairs[gaps[pairs].min(axis=1).sum(axis=1).argmin()], 0])
    distances = two.match(readings)[0]
    sides = distances.argmin(axis=1)
    # Light may explain one group as the other; the nearer of the two ways counts.
    apart = min((np.median(distances[sides == n, 1 - n]) if (sides == n).any() else 0) for n in (0, 1))
    return two if apart >= max(least_apart, LEAST_SEPARATION * two.scatter) else one


def _settle(readings: Array, bgr: Array) -> Teams:
    for _ in range(2):
        distances, best = Teams(bgr).match(readings)
        sides = distances.argmin(axis=1)
        bgr = np.array([np.median(best[sides == n], axis=0) if (sides == n).any() else c for n, c in enumerate(bgr)])
    return Teams(_lighter_first(bgr), SCATTER_FLOOR + float(Teams(bgr).match(readings)[0].min(axis=1).mean()))


def _lighter_first(bgr: Array) -> Array:
    return bgr[np.argsort(-to_lab(bgr)[:, 0])]
