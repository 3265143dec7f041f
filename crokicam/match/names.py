"""Players' names: when two are the same person's, how one is changed, and how a stored text refers to a side."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from crokicam.errors import CrokicamError

# Holds a seat for someone who is not a player, so that their partner keeps the second seat.
GUEST = "Guest"
_MENTION = re.compile(r"\{side ([01])\}")


def mention(team: int) -> str:
    """Return a token for a side, to store in a question. Views replace it with the side's present name."""
    return f"{{side {team}}}"


def with_names(text: str, names: Sequence[str]) -> str:
    """Replace each mention in a text with that side's name."""
    return _MENTION.sub(lambda found: names[int(found[1])], text)


def namesake_in(players: Sequence[Sequence[str]]) -> str | None:
    """Return a name that two of these players share, if there is one."""
    names = [name for side in players for name in side if is_player_name(name)]
    keys = [name_key(name) for name in names]
    return next((name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1), None)


def check_distinct(players: Sequence[Sequence[str]]) -> None:
    """Refuse two players of one name, as they would be one person in the statistics."""
    if name := namesake_in(players):
        advice = f"Tell them apart, such as {name} A and {name} B."
        raise CrokicamError("bad_name", f"Two players are called {name}. {advice}")


def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_player_name(name: str) -> bool:
    return name_key(name) not in ("", name_key(GUEST))


def renamed(side: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    """Return one side's names, with `old` changed to `new`, or taken off if `new` is empty."""
    names = [(new or GUEST) if name_key(name) == name_key(old) else name for name in side]
    if names != list(side) and not any(map(is_player_name, names)):
        return ()
    return tuple(names)
