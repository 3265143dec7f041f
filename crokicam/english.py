"""Counts, lists and ranks in words."""

from __future__ import annotations

from collections.abc import Sequence

LONGEST_LIST = 6


def counted(count: int, noun: str) -> str:
    """Return the count with its noun, such as "1 match" or "2 matches"."""
    ending = "" if count == 1 else "es" if noun.endswith("ch") else "s"
    return f"{count:,} {noun}{ending}"


def listed(items: Sequence[str]) -> str:
    """Join items as in "A, B and C". A long list ends with how many more there are."""
    if len(items) > LONGEST_LIST:
        items = [*items[: LONGEST_LIST - 1], f"{len(items) - LONGEST_LIST + 1} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def ordinal(rank: int) -> str:
    return f"{rank}{'th' if 11 <= rank % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"
