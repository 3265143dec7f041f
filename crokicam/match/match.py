"""A match in memory: the one place where events are added."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.completion import Completion
from crokicam.match.events import Event
from crokicam.match.game import MatchGame
from crokicam.match.ledger import KEY_LIMIT, Ledger, Record, entries_of, in_force, undone_in
from crokicam.match.scoring import Scorer, Standing
from crokicam.match.settings import RulesGiven, rules_for, settings_of
from crokicam.match.state import Header, MatchState, state_of
from crokicam.match.values import checked, utc_text


class Match:
    """Any thread may add events, and read `state`."""

    def __init__(self, game: MatchGame, header: Header, records: Iterable[Record] = ()) -> None:
        self.header = header
        # Called with each new record before it takes effect. If it raises, the match stays as it was.
        self.commit: Callable[[Record], None] | None = None
        self.game = game
        self._scorer = Scorer(self.game, rules_for(game, header.rules), header.play_on)
        self.lock = threading.RLock()  # held while an event is added
        self._records = list(records)
        self._keys = {record.key for record in self._records if record.key}
        self._ledger = self._ledger_of(self._records)
        self._standings = self._scorer.standings(self._ledger)
        self.state = self._state(self._ledger, self._standings, self._records, None)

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

    def add(self, event: Event | Mapping[str, Any], key: str | None = None) -> Record | None:
        """Add an event, or return None if it would change nothing or its `key` has been seen."""
        if not isinstance(event, Event):
            event = self.game.parse(event)
        elif not self.game.has(event):
            raise CrokicamError("bad_event", f"That {event.type} is not an event of a {self.game.name} match.")
        if key is not None and not (len(key) <= KEY_LIMIT and key.isprintable()):
            raise CrokicamError("bad_event", f"An event's key is at most {KEY_LIMIT} printable characters.")
        with self.lock:
            if key in self._keys or (complete := self._completed(event)) is None:
                return None
            # What was filled in may pass a limit, and one event that cannot be read back would lose the match.
            self.game.parse_logged(complete.as_json())
            record = Record(len(self._records) + 1, utc_text(datetime.now(UTC)), complete, key or None)
            is_undo = isinstance(complete, events.Undo)
            ledger = self._ledger_of([*self._records, record]) if is_undo else self._ledger.after(record, self.game)
            standings = self._scorer.standings(ledger, self._standings)
            state = self._state(ledger, standings, [record], self.state)
            if state == self.state and not isinstance(complete, events.Undo | events.Answer):
                return None
            if self.commit:
                self.commit(record)
            self._records.append(record)
            self._keys.update([key] if key else [])
            self._ledger, self._standings, self.state = ledger, standings, state
            return record

    def rematch(self, swap: bool = False, practice: bool = False) -> Match:
        """The same players and rules again. With `swap`, the other side starts."""
        state = self.state
        players = [team.players for team in state.teams][:: -1 if swap else 1]
        return Match.start(state.game, state.rules, players, state.board, practice, self.header.play_on)

    def since(self, shot: int) -> Match:
        """A new match that begins with this shot. Its shooter becomes team 0, and takes the first names."""
        with self.lock:
            first, played = self.state.shot(shot), self.state.round_of(shot)
            if first is None or played is None:
                raise CrokicamError("conflict", f"There is no shot {shot} in this match.")
            sheet = self._ledger.sheets[played.id]
            start = sheet.seq_of(shot) or 0
            later = [each.event for each in sheet.entries if each.seq >= start]
            match = self.rematch()
            colours = events.Colours.model_validate({"colours": self._ledger.colours})
        for event in (colours, *later):
            # An answer's correction is an entry of its own, and one that names an earlier shot has lost its subject.
            if not isinstance(event, events.Answer):
                fresh = {name: None for name in ("round", "ruling", "before") if hasattr(event, name)}
                try:
                    match.add((event.swapped(self.game.parse) if first.team else event).but(**fresh))
                except CrokicamError as error:
                    if error.kind != "conflict":
                        raise
        return match

    def _completed(self, event: Event) -> Event | None:
        if not isinstance(event, events.Undo):
            return Completion(self.game, self.state, self._ledger, self.header.play_on).of(event)
        target = self.state.undoable if event.event is None else event.event
        if target is not None and not 1 <= target <= len(self._records):
            raise CrokicamError("conflict", f"There is no event {target} to undo.")
        return None if target is None or target in undone_in(self._records) else events.Undo(event=target)

    def _ledger_of(self, records: Sequence[Record]) -> Ledger:
        ledger = Ledger(self.header.players, self.header.board, self.header.practice)
        for record in in_force(records):
            ledger = ledger.after(record, self.game)
        return ledger

    def _state(
        self, ledger: Ledger, standings: tuple[Standing, ...], added: Sequence[Record], last: MatchState | None
    ) -> MatchState:
        """Ids count on past events that were undone, so none is ever used twice."""
        shot, piece = (last.next_shot_id, last.next_piece_id) if last else (1, 1)
        for record in added:
            if isinstance(record.event, events.RoundEvent):
                for entry in entries_of(record.seq, record.event, self.game):
                    if isinstance(entry.event, events.Play):
                        shot = max(shot, (entry.event.id or 0) + 1)
                    piece = max(piece, max(self.game.pieces_in(entry.event), default=0) + 1)
        version = (last.version if last else 0) + len(added)
        rules = self._scorer.rules
        return state_of(
            self.game, self.header, rules, ledger, standings, version=version, next_shot_id=shot, next_piece_id=piece
        )
