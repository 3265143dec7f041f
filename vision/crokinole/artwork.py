"""A printed ring of a disc's size, which looks much like a disc of the board's own colour."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.crokinole.board import directions
from calibration.plan import sample
from vision.finder import WORTH_A_LOOK, Finder, Picture, Spot
from vision.verifier import LOG_LEVELS, PATCH_HEIGHT_MM

# A top this near the colour round it, in `appearance` units, may be the board itself.
LIKE_THE_BOARD = 6.0
# How dark an outline is on its palest side, in log levels, and the odds that it adds. A disc has a shadow on one side
# only, and its rounded rim reaches about 0.15. Ink is dark all the way round.
DARKNESS, DARKNESS_ODDS = (0.3, 0.6), (0.0, -10.0)
ACROSS_MM = np.linspace(-6, 6, 17)
RAYS = 20


def doubting_rings(finder: Finder, picture: Picture, spots: list[Spot], contrasts: Array) -> list[Spot]:
    """The spots, with lower odds for those that are bare board inside a dark line."""
    bare = [spot for spot, contrast in zip(spots, contrasts, strict=True) if contrast < LIKE_THE_BOARD]
    if not (bare := [spot for spot in bare if spot.odds > WORTH_A_LOOK / 2]):
        return spots
    points = np.array([spot.mm + (spot.radius_mm + ACROSS_MM)[:, None] * directions(RAYS)[:, None] for spot in bare])
    levels = LOG_LEVELS[sample(picture.image, finder.camera.to_px(points, PATCH_HEIGHT_MM))].mean(axis=-1)
    depths = np.minimum(levels[..., 0], levels[..., -1]) - levels.min(axis=-1)
    more = dict(zip(bare, np.interp(np.sort(depths)[:, RAYS // 5], DARKNESS, DARKNESS_ODDS).tolist(), strict=True))
    return [replace(spot, odds=spot.odds + more[spot]) if more.get(spot) else spot for spot in spots]
