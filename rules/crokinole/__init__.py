"""The rules of crokinole."""

from rules.crokinole.value import EDGE_INSET_MM, DiscValue, Line, Rings, base_radius_mm, disc_value

__all__ = ["EDGE_INSET_MM", "DiscValue", "Line", "Rings", "base_radius_mm", "disc_value"]
