"""Crokinole's own fields in the flat row for vMix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def fields(match: Mapping[str, Any], play: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "colour": [team["colour"] or "" for team in match["teams"]],
        "points": play["points"],
        "twenties": play["twenties"],
        "discs_left": play["shots_left"],
        "hammer": ["Hammer" if play["hammer"] == team else "" for team in (0, 1)],
    }
