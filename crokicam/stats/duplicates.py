"""Finds names that may be one person's."""

from __future__ import annotations

import re
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from crokicam.stats.club import shared_night
from crokicam.store.roster import Player

MOST_OFFERED = 20
# In shorter names one letter makes another person: Ann and Dan, Jo and Joe.
LETTERS_FOR_A_SLIP = 5


def likely_duplicates(sql: sqlite3.Connection, players: Sequence[Player]) -> list[tuple[Player, Player]]:
    """Return pairs with like names who have never been in one match or event. The fuller name is second."""
    pairs = (pair for pair in dict.fromkeys(_alike(players)) if not _have_met(sql, *pair))
    return list(islice(pairs, MOST_OFFERED))


def _alike(players: Sequence[Player]) -> Iterator[tuple[Player, Player]]:
    by_sign: defaultdict[str, list[tuple[list[str], Player]]] = defaultdict(list)
    for player in sorted(players, key=lambda each: (len(each.name), not each.name.isascii())):
        words = _words(player.name)
        for sign in _signs(words):
            by_sign[sign].append((words, player))
    for sign, group in by_sign.items():
        for (short, one), (full, other) in combinations(group, 2):
            if not sign.endswith(" ") or _is_short_for(short, full):
                yield one, other


def _words(name: str) -> list[str]:
    letters = (letter for letter in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(letter))
    return re.findall(r"\w+", "".join(letters))


def _signs(words: list[str]) -> set[str]:
    """Return keys that like names share: the words in any order, with a letter left out, or one word and a space."""
    whole = "".join(words)
    slips = (whole[:at] + whole[at + 1 :] for at, letter in enumerate(whole) if letter.isalpha())
    is_long = len(whole) >= LETTERS_FOR_A_SLIP and len(words[-1]) > 1
    return {whole, "".join(sorted(words)), *(slips if is_long else ()), *(f"{word} " for word in words)} - {""}


def _is_short_for(short: list[str], full: list[str]) -> bool:
    """Whether one name abbreviates another, as "Bob", "Bob R." and "B. Roy" do "Bob Roy"."""
    pairs = zip(short, full, strict=False)
    return len(short) <= len(full) and all(b == a or (b.startswith(a) and a.isalpha()) for a, b in pairs)


def _have_met(sql: sqlite3.Connection, one: Player, other: Player) -> bool:
    if shared_night(sql, one.key, other.key):
        return True
    query = """
        SELECT 1 FROM seats AS own INDEXED BY seats_in_matches CROSS JOIN seats AS other
        ON other.key = ? AND other.game = own.game AND other.place = own.place
        WHERE own.key = ? AND own.reference IS NULL LIMIT 1
    """
    return sql.execute(query, (other.key, one.key)).fetchone() is not None
