"""Many shots from one position, compiled by Numba and spread over the cores."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from functools import cache, partial
from operator import attrgetter
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike, NDArray

from crokicam.cores import usable_cores
from crokicam.physics import core
from crokicam.physics.constants import Constants
from crokicam.physics.motion import Slider, body_of, scenery_of
from rules.layout import Layout

Records = NDArray[np.void]

# Starting a thread costs about as much as a few hundred shots.
_SHOTS_A_THREAD = 4000
# No division in the core is by zero, so Python's checks for it are left out.
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
_TYPES = {"float": np.float64, "int": np.int32, "bool": np.bool_}


class Batch:
    """A board, and the sets of constants that shots on it may be played with."""

    def __init__(self, layout: Layout, constants: Sequence[Constants], threads: int | None = None) -> None:
        edge, posts, wells = scenery_of(layout)
        self._layout, self._threads = layout, threads or usable_cores()
        self._scenery = (
            _records(core.Edge, [edge])[0],
            _records(core.Post, posts),
            _records(core.Well, wells),
            _records(Constants, constants),
        )
        self._sets = len(constants)

    def play(
        self,
        lying: Sequence[Slider],
        starts_mm: ArrayLike,
        headings_rad: ArrayLike,
        speeds_mm_s: ArrayLike,
        constants: ArrayLike = 0,
    ) -> Records:
        """Play N shots, each among the same still pieces. `starts_mm` is (N, 2), and the others are (N,) or scalars.

        `constants` numbers the set that each is played with, and wraps round. Returns (N, 1 + len(lying)) records
        with the fields of `core.Rest`, the shot piece first.
        """
        starts = np.asarray(starts_mm, float)
        launches = np.empty(len(starts), _dtype(core.Launch))
        launches["x"], launches["y"] = starts[:, 0], starts[:, 1]
        launches["heading"], launches["speed"] = headings_rad, speeds_mm_s
        launches["constants"] = np.asarray(constants) % self._sets
        pieces = [Slider((0.0, 0.0), kind=self._layout.shot_piece.name), *lying]
        start = _records(core.SlidingBody, [body_of(piece, self._layout) for piece in pieces])
        rests = np.empty((len(launches), len(start)), _dtype(core.Rest))
        play_batch = _compiled()

        def play_part(own_launches: Records, own_rests: Records) -> None:
            play_batch(start, own_launches, *self._scenery, start.copy(), own_rests.reshape(-1))

        parts = min(self._threads, len(launches) // _SHOTS_A_THREAD)
        if parts > 1:
            with ThreadPoolExecutor(parts) as pool:
                list(pool.map(play_part, np.array_split(launches, parts), np.array_split(rests, parts)))
        else:
            play_part(launches, rests)
        return rests


@cache
def _compiled() -> Any:
    for _, function in inspect.getmembers(core, inspect.isfunction):
        if function.__module__ == core.__name__:
            register_jitable(**_OPTIONS)(function)
    compile_batch = partial(numba.njit, core.play_batch, nogil=True, **_OPTIONS)
    try:
        return compile_batch(cache=True)
    except RuntimeError:
        # Numba can write neither beside the code nor in the user's cache folder, so each run compiles afresh.
        return compile_batch()


@cache
def _dtype(kind: type) -> np.dtype[np.void]:
    """The record that has a dataclass's fields."""
    return np.dtype([(field.name, _TYPES[str(field.type)]) for field in fields(kind)], align=True)


def _records(kind: type, values: Sequence[Any]) -> Records:
    dtype = _dtype(kind)
    return np.array(list(map(attrgetter(*dtype.names or ()), values)), dtype)
