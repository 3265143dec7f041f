"""Undo in any append-only log: an entry takes back an earlier one, and can itself be taken back."""

from __future__ import annotations

from collections.abc import Iterable


def taken_back(undos: Iterable[tuple[int, int]]) -> set[int]:
    """Return the numbers of the entries that are undone. Each undo is (its number, the number that it takes back)."""
    undone: set[int] = set()
    for number, target in sorted(undos, reverse=True):
        if number not in undone:
            undone.add(target)
    return undone
