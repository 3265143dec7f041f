"""Train the network that finds a disc's outline along a ray, on generated scenes.

pip install torch
python -m benchmarks.training.train_rays vision/rays.npz
"""

import argparse
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from benchmarks.training import canvas
from benchmarks.training.tiles import draw_tiles
from calibration.plan import sample
from vision.rays import NORMALS, STEPS_MM, features, outlines_mm

SEED = 11
BATCH = 512
HIDDEN = (128, 96, 48)
# How far off the verifier leaves a centre and a radius.
CENTRE_ERRORS_MM, RADIUS_ERROR_MM = (0.25, 0.6), 0.3


def cut_rays(rng, tile):
    """Features of rays round a wrong guess at each disc, and how far out on each the outline really is."""
    clear = (tile.discs[:, 3] > 0.9) & (np.abs(tile.discs[:, :2] - canvas.SIZE_MM / 2).max(axis=1) < 42)
    if tile.hole is not None and tile.hole[2]:
        clear[0] = False
    discs = tile.discs[clear]
    if not len(discs):
        return None
    leans = np.tile((tile.lean, 0), (len(discs), 1))
    shifts = rng.normal(0, rng.choice(CENTRE_ERRORS_MM), (len(discs), 2))
    growths = rng.normal(0, RADIUS_ERROR_MM, len(discs))
    starts = (discs[:, :2] + shifts)[:, None] + outlines_mm(discs[:, 2] + growths, leans)
    profiles = sample(tile.picture, (starts[:, :, None] + STEPS_MM[:, None] * NORMALS[:, None]) / canvas.MM_PER_PX)
    return features(profiles, leans).astype(np.float16), -(shifts @ NORMALS.T + growths[:, None]).ravel()


def train(tiles, steps):
    torch.manual_seed(SEED)
    rng = np.random.default_rng(SEED)
    cuts = [cut for tile in tiles if (cut := cut_rays(rng, tile))]
    inputs, offsets_mm = (torch.from_numpy(np.concatenate(part)) for part in zip(*cuts, strict=True))
    linears = [nn.Linear(*sizes) for sizes in pairwise((inputs.shape[1], *HIDDEN, 2))]
    network = nn.Sequential(*[layer for linear in linears for layer in (linear, nn.ReLU())][:-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.05)
    for step in range(1, steps + 1):
        chosen = torch.randint(len(inputs), (BATCH,))
        guess_mm, log_error = network(inputs[chosen].float()).T
        miss_mm = (guess_mm - offsets_mm[chosen].float()).abs()
        optimiser.zero_grad()
        (miss_mm * torch.exp(-log_error) + log_error).mean().backward()
        optimiser.step()
        schedule.step()
        if step % 4000 == 0:
            print(step, f"mean error {miss_mm.mean():.3f} mm", flush=True)
    return [torch.vstack([linear.weight.T, linear.bias]).detach().numpy() for linear in linears]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--tiles", type=int, default=40000)
    parser.add_argument("--steps", type=int, default=32000)
    chosen = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    np.savez(chosen.output, *train(draw_tiles(chosen.tiles), chosen.steps))
