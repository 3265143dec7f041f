"""The match log: every kept match, as its events."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.home import data_folder
from crokicam.match import Match, MatchState, Record
from crokicam.match.events import RenamePlayer
from crokicam.match.header import Header
from crokicam.match.state import Status
from crokicam.match.values import checked, utc_text
from crokicam.store.database import Database
from crokicam.store.journal import Journal
from crokicam.store.schemas import MATCHES
from crokicam.store.stamps import CHANGED_QUERY, MARK_AT_QUERY, MARK_QUERY, STAMPS_QUERY, LogMark, Stamp, Stamps

FILE_NAME = "matches.db"
# Matches are listed this many at a time, so that the log is never held for long.
PAGE = 50
# `live` is 0 for a match that was never on this table, and highest for the last that was.
_NEXT_LIVE = "(SELECT coalesce(max(live), 0) + 1 FROM matches)"


@dataclass(frozen=True)
class Unreadable:
    """A stored match that is damaged, with as much as is known of it."""

    id: str
    started: str
    header: Header | None
    error: CrokicamError

    @classmethod
    def of(cls, id: str, started: str, header: str, error: CrokicamError) -> Unreadable:
        try:
            return cls(id, started, Header.model_validate_json(header), error)
        except ValueError:
            return cls(id, started, None, error)


@dataclass(frozen=True)
class Tail:
    """Part of one match's log, as the JSON texts that are stored."""

    header: str
    version: int  # how many events it has in all
    records: list[str]


def match_from_json(header: object, records: Sequence[object]) -> Match:
    """A match of whichever game its header names."""
    game = game_named(checked(Header, header, "Match", "bad_match").game)
    return Match.from_json(game.match, header, records)


