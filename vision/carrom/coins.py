"""Carrom pieces as the camera reports them."""

from __future__ import annotations

from dataclasses import dataclass

from rules.carrom import Piece as Kind
from vision.detections import DetectedPiece

__all__ = ["DetectedCoin", "Kind"]


@dataclass(frozen=True)
class DetectedCoin(DetectedPiece):
    """A coin, the queen or a striker."""

    kind: Kind

    @property
    def kind_name(self) -> str:
        return self.kind.value
