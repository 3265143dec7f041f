"""The former name of `vision.detections`, until the last of its importers has moved."""

from vision.detections import Detections as Sighting
from vision.detections import Doubt, Piece, Point, Rgb, where

__all__ = ["Doubt", "Piece", "Point", "Rgb", "Sighting", "where"]
