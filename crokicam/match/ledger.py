"""Sorts a match's events into its rounds and its particulars. It knows nothing of scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.events import Event
from crokicam.match.game import MatchGame
from crokicam.match.sheet import Entry, Sheet
from crokicam.match.values import Colour, Id, Loose, Name, checked

KEY_LIMIT = 1000
# Some twenty times the longest real round. Each new event plays its round through again.
ROUND_EVENT_LIMIT = 2000


class _Stamp(Loose):
    seq: Id
    at: Name
    key: Annotated[str, Field(max_length=KEY_LIMIT)] | None = None


@dataclass(frozen=True)
class Record:
    """An event as the log holds it."""

    seq: int  # 1, 2, 3...
    at: str  # UTC
    event: Event
    key: str | None = None  # given by its sender, so that sending it again does nothing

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
        return cls(seq, stamp.at, event, stamp.key)

    def as_json(self) -> dict[str, Any]:
        return {"seq": self.seq, "at": self.at, **({"key": self.key} if self.key else {}), **self.event.as_json()}


@dataclass(frozen=True)
class Ledger:
    players: tuple[tuple[str, ...], tuple[str, ...]]
    board: str
    is_practice: bool
    colours: tuple[Colour | None, ...] = (None, None)
    sheets: Mapping[int, Sheet] = field(default_factory=dict)
    warnings: tuple[events.Warn, ...] = ()
    paused: bool = False
    ended: events.EndMatch | None = None
    undoable: Record | None = None

    def after(self, record: Record, game: MatchGame) -> Ledger:
        changes = self._changes(record, game)
        return replace(self, **changes, undoable=self.undoable if record.event.IS_NOTE else record)

    def _changes(self, record: Record, game: MatchGame) -> dict[str, Any]:
        match event := record.event:
            case events.Colours():
                return {"colours": tuple(new or old for new, old in zip(event.colours, self.colours, strict=True))}
            case events.Names():
                return {name: value for name, value in event if value is not None}
            case events.Warn():
                return {} if event in self.warnings else {"warnings": (*self.warnings, event)}
            case events.Pause():
                return {"paused": event.paused}
            case events.Practice():
                return {"is_practice": True, "sheets": {}, "ended": None}
            case events.EndMatch():
                return {"ended": event}
            case events.ReplayRound():
                return {"sheets": {number: sheet for number, sheet in self.sheets.items() if number != event.round}}
            case events.RoundEvent(round=int(number)):
                sheet = self.sheets.get(number, Sheet())
                if len(sheet.entries) >= ROUND_EVENT_LIMIT:
                    message = f"A {game.round_word} holds at most {ROUND_EVENT_LIMIT} events. Replay it, or start anew."
                    raise CrokicamError("too_large", message)
                for entry in entries_of(record.seq, event, game):
                    sheet = sheet.plus(entry)
                return {"sheets": {**self.sheets, number: sheet}}
        raise CrokicamError("bad_event", f"Event {record.seq} ({event.type}) does not say which round it is in.")


def entries_of(seq: int, event: events.RoundEvent, game: MatchGame) -> list[Entry]:
    """The event itself, and after an answer the correction that it makes."""
    entries = [Entry(seq, event)]
    if isinstance(event, events.Answer):
        asked_in, _, number = event.question.partition("-")
        fix = game.parse_fix(event.fix, may_ask=True) if event.fix else None
        if not (asked_in.isdecimal() and number.isdecimal()):
            raise CrokicamError("bad_event", f"Event {seq} is not an answer to a question about a round.")
        entries = [Entry(seq, each, event.question) for each in (event, fix) if each]
    if any(isinstance(each.event, events.Play) and None in (each.event.id, each.event.team) for each in entries):
        raise CrokicamError("bad_event", f"Event {seq} is a shot with no id or no team.")
    return entries


def undone_in(records: Sequence[Record]) -> set[int]:
    """The events that an undo has taken back. An undo can itself be undone."""
    undone: set[int] = set()
    for record in reversed(records):
        if isinstance(record.event, events.Undo) and record.event.event is not None and record.seq not in undone:
            undone.add(record.event.event)
    return undone


def in_force(records: Sequence[Record]) -> list[Record]:
    undone = undone_in(records)
    return [record for record in records if record.seq not in undone and not isinstance(record.event, events.Undo)]
