"""Train the network that finds a disc's outline along a ray.

python -m training.rays vision/models/rays.onnx tiles.pickle
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from calibration.arrays import Array
from calibration.plan import sample
from training.canvas import SIZE_MM
from training.optimise import SEED, export, optimise, start
from training.tiles import Tile
from vision.patches import MID_HEIGHT_MM, squeeze_for
from vision.rays import NORMALS, RAYS, STEEPEST_LEAN, STEPS_MM, features, outlines_mm

STEPS, BATCH = 8000, 1024
HIDDEN = (128, 96, 48)
# How far off the verifier leaves a centre and a radius.
CENTRE_ERRORS_MM, RADIUS_ERROR_MM = (0.25, 0.6), 0.3
RAYS_KEPT = 12


class Rays(nn.Module):
    """Outputs: how far out along the ray the outline lies, and the log of the mean error to expect."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(*(nn.Sequential(nn.Linear(*n), nn.ReLU()) for n in pairwise((inputs, *HIDDEN))))
        self.head = nn.Linear(HIDDEN[-1], 2)

    def forward(self, rays: Tensor) -> Tensor:
        return self.head(self.hidden(rays))


def cut_rays(rng: Generator, tile: Tile) -> tuple[Array, Array] | None:
    """Features of rays round a wrong guess at each disc, and how far out on each the outline really is."""
    _, _, radii_mm, showing, _, heights_mm, stands = tile.pieces.T
    inside = np.abs(tile.pieces[:, :2] - SIZE_MM / 2).max(axis=1, initial=0) < SIZE_MM / 2 - radii_mm - 8
    clear = np.flatnonzero((showing > 0.8) & (stands > 0) & inside)
    if tile.is_carrom or tile.lean > STEEPEST_LEAN or not len(clear):
        return None
    leans, squeeze = np.tile((tile.lean, 0), (len(clear), 1)), (float(squeeze_for(tile.lean)), 1)
    middles_mm = tile.pieces[clear, :2] * squeeze + leans * (heights_mm[clear, None] / 2 - MID_HEIGHT_MM)
    shifts = rng.normal(0, rng.choice(CENTRE_ERRORS_MM), (len(clear), 2))
    growths = rng.normal(0, RADIUS_ERROR_MM, len(clear))
    # The outline of a wall of the usual height, and of this disc's own.
    starts = (middles_mm + shifts)[:, None] + outlines_mm(radii_mm[clear] + growths, leans)
    taller = (heights_mm[clear, None] / 2 - MID_HEIGHT_MM) * np.abs(leans @ NORMALS.T)
    picture = tile.picture()
    points_mm = (starts[:, :, None] + STEPS_MM[:, None] * NORMALS[:, None]) / squeeze
    rows = features(sample(picture, points_mm * picture.shape[1::-1] / SIZE_MM - 0.5), leans)
    kept = rng.permutation(len(clear) * RAYS)[: len(clear) * RAYS_KEPT]
    return rows[kept].astype(np.float16), (taller - shifts @ NORMALS.T - growths[:, None]).ravel()[kept]


def main() -> None:
    tiles, _, chosen = start(__doc__, STEPS)
    rng = np.random.default_rng(SEED)
    cuts = [cut for tile in tiles if (cut := cut_rays(rng, tile))]
    rays, offsets_mm = (torch.from_numpy(np.concatenate(part)) for part in zip(*cuts, strict=True))
    network = Rays(rays.shape[1])

    def losses_of_batch() -> dict[str, Tensor]:
        rows = torch.randint(len(rays), (BATCH,))
        guesses_mm, log_errors = network(rays[rows].float()).T
        misses_mm = (guesses_mm - offsets_mm[rows].float()).abs()
        return {"outline": (misses_mm * torch.exp(-log_errors) + log_errors).mean()}

    optimise(network, losses_of_batch, chosen)
    export(network, {"rays": rays[:2].float()}, [0], chosen.output)


if __name__ == "__main__":
    main()