class MatchStore:
    """The file is made when the first match is kept. Any thread may use a store, and several programs one file."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = data_folder(folder) / FILE_NAME
        self.database = Database(self.path, MATCHES)
        self._events = Journal(self.database, "events", ("match", "seq", "record"), "match")
        self._rows = self.database.rows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def keep(self, match: Match, live: bool = False) -> Match:
        """Store a match. From now on each event is on the disk before it takes effect.

        A `live` match is one played at this table, which `last_live` offers again.
        """
        header = match.header
        with match.lock:
            with self.database.writing() as connection:
                row = connection.execute(
                    f"INSERT OR IGNORE INTO matches (id, started, live, header) VALUES (?, ?, ? * {_NEXT_LIVE}, ?)",
                    (header.id, header.started, live, header.model_dump_json()),
                )
                if not row.rowcount or row.lastrowid is None:
                    raise CrokicamError("already_stored", f"Match {header.id} is already in the log.")
                for record in match.records:
                    self._append(row.lastrowid, record)
            match.commit = partial(self._append, row.lastrowid)
        return match

    def has(self, id: str) -> bool:
        return bool(self._rows("SELECT 1 FROM matches WHERE id = ?", id))

    def load(self, id: str) -> Match:
        """The match with this id, or the only one whose id starts so. Events added to it are stored."""
        start = id.strip().lower()
        query = "SELECT number, id, header FROM matches WHERE id >= ? AND id < ? LIMIT 2"
        rows = self._rows(query, start, start + "~") if re.fullmatch("[0-9a-f-]+", start) else []
        if not rows:
            raise CrokicamError("no_match", f"There is no match {id!r:.60}. `crokicam matches list` shows the ids.")
        if len(rows) > 1:
            raise CrokicamError("ambiguous_match", f"Several matches have ids that start with {start}. Give more.")
        return self._match(*rows[0])

    def tail(self, id: str, after: int, limit: int) -> Tail | None:
        """Up to `limit` of a match's events, from the one that follows `after`. None if there is no such match."""
        query = "SELECT record FROM events WHERE match = (SELECT number FROM matches WHERE id = ?) AND seq > ?"
        records = [record for (record,) in self._rows(f"{query} ORDER BY seq LIMIT ?", id, after, limit)]
        query = "SELECT header, (SELECT count(*) FROM events WHERE match = number) FROM matches WHERE id = ?"
        return next((Tail(header, version, records) for header, version in self._rows(query, id)), None)

    def recent(self, limit: int | None = 20, offset: int = 0) -> list[MatchState]:
        """The newest matches first, less practice and those that cannot be read."""
        states = (each for each in self.listing() if isinstance(each, MatchState))
        return list(islice(states, offset, None if limit is None else offset + limit))

    def listing(self, set_aside: bool = False) -> Iterator[MatchState | Unreadable]:
        """Every match, the newest first. With `set_aside`, also those that can be brought back from practice."""
        query = (
            "SELECT started, number, id, header FROM matches WHERE (started, number) < (?, ?)"
            " ORDER BY started DESC, number DESC LIMIT ?"
        )
        after = ("~", 0)
        while rows := self._rows(query, *after, PAGE):
            after = rows[-1][:2]
            for started, number, id, header in rows:
                try:
                    state = self._match(number, id, header).state
                except CrokicamError as error:
                    if error.kind != "damaged_log":
                        raise
                    yield Unreadable.of(id, started, header, error)
                else:
                    if state.status is not Status.PRACTICE or (set_aside and state.can_bring_back):
                        yield state

    def last_live(self) -> Match | None:
        """The match that was last on this table."""
        rows = self._rows(
            "SELECT number, id, header FROM matches WHERE live > 0 ORDER BY live DESC, number DESC LIMIT 1"
        )
        return self._match(*rows[0]) if rows else None

    def mark_live(self, id: str) -> None:
        """This match is on the table again."""
        with self.database.writing() as connection:
            connection.execute(f"UPDATE matches SET live = {_NEXT_LIVE} WHERE id = ?", (id,))

    def stamps(self, since: LogMark | None = None) -> Stamps:
        """A stamp for each match that has changed since the mark, or for all if the log no longer continues from it."""
        mark = LogMark(*self._rows(MARK_QUERY)[0]) if self._rows("SELECT 1") else LogMark()
        if since and self._rows(MARK_AT_QUERY, since.last_match, since.last_event) == [astuple(since)]:
            rows = self._rows(f"{STAMPS_QUERY} WHERE number IN ({CHANGED_QUERY})", since.last_match, since.last_event)
            return Stamps(mark, [Stamp(*row) for row in rows], is_whole=False)
        return Stamps(mark, [Stamp(*row) for row in self._rows(STAMPS_QUERY)], is_whole=True)

    def note_in_each(self, stamps: Sequence[Stamp], note: RenamePlayer) -> list[Stamp]:
        """Add a note to all of these matches or to none, without reading them. Returns their new stamps."""
        at, new_stamps, stamp_query = utc_text(datetime.now(UTC)), [], f"{STAMPS_QUERY} WHERE number = ?"
        if not stamps:
            return []
        with self.database.writing() as connection:
            for stamp in stamps:
                if connection.execute(stamp_query, (stamp.number,)).fetchone() != stamp:
                    raise CrokicamError("conflict", "Another program has just changed a match. Try again.")
                self._append(stamp.number, Record(self._events.length(stamp.number) + 1, at, note))
                new_stamps.append(Stamp(*connection.execute(stamp_query, (stamp.number,)).fetchone()))
        return new_stamps

    def _match(self, number: int, id: str, header: str) -> Match:
        records = self._events.entries(number)
        try:
            match = match_from_json(json.loads(header), [json.loads(record) for record in records])
        except (ValueError, TypeError, CrokicamError) as error:
            advice = "It is damaged, or was saved by a newer crokicam."
            raise CrokicamError("damaged_log", f"{self.path}: Match {id} cannot be read. {advice} {error}") from None
        match.commit = partial(self._append, number)
        return match

    def _append(self, number: int, record: Record) -> None:
        self._events.append(number, record.seq, json.dumps(record.as_json(), separators=(",", ":")))
