"""Reading a crokinole board at rest."""

from vision.crokinole.discs import DetectedDisc, DiscColour, DiscDetections, Place
from vision.crokinole.reader import Reader

__all__ = ["DetectedDisc", "DiscColour", "DiscDetections", "Place", "Reader"]
