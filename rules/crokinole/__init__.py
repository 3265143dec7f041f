"""The rules of crokinole."""

from rules.crokinole.settings import CASUAL, TOURNAMENT, Rules
from rules.crokinole.shot import Disc, Foul, Ruling, Shot, rule_on
from rules.crokinole.value import EDGE_INSET_MM, DiscValue, Line, Rings, base_radius_mm, disc_value

__all__ = [
    "CASUAL",
    "EDGE_INSET_MM",
    "TOURNAMENT",
    "Disc",
    "DiscValue",
    "Foul",
    "Line",
    "Rings",
    "Rules",
    "Ruling",
    "Shot",
    "base_radius_mm",
    "disc_value",
    "rule_on",
]
