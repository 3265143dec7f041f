"""What the calibration of any game's board takes, gives and fails with."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from rules.layout import Layout


class CalibrationError(Exception):
    """The picture holds no usable board. The message says what to do about it."""

    def __init__(self, kind: Literal["no_board", "partial_board", "bad_points"], message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Hints:
    """What is known besides the picture."""

    focal_px: float | None = None  # from EXIF or the sensor
    camera_height_mm: float | None = None  # from the user
    # Where the game's four `Calibration.handles_mm` are, in order round the board.
    points_px: tuple[tuple[float, float], ...] | None = None
    size_mm: float | None = None  # across the outer line, or the surface if it has none; regulation when None


NO_HINTS = Hints()


@dataclass(frozen=True, eq=False)
class Calibration(ABC):
    """Where a board is in the picture."""

    camera: Camera
    fit_mm: float  # root mean square distance from the printed lines to the fitted ones
    # This view of the bare board, if the user gave one. A refit leaves it behind.
    empty_board_jpeg: bytes | None = field(default=None, kw_only=True, repr=False)

    @property
    @abstractmethod
    def layout(self) -> Layout:
        """The board's plain description, at the sizes that were measured."""

    @property
    @abstractmethod
    def reach_mm(self) -> float:
        """Half the side of a square that holds the board with its surround."""

    @abstractmethod
    def lines_mm(self) -> list[Array]:
        """Return the fitted lines as polylines, to draw over the picture."""

    @abstractmethod
    def handles_mm(self) -> Array:
        """Return the four points that `Hints.points_px` names."""

    def distance_mm(self, other: Calibration) -> float:
        """Return how far from this one another calibration puts the board, in the picture at any size."""
        handles_mm = self.handles_mm()
        moved_mm = self.camera.to_mm(other.camera.resized(self.camera.size_px).to_px(handles_mm)) - handles_mm
        return float(np.linalg.norm(moved_mm, axis=1).max())


CalibrationT = TypeVar("CalibrationT", bound=Calibration)
