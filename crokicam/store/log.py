"""The match log: every kept match, as its events."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.home import data_folder
from crokicam.match import Match, MatchState, Record
from crokicam.match.events import Names
from crokicam.match.header import Header
from crokicam.match.values import checked
from crokicam.store.catalogue import Catalogue
from crokicam.store.database import Database
from crokicam.store.journal import Journal
from crokicam.store.naming import MALFORMED, NamedRecords, links_of, outlines
from crokicam.store.players import PlayerStore
from crokicam.store.roster import Roster
from crokicam.store.schemas import MATCHES, MATCHES_FILE
from crokicam.store.stamps import CHANGED_QUERY, MARK_AT_QUERY, MARK_QUERY, STAMPS_QUERY, LogMark, Stamp, Stamps

_NEXT_LIVE = "(SELECT coalesce(max(live), 0) + 1 FROM matches)"


@dataclass(frozen=True)
class Unreadable:
    """A stored match that is damaged, with as much as is known of it."""

    id: str
    started: str
    header: Header | None
    error: CrokicamError

    @classmethod
    def of(cls, id: str, started: str, header: object, error: CrokicamError) -> Unreadable:
        try:
            return cls(id, started, Header.model_validate(header), error)
        except ValueError:
            return cls(id, started, None, error)


@dataclass(frozen=True)
class Tail:
    """Part of one match's log, as the JSON texts that are stored."""

    header: str
    version: int  # how many events it has in all
    records: list[str]


def match_from_json(header: object, records: Iterable[object]) -> Match:
    """Return a match of whichever game its header names."""
    game = game_named(checked(Header, header, "Match", "bad_match").game)
    return Match.from_json(game.match, header, records)


