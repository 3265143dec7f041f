"""The two colours, learned from the discs in the picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, median
from vision.colour import appearance, to_lab, to_rgb, two_typical
from vision.colour_names import names_of
from vision.crokinole.discs import DiscColour


@dataclass(frozen=True)
class TeamParameters:
    """Distances are in `appearance` units."""

    # Two groups nearer than this are one colour in different light...
    least_apart: float = 11.0
    # ...as are two that are not this many times farther apart than their own discs scatter.
    least_separation: float = 2.6
    # No light or grain puts one colour this far from itself.
    surely_apart: float = 20.0
    # Discs of one set differ by this much, however even the light.
    scatter_floor: float = 1.5
    # The ditch is in shade, so a colour seen only there must differ by more, and its discs count for less.
    ditch_apart: float = 16.0
    ditch_weight: float = 0.6
    ditch_gains: tuple[float, ...] = (1.0, 0.9, 1.12, 1.25, 1.4, 1.6)
    # The readings already allow for shade, so what is left of lightness says more than `appearance` gives it.
    relit_lightness_weight: float = 0.77


TEAMS = TeamParameters()
# The board round a disc is darker in a shadow and paler in glare, but also where it is painted. So each disc has
# several readings: (power of the board's darkening to undo, multiple of its glare to take off). The first is plain.
READINGS = np.array([(0, 0), (0.5, 0), (1, 0), (0.5, 0.4), (1, 0.7), (1, 1), (0, 1), (0, 1.8), (0, 3)])
GAMMA = 2.2
# Where both colours get one name and "light" and "dark" would not do.
SHADES = {"white": ["white", "grey"], "black": ["grey", "black"], "natural": ["natural", "brown"]}


@dataclass(frozen=True)
class Teams:
    """The colours that were seen, the lighter first: two, one or none."""

    bgr: Array
    scatter: float = TEAMS.scatter_floor

    def match(self, readings: Array) -> tuple[Array, Array]:
        """Return the (discs, teams) distances, and each disc's reading that is nearest to any team."""
        if not len(self.bgr):
            return np.zeros((len(readings), 0)), readings[:, 0]
        gaps = _gaps(readings, self.bgr)
        return gaps.min(axis=1), readings[np.arange(len(gaps)), gaps.min(axis=2).argmin(axis=1)]

    def colours(self, gain: float) -> list[DiscColour]:
        """Return the teams' colours. They are named as in good light, with the RGB of a picture `gain` times darker."""
        rgbs = [to_rgb(bgr / gain) for bgr in self.bgr]
        names = names_of([to_rgb(bgr) for bgr in self.bgr]) if rgbs else []
        if len(names) == 2 and names[0] == names[1]:
            names = SHADES.get(names[0], [f"light {names[0]}", f"dark {names[1]}"])
        return [DiscColour(name, rgb) for name, rgb in zip(names, rgbs, strict=True)]


def readings_of(tops: Array, surrounds: Array, board: Array) -> Array:
    """Return what each disc's colour might be in the light on most of the `board`, as (discs, READINGS, 3).

    In linear light, reading = (top - multiple * haze) / lit ** power. `haze` is the white that glare has added to the
    board round the disc, and `lit` is how bright that board is against the usual.
    """
    top, surround, usual = ((np.asarray(bgr) / 255) ** GAMMA for bgr in (tops, surrounds, board))
    low, high = usual.argmin(), usual.argmax()
    # Glare is white, so on a coloured board it shows as lost colour, even in a shadow. A grey board only brightens.
    paler = (surround[:, low] * usual[high] - surround[:, high] * usual[low]) / (usual[high] - usual[low] + 0.02)
    haze = np.clip(np.maximum(paler, surround[:, low] - usual[low]), 0, 0.9 * surround.min(axis=1))[:, None]
    lit = (surround.mean(axis=1, keepdims=True) - haze * (READINGS[:, 1] > 0) + 0.003) / (usual.mean() + 0.003)
    gain, glare = np.clip(lit, 0.25, 2) ** -READINGS[:, 0], haze * READINGS[:, 1]
    glare = np.minimum(glare, 0.97 * top.min(axis=1, keepdims=True))
    return np.asarray(255 * ((top[:, None] - glare[..., None]) * gain[..., None]).clip(0, 1) ** (1 / GAMMA))


def ditch_readings(tops: Array) -> Array:
    """Return readings at every depth of shade. The ditch is painted, so its colour says nothing of the light."""
    return np.asarray((tops[:, None] * np.resize(TEAMS.ditch_gains, len(READINGS))[:, None]).clip(0, 255))


def learn_teams(readings: Array, in_ditch: Array) -> Teams:
    """Find the two colours among the discs' readings, or one if the light could explain their difference."""
    if not len(readings):
        return Teams(np.zeros((0, 3)))
    one = _settle(readings, in_ditch, median(readings[:, 0])[None])
    if len(readings) < 2:
        return one
    gaps = _gaps(readings, readings[:, 0]).min(axis=1).T * np.where(in_ditch, TEAMS.ditch_weight, 1)
    two = _settle(readings, in_ditch, readings[list(two_typical(gaps)), 0])
    distances = two.match(readings)[0]
    for team in (0, 1):
        members = _best_lit(distances.argmin(axis=1) == team, in_ditch)
        least_apart = TEAMS.ditch_apart if in_ditch[members].all() else TEAMS.least_apart
        least_apart = np.clip(TEAMS.least_separation * two.scatter, least_apart, TEAMS.surely_apart)
        # If the light could make this group look like the other, they are one.
        if not members.any() or median(distances[members, 1 - team]) < least_apart:
            return one
    return two


def _gaps(readings: Array, bgr: Array) -> Array:
    """Return the distances of readings from colours, as (discs, readings, colours)."""
    seen, colours = (appearance(each, TEAMS.relit_lightness_weight) for each in (readings, bgr))
    return np.asarray(np.linalg.norm(seen[:, :, None] - colours, axis=-1))


def _best_lit(members: Array, in_ditch: Array) -> Array:
    """Keep only the members on the surface, if there are any."""
    return np.asarray(members & ~in_ditch if (members & ~in_ditch).any() else members)


def _settle(readings: Array, in_ditch: Array, bgr: Array) -> Teams:
    """Move each colour to the median of its discs."""
    distances, best = Teams(bgr).match(readings)
    groups = [_best_lit(distances.argmin(axis=1) == team, in_ditch) for team in range(len(bgr))]
    bgr = np.array([median(best[group]) if group.any() else c for group, c in zip(groups, bgr, strict=True)])
    strays = Teams(bgr).match(readings)[0].min(axis=1)[np.any(groups, axis=0)]
    return Teams(_lighter_first(bgr), TEAMS.scatter_floor + float(median(strays) + strays.mean()) / 2)


def _lighter_first(bgr: Array) -> Array:
    return bgr[np.argsort(-to_lab(bgr)[:, 0])]
