"""Running the two small networks. At this size numpy's matrix product is quicker than an inference engine."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from calibration.arrays import Array


@cache
def layers_in(name: str) -> tuple[Array, ...]:
    """Each is a matrix with a column per output, and the biases as its last row."""
    with files("vision").joinpath(name).open("rb") as file, np.load(file) as saved:
        return tuple(saved[key] for key in sorted(saved))


def dense(values: Array, layers: Sequence[Array]) -> Array:
    """A row of outputs per row of values. All layers but the last are rectified."""
    *hidden, last = layers
    for layer in hidden:
        values = _rectified(values @ layer[:-1], layer[-1])
    return np.asarray(values @ last[:-1] + last[-1], float)


def convolved(pictures: Array, layer: Array, kernel_px: int, stride_px: int) -> Array:
    """One rectified convolution, padded by a pixel, of square pictures with their channels last."""
    count, side_px, _, channels = pictures.shape
    padded = np.zeros((count, side_px + 2, side_px + 2, channels), np.float32)
    padded[:, 1:-1, 1:-1] = pictures
    steps = (side_px + 2 - kernel_px) // stride_px + 1
    picture, row, column, channel = padded.strides
    windows: Array = np.ndarray(
        (count, steps, steps, kernel_px, kernel_px * channels),
        np.float32,
        padded,
        strides=(picture, row * stride_px, column * stride_px, row, channel),
    )
    sums = windows.reshape(count * steps * steps, -1) @ layer[:-1]
    # numpy is slow along a short last axis, so a whole row of pixels gets its biases at once.
    biases = layer[-1:].repeat(steps, axis=0).ravel()
    return _rectified(sums.reshape(count * steps, -1), biases).reshape(count, steps, steps, -1)


def _rectified(sums: Array, biases: Array) -> Array:
    sums += biases
    return np.asarray(np.maximum(sums, np.zeros(len(biases), biases.dtype), out=sums))
