"""Going on training a network from its ONNX file."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

# About where training leaves the weights. The optimiser's steps are sized for this.
WEIGHT_SPREAD = 0.11


def resume(network: nn.Module, path: Path, run_a_batch: Callable[[], object]) -> None:
    """Give `network` the exported weights, so that it computes what the file does.

    The export folds each batch norm into its convolution. They are parted again here: the norm takes the mean and the
    spread of the convolution's output on one batch, and gives the same back through its own scale and shift.
    """
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
    network.load_state_dict(stored, strict=False)  # those that kept their names
    # A node is named for the path to its module, as in /fine/fine.0/fine.0.0/Conv.
    weights = {
        node.name.split("/")[-2]: [stored[name] for name in node.input[1:]]
        for node in graph.node
        if node.op_type in ("Conv", "MatMul")
    }
    hooks = []
    with torch.no_grad():
        for name, (weight, *bias) in weights.items():
            layer = network.get_submodule(name)
            if isinstance(layer, nn.Linear):
                layer.weight.copy_(weight.T)
            elif layer.bias is None:
                gains = weight.square().mean(dim=(1, 2, 3)).sqrt() / WEIGHT_SPREAD + 1e-9
                layer.weight.copy_(weight / gains[:, None, None, None])
                norm = network.get_submodule(name.removesuffix("0") + "1")
                hooks.append(norm.register_forward_pre_hook(_unfolding(gains, bias[0])))
        network.eval()
        run_a_batch()
    for hook in hooks:
        hook.remove()


def _unfolding(gains: Tensor, biases: Tensor) -> Callable[[nn.BatchNorm2d, tuple[Tensor]], None]:
    """A hook that makes a batch norm compute `gains * x + biases`, with the statistics of the x that it is given."""

    def hook(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variances, means = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        norm.running_mean.copy_(means)
        norm.running_var.copy_(variances)
        norm.weight.copy_(gains * (variances + norm.eps).sqrt())
        norm.bias.copy_(gains * means + biases)

    return hook
