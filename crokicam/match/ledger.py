"""Sorts a match's events into its rounds and its particulars. It knows nothing of scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.game import MatchGame
from crokicam.match.header import Header
from crokicam.match.names import name_key, renamed
from crokicam.match.records import Record, in_force
from crokicam.match.sheet import Entry, Sheet
from crokicam.match.values import Colour

# Some twenty times the longest real round. Each new event plays its round through again.
ROUND_EVENT_LIMIT = 2000


@dataclass(frozen=True)
class ColourGuess:
    """A guess at which side has which colour, on which a name or a score depends."""

    seq: int
    side: int  # the one that now has the colour to ask about
    claim: events.Claim | None = None  # what is asked if the sides have no names
    is_settled: bool = False

    @property
    def question(self) -> str:
        return f"{self.seq}-0"


@dataclass(frozen=True)
class Ledger:
    players: tuple[tuple[str, ...], tuple[str, ...]]
    board: str
    is_practice: bool
    is_solo: bool = False
    colours: tuple[Colour | None, ...] = (None, None)
    colour_guess: ColourGuess | None = None
    particulars: events.Particulars = field(default_factory=events.Particulars)
    title: events.Title | None = None
    sheets: Mapping[int, Sheet] = field(default_factory=dict)
    warnings: tuple[events.Warn, ...] = ()
    caught_up: int = 0  # the camera will not report what was entered by hand up to this record
    play_version: int = 0  # of the latest record about a round
    paused: bool = False
    ended: events.EndMatch | None = None
    undoable: Record | None = None
    set_aside: Ledger | None = None  # the match as it was when it was called practice

    @classmethod
    def of(cls, header: Header, records: Sequence[Record], game: MatchGame) -> Ledger:
        ledger = cls(header.players, header.board, header.practice)
        for record in in_force(records):
            ledger = ledger.after(record, game)
        return ledger

    @property
    def open_guess(self) -> ColourGuess | None:
        return None if self.colour_guess is None or self.colour_guess.is_settled else self.colour_guess

    def after(self, record: Record, game: MatchGame) -> Ledger:
        changes = self._changes(record, game)
        return replace(self, **changes, undoable=self.undoable if record.event.IS_NOTE else record)

    def _changes(self, record: Record, game: MatchGame) -> dict[str, Any]:
        match event := record.event:
            case events.Colours():
                colours = tuple(new or old for new, old in zip(event.colours, self.colours, strict=True))
                guess = self.colour_guess
                if event.claim:
                    guess = ColourGuess(record.seq, event.claim.team, event.claim)
                elif event.guessed and any(colours) and any(self.players) and not any(self.colours):
                    guess = ColourGuess(record.seq, int(colours[1] is not None))
                return {"colours": colours, "colour_guess": guess}
            case events.SwapColours():
                guess = self.colour_guess
                settled = {"colour_guess": guess and replace(guess, side=guess.side ^ event.swap, is_settled=True)}
                if not event.swap:
                    return settled
                has_names = guess is None or guess.claim is None
                sheets = {
                    number: game.with_colours_swapped(sheet, has_names).marked(event.type)
                    for number, sheet in self.sheets.items()
                }
                return settled | {"colours": self.colours[::-1], "sheets": sheets}
            case events.Particulars():
                return {"particulars": event}
            case events.Title():
                return {"title": event}
            case events.CaughtUp():
                return {"caught_up": max(event.until, self.caught_up)}
            case events.Names():
                return {name: value for name, value in event if value is not None}
            case events.RenamePlayer():
                ids = tuple(each for each in self.particulars.player_ids if name_key(each[0]) != name_key(event.old))
                moved = tuple((event.new, each[1]) for each in self.particulars.player_ids if each not in ids)
                return {
                    "players": tuple(renamed(side, event.old, event.new) for side in self.players),
                    "particulars": self.particulars.but(player_ids=ids + moved if event.new else ids),
                    "set_aside": self.set_aside and self.set_aside.after(record, game),
                }
            case events.Warn():
                return {} if event in self.warnings else {"warnings": (*self.warnings, event)}
            case events.Pause():
                return {"paused": event.paused}
            case events.Practice():
                has_play = not self.is_practice and any(sheet.has_play for sheet in self.sheets.values())
                set_aside = self if has_play else self.set_aside
                return {"is_practice": True, "is_solo": event.solo, "sheets": {}, "ended": None, "set_aside": set_aside}
            case events.BringBack():
                if self.set_aside is None:
                    return {"ended": None} if self.ended and self.ended.reason == "abandoned" else {}
                return {name: value for name, value in vars(self.set_aside).items() if name != "undoable"}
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
                if isinstance(event, events.Play) and event.ahead_of is not None:
                    sheet = sheet.joined_by(event, game.as_correction)
                return {
                    "sheets": {**self.sheets, number: sheet.marked(record.checksum)},
                    "play_version": record.version,
                }
        raise CrokicamError("bad_event", f"Event {record.seq} ({event.type}) does not say which round it is in.")


def entries_of(seq: int, event: events.RoundEvent, game: MatchGame) -> list[Entry]:
    """Return the event as an entry. An answer is followed by the correction that it makes."""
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
