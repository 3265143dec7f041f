"""What lies on a carrom board."""

from vision.carrom.coins import Coin, Kind
from vision.carrom.reader import Reader

__all__ = ["Coin", "Kind", "Reader"]
