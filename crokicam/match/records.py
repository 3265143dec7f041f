"""An event as the log holds it, and which of a log's records are in force."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.match.events import Event, Undo
from crokicam.match.game import MatchGame
from crokicam.match.values import Id, Loose, Name, checked

KEY_LIMIT = 1000
RECORD_VERSION = 2


class _Stamp(Loose):
    seq: Id
    at: Name
    key: Annotated[str, Field(max_length=KEY_LIMIT)] | None = None
    version: Annotated[int, Field(ge=1, le=RECORD_VERSION)] = 1


@dataclass(frozen=True)
class Record:
    seq: int  # 1, 2, 3...
    at: str  # UTC
    event: Event
    key: str | None = None  # given by its sender, so that sending it again does nothing
    version: int = RECORD_VERSION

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
        return cls(seq, stamp.at, event, stamp.key, stamp.version)

    def as_json(self) -> dict[str, Any]:
        stamp = _Stamp(seq=self.seq, at=self.at, key=self.key, version=self.version)
        return stamp.model_dump(exclude_defaults=True) | self.event.as_json()


def undone_in(records: Sequence[Record]) -> set[int]:
    """The events that an undo has taken back. An undo can itself be undone."""
    undone: set[int] = set()
    for record in reversed(records):
        if isinstance(record.event, Undo) and record.event.event is not None and record.seq not in undone:
            undone.add(record.event.event)
    return undone


def in_force(records: Sequence[Record]) -> list[Record]:
    undone = undone_in(records)
    return [record for record in records if record.seq not in undone and not isinstance(record.event, Undo)]


@dataclass(frozen=True)
class Redoable:
    undo: int  # the number of the undo to take back
    event: Event  # what that brings back


def redoable_in(records: Sequence[Record]) -> Redoable | None:
    """The last undo, unless somebody has played or corrected since."""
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
