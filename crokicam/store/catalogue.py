"""Finds the matches on a page of the list, without replaying those before it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from crokicam.match import MatchState
from crokicam.match.events import Names, Practice
from crokicam.match.names import name_key
from crokicam.match.state import Status
from crokicam.store.database import Database
from crokicam.store.naming import outlines
from crokicam.store.players import PlayerStore
from crokicam.store.schemas import IS_OUTLINE_EVENT, IS_PRACTICE_HEADER
from crokicam.store.stamps import STAMPS_QUERY, Stamp

_MAY_BE_PRACTICE = (
    f"SELECT number FROM matches INDEXED BY practice_matches WHERE {IS_PRACTICE_HEADER} UNION"
    f" SELECT match FROM events INDEXED BY outline_events WHERE ({IS_OUTLINE_EVENT})"
    f""" AND instr(record, '"type":"{Practice.type}"')"""
)


class _Facts(NamedTuple):
    """What is known of a match only by replaying it, kept until its stamp changes."""

    stamp: Stamp
    is_practice: bool = False
    can_bring_back: bool = False
    words: str | None = None  # None if it is damaged


class Catalogue:
    """Lists and searches matches by their headers, and replays only those for which a header is not enough."""

    def __init__(self, database: Database, players: PlayerStore, read: Callable[[int], MatchState | None]) -> None:
        self._database, self._players, self._read = database, players, read
        self._facts: dict[int, _Facts] = {}

    def numbers(self, set_aside: bool, search: str, at_most: int | None) -> Iterator[int]:
        """Yield the listed matches, newest first, of which the caller will take `at_most`."""
        doubtful = {number for (number,) in self._database.rows(_MAY_BE_PRACTICE)}
        words = name_key(search).split()
        found = self._found(words) if words else None
        limit = -1 if at_most is None or words else at_most + len(doubtful)
        query = "SELECT number FROM matches ORDER BY started DESC, number DESC LIMIT ?"
        for (number,) in self._database.rows(query, limit):
            if found is not None and number not in found:
                continue
            if number in doubtful or (found and found[number]):
                facts = self._facts_of(number)
                is_hidden = facts.is_practice and not (set_aside and facts.can_bring_back)
                if is_hidden or not (facts.words is None or all(word in facts.words for word in words)):
                    continue
            yield number

    def _found(self, words: list[str]) -> dict[int, bool]:
        """Find the matches that have ever held every word, by number. True marks one whose names have changed since."""
        roster, found = self._players.load(), {}
        for number, outline in outlines(self._database):
            outline.look_up(roster)
            changes = [record for record in outline.records if record.get("type") == Names.type]
            boards = (holder.get("board") or "" for holder in (outline.header, *changes))
            text = _words_of([outline.header.get("game", ""), *boards, *(name for _, name in outline.names())])
            if all(word in text for word in words):
                found[number] = bool(changes)
        return found

    def _facts_of(self, number: int) -> _Facts:
        rows = self._database.rows(f"{STAMPS_QUERY} WHERE number = ?", number)
        stamp = Stamp(*rows[0]) if rows else Stamp("", number, "")
        facts = self._facts.get(number)
        if facts is None or facts.stamp != stamp:
            facts = _Facts(stamp)
            if state := self._read(number):
                words = _words_of([state.game.name, state.board, *state.teams[0].players, *state.teams[1].players])
                facts = _Facts(stamp, state.status is Status.PRACTICE, state.can_bring_back, words)
            self._facts[number] = facts
        return facts


def _words_of(texts: Iterable[object]) -> str:
    return name_key(" ".join(map(str, texts)))
