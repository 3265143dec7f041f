"""The events of one round."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from crokicam.match.events import Answer, EndRound, Play, RemoveShot, RoundEvent, RoundTotals, ShotCorrection, Sighted
from crokicam.match.rounds import Round
from crokicam.match.values import Question

EventT = TypeVar("EventT", bound=RoundEvent)


def _asked_in(question: str) -> int:
    """A question's id is its event's number, and its place among that event's questions."""
    return int(question.partition("-")[0])


@dataclass(frozen=True)
class Entry:
    seq: int
    event: RoundEvent
    answers: str | None = None  # the question that it came from

    @property
    def about(self) -> int:
        """The moment that it speaks of: an answer speaks of when its question was asked."""
        return _asked_in(self.answers) if self.answers else self.seq


@dataclass(frozen=True)
class Asked:
    """A question, and where it arose."""

    id: str
    question: Question
    round: int
    shot: int | None
    picture: str | None
    team: int | None = None  # whose disc or shot it is about


@dataclass(frozen=True)
class Sheet:
    entries: tuple[Entry, ...] = ()

    def plus(self, entry: Entry) -> Sheet:
        entries = list(self.entries)
        event = entry.event
        if isinstance(event, Answer):
            entries = [each for each in entries if each.answers != event.question]
        if isinstance(event, Play) and event.before is not None and (seq := self.seq_of(event.before)) is not None:
            entries.insert(next(index for index, each in enumerate(entries) if each.seq == seq), entry)
        else:
            entries.append(entry)
        return Sheet(tuple(entries))

    def mapped(self, change: Callable[[RoundEvent], RoundEvent]) -> Sheet:
        return Sheet(tuple(replace(each, event=change(each.event)) for each in self.entries))

    def seq_of(self, shot: int) -> int | None:
        return next((each.seq for each in self.entries if isinstance(each.event, Play) and each.event.id == shot), None)

    def standing(self) -> list[Entry]:
        """Its entries in the order of play, less the shots that were removed."""
        removed = {event.shot for event in self.events(RemoveShot)}
        return [each for each in self.entries if not (isinstance(each.event, Play) and each.event.id in removed)]

    def events(self, kind: type[EventT]) -> list[EventT]:
        return [each.event for each in self.entries if isinstance(each.event, kind)]

    def latest(self, kind: type[EventT], field: str) -> Any:
        """The last value that an event of this kind gave to a field, if any did."""
        values = (getattr(event, field) for event in reversed(self.events(kind)))
        return next((value for value in values if value is not None), None)

    @property
    def game(self) -> int | None:
        """The game that it was played in."""
        stamps = (each.event.game for each in sorted(self.entries, key=lambda each: -each.seq))
        return next(filter(None, stamps), None) if self.has_play else None

    @property
    def is_ended(self) -> bool:
        return any(isinstance(each.event, EndRound | RoundTotals) for each in self.entries)

    @property
    def has_play(self) -> bool:
        return self.is_ended or any(isinstance(each.event, Play) for each in self.standing())

    @property
    def picture(self) -> str | None:
        pictures = (getattr(each.event, "picture", None) for each in reversed(self.standing()))
        return next(filter(None, pictures), None)

    def asked(self) -> list[Asked]:
        """Every question, whether it is open or not."""
        asked, shot = [], None
        for each in self.standing():
            if isinstance(event := each.event, Sighted):
                # A doubt about the position is one about the shot that left it.
                shot = event.id if isinstance(event, Play) else shot if event.IS_NOTE else None
                for number, question in enumerate(event.questions):
                    asked.append(Asked(f"{each.seq}-{number}", question, event.round or 0, shot, event.picture))
        return asked

    def open_questions(self, played: Round) -> tuple[Asked, ...]:
        """Those that no answer, correction or later play has settled."""
        answered = {event.question for event in self.events(Answer)}
        corrected = {e.event.shot for e in self.entries if isinstance(e.event, ShotCorrection) and not e.answers}

        def is_open(asked: Asked) -> bool:
            piece = (_asked_in(asked.id), asked.question.disc)
            if asked.id in answered or piece in played.settled_pieces:
                return False
            is_close_call = asked.question.margin_mm is not None
            return piece not in played.moved_pieces if is_close_call else asked.shot not in corrected

        still_open = filter(is_open, self.asked())
        return tuple(replace(asked, team=played.team_of(asked.question.disc, asked.shot)) for asked in still_open)
