"""The rules of carrom."""

from rules.carrom.board import Board, Piece, Queen
from rules.carrom.settings import CASUAL, TOURNAMENT, Rules
from rules.carrom.stroke import Foul, Ruling, Stroke, rule_on, technical_foul

__all__ = [
    "CASUAL",
    "TOURNAMENT",
    "Board",
    "Foul",
    "Piece",
    "Queen",
    "Rules",
    "Ruling",
    "Stroke",
    "rule_on",
    "technical_foul",
]
