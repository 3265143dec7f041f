"""Carrom pieces as the camera reports them."""

from __future__ import annotations

from dataclasses import dataclass

from rules.carrom import Piece as Kind
from vision.detections import Piece

__all__ = ["Coin", "Kind"]


@dataclass(frozen=True)
class Coin(Piece):
    """A coin, the queen or a striker."""

    kind: Kind
