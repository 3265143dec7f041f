"""Players' names: when two are the same person's, and how one is changed."""

from __future__ import annotations

import unicodedata

# Holds a seat for someone who is not a player, so that their partner keeps the second seat.
GUEST = "Guest"


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_player_name(name: str) -> bool:
    return name_key(name) not in ("", name_key(GUEST))


def renamed(side: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    """One side's names, with `old` changed to `new`, or taken off if `new` is empty."""
    names = [(new or GUEST) if name_key(name) == name_key(old) else name for name in side]
    if names != list(side) and not any(map(is_player_name, names)):
        return ()
    return tuple(names)
