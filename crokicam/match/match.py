"""A match in memory: the one place where events are added."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import takewhile
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.completion import Completion
from crokicam.match.derived import Derived
from crokicam.match.events import Event
from crokicam.match.game import MatchGame
from crokicam.match.header import Header
from crokicam.match.lag import Lag
from crokicam.match.ledger import Ledger
from crokicam.match.names import check_distinct
from crokicam.match.records import KEY_LIMIT, Record, checksum_of, in_force, undos_in
from crokicam.match.scoring import MatchScorer
from crokicam.match.settings import RulesGiven, rules_for, settings_of
from crokicam.match.state import MatchState
from crokicam.match.undo import taken_back
from crokicam.match.upgrade import needs_upgrade, settings_as_played
from crokicam.match.values import checked, utc_now


class Match:
    """A match's records and state. Any thread may add events, and read `state`."""

    def __init__(self, game: MatchGame, header: Header, records: Iterable[Record] = ()) -> None:
        self.game, self.header = game, header
        # Called with each new record before it takes effect. If it raises, the match stays as it was.
        self.commit: Callable[[Record], None] | None = None
        self.lock = threading.RLock()  # held while an event is added
        self._scorer = MatchScorer(game, rules_for(game, settings_as_played(game, header.rules)), header.play_on)
        self._records = list(records)
        self._keys = {record.key for record in self._records if record.key}
        self._undos = undos_in(self._records)
        self._scorer.keep(result for record in self._records for result in record.results)
        self._now = Derived.of(self.header, self._scorer, self._records)

    @classmethod
    def start(
        cls,
        game: MatchGame,
        rules: RulesGiven = None,
        players: Sequence[Sequence[str]] = ((), ()),
        board: str = "",
        practice: bool = False,
        play_on: bool = False,
    ) -> Match:
        fields = {
            "id": str(uuid.uuid4()),
            "game": game.name,
            "rules": settings_of(rules_for(game, rules)),
            "started": utc_now(),
            "players": players,
            "board": board,
            "practice": practice,
            "play_on": play_on,
        }
        match = cls.from_json(game, fields, [])
        check_distinct(match.header.players)
        return match

    @classmethod
    def from_json(cls, game: MatchGame, header: object, records: Iterable[object]) -> Match:
        """Read a match from its header and its records, as the log and the JSON export hold them."""
        given = checked(Header, header, "Match", "bad_match")
        # Every setting is spelled out, so that a preset changed in a later release never rescores an old match.
        # Those that an earlier release did not have stay out, so that a rematch takes them from the preset.
        newer = settings_as_played(game, given.rules).keys() - given.rules.keys()
        settings = settings_of(rules_for(game, given.rules))
        whole = given.but(rules={name: value for name, value in settings.items() if name not in newer})
        return cls(game, whole, [Record.from_json(record, seq, game) for seq, record in enumerate(records, 1)])

    def restate(self, header: Header, records: Iterable[Record]) -> None:
        """Replace the header and records with the same match under other names, as after a player is renamed."""
        with self.lock:
            self.header, self._records = header, list(records)
            self._now = Derived.of(self.header, self._scorer, self._records)

    @property
    def state(self) -> MatchState:
        return self._now.state

    @property
    def records(self) -> tuple[Record, ...]:
        with self.lock:
            return tuple(self._records)

    @property
    def ledger(self) -> Ledger:
        return self._now.ledger

    @property
    def lag(self) -> Lag | None:
        """The play that was entered by hand and that the camera has yet to report, if there is any."""
        return self._now.lag

    @property
    def camera_state(self) -> MatchState:
        """The match as far as the camera has got, which the referee compares its pictures with."""
        return self._now.camera_state

    def set_camera_time(self, filmed: datetime | None) -> None:
        """Note when the picture that a late camera has got to was filmed. None is for a camera that keeps up."""
        if filmed is None and self._now.filmed_before is None:
            return
        with self.lock:
            since = takewhile(lambda each: filmed and datetime.fromisoformat(each.at) > filmed, reversed(self._records))
            first = min((each.seq for each in since), default=None)
            if first != self._now.filmed_before:
                self._now = replace(self._now, filmed_before=first)

    def add(self, event: Event | Mapping[str, Any], key: str | None = None) -> Record | None:
        """Add what the camera or a file says. Returns None if it would change nothing, or its `key` has been seen."""
        return self._add(self._parsed(event), key, is_entry=False)

    def enter(self, event: Event | Mapping[str, Any], seen_version: int | None = None) -> Record | None:
        """Add what a person says, or refuse it with the reason. `seen_version` is of the state that they saw."""
        with self.lock:
            event = self.game.meant(self._parsed(event), self.state)
            if isinstance(event, events.RoundTotals):
                self.check_unscored(event.round, seen_version)
            if isinstance(event, events.Play) and (shot := self._reported_since(event, seen_version)):
                said = self.game.as_correction(event.but(id=shot.id, team=shot.team))
                return self._add(said, None, is_entry=True) if said else None
            return self._add(event, None, is_entry=True)

    def check_unscored(self, round_id: int | None, seen_version: int | None) -> None:
        """Refuse a count of a round that somebody else has scored in the meantime. None is the round then in play."""
        if seen_version is None or seen_version >= self.state.version:
            return
        with self.lock:
            records = self._records[:seen_version]
            first_changed = _first_changed(self._undos, undos_in(records), seen_version + 1)
            then = Derived.of(self.header, self._scorer, records, self._now, first_changed).state
        round_id = round_id or then.play.id
        was, now = then.round(round_id), self.state.round(round_id)
        if now and now.complete and not (was and was.complete and was.points == now.points):
            scored = f"{self.state.label_of(now)} has just been scored, as {now.points[0]}-{now.points[1]}."
            raise CrokicamError("conflict", f"{scored} If that is wrong, correct it on the score card.")

    def state_at(self, round_id: int, shot: int | None = None) -> MatchState:
        """Return the match, with every correction, as it stood after that shot of the round, or after the round."""
        now = self._now
        played = now.state.round(round_id)
        if played is None or (shot is not None and all(each.id != shot for each in played.shots)):
            missing = f"{self.game.round_word} {round_id}" + (f" with a shot {shot}" if shot is not None else "")
            raise CrokicamError("conflict", f"There is no {missing} in this match.")
        sheets = {id: sheet for id, sheet in now.ledger.sheets.items() if id <= round_id}
        return now.state_with(replace(now.ledger, sheets=sheets, ended=None), until_shot=shot)

    def follow(self, record: Record) -> None:
        """Append the next record of a log that is kept elsewhere, unchanged."""
        with self.lock:
            self._scorer.keep(record.results)
            self._append(record, self._after(record))

    def _parsed(self, event: Event | Mapping[str, Any]) -> Event:
        if not isinstance(event, Event):
            return self.game.parse(event)
        if not self.game.has(event):
            raise CrokicamError("bad_event", f"That {event.type} is not an event of a {self.game.name} match.")
        return event

    def _reported_since(self, tap: events.Play, seen_version: int | None) -> events.Play | None:
        """Find the shot that a tap is of, if the camera has reported it since the state that the sender saw."""
        if not seen_version or tap.is_seen or tap.missed or tap.before is not None:
            return None
        shots = (each.event for each in in_force(self._records[seen_version:]) if isinstance(each.event, events.Play))
        # A report that joined an earlier tap is not of this shot.
        first = next((shot for shot in shots if shot.ahead_of is None), None)
        return first if first and first.is_seen and tap.team in (None, first.team) else None

    def _add(self, event: Event, key: str | None, is_entry: bool) -> Record | None:
        if key is not None and not (len(key) <= KEY_LIMIT and key.isprintable()):
            raise CrokicamError("bad_event", f"An event's key is at most {KEY_LIMIT} printable characters.")
        with self.lock:
            if key in self._keys or (complete := self._completed(event, is_entry)) is None:
                return None
            # What was filled in may pass a limit, and one event that cannot be read back would lose the match.
            stored = self.game.parse_logged(complete.as_json())
            at, checksum = utc_now(), checksum_of(stored.as_json())
            record = Record(len(self._records) + 1, at, stored, key or None, checksum=checksum)
            after = self._after(record)
            is_same = after.state == self.state and after.ledger.caught_up == self.ledger.caught_up
            if is_same and not isinstance(stored, events.Undo | events.Answer):
                return None
            if is_entry and not isinstance(stored, events.Undo):
                self._check_agrees(after.state)
            record = replace(record, results=self._scorer.unkept(after.scored, self._now.scored))
            if self.commit:
                self.commit(record)
            self._scorer.keep(record.results)
            self._append(record, after)
            return record

    def _append(self, record: Record, after: Derived) -> None:
        self._keys.update([record.key] if record.key else [])
        self._undos += undos_in([record])
        self._records.append(record)
        self._now = replace(after, filmed_before=self._now.filmed_before)

    def _after(self, record: Record) -> Derived:
        records = [*self._records, record]
        first_changed = record.seq
        if undo := undos_in([record]):
            first_changed = _first_changed(self._undos, [*self._undos, *undo], record.seq)
        elif needs_upgrade(records) and not needs_upgrade(self._records):
            first_changed = 0
        return Derived.of(self.header, self._scorer, records, self._now, first_changed)

    def _check_agrees(self, state: MatchState) -> None:
        known = {played.contradiction for played in self.state.rounds}
        for played in state.rounds:
            if played.contradiction and played.contradiction not in known:
                raise CrokicamError("conflict", played.contradiction)

    def _completed(self, event: Event, is_entry: bool) -> Event | None:
        now = self._now
        if isinstance(event, events.Redo):
            return events.Undo(event=now.state.redoable.undo) if now.state.redoable else None
        if not isinstance(event, events.Undo):
            return Completion(now, is_entry).of(event)
        target = now.state.undoable if event.event is None else event.event
        if target is not None and not 1 <= target <= len(self._records):
            raise CrokicamError("conflict", f"There is no event {target} to undo.")
        return None if target is None or target in taken_back(self._undos) else events.Undo(event=target)


def _first_changed(undos: list[tuple[int, int]], other_undos: list[tuple[int, int]], at_most: int) -> int:
    """Return the number of the first record that one set of undos leaves in force and the other does not."""
    return min({at_most, *(taken_back(undos) ^ taken_back(other_undos))})
