"""The events of one round."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from crokicam.match.events import Answer, EndRound, Play, RemoveShot, RoundEvent, RoundTotals, ShotCorrection, Sighted
from crokicam.match.rounds import Round
from crokicam.match.values import Question

EventT = TypeVar("EventT", bound=RoundEvent)


def _asked_in(question: str) -> int:
    """Return the number of the event that asked a question, which is the first part of the question's id."""
    return int(question.partition("-")[0])


@dataclass(frozen=True)
class Entry:
    seq: int
    event: RoundEvent
    answers: str | None = None  # the question that it came from
    was_tap: bool = False  # it is what a tap said of a shot that the camera has since reported

    @property
    def about(self) -> int:
        """The number of the record that it refers to: its own, or for an answer its question's."""
        return _asked_in(self.answers) if self.answers else self.seq

    @property
    def is_seen(self) -> bool:
        return self.event.is_seen and not self.answers

    @property
    def is_by_hand(self) -> bool:
        """Whether it is a tap, a count, a photo or an ending, which a late camera may yet report the play of."""
        event = self.event
        is_tap = isinstance(event, Play) and not event.missed
        return (is_tap or isinstance(event, RoundTotals | EndRound)) and not (event.is_seen or self.answers)


def _standing_alone(entry: Entry) -> Entry:
    return replace(entry, event=entry.event.standing_alone()) if isinstance(entry.event, RoundTotals) else entry


@dataclass(frozen=True)
class Asked:
    """A question, and where it arose."""

    id: str
    question: Question
    round: int
    shot: int | None
    picture: str | None
    team: int | None = None  # whose piece or shot it is about
    memo: dict[Any, Any] = field(default_factory=dict, init=False, compare=False, repr=False)  # its wording and view


@dataclass(frozen=True)
class Sheet:
    """A round's entries, in the order of play."""

    entries: tuple[Entry, ...] = ()
    checksum: int = 0  # of all that has gone into it

    def plus(self, entry: Entry) -> Sheet:
        """Add an entry at its place in the order of play."""
        entries = list(self.entries)
        event = entry.event
        if isinstance(event, Answer):
            entries = [each for each in entries if each.answers != event.question]
        if isinstance(event, Sighted) and event.ahead_of is not None:
            later = (at for at, each in enumerate(entries) if each.is_by_hand and each.seq >= event.ahead_of)
            at = next(later, len(entries))
            # Totals that were counted at the board already include this play.
            entries[at:] = [entry, *map(_standing_alone, entries[at:])]
        elif isinstance(event, Play) and event.before is not None and (seq := self.seq_of(event.before)) is not None:
            entries.insert(next(index for index, each in enumerate(entries) if each.seq == seq), entry)
        else:
            entries.append(entry)
        return replace(self, entries=tuple(entries))

    def joined_by(self, shot: Play, as_correction: Callable[[Play], RoundEvent | None]) -> Sheet:
        """Drop the tap that the camera has now reported. A foul or a score that the tap gave becomes a correction."""
        taps = (each for each in self.entries if each.is_by_hand)
        tap = next((each for each in taps if getattr(each.event, "id", None) == shot.id), None)
        if tap is None or not isinstance(tap.event, Play):
            return self
        said = as_correction(tap.event)
        at = self.entries.index(tap)
        word = (Entry(tap.seq, said, was_tap=True),) if said else ()
        return replace(self, entries=(*self.entries[:at], *word, *self.entries[at + 1 :]))

    def unreported(self, after: int) -> list[Entry]:
        """Return the play entered by hand since both the camera's last report and the record numbered `after`."""
        since = takewhile(lambda each: not each.is_seen, reversed(self.standing()))
        return [each for each in since if each.is_by_hand and each.seq > after][::-1]

    def without(self, entries: Sequence[Entry]) -> Sheet:
        numbers = {each.seq for each in entries}
        kept = tuple(each for each in self.entries if each.seq not in numbers)
        return Sheet(kept).marked(self.checksum)

    def marked(self, change: object) -> Sheet:
        """Add a change to the sheet's checksum."""
        return replace(self, checksum=zlib.crc32(str(change).encode(), self.checksum))

    def mapped(self, change: Callable[[RoundEvent], RoundEvent]) -> Sheet:
        return replace(self, entries=tuple(replace(each, event=change(each.event)) for each in self.entries))

    def seq_of(self, shot: int) -> int | None:
        return next((each.seq for each in self.entries if isinstance(each.event, Play) and each.event.id == shot), None)

    def standing(self) -> list[Entry]:
        """Return its entries in the order of play, less the shots that were removed."""
        removed = {event.shot for event in self.events(RemoveShot)}
        return [each for each in self.entries if not (isinstance(each.event, Play) and each.event.id in removed)]

    def events(self, kind: type[EventT]) -> list[EventT]:
        return [each.event for each in self.entries if isinstance(each.event, kind)]

    def latest(self, kind: type[EventT], name: str) -> Any:
        """Return the last value that an event of this kind gave to a field, if any did."""
        values = (getattr(event, name) for event in reversed(self.events(kind)))
        return next((value for value in values if value is not None), None)

    @cached_property
    def game(self) -> int | None:
        """The game that it was played in."""
        stamps = (each.event.game for each in sorted(self.entries, key=lambda each: -each.seq))
        return next(filter(None, stamps), None) if self.has_play else None

    @cached_property
    def is_extra(self) -> bool:
        return any(each.event.extra for each in self.entries)

    @cached_property
    def is_watched(self) -> bool:
        return any(each.is_seen for each in self.entries)

    @property
    def is_ended(self) -> bool:
        return any(isinstance(each.event, EndRound | RoundTotals) for each in self.entries)

    @cached_property
    def has_play(self) -> bool:
        return self.is_ended or any(isinstance(each.event, Play) for each in self.standing())

    @property
    def picture(self) -> str | None:
        pictures = (getattr(each.event, "picture", None) for each in reversed(self.standing()))
        return next(filter(None, pictures), None)

    def asked(self) -> list[Asked]:
        """Return every question, whether it is open or not."""
        asked, shot = [], None
        for each in self.standing():
            if isinstance(event := each.event, Sighted):
                # A doubt about the position is one about the shot that left it.
                shot = event.id if isinstance(event, Play) else shot if event.IS_NOTE else None
                for number, question in enumerate(event.questions):
                    asked.append(Asked(f"{each.seq}-{number}", question, event.round or 0, shot, event.picture))
        return asked

    def open_questions(self, played: Round) -> tuple[Asked, ...]:
        """Return the questions that no answer, correction or later play has settled."""
        if not (every := self.asked()):
            return ()
        answered = {event.question for event in self.events(Answer)}
        by_players = (each for each in self.entries if not (each.answers or each.was_tap))
        corrections = [each for each in by_players if not (isinstance(each.event, Sighted) or each.event.is_seen)]
        corrected = {each.event.shot for each in corrections if isinstance(each.event, ShotCorrection)}

        def is_open(asked: Asked) -> bool:
            piece = (_asked_in(asked.id), asked.question.disc)
            if asked.id in answered or piece in played.settled_pieces:
                return False
            if any(each.seq > _asked_in(asked.id) and asked.question.offers(each.event) for each in corrections):
                return False
            is_close_call = asked.question.margin_mm is not None
            return piece not in played.moved_pieces if is_close_call else asked.shot not in corrected

        still_open = filter(is_open, every)
        return tuple(replace(asked, team=played.team_of(asked.question.disc, asked.shot)) for asked in still_open)
