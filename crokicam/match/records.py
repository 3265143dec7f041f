"""An event as the log holds it, and which of a log's records are in force."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.match.events import Event, Undo
from crokicam.match.game import MatchGame
from crokicam.match.undo import taken_back
from crokicam.match.values import Id, KeptResult, Loose, Name, checked

KEY_LIMIT = 1000
RECORD_VERSION = 3
# The parts of an event that no result depends on.
_NOT_SCORED = ("questions", "trails", "picture")


class _Stamp(Loose):
    seq: Id
    at: Name
    key: Annotated[str, Field(max_length=KEY_LIMIT)] | None = None
    version: Annotated[int, Field(ge=1, le=RECORD_VERSION)] = 1
    results: tuple[KeptResult, ...] = ()


@dataclass(frozen=True)
class Record:
    seq: int  # 1, 2, 3...
    at: str  # UTC
    event: Event
    key: str | None = None  # given by its sender, so that sending it again does nothing
    version: int = RECORD_VERSION
    results: tuple[KeptResult, ...] = ()  # of the rounds that it finished or changed
    checksum: int = field(default=0, compare=False)  # of the event as stored

    @classmethod
    def from_json(cls, data: Any, seq: int, game: MatchGame) -> Record:
        stamp = checked(_Stamp, data, f"Event {seq}")
        if stamp.seq != seq:
            raise CrokicamError("bad_event", f"Event {seq} is missing or out of order.")
        fields = {name: value for name, value in data.items() if name not in _Stamp.model_fields}
        try:
            event = game.parse_logged(fields)
        except CrokicamError as error:
            raise CrokicamError(error.kind, f"Event {seq}: {error.message}") from None
        return cls(seq, stamp.at, event, stamp.key, stamp.version, stamp.results, checksum_of(fields))

    def as_json(self) -> dict[str, Any]:
        stamp = _Stamp(seq=self.seq, at=self.at, key=self.key, version=self.version, results=self.results)
        return stamp.model_dump(mode="json", exclude_defaults=True) | self.event.as_json()


def checksum_of(event: Mapping[str, Any]) -> int:
    """Return a checksum of the facts in an event's JSON."""
    facts = {name: value for name, value in event.items() if name not in _NOT_SCORED}
    return zlib.crc32(json.dumps(facts, sort_keys=True, default=str).encode())


def undos_in(records: Iterable[Record]) -> list[tuple[int, int]]:
    """Return each undo's number, with the number of the record that it takes back."""
    return [(each.seq, each.event.event) for each in records if isinstance(each.event, Undo) and each.event.event]


def in_force(records: Sequence[Record]) -> list[Record]:
    """Return the records that are neither undos nor undone. Any tail of a log will do, as undos only look back."""
    undone = taken_back(undos_in(records))
    return [record for record in records if record.seq not in undone and not isinstance(record.event, Undo)]


@dataclass(frozen=True)
class Redoable:
    undo: int  # the number of the undo to take back
    event: Event  # what that brings back


def redoable_in(records: Sequence[Record]) -> Redoable | None:
    """Return the last undo, unless somebody has played or corrected since."""
    undone: set[int] = set()
    for record in reversed(records):
        event = record.event
        if record.seq in undone:
            continue
        if isinstance(event, Undo) and event.event and event.event < record.seq:
            target = records[event.event - 1].event
            if not isinstance(target, Undo):
                return Redoable(record.seq, target)
            undone.add(event.event)
        elif not event.IS_NOTE:
            break
    return None
