"""The training loop and the export that the three networks share."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from training.resuming import resume
from training.tiles import Tile, load_tiles

SEED = 7
# The first tiles are kept out of training, to measure and calibrate on.
HELD_OUT_TILES = 2000
MUON_RATE, ADAM_RATE = 0.006, 0.004
RESUMED_RATE_SHARE = 0.6
WARM_UP_SHARE = 0.03
REPORTS = 20


def start(description: str | None, steps: int) -> tuple[list[Tile], list[Tile], argparse.Namespace]:
    """Parse the arguments and set the seeds. Returns the training tiles, the held-out tiles and the arguments."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("tiles", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--resume", type=Path, metavar="ONNX", help="start from these weights")
    chosen = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    tiles = load_tiles(chosen.tiles)
    return tiles[HELD_OUT_TILES:], tiles[:HELD_OUT_TILES], chosen


def convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, dilation: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel > 2), dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def optimise(network: nn.Module, losses_of_batch: Callable[[], dict[str, Tensor]], chosen: argparse.Namespace) -> None:
    """Minimise the sum of the losses: Muon for the hidden layers' weights, and Adam for the rest."""
    if chosen.resume:
        resume(network, chosen.resume, losses_of_batch)
    steps, share = chosen.steps, RESUMED_RATE_SHARE if chosen.resume else 1
    network.to(memory_format=torch.channels_last).train()
    hidden = [weights for name, weights in network.named_parameters() if weights.ndim > 1 and "head" not in name]
    matrices = [_as_matrix(weights.detach()) for weights in hidden]
    others = [weights for weights in network.parameters() if all(weights is not each for each in hidden)]
    optimisers = [
        torch.optim.Muon(
            matrices, share * MUON_RATE, weight_decay=0.05, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(others, share * ADAM_RATE, weight_decay=0.0, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda n: min((n + 1) / (WARM_UP_SHARE * steps), 1 - n / steps))
        for each in optimisers
    ]
    history = []
    for step in range(1, steps + 1):
        losses = losses_of_batch()
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        for weights, matrix in zip(hidden, matrices, strict=True):
            matrix.grad = _as_matrix(weights.grad)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        history.append([loss.item() for loss in losses.values()])
        if step % (steps // REPORTS) == 0:
            means = ", ".join(f"{name} {mean:.3f}" for name, mean in zip(losses, np.mean(history, axis=0), strict=True))
            print(f"step {step}, {time.process_time():.0f} s: {means}", flush=True)
            history.clear()
    network.eval()


def half_precision() -> torch.autocast:
    """bfloat16 where the processor has it, which about halves the time."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported())


def export(network: nn.Module, inputs: dict[str, Tensor], free_axes: Sequence[int], output: Path) -> None:
    """Write ONNX. `free_axes` of each input may have any length."""
    axes = {name: {axis: f"axis_{axis}" for axis in free_axes} for name in (*inputs, "answers")}
    torch.onnx.export(
        network.to(memory_format=torch.contiguous_format),
        tuple(inputs.values()),
        output,
        input_names=list(inputs),
        output_names=["answers"],
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )


def _as_matrix(weights: Tensor) -> Tensor:
    """A view with a row per output."""
    return (weights.permute(0, 2, 3, 1) if weights.ndim == 4 else weights).reshape(len(weights), -1)
