"""Crokinole's flags for scoring photos."""

from __future__ import annotations

import re

from crokicam.games.flag import PhotoFlag


def lifted_twenties(text: str) -> list[int] | dict[str, int]:
    if both := re.fullmatch(r"\s*([0-9]{1,4})\s*[-,:\s]\s*([0-9]{1,4})\s*", text):
        return [int(both[1]), int(both[2])]
    named = [re.fullmatch(r"\s*([^\W\d][^=:]*?)\s*[=:]\s*([0-9]{1,4})\s*", part) for part in text.split(",")]
    counts = {found[1].casefold(): int(found[2]) for found in named if found}
    if len(counts) < len(named):
        raise ValueError("write red=2,black=1, or 2,1 with the lighter colour first.")
    return counts


PHOTO_FLAGS = (
    PhotoFlag(
        "--twenties",
        "twenties",
        "red=2,black=1",
        "20s already lifted out: by colour, or as 2,1 with the lighter colour first.",
        lifted_twenties,
        is_per_round=True,
    ),
    PhotoFlag(
        "--edge-inset",
        "edge_inset_mm",
        "MM",
        "How far a disc's bottom edge lies inside its outline, if not 1.5.",
        float,
    ),
)
