"""Train the network that says whether a patch shows a piece, where exactly, and of what kind.

python -m training.verifier vision/models/crokinole/verifier.onnx tiles.pickle
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from calibration.arrays import Array, Image
from training.canvas import SIZE_MM
from training.optimise import SEED, convolution, export, half_precision, optimise, start
from training.palette import one_of
from training.tables import STRIKER
from training.tiles import Tile
from vision.patches import (
    CENTRE_PATCH_MM,
    HOLE_ZOOM,
    LARGEST_RADIUS_MM,
    PATCH_MM_PER_PX,
    PATCH_PX,
    USUAL_RADIUS_MM,
    Query,
    squeeze_for,
    verifier_inputs,
)

STEPS, BATCH = 12000, 128
PATCHES_PER_TILE = 4
# A patch this near a piece's centre must be accepted, and one this far refused. Between them either will do.
NEAR_MM, FAR_MM = 6.5, 9.5
# The same for the share of the piece that is in sight.
SHOWING, HIDDEN = 0.33, 0.12
# Patches stay this far inside a tile.
INSET_MM = 24.0
# The columns of the answers. NaN is an answer that is not asked for.
PIECE, SUNK, ALONG, ACROSS, RADIUS, KIND = range(6)
Batch = tuple[Tensor, Tensor, Tensor]


class Verifier(nn.Module):
    """Outputs: logits of a piece and of a 20; offset (2); radius; log mean errors (2); logits of carrom kinds (4)."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(3, 32, 2, 4), convolution(32, 48, 2, 2))
        self.middle = convolution(48, 48)
        self.coarse = nn.Sequential(convolution(48, 80, 2, 2), convolution(80, 80), convolution(80, 96, 2, 2))
        self.summary = nn.Linear(96 * (PATCH_PX // 16) ** 2, 160, bias=False)
        self.facts = nn.Linear(8, 160, bias=False)
        self.dense = nn.Sequential(
            nn.BatchNorm1d(160), nn.ReLU(), nn.Linear(160, 128, bias=False), nn.BatchNorm1d(128), nn.ReLU()
        )
        self.head = nn.Linear(128, 11)

    def forward(self, patches: Tensor, facts: Tensor) -> Tensor:
        fine = self.fine(patches)
        features = self.dense(self.summary(self.coarse(fine + self.middle(fine)).flatten(1)) + self.facts(facts))
        with torch.autocast("cpu", enabled=False):
            return self.head(features.float())


def cut_patch(rng: Generator, tile: Tile, picture: Image) -> tuple[Image, list[float], Query] | None:
    """A patch, its answers, and what is asked of it."""
    choice, scale, jitter = rng.random(), rng.uniform(0.93, 1.07), complex(*rng.normal(size=2))
    answers, pieces = [math.nan] * 6, [(complex(x, y), *rest) for x, y, *rest in tile.pieces.tolist()]
    if tile.hole is not None and choice < 0.27:
        x, y, answers[SUNK], radius_mm = tile.hole.tolist()
        place, scale = (
            complex(x, y) + jitter * one_of(rng, 0.3, 0.5, 0.9, 1.2 + 0.3 * tile.lean),
            HOLE_ZOOM * radius_mm / USUAL_RADIUS_MM * scale,
        )
    elif pieces and choice < 0.55:
        centre, radius_mm, *_ = one_of(rng, *pieces)
        scale *= radius_mm / rng.uniform(17, 21) if radius_mm > LARGEST_RADIUS_MM and rng.random() < 0.8 else 1
        place = centre + jitter * one_of(rng, 0.7, 1.5, 3.5) * scale
    elif len(tile.lures) and choice < 0.96:
        place = complex(*tile.lures[rng.integers(len(tile.lures))]) + jitter * one_of(rng, 0.7, 1.5, 3)
        scale *= rng.uniform(1.1, 1.7) if tile.is_carrom and rng.random() < 0.15 else 1
    else:
        place = complex(*rng.uniform(INSET_MM, SIZE_MM - INSET_MM, 2))
    if max(abs(place.real - SIZE_MM / 2), abs(place.imag - SIZE_MM / 2)) > SIZE_MM / 2 - INSET_MM * scale:
        return None

    # From overhead the direction of the lean means little, so the patch may face any way.
    angle = rng.normal(0, 0.04 + 0.03 / (tile.lean + 0.01))
    stretch, flip = math.exp(rng.normal(0, 0.02 + 0.015 * tile.lean)), one_of(rng, -1, 1)
    way = complex(math.cos(angle), math.sin(angle))
    along, across = way * scale * stretch, way * 1j * scale * flip
    corner = place - (along + across) * PATCH_MM_PER_PX * (PATCH_PX - 1) / 2
    columns = (along * PATCH_MM_PER_PX, across * PATCH_MM_PER_PX, corner)
    warp = np.array([[each.real for each in columns], [each.imag for each in columns]])
    warp *= np.array(picture.shape[1::-1])[:, None] / SIZE_MM
    warp[:, 2] -= 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(picture, warp, (PATCH_PX, PATCH_PX), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    if not math.isnan(answers[SUNK]):
        return patch, answers, Query.SUNK

    in_pocket = any(abs(complex(x, y) - place) < radius_mm - 8 for x, y, radius_mm in tile.pockets.tolist())
    answers[PIECE] = math.nan if in_pocket else 0
    if pieces:
        centre, radius_mm, showing, kind, *_ = min(pieces, key=lambda piece: abs(piece[0] - place))
        offset, radius_mm = centre - place, radius_mm / scale
        if abs(offset) < NEAR_MM * scale and showing > SHOWING and 10.5 < radius_mm < LARGEST_RADIUS_MM + 1.5:
            answers = [1, math.nan, (offset / along).real, (offset / across).real, radius_mm - USUAL_RADIUS_MM, kind]
            if kind == STRIKER and scale > 1.1:  # known by its size
                answers[KIND] = math.nan
        elif abs(offset) < FAR_MM * scale and not showing <= HIDDEN:
            answers[PIECE] = math.nan
    outward = place - tile.centre
    is_central = math.hypot(outward.real * squeeze_for(tile.lean), outward.imag) < CENTRE_PATCH_MM + rng.normal(0, 2)
    return patch, answers, Query.PIECE_AT_CENTRE if is_central else Query.PIECE


def batches(rng: Generator, tiles: list[Tile], size: int) -> Iterator[Batch]:
    while True:
        cuts = []
        while len(cuts) < size:
            tile = tiles[rng.integers(len(tiles))]
            picture = tile.picture()
            if not tile.is_carrom and rng.random() < 0.15:
                picture = np.ascontiguousarray(picture[..., rng.permutation(3)])
            for _ in range(PATCHES_PER_TILE * (1 + (len(tile.pieces) > 2))):
                if cut := cut_patch(rng, tile, picture):
                    cuts.append((*cut, tile.lean, tile.is_carrom))
        patches, answers, questions, leans, is_carrom = (np.array(column) for column in zip(*cuts[:size], strict=True))
        inputs, facts = verifier_inputs(patches, leans * np.exp(rng.normal(0, 0.12, size)), is_carrom, questions)
        yield torch.from_numpy(inputs), torch.from_numpy(facts), torch.from_numpy(answers).float()


def losses(outputs: Tensor, answers: Tensor) -> dict[str, Tensor]:
    asked = ~answers.isnan()
    piece, sunk = (
        binary_cross_entropy_with_logits(outputs[asked[:, n], n], answers[asked[:, n], n], reduction="sum") / len(asked)
        for n in (PIECE, SUNK)
    )
    placed, truth = outputs[asked[:, ALONG]], answers[asked[:, ALONG]]
    misses_mm = (placed[:, ALONG : RADIUS + 1] - truth[:, ALONG : RADIUS + 1]).abs()
    kinds = cross_entropy(outputs[asked[:, KIND], 7:], answers[asked[:, KIND], KIND].long(), reduction="sum")
    return {
        "piece": 5 * piece,
        "sunk": 5 * sunk,
        "centre": 0.8 * misses_mm[:, :2].mean(),
        "radius": 0.4 * misses_mm[:, 2].mean(),
        "error": 0.15 * (misses_mm[:, :2].detach() * torch.exp(-placed[:, 5:7]) + placed[:, 5:7]).mean(),
        "kind": 2.5 * kinds / len(asked),
    }


def calibrate(network: Verifier, held_out: Iterator[Batch]) -> None:
    """Scale each logit by the temperature that fits unseen tiles best, and print how far it can then be trusted."""
    with torch.no_grad():
        drawn = [next(held_out) for _ in range(40)]
        outputs = torch.cat([network(patches, facts) for patches, facts, _ in drawn])
        answers = torch.cat([answers for *_, answers in drawn])
        for name, rows in (("piece", slice(0, 1)), ("sunk", slice(1, 2)), ("kind", slice(7, 11))):
            factor = min(np.arange(0.5, 1.3, 0.02), key=lambda f, name=name: losses(outputs * f, answers)[name].item())
            for values in (network.head.weight, network.head.bias, outputs.T):
                values[rows] *= factor
            print(f"{name}: scaled by {factor:.2f}")
    print({name: round(loss.item(), 3) for name, loss in losses(outputs, answers).items()})
    for name, column in (("piece", PIECE), ("sunk", SUNK)):
        asked = ~answers[:, column].isnan()
        _print_reliability(name, outputs[asked, column].sigmoid().numpy(), answers[asked, column].numpy())


def _print_reliability(name: str, confidences: Array, truths: Array) -> None:
    bands = np.digitize(confidences, (0.02, 0.2, 0.5, 0.8, 0.98))
    for members in (bands == band for band in np.unique(bands)):
        print(f"{name}: {members.sum()} at {confidences[members].mean():.1%}, {truths[members].mean():.1%} true")


def main() -> None:
    tiles, held_out, chosen = start(__doc__, STEPS)
    rng, network = np.random.default_rng(SEED), Verifier()
    stream = batches(rng, tiles, BATCH)

    def losses_of_batch() -> dict[str, Tensor]:
        patches, facts, answers = next(stream)
        with half_precision():
            outputs = network(patches.contiguous(memory_format=torch.channels_last), facts)
        return losses(outputs, answers)

    optimise(network, losses_of_batch, chosen)
    calibrate(network, batches(rng, held_out, 512))
    patches, facts, _ = next(stream)
    export(network, {"patches": patches, "facts": facts}, [0], chosen.output)


if __name__ == "__main__":
    main()
