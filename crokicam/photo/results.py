"""What scoring a photo gives, in any game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from calibration.board import Calibration
from calibration.camera import Camera
from vision.detections import Doubt, Point, Rgb


@dataclass(frozen=True)
class PhotoWarning:
    """Something to check by eye. A warning about the whole picture has no place."""

    kind: str
    message: str
    px: Point | None = None
    radius_px: float | None = None
    _summary: str | None = field(default=None, repr=False)

    @property
    def sentence(self) -> str:
        """The words shown to people. Warnings that point at parts of one thing, such as an arm, share them."""
        return self._summary or self.message

    @classmethod
    def of(cls, doubt: Doubt, camera: Camera) -> PhotoWarning:
        """Convert a doubt's place from the board's millimetres to the picture's pixels."""
        if doubt.mm is None or doubt.radius_mm is None:
            return cls(doubt.kind, doubt.message)
        x, y = camera.to_px(doubt.mm)
        radius_px = doubt.radius_mm * float(camera.px_per_mm(doubt.mm))
        return cls(doubt.kind, doubt.message, (float(x), float(y)), radius_px, doubt.summary)

    def to_json(self) -> dict[str, Any]:
        place = {"px": rounded(self.px), "radius_px": round(self.radius_px, 1)} if self.px and self.radius_px else {}
        return {"kind": self.kind, **place, "message": self.message, "summary": self.sentence}


@dataclass(frozen=True)
class Inset:
    """A close call, to show enlarged with the piece's bottom edge drawn in."""

    mm: Point
    base_radius_mm: float
    caption: str
    limit_mm: tuple[Point, ...]  # a stretch of the edge that it must not touch


@dataclass(frozen=True)
class Mark:
    """How to draw one piece."""

    px: Point
    radius_px: float
    label: str
    rgb: Rgb
    faint: bool = False  # out of play
    inset: Inset | None = None


@dataclass(frozen=True)
class Row:
    """One side's line in the table and over the annotated picture."""

    name: str
    rgb: Rgb | None
    points: int
    detail: str


@dataclass(frozen=True, kw_only=True)
class PhotoScore(ABC):
    """One scored photo. Each game adds its `teams` and `discs`."""

    image: str | None = None  # the path as given; None for an array
    game: str
    warnings: tuple[PhotoWarning, ...]
    calibration: Calibration = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """Return what `crokicam score --json` prints."""
        warnings = [warning.to_json() for warning in self.warnings]
        return {"image": self.image, "game": self.game, **self._json(), "warnings": warnings}

    @abstractmethod
    def _json(self) -> dict[str, Any]:
        """Return the game's own keys."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Return a line of the table for each side."""

    @abstractmethod
    def marks(self) -> list[Mark]:
        """Return how to draw each piece."""

    def cautions(self) -> list[str]:
        """Return the warnings' sentences, each once."""
        return list(dict.fromkeys(warning.sentence for warning in self.warnings))

    def notes(self) -> list[str]:
        """Return the sentences to print under the table, before the warnings."""
        return []


def rounded(point: Point, digits: int = 1) -> list[float]:
    return [round(float(value), digits) for value in point]
