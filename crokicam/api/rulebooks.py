"""The rules of both games, under the names that the public API gives them."""

from rules import carrom, crokinole
from rules.settings import RulesError

__all__ = ["RulesError", "carrom", "crokinole"]
