"""Carrom's own fields in the flat row for vMix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def fields(_match: Mapping[str, Any], play: Mapping[str, Any]) -> dict[str, Any]:
    queen = play["queen"]
    return {
        "colour": [colour or "" for colour in play["colours"]],
        # Until the colours are settled nothing has fallen, so either colour's count will do.
        "coins_left": [play["left"][colour or "white"] for colour in play["colours"]],
        "dues": play["dues"],
        "queen": [queen["state"] if queen["team"] == team and queen["state"] != "up" else "" for team in (0, 1)],
    }
