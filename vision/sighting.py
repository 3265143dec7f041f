"""What one look at a board at rest finds, in either game."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

Point = tuple[float, float]
Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class Piece:
    """A disc, coin or striker."""

    mm: Point  # the centre of its base
    radius_mm: float  # of its outline
    px: Point  # its centre in the picture
    radius_px: float
    rgb: Rgb  # as it would look under the light that falls on most of the board
    uncertainty_mm: float  # covers about 95% of the errors in its distance from a line


@dataclass(frozen=True)
class Doubt:
    """Something that the user should check. A doubt about the whole picture has no place."""

    kind: str
    message: str
    mm: Point | None = None
    radius_mm: float | None = None


PieceT = TypeVar("PieceT", bound=Piece, covariant=True)


@dataclass(frozen=True)
class Sighting(Generic[PieceT]):
    pieces: tuple[PieceT, ...]
    doubts: tuple[Doubt, ...] = ()
