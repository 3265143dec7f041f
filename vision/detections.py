"""What one look at a board at rest finds, in any game."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from calibration.camera import Camera
from vision.colour import Rgb as Rgb

Point = tuple[float, float]

# Nearer the centre than this, a direction is no help in finding a place.
NEAR_CENTRE_MM = 40.0


@dataclass(frozen=True)
class DetectedPiece:
    """A piece of any game."""

    mm: Point  # the centre of its base
    radius_mm: float  # of its outline
    px: Point  # its centre in the picture
    radius_px: float
    rgb: Rgb  # as it would look under the light that falls on most of the board
    uncertainty_mm: float  # covers about 95% of the errors in its distance from a line
    # The probability that there is a piece here. It is over a half for every piece that is counted.
    confidence: float = field(default=1.0, kw_only=True)

    @property
    def kind_name(self) -> str | None:
        """Its kind among the layout's pieces, or None where pieces differ only in colour."""
        return None

    @property
    def place_name(self) -> str:
        """How it lies, in the game's word."""
        return "surface"


@dataclass(frozen=True)
class Doubt:
    """Something that the user should check. A doubt about the whole picture has no place."""

    kind: str
    message: str
    mm: Point | None = None
    radius_mm: float | None = None
    # Something wider than a hand takes several doubts to point at. They share this sentence, which tells of them all.
    summary: str | None = None


PieceT = TypeVar("PieceT", bound=DetectedPiece, covariant=True)


@dataclass(frozen=True)
class Detections(Generic[PieceT]):
    """The pieces of the best reading of a board, and what should be checked."""

    pieces: tuple[PieceT, ...]
    doubts: tuple[Doubt, ...] = ()
    # Possible pieces that were left out, for a caller that has other evidence.
    near_misses: tuple[PieceT, ...] = field(default=(), kw_only=True)


def where(camera: Camera, mm: Point) -> str:
    """Describe a place on the board as the picture shows it, such as "at 4 o'clock"."""
    return where_all(camera, [mm])


def where_all(camera: Camera, places_mm: Sequence[Point]) -> str:
    """Describe several places in one phrase, such as "near the centre and at 4, 5 and 6 o'clock"."""
    outer_mm = [mm for mm in places_mm if math.hypot(*mm) >= NEAR_CENTRE_MM]
    phrases = ["near the centre"] if len(outer_mm) < len(places_mm) else []
    if outer_mm:
        *others, last = map(str, sorted({_hour(camera, mm) for mm in outer_mm}))
        phrases.append(f"at {', '.join(others)} and {last} o'clock" if others else f"at {last} o'clock")
    return " and ".join(phrases)


def _hour(camera: Camera, mm: Point) -> int:
    across, down = camera.to_px(mm) - camera.to_px((0, 0))
    return round(math.degrees(math.atan2(across, -down)) / 30) % 12 or 12


def probability(logit: float) -> float:
    """Convert log odds to a probability, 1 / (1 + exp(-logit)), in a form that cannot overflow."""
    return (1 + math.tanh(logit / 2)) / 2
