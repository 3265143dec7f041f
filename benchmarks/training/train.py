"""Train the disc verifier on generated scenes.

pip install torch
python -m benchmarks.training.train vision/verifier.npz
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from benchmarks.training import canvas
from benchmarks.training.tiles import draw_tiles
from vision.verifier import CONVOLUTIONS, HOLE_ZOOM, PATCH_MM_PER_PX, PATCH_PX, USUAL_RADIUS_MM, normalise, outputs_of

SEED = 7
BATCH = 128
# A patch this near a disc's centre must be accepted, and one this far refused. Between them either will do.
NEAR_MM, FAR_MM = 6.5, 9.5
CHANNELS = (20, 32, 32, 56)
HIDDEN = (128, 96)


def build():
    layers, channels = [], 3
    for out, (kernel, stride) in zip(CHANNELS, CONVOLUTIONS, strict=True):
        layers += [nn.Conv2d(channels, out, kernel, stride, 1, bias=False), nn.BatchNorm2d(out), nn.ReLU(inplace=True)]
        channels = out
    layers.append(nn.Flatten())
    width = channels * (PATCH_PX // 8) ** 2
    for out in HIDDEN:
        layers += [nn.Linear(width, out, bias=False), nn.BatchNorm1d(out), nn.ReLU(inplace=True)]
        width = out
    return nn.Sequential(*layers, nn.Linear(width, 6))


def cut_patch(rng, tile):
    """A patch and its answers: disc, sunk, offset, radius. NaN is an answer that is not asked for."""
    choice, sunk, scale = rng.random(), np.nan, rng.uniform(0.94, 1.06)
    if tile.hole is not None and choice < 0.25:
        place, sunk = tile.hole[:2] + rng.normal(0, 0.45, 2), tile.hole[2]
        scale = HOLE_ZOOM * tile.hole[3] / USUAL_RADIUS_MM * rng.normal(1, 0.02)
    elif len(tile.discs) and choice < 0.55:
        place = tile.discs[rng.integers(len(tile.discs)), :2] + rng.normal(0, (0.5, 1.5, 3.5)[rng.integers(3)], 2)
    elif len(tile.lures) and choice < 0.95:
        place = tile.lures[rng.integers(len(tile.lures))] + rng.normal(0, (1, 3)[rng.integers(2)], 2)
    else:
        place = canvas.anywhere(rng, 25)
    if place.min() < 20 or place.max() > canvas.SIZE_MM - 20:
        return None
    angle, flip = rng.normal(0, 0.08), (-1, 1)[rng.integers(2)]
    axes = np.array([[np.cos(angle), -np.sin(angle) * flip], [np.sin(angle), np.cos(angle) * flip]]) * scale
    steps = axes * PATCH_MM_PER_PX / canvas.MM_PER_PX
    warp = np.column_stack([steps, place / canvas.MM_PER_PX - steps.sum(axis=1) * (PATCH_PX - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(tile.picture, warp, (PATCH_PX, PATCH_PX), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    answers = [0, sunk, np.nan, np.nan, np.nan]
    # A painted hole can look just like a disc, and it is known by its place, so it is seldom asked about.
    at_hole = tile.hole is not None and np.hypot(*(tile.hole[:2] - place)) < FAR_MM
    if not np.isnan(sunk) or (at_hole and rng.random() < 0.85):
        answers[0] = np.nan
    if len(tile.discs) and np.isnan(sunk):
        gaps = np.hypot(*(tile.discs[:, :2] - place).T)
        x, y, radius_mm, showing = tile.discs[gaps.argmin()]
        if gaps.min() < NEAR_MM and showing > 0.6:
            answers = [1, sunk, *(np.array([x, y]) - place) @ axes / scale**2, radius_mm / scale - USUAL_RADIUS_MM]
        elif gaps.min() < FAR_MM and not showing <= 0.25:
            answers[0] = np.nan
    return (patch[..., rng.permutation(3)] if rng.random() < 0.1 else patch), answers


def as_inputs(patches):
    return torch.from_numpy(normalise(patches)).permute(0, 3, 1, 2)


def draw_batch(rng, tiles, count):
    cuts = []
    while len(cuts) < count:
        if cut := cut_patch(rng, tiles[rng.integers(len(tiles))]):
            cuts.append(cut)
    patches, answers = zip(*cuts, strict=True)
    return as_inputs(np.stack(patches)), torch.tensor(answers, dtype=torch.float32)


def losses(outputs, answers):
    asked = ~answers.isnan()
    disc, sunk = (
        cross_entropy(outputs[asked[:, n], n], answers[asked[:, n], n], reduction="sum") / len(answers) for n in (0, 1)
    )
    placed, truth = outputs[asked[:, 2]], answers[asked[:, 2]]
    miss_mm = (placed[:, 2:4] - truth[:, 2:4]).abs().mean(dim=1)
    doubt = (miss_mm.detach() * torch.exp(-placed[:, 5]) + placed[:, 5]).mean()
    return torch.stack([disc, sunk, miss_mm.mean(), (placed[:, 4] - truth[:, 4]).abs().mean(), doubt])


def train(tiles, steps):
    torch.manual_seed(SEED)
    rng, network = np.random.default_rng(SEED), build().to(memory_format=torch.channels_last)
    held_out = draw_batch(rng, tiles[:500], 4000)
    tiles = tiles[500:]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.08)
    weights = torch.tensor([3.0, 4.0, 1.0, 0.5, 0.1])
    for step in range(1, steps + 1):
        inputs, answers = draw_batch(rng, tiles, BATCH)
        optimiser.zero_grad()
        (losses(network(inputs), answers) @ weights).backward()
        optimiser.step()
        schedule.step()
        if step % 1000 == 0:
            with torch.no_grad():
                figures = losses(network.eval()(held_out[0]), held_out[1])
            print(step, "disc {:.3f}, sunk {:.3f}, centre {:.2f} mm, radius {:.2f} mm".format(*figures), flush=True)
            network.train()
    return network.eval()


def exported(network):
    """The layers as `vision.network` runs them: batch norm folded in, and channels last."""
    matrices, layers = [], list(network)
    for layer, following in zip(layers, [*layers[1:], None], strict=True):
        if isinstance(layer, nn.Conv2d):
            fused = nn.utils.fuse_conv_bn_eval(layer, following)
            weights = fused.weight.permute(0, 2, 3, 1)
        elif isinstance(layer, nn.Linear):
            fused = layer if following is None else nn.utils.fuse_linear_bn_eval(layer, following)
            is_first = len(matrices) == len(CHANNELS)
            weights = fused.weight.unflatten(1, (CHANNELS[-1], -1)).transpose(1, 2) if is_first else fused.weight
        else:
            continue
        matrices.append(torch.vstack([weights.flatten(1).T, fused.bias]).detach().numpy())
    patches = np.random.default_rng(SEED).integers(0, 256, (4, PATCH_PX, PATCH_PX, 3), np.uint8)
    np.testing.assert_allclose(outputs_of(patches, matrices), network(as_inputs(patches)).detach(), atol=1e-3)
    return matrices


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--tiles", type=int, default=40000)
    parser.add_argument("--steps", type=int, default=24000)
    chosen = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    np.savez(chosen.output, *exported(train(draw_tiles(chosen.tiles), chosen.steps)))
