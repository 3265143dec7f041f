"""Undo in any append-only log: an entry takes back an earlier one, and can itself be taken back."""

from __future__ import annotations

from collections.abc import Iterable


def taken_back(undos: Iterable[tuple[int, int]]) -> set[int]:
    """The numbers of the entries that are not in force, from (number, number that it takes back) of each undo."""
    undone: set[int] = set()
    for number, target in sorted(undos, reverse=True):
        if number not in undone:
            undone.add(target)
    return undone
