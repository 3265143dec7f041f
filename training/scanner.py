"""Train the network that scans a whole plan view for pieces, and for hands and objects that could hide one.

python -m training.scanner vision/models/crokinole/scanner.onnx tiles.pickle
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate

from calibration.arrays import Array, Image
from training.canvas import SIZE_MM
from training.optimise import SEED, convolution, export, half_precision, optimise, start
from training.palette import one_of
from training.tiles import Tile
from training.verifier import HIDDEN, SHOWING
from vision.patches import LOG_LEVELS, SCAN_CELL_PX, SCAN_MM_PER_PX, USUAL_RADIUS_MM, scanner_input

STEPS, BATCH = 13000, 32
VIEW_PX = 72
CELLS = VIEW_PX // SCAN_CELL_PX
# A cell this near a piece's centre must report it, and one this far must not. In cells.
NEAR, FAR = 0.72, 1.15
# The planes of the answers. NaN is an answer that is not asked for.
PIECE, COVER, ALONG, ACROSS, SIZE = range(5)


class Scanner(nn.Module):
    """For each cell: logits of a piece's centre and of cover; the offset to that centre, in cells; its log radius."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(5, 16, 2, 4), convolution(16, 32, 2), convolution(32, 32))
        self.coarse = nn.Sequential(convolution(32, 48, 2), convolution(48, 48))
        self.wide = convolution(48, 48, dilation=2)
        self.back = convolution(48, 32, kernel=1)
        self.merge = convolution(32, 32)
        self.head = nn.Conv2d(32, 5, 1)

    def forward(self, views: Tensor) -> Tensor:
        fine = self.fine(views)
        coarse = self.coarse(fine)
        context = interpolate(self.back(coarse + self.wide(coarse)), scale_factor=2.0)
        return self.head(self.merge(fine + context)).float()


def cut_view(rng: Generator, tile: Tile, picture: Image) -> tuple[Array, Array]:
    """A view of the tile and its answers. A plan has one direction and one squeeze, right only for its centre."""
    angle = rng.uniform(0, 7) if tile.lean < 0.7 else rng.normal(0, 0.15)
    angle = math.pi / 2 * round(angle / (math.pi / 2)) + rng.normal(0, 0.08) if tile.lean < 0.7 else angle
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    stretch = np.exp(rng.normal(0, (0.03 + 0.04 * min(tile.lean, 1.5), 0.03))) * (1, one_of(rng, -1, 1))
    axes = stretch[:, None] * turn * SCAN_MM_PER_PX
    corner_mm = SIZE_MM / 2 + rng.uniform(-5, 5, 2) - axes.sum(axis=1) * VIEW_PX / 2

    def warped(source: Image, step_px: int) -> Image:
        warp = np.column_stack([axes * step_px, corner_mm + axes.sum(axis=1) * step_px / 2])
        warp *= np.array(source.shape[1::-1])[:, None] / SIZE_MM
        warp[:, 2] -= 0.5
        size, flags = (VIEW_PX // step_px,) * 2, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(source, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))

    view = warped(picture, 1)
    # One part of a board can be far from the usual colour of the whole.
    board_levels = LOG_LEVELS[tile.board_bgr] + (rng.normal(0, 0.08) + rng.normal(0, 0.018, 3)) * one_of(rng, 0.5, 1, 3)
    answers = np.full((5, CELLS, CELLS), np.nan, np.float32)
    answers[PIECE], answers[COVER] = 0, warped(tile.cover, SCAN_CELL_PX) / np.float32(255)

    def offsets_to(places_mm: Array) -> Array:
        """From each cell to each place, in cells."""
        cells = (places_mm - corner_mm) @ np.linalg.inv(axes).T / SCAN_CELL_PX - 0.5
        return np.asarray((cells @ (1, 1j))[:, None, None] - (np.arange(CELLS) + 1j * np.arange(CELLS)[:, None]))

    # The hole and the pockets look like pieces, and are known by their places.
    holes_mm = tile.pockets[:, :2] if tile.is_carrom else np.array([(tile.centre.real, tile.centre.imag)])
    answers[PIECE, (np.abs(offsets_to(holes_mm)) < 1.5).any(axis=0)] = np.nan
    if len(tile.pieces):
        offsets = offsets_to(tile.pieces[:, :2])
        nearest = np.abs(offsets).argmin(axis=0)
        offset, showing = np.take_along_axis(offsets, nearest[None], 0)[0], tile.pieces[nearest, 3]
        answers[PIECE, (np.abs(offset) < FAR) & ~(showing <= HIDDEN)] = np.nan
        answers[PIECE, (np.abs(offset) < NEAR) & (showing > SHOWING)] = 1
        placed = (np.abs(offset) < FAR) & (showing > SHOWING)
        sizes = np.log(tile.pieces[nearest, 2] / USUAL_RADIUS_MM)
        answers[ALONG:, placed] = offset.real[placed], offset.imag[placed], sizes[placed]
    return scanner_input(view, board_levels.astype(np.float32), tile.is_carrom), answers


def batches(rng: Generator, tiles: list[Tile]) -> Iterator[tuple[Tensor, Tensor]]:
    # Reading shrinks a picture before it takes a plan view, so that fine detail does not alias.
    def shrunk(tile: Tile) -> Image:
        picture, most_px = tile.picture(), round(rng.uniform(1.0, 1.7) * VIEW_PX)
        return cv2.resize(picture, np.minimum(picture.shape[1::-1], most_px).tolist(), interpolation=cv2.INTER_AREA)

    pictures = [shrunk(tile) for tile in tiles]
    while True:
        cuts = [cut_view(rng, tiles[n], pictures[n]) for n in rng.integers(len(tiles), size=BATCH)]
        views, answers = (torch.from_numpy(np.stack(column)) for column in zip(*cuts, strict=True))
        yield views, answers


def losses(outputs: Tensor, answers: Tensor) -> dict[str, Tensor]:
    asked, truth = ~answers.isnan(), answers.nan_to_num()
    surprise = binary_cross_entropy_with_logits(
        outputs[:, :ALONG], truth[:, :ALONG], asked[:, :ALONG].float(), reduction="none"
    )
    misses = ((outputs[:, ALONG:] - truth[:, ALONG:]).abs() * asked[:, ALONG:]).sum(dim=(0, 2, 3)) / asked[
        :, ALONG
    ].sum()
    return {
        "piece": 50 * surprise[:, PIECE].mean(),
        "cover": 8 * surprise[:, COVER].mean(),
        "centre": misses[:2].sum(),
        "size": 2 * misses[2],
    }


def main() -> None:
    tiles, held_out, chosen = start(__doc__, STEPS)
    rng, network = np.random.default_rng(SEED), Scanner()
    with torch.no_grad():
        network.head.weight *= 0.2
        network.head.bias[:ALONG] = -4.0
    stream = batches(rng, tiles)

    def losses_of_batch() -> dict[str, Tensor]:
        views, answers = next(stream)
        with half_precision():
            outputs = network(views.contiguous(memory_format=torch.channels_last))
        return losses(outputs, answers)

    optimise(network, losses_of_batch, chosen)
    stream = batches(rng, held_out)
    views, answers = (torch.cat(column) for column in zip(*(next(stream) for _ in range(40)), strict=True))
    with torch.no_grad():
        print({name: round(loss.item(), 3) for name, loss in losses(network(views), answers).items()})
    export(network, {"views": views[:1]}, [2, 3], chosen.output)


if __name__ == "__main__":
    main()
