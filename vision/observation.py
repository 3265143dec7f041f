"""What the camera saw between two resting boards. It is all that crosses from pixels to the referee.

Everything here is plain, frozen data in millimetres and seconds, so it can be saved, simulated and replayed.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from rules.layout import Layout
from rules.layout import Point as Point
from vision.colour import Rgb as Rgb
from vision.layout import as_complex

Place = Literal["surface", "hole", "leaner", "ditch"]

# An area is a square grid that is centred on the board and holds any game's.
CELL_MM, CELLS = 16.0, 56


@dataclass(frozen=True)
class Area:
    """Part of the board, to about half a cell."""

    cells: str = ""  # one bit a cell in hexadecimal, row by row from the lowest x and y; empty for nowhere

    @classmethod
    def from_grid(cls, grid: Array) -> Area:
        return cls(np.packbits(grid).tobytes().hex() if grid.any() else "")

    @classmethod
    def union(cls, areas: Iterable[Area]) -> Area:
        bits = 0
        for area in areas:
            bits |= int(area.cells or "0", 16)
        return cls(f"{bits:0{CELLS * CELLS // 4}x}" if bits else "")

    def overlap(self, other: Area) -> Area:
        return Area.from_grid(self.grid & other.grid)

    @property
    def grid(self) -> Array:
        bits = np.unpackbits(
            np.frombuffer(bytes.fromhex(self.cells), np.uint8), count=CELLS * CELLS if self.cells else 0
        )
        return bits.reshape(CELLS, CELLS) > 0 if self.cells else np.zeros((CELLS, CELLS), bool)

    @cached_property
    def centres_mm(self) -> Array:
        return np.ascontiguousarray((np.argwhere(self.grid)[:, ::-1] - (CELLS - 1) / 2) * CELL_MM)

    def gap_mm(self, point_mm: ArrayLike) -> float:
        """Return the distance to the nearest cell: zero or less within the area, and infinite if it is empty."""
        if not self.cells:
            return math.inf
        return float(np.abs(as_complex(self.centres_mm) - as_complex(point_mm)).min()) - CELL_MM / math.sqrt(2)


@dataclass(frozen=True)
class RestingPiece:
    """A piece at rest, or something that may be one."""

    mm: Point
    radius_mm: float
    rgb: Rgb
    label: str  # what it looks like: its kind, or the name of its colour where kinds differ only in that
    logit: float  # that it is a piece at all, as a natural logarithm: 0 is even, 3 is twenty to one
    place: Place = "surface"
    jitter_mm: float = 0.1  # one standard deviation between two readings of it
    uncertainty_mm: float = 0.5  # covers about 95% of the errors in its distance from a line
    still_s: float = 0.0  # it has stood here at least this long
    is_hidden: bool = False  # it lay here before a hand covered the place

    @property
    def is_on_board(self) -> bool:
        """Whether it is more likely a piece than not, and is not in the ditch."""
        return self.logit > 0 and self.place != "ditch"


@dataclass(frozen=True)
class RestingBoard:
    """The board at rest."""

    time_s: float
    pieces: tuple[RestingPiece, ...]
    hidden: Area = Area()
    stirring: Area = Area()  # where something moved just before
    rgb: Rgb = (200, 200, 200)  # of the bare surface, which tells how the light has changed


@dataclass(frozen=True)
class Track:
    """Where one piece was seen, as (time_s, x_mm, y_mm). A streak is one point, at its middle.

    A track breaks when its piece is out of sight, and may pass from one piece to another where they meet.
    """

    points: tuple[tuple[float, float, float], ...]
    rgb: Rgb  # at its least blurred

    @cached_property
    def times_s(self) -> Array:
        return np.array(self.points)[:, 0]

    @cached_property
    def path_mm(self) -> Array:
        return np.array(self.points)[:, 1:]


@dataclass(frozen=True)
class Cover:
    """What hands, heads and anything else too large for a piece hid, from this time until the next cover's."""

    time_s: float
    area: Area


@dataclass(frozen=True)
class Gap:
    """Time that was not seen."""

    start_s: float
    end_s: float
    cause: Literal["lost_frames", "no_board"] = "lost_frames"


@dataclass(frozen=True)
class Observation:
    """One observation's `after` is the next one's `before`, so together they leave no time out."""

    layout: Layout
    before: RestingBoard
    after: RestingBoard
    tracks: tuple[Track, ...] = ()
    covers: tuple[Cover, ...] = ()
    gaps: tuple[Gap, ...] = ()
    is_at_rest: bool = True  # False if something still moved when `after` was read
    is_new_view: bool = False  # the board was found anew for `after`, perhaps a quarter turn round
    camera_mm: tuple[float, float, float] = (0.0, 0.0, 900.0)  # where the lens was, with its height last

    @cached_property
    def covered(self) -> Area:
        """All that hands covered at any time."""
        return Area.union([self.before.hidden, self.after.hidden, *(cover.area for cover in self.covers)])

    def slant(self, mm: ArrayLike) -> float:
        """Return the tangent of the angle from straight down at which the camera saw a place."""
        return math.hypot(*np.subtract(mm, self.camera_mm[:2])) / self.camera_mm[2]
