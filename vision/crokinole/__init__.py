"""Reading a crokinole board at rest."""

from vision.crokinole.discs import Colour, Disc, DiscDetections, Place
from vision.crokinole.reader import Reader

__all__ = ["Colour", "Disc", "DiscDetections", "Place", "Reader"]
