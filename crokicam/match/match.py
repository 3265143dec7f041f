"""A match in memory: the one place where events are added."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.completion import Completion
from crokicam.match.events import Event
from crokicam.match.game import MatchGame
from crokicam.match.header import Header
from crokicam.match.ledger import Ledger, entries_of
from crokicam.match.records import KEY_LIMIT, RECORD_VERSION, Record, redoable_in, undone_in
from crokicam.match.scoring import MatchScorer, ScoredRound
from crokicam.match.settings import RulesGiven, rules_for, settings_of
from crokicam.match.state import Counters, MatchState, state_of
from crokicam.match.upgrade import upgraded
from crokicam.match.values import checked, utc_text


class Match:
    """Any thread may add events, and read `state`."""

    def __init__(self, game: MatchGame, header: Header, records: Iterable[Record] = ()) -> None:
        self.game, self.header = game, header
        # Called with each new record before it takes effect. If it raises, the match stays as it was.
        self.commit: Callable[[Record], None] | None = None
        self.lock = threading.RLock()  # held while an event is added
        self._scorer = MatchScorer(game, rules_for(game, header.rules), header.play_on)
        self._records = list(records)
        self._keys = {record.key for record in self._records if record.key}
        self._ledger = self._ledger_of(self._records)
        self._scored = self._scorer.score(self._ledger)
        self._counters = self._counted(Counters(), self._records)
        self.state = state_of(self._scorer, header, self._ledger, self._scored, self._counters)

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
            "started": utc_text(datetime.now(UTC)),
            "players": players,
            "board": board,
            "practice": practice,
            "play_on": play_on,
        }
        return cls.from_json(game, fields, [])

    @classmethod
    def from_json(cls, game: MatchGame, header: object, records: Sequence[object]) -> Match:
        """A match from its header and its records, as the log and the JSON export hold them."""
        given = checked(Header, header, "Match", "bad_match")
        # Every setting is spelled out, so that a preset changed in a later release never rescores an old match.
        whole = given.but(rules=settings_of(rules_for(game, given.rules)))
        return cls(game, whole, [Record.from_json(record, seq, game) for seq, record in enumerate(records, 1)])

    @property
    def records(self) -> tuple[Record, ...]:
        with self.lock:
            return tuple(self._records)

    @property
    def ledger(self) -> Ledger:
        return self._ledger

    def add(self, event: Event | Mapping[str, Any], key: str | None = None) -> Record | None:
        """Add what the camera or a file says. Returns None if it would change nothing, or its `key` has been seen."""
        return self._add(self._parsed(event), key, is_entry=False)

    def enter(self, event: Event | Mapping[str, Any], seen_version: int | None = None) -> Record | None:
        """Add what a person says, or refuse it with the reason. `seen_version` is of the state that they saw."""
        with self.lock:
            event = self.game.meant(self._parsed(event), self.state)
            if isinstance(event, events.RoundTotals):
                self.check_unscored(event.round, seen_version)
            return self._add(event, None, is_entry=True)

    def check_unscored(self, round_id: int | None, seen_version: int | None) -> None:
        """Refuse a count of a round that somebody else has scored in the meantime. None is the round then in play."""
        if seen_version is None or seen_version >= self.state.version:
            return
        then = Match(self.game, self.header, self.records[:seen_version]).state
        round_id = round_id or then.play.id
        was, now = then.round(round_id), self.state.round(round_id)
        if now and now.complete and not (was and was.complete and was.points == now.points):
            scored = f"{self.state.label_of(now)} has just been scored, as {now.points[0]}-{now.points[1]}."
            raise CrokicamError("conflict", f"{scored} If that is wrong, correct it on the score card.")

    def state_at(self, round_id: int, shot: int | None = None) -> MatchState:
        """The match, with every correction, as it stood after that shot of the round, or else after the whole round."""
        with self.lock:
            ledger, scored = self._ledger, self._scored
            at = next((at for at, each in enumerate(scored) if each.round.id == round_id), None)
            if at is None or (shot is not None and self.state.round_of(shot) is not scored[at].round):
                missing = f"{self.game.round_word} {round_id}" + (f" with a shot {shot}" if shot is not None else "")
                raise CrokicamError("conflict", f"There is no {missing} in this match.")
            sheets = {id: sheet for id, sheet in ledger.sheets.items() if id <= round_id}
            ledger = replace(ledger, sheets=sheets, ended=None)
            if shot is None:
                scored = self._scorer.score(ledger, scored)
            else:
                source = replace(scored[at].source, is_closed=False, until_shot=shot)
                scored = (*scored[:at], self._scorer.scored(source, scored[at - 1] if at else None))
            return state_of(self._scorer, self.header, ledger, scored, self._counters)

    def _parsed(self, event: Event | Mapping[str, Any]) -> Event:
        if not isinstance(event, Event):
            return self.game.parse(event)
        if not self.game.has(event):
            raise CrokicamError("bad_event", f"That {event.type} is not an event of a {self.game.name} match.")
        return event

    def _add(self, event: Event, key: str | None, is_entry: bool) -> Record | None:
        if key is not None and not (len(key) <= KEY_LIMIT and key.isprintable()):
            raise CrokicamError("bad_event", f"An event's key is at most {KEY_LIMIT} printable characters.")
        with self.lock:
            if key in self._keys or (complete := self._completed(event, is_entry)) is None:
                return None
            # What was filled in may pass a limit, and one event that cannot be read back would lose the match.
            self.game.parse_logged(complete.as_json())
            record = Record(len(self._records) + 1, utc_text(datetime.now(UTC)), complete, key or None)
            ledger, scored, counters = self._after(record)
            state = state_of(self._scorer, self.header, ledger, scored, counters)
            if state == self.state and not isinstance(complete, events.Undo | events.Answer):
                return None
            if is_entry and not isinstance(complete, events.Undo):
                self._check_agrees(state)
            if self.commit:
                self.commit(record)
            self._keys.update([key] if key else [])
            self._records.append(record)
            self._ledger, self._scored, self._counters, self.state = ledger, scored, counters, state
            return record

    def follow(self, record: Record) -> None:
        """Take the next record of a log that is kept elsewhere, as it stands there."""
        with self.lock:
            self._ledger, self._scored, self._counters = self._after(record)
            self._records.append(record)
            self.state = state_of(self._scorer, self.header, self._ledger, self._scored, self._counters)

    def _after(self, record: Record) -> tuple[Ledger, tuple[ScoredRound, ...], Counters]:
        records = [*self._records, record]
        follows_version_1 = any(last.version < RECORD_VERSION for last in self._records[-1:])
        is_rebuilt = isinstance(record.event, events.Undo) or follows_version_1
        ledger = self._ledger_of(records) if is_rebuilt else self._ledger.after(record, self.game)
        return ledger, self._scorer.score(ledger, self._scored), self._counted(self._counters, records)

    def _check_agrees(self, state: MatchState) -> None:
        known = {played.contradiction for played in self.state.rounds}
        for played in state.rounds:
            if played.contradiction and played.contradiction not in known:
                raise CrokicamError("conflict", played.contradiction)

    def _completed(self, event: Event, is_entry: bool) -> Event | None:
        state = self.state
        if isinstance(event, events.Redo):
            return events.Undo(event=state.redoable.undo) if state.redoable else None
        if not isinstance(event, events.Undo):
            return Completion(self.game, state, self._ledger, self.header.play_on, is_entry).of(event)
        target = state.undoable if event.event is None else event.event
        if target is not None and not 1 <= target <= len(self._records):
            raise CrokicamError("conflict", f"There is no event {target} to undo.")
        return None if target is None or target in undone_in(self._records) else events.Undo(event=target)

    def _ledger_of(self, records: Sequence[Record]) -> Ledger:
        if records and records[0].version < records[-1].version:
            records = upgraded(records, self.header, self._scorer)
        return Ledger.of(self.header, records, self.game)

    def _counted(self, last: Counters, records: Sequence[Record]) -> Counters:
        shot, piece = last.next_shot_id, last.next_piece_id
        for record in records[last.version :]:
            if isinstance(record.event, events.RoundEvent):
                for entry in entries_of(record.seq, record.event, self.game):
                    if isinstance(entry.event, events.Play):
                        shot = max(shot, (entry.event.id or 0) + 1)
                    piece = max(piece, max(self.game.pieces_in(entry.event), default=0) + 1)
        return Counters(len(records), shot, piece, redoable_in(records))
