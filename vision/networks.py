"""Runs the networks in `vision/models`. They are trained on generated scenes alone, by `training/`."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from calibration.arrays import Array

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


@dataclass(frozen=True)
class GameNetworks:
    """The scanner and the verifier that a game's pieces are found with."""

    folder: str  # in `vision/models`
    game_code: float  # their input for the game, as they were given it in training


def run(network: str, **inputs: Array) -> Array:
    """Run a network, named by its path in `vision/models` without the suffix."""
    return np.asarray(_session(network).run(None, inputs)[0])


@cache
def _session(network: str) -> InferenceSession:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # The networks are too small to gain from threads, and photos are shared out among processes.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # the number of patches differs from call to call
    options.enable_cpu_mem_arena = False  # or each network would keep its own peak of memory
    options.log_severity_level = 3  # errors only
    model = files("vision").joinpath("models", *f"{network}.onnx".split("/")).read_bytes()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
