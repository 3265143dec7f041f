"""A printed ring of a disc's size, which looks much like a disc of the board's own colour."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.crokinole.board import directions
from calibration.plan import sample
from vision.finder import Picture, PieceFinder, Spot
from vision.patches import LOG_LEVELS, MID_HEIGHT_MM


@dataclass(frozen=True)
class ArtworkParameters:
    # A top this near the colour round it, in `appearance` units, may be the board itself.
    like_the_board: float = 6.0
    # How dark an outline is on its palest side, in log levels, and the logit that it adds. A disc has a shadow on one
    # side only, and its rounded rim reaches about 0.15. Ink is dark all the way round.
    darkness: tuple[float, float] = (0.3, 0.6)
    darkness_logits: tuple[float, float] = (0.0, -10.0)
    # The outline is looked for this far either side of the rim, on this many rays.
    reach_mm: float = 6.0
    rays: int = 20


RING = ArtworkParameters()


def ring_logits(finder: PieceFinder, picture: Picture, spots: list[Spot], contrasts: Array) -> Array:
    """Return the logit against each spot that looks like bare board inside a dark line."""
    logits, bare = np.zeros(len(spots)), np.flatnonzero(contrasts < RING.like_the_board)
    if len(bare):
        across_mm, rays = np.linspace(-RING.reach_mm, RING.reach_mm, 17), directions(RING.rays)[:, None]
        points_mm = np.array([spots[n].mm + (spots[n].radius_mm + across_mm)[:, None] * rays for n in bare])
        levels = LOG_LEVELS[sample(picture.fine, finder.fine_camera.to_px(points_mm, MID_HEIGHT_MM))].mean(axis=-1)
        depths = np.minimum(levels[..., 0], levels[..., -1]) - levels.min(axis=-1)
        logits[bare] = np.interp(np.sort(depths)[:, RING.rays // 5], RING.darkness, RING.darkness_logits)
    return logits
