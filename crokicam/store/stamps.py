"""How a cache learns which matches have changed, without reading them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

# A record begins with its number and its time, which with its length tell it from any that a restore puts there.
_RECORD_STAMP = "length(record) || substr(record, 1, 80)"
_NUMBER_AND_TIME = re.compile(r'"seq":\d+,"at":"[^"]*"')
STAMPS_QUERY = (
    "SELECT id, number, coalesce((SELECT max(change) FROM links WHERE match = number), 0) || ' ' ||"
    f" coalesce((SELECT {_RECORD_STAMP} FROM events WHERE match = number ORDER BY seq DESC LIMIT 1), '') FROM matches"
)
CHANGED_QUERY = (
    "SELECT number FROM matches WHERE number > ? UNION ALL SELECT match FROM events NOT INDEXED WHERE rowid > ?"
    " UNION ALL SELECT match FROM links WHERE change > ?"
)
_MARK_OF = (
    "SELECT match_number, (SELECT id FROM matches WHERE number = match_number),"
    " (SELECT count(*) FROM matches WHERE number <= match_number),"
    f" event_number, (SELECT {_RECORD_STAMP} FROM events WHERE rowid = event_number),"
    " change_number, (SELECT substr(change, 1, 40) FROM player_changes WHERE number = change_number)"
    " FROM (SELECT {} AS match_number, {} AS event_number, {} AS change_number)"
)
MARK_AT_QUERY = _MARK_OF.format("?", "?", "?")
MARK_QUERY = _MARK_OF.format(
    "(SELECT coalesce(max(number), 0) FROM matches)",
    "(SELECT coalesce(max(rowid), 0) FROM events)",
    "(SELECT coalesce(max(number), 0) FROM player_changes)",
)


@dataclass(frozen=True)
class LogMark:
    """How far the log had got. A log that has only grown since still has these rows in these places."""

    last_match: int = 0
    last_match_id: str | None = None
    matches: int = 0
    last_event: int = 0
    last_event_stamp: str | None = None
    last_change: int = 0  # to the list of players
    last_change_stamp: str | None = None

    @property
    def places(self) -> tuple[int, int, int]:
        return self.last_match, self.last_event, self.last_change


class Stamp(NamedTuple):
    """A match's id and place, with a text that changes whenever the match does."""

    id: str
    number: int  # the match's place in the log
    last_record: str  # the number of the last change to one of its players, a space, and a stamp of its last record

    @property
    def of_events(self) -> str:
        """The part that changes with the match's events, and not with its players."""
        return self.last_record.partition(" ")[2]

    def ends_as(self, other: Stamp) -> bool:
        """Whether both last records have the same number and time. A backup may have changed the names in them."""
        return _NUMBER_AND_TIME.findall(self.last_record) == _NUMBER_AND_TIME.findall(other.last_record)


@dataclass(frozen=True)
class Stamps:
    mark: LogMark
    matches: list[Stamp]
    is_whole: bool  # they are of every match, so one that is not among them is gone
