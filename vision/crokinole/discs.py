"""Crokinole discs as the camera reports them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from vision.detections import DetectedPiece, Detections, Rgb

# No side has more discs than this in a round.
MOST_DISCS = 12


class Place(StrEnum):
    SURFACE = "surface"
    HOLE = "hole"
    LEANER = "leaner"
    DITCH = "ditch"


@dataclass(frozen=True)
class DetectedDisc(DetectedPiece):
    """A disc. Its `mm` allows for how the printed line beside it strays, so it can be judged against true circles."""

    team: int
    place: Place

    @property
    def place_name(self) -> str:
        return self.place.value


@dataclass(frozen=True)
class DiscColour:
    name: str
    rgb: Rgb


@dataclass(frozen=True)
class DiscDetections(Detections[DetectedDisc]):
    colours: tuple[DiscColour | None, DiscColour | None] = (None, None)  # by team, the lighter first