class MatchStore:
    """The match log, whose file is made when the first match is kept. Any thread or program may use it."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = data_folder(folder) / MATCHES_FILE
        self.database = Database(self.path, MATCHES)
        self._events = Journal(self.database, "events", ("match", "seq", "record"), "match")
        self._rows = self.database.rows
        self.players = PlayerStore(self.database)
        self._catalogue = Catalogue(self.database, self.players, self._state_of)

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
                    self._events.append(row.lastrowid, record.seq, _text_of(record.as_json()))
            match.commit = partial(self._append, row.lastrowid, header.id)
        return match

    def has(self, id: str) -> bool:
        return bool(self._rows("SELECT 1 FROM matches WHERE id = ?", id))

    def load(self, id: str) -> Match:
        """Return the match with this id, or the only one whose id starts so. Events added to it are stored."""
        return self._match(*self._row_of(id))

    def look_up_again(self, match: Match, since_s: float) -> None:
        """Give a match that is held open its players' present names, after changes made since that Unix time."""

        def present(sides: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
            return tuple(self.players.renamed_since(side, since_s) for side in sides)

        if self.has(match.state.id):
            stored = self.load(match.state.id)
            match.restate(stored.header, stored.records)
            return
        records = list(match.records)
        for at, record in enumerate(records):
            if isinstance(record.event, Names) and record.event.players:
                records[at] = replace(record, event=record.event.but(players=present(record.event.players)))
        match.restate(match.header.but(players=present(match.header.players)), records)

    def whole_id(self, id: str) -> str:
        """Return the id of the match that `load` would give, even if that is damaged."""
        return self._row_of(id)[1]

    def tail(self, id: str, after: int, limit: int) -> Tail | None:
        """Return up to `limit` of a match's events, from the one that follows `after`.

        None if there is no such match.
        """
        for number, header in self._rows("SELECT number, header FROM matches WHERE id = ?", id):
            if not self._has_changed_names(number):
                return Tail(header, self._events.length(number), self._events.entries(number, after, limit))
            whole = self._looked_up(number, id, header)
            return Tail(_text_of(whole.header), len(whole.records), list(map(_text_of, whole.records[after:][:limit])))
        return None

    def recent(self, limit: int | None = 20, offset: int = 0) -> list[MatchState]:
        """Return the newest matches first, less practice and those that cannot be read."""
        return [each for each in self.listing(offset=offset, limit=limit) if isinstance(each, MatchState)]

    def listing(
        self, set_aside: bool = False, search: str = "", offset: int = 0, limit: int | None = None
    ) -> Iterator[MatchState | Unreadable]:
        """Return the matches, newest first. With `set_aside`, also those that can be brought back from practice.

        Each word of `search` must be part of a player's name, the board's or the game's.
        """
        return filter(None, (self.read(stamp.number) for stamp in self.page(set_aside, search, offset, limit)))

    def page(self, set_aside: bool, search: str, offset: int, limit: int | None) -> Iterator[Stamp]:
        """Yield the stamps of `listing`'s matches, for a caller that remembers what it has read."""
        end = None if limit is None else offset + limit
        for number in islice(self._catalogue.numbers(set_aside, search, end), offset, end):
            yield from (Stamp(*row) for row in self._rows(f"{STAMPS_QUERY} WHERE number = ?", number))

    def read(self, number: int) -> MatchState | Unreadable | None:
        """Return the match at this place in the log, or None if it has been erased."""
        for id, started, header in self._rows("SELECT id, started, header FROM matches WHERE number = ?", number):
            try:
                return self._match(number, id, header).state
            except CrokicamError as error:
                if error.kind != "damaged_log":
                    raise
                return Unreadable.of(id, started, self._present_header(number), error)
        return None

    def count(self) -> int:
        """Return how many matches are listed."""
        return len(self.ids())

    def ids(self, set_aside: bool = False) -> list[str]:
        """Return the ids of `listing`'s matches."""
        ids = dict(self._rows("SELECT number, id FROM matches"))
        return [ids[number] for number in self._catalogue.numbers(set_aside, "", None) if number in ids]

    def last_live(self) -> Match | None:
        """Return the match that was last on this table."""
        id = self.last_live_id()
        return self.load(id) if id else None

    def last_live_id(self) -> str | None:
        query = "SELECT id FROM matches WHERE live > 0 ORDER BY live DESC, number DESC LIMIT 1"
        return next((str(id) for (id,) in self._rows(query)), None)

    def mark_live(self, id: str) -> None:
        """Note that this match is on the table again."""
        with self.database.writing() as connection:
            connection.execute(f"UPDATE matches SET live = {_NEXT_LIVE} WHERE id = ?", (id,))

    def stamps(self, since: LogMark | None = None) -> Stamps:
        """Return a stamp for each match changed since the mark, or for all if the log no longer continues from it."""
        mark = LogMark(*self._rows(MARK_QUERY)[0]) if self._rows("SELECT 1") else LogMark()
        if since and self._rows(MARK_AT_QUERY, *since.places) == [astuple(since)]:
            rows = self._rows(f"{STAMPS_QUERY} WHERE number IN ({CHANGED_QUERY})", *since.places)
            return Stamps(mark, [Stamp(*row) for row in rows], is_whole=False)
        return Stamps(mark, [Stamp(*row) for row in self._rows(STAMPS_QUERY)], is_whole=True)

    def started_with(self, id: str) -> list[str]:
        """Return the ids of the other matches that started at the same moment as this one."""
        query = "SELECT id FROM matches WHERE id != ? AND started = (SELECT started FROM matches WHERE id = ?)"
        return [other for (other,) in self._rows(query, id, id)]

    def erase(self, id: str) -> None:
        """Take the match with this whole id out of the log, for good."""
        with self.database.writing() as connection:
            if id == self.last_live_id():
                # Otherwise a restart would put the match before it back on the table.
                connection.execute("UPDATE matches SET live = 0 WHERE live > 0")
            for (number,) in self._rows("SELECT number FROM matches WHERE id = ?", id):
                self._events.erase(number)
                connection.execute("DELETE FROM links WHERE match = ?", (number,))
                connection.execute("DELETE FROM matches WHERE number = ?", (number,))

    def forget_old_names(self) -> None:
        """Store every name as it is now shown, and drop the players' history. It is for a backup's copy only."""
        with self.database.writing() as connection:
            for number, outline in outlines(self.database):
                if not outline.has_changed_names:
                    continue
                ((id, header),) = self._rows("SELECT id, header FROM matches WHERE number = ?", number)
                try:
                    whole = self._looked_up(number, id, header)
                except CrokicamError:  # one damaged event must not stop a backup
                    whole = outline
                    whole.look_up(self.players.load())
                connection.execute("UPDATE matches SET header = ? WHERE number = ?", (_text_of(whole.header), number))
                texts = [(_text_of(record), number, record.get("seq")) for record in whole.records]
                connection.executemany("UPDATE events SET record = ? WHERE match = ? AND seq = ?", texts)
            connection.execute("DELETE FROM links")
            self.players.forget_history()

    def _row_of(self, id: str) -> tuple[int, str, str]:
        start = id.strip().lower()
        query = "SELECT number, id, header FROM matches WHERE id >= ? AND id < ? LIMIT 2"
        rows = self._rows(query, start, start + "~") if re.fullmatch("[0-9a-f-]+", start) else []
        if not rows:
            raise CrokicamError("no_match", f"There is no match {id!r:.60}. `crokicam matches list` shows the ids.")
        if len(rows) > 1:
            raise CrokicamError("ambiguous_match", f"Several matches have ids that start with {start}. Give more.")
        number, whole_id, header = rows[0]
        return number, whole_id, header

    def _match(self, number: int, id: str, header: str) -> Match:
        if self._has_changed_names(number):
            whole = self._looked_up(number, id, header)
            with self._reading(id):
                match = match_from_json(whole.header, whole.records)
        else:  # one record is parsed at a time, as all of them together are as large as the match itself
            texts = self._events.entries(number)
            with self._reading(id):
                match = match_from_json(json.loads(header), map(json.loads, texts))
        match.commit = partial(self._append, number, id)
        return match

    def _has_changed_names(self, number: int) -> bool:
        return any(outline.has_changed_names for _, outline in outlines(self.database, number))

    def _looked_up(self, number: int, id: str, header: str) -> NamedRecords:
        """Return the whole match as JSON, with its players' present names."""
        texts, links = self._events.entries(number), links_of(self.database, number)
        roster = self.players.load() if links else Roster()
        with self._reading(id):
            whole = NamedRecords(json.loads(header), list(map(json.loads, texts)), links)
            whole.look_up(roster)
        return whole

    @contextmanager
    def _reading(self, id: str) -> Iterator[None]:
        try:
            yield
        except (*MALFORMED, CrokicamError) as error:
            advice = "It is damaged, or was saved by a newer crokicam."
            raise CrokicamError("damaged_log", f"{self.path}: Match {id} cannot be read. {advice} {error}") from None

    def _state_of(self, number: int) -> MatchState | None:
        match = self.read(number)
        return match if isinstance(match, MatchState) else None

    def _present_header(self, number: int) -> object:
        for _, outline in outlines(self.database, number):
            outline.look_up(self.players.load())
            return outline.header
        return None

    def _append(self, number: int, id: str, record: Record) -> None:
        with self.database.writing():
            # A later match may have been given an erased one's number.
            if not self._rows("SELECT 1 FROM matches WHERE number = ? AND id = ?", number, id):
                raise CrokicamError("conflict", "This match has been erased. Start a new one.")
            self._events.append(number, record.seq, _text_of(record.as_json()))


def _text_of(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))
