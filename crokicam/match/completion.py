"""Checks an event against the match, and fills in what its sender left open."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.events import Event, RoundEvent
from crokicam.match.game import MatchGame
from crokicam.match.ledger import Ledger
from crokicam.match.rounds import Round
from crokicam.match.state import MatchState
from crokicam.match.values import Choice, Question


@dataclass(frozen=True)
class Completion:
    game: MatchGame
    state: MatchState
    ledger: Ledger
    plays_on: bool

    def of(self, event: Event) -> Event | None:
        """The event as the log should hold it, or None if it no longer has anything to say."""
        if isinstance(event, events.Answer):
            return self._answer(event)
        if isinstance(event, events.EndMatch) and self.state.is_over and event.reason != "declared":
            return None
        return self._in_round(event) if isinstance(event, RoundEvent) else event

    def _in_round(self, event: RoundEvent) -> RoundEvent | None:
        state = self.state
        played = self._round_for(event)
        if played is None or (isinstance(event, events.EndRound) and (played.complete or not played.is_begun)):
            return None
        is_closed = state.is_over and not (self.plays_on and state.ended is None)
        if is_closed and played is state.play and not played.shots:
            if event.IS_NOTE or isinstance(event, events.ReplayRound):
                return None
            raise CrokicamError("match_over", "This match is over. Start a new one, or undo its end.")
        event = event.but(round=played.id)
        if isinstance(event, events.Play):
            if event.id is not None and any(sheet.seq_of(event.id) for sheet in self.ledger.sheets.values()):
                raise CrokicamError("conflict", f"There has already been a shot {event.id}.")
            event = event.but(id=event.id or state.next_shot_id, team=self._team_for(event, played))
        event = self.game.complete(event, played, state.rules, state.next_piece_id)
        if isinstance(event, events.Sighted):
            shot = event.id if isinstance(event, events.Play) else played.shots[-1].id if played.shots else None
            event = event.but(questions=tuple(self._question(each, shot) for each in event.questions))
        return event

    def _round_for(self, event: RoundEvent) -> Round | None:
        state = self.state
        shot = event.before if isinstance(event, events.Play) else getattr(event, "shot", None)
        if shot is not None:
            played = state.round_of(shot)
            if played or (isinstance(event, events.RemoveShot) and 0 < shot < state.next_shot_id):
                return played
            raise CrokicamError("conflict", f"There is no shot {shot} in this match.")
        number = event.round if event.round is not None else self._round_of_piece(getattr(event, "disc", None))
        if number is None:
            shown: Round = state.shown if isinstance(event, events.ReplayRound) else state.play
            return shown
        rounds: tuple[Round, ...] = (state.play, *state.rounds)
        if named := next((each for each in rounds if each.id == number), None):
            return named
        raise CrokicamError("conflict", f"There is no {self.game.round_word} {number} in this match.")

    def _round_of_piece(self, piece: int | None) -> int | None:
        if piece is None:
            return None
        for number in sorted(self.ledger.sheets, reverse=True):
            if any(piece in self.game.pieces_in(each.event) for each in self.ledger.sheets[number].standing()):
                return number
        raise CrokicamError("conflict", f"There is no disc {piece} in this match.")

    @staticmethod
    def _team_for(play: events.Play, played: Round) -> int:
        if play.team is not None:
            return play.team
        return next((1 - shot.team for shot in played.shots if shot.id == play.before), played.turn)

    def _question(self, question: Question, shot: int | None) -> Question:
        return question.but(choices=tuple(self._choice(choice, shot) for choice in question.choices))

    def _choice(self, choice: Choice, shot: int | None) -> Choice:
        if choice.fix is None:
            return choice
        kind = self.game.event_type(choice.fix)
        about: dict[str, Any] = {"shot": shot} if issubclass(kind, events.ShotCorrection) else {}
        return choice.but(fix=self.game.parse_fix(about | choice.fix).as_json())

    def _answer(self, answer: events.Answer) -> Event | None:
        every = (asked for sheet in reversed(list(self.ledger.sheets.values())) for asked in sheet.asked())
        asked = next((each for each in every if each.id == answer.question), None)
        if asked is None:
            raise CrokicamError("conflict", "That question is no longer part of this match.")
        if answer.choice >= len(asked.question.choices):
            raise CrokicamError("bad_event", f"That question has no choice {answer.choice}.")
        given = [each for each in self.ledger.sheets[asked.round].events(events.Answer) if each.question == asked.id]
        if given and given[-1].choice == answer.choice:
            return None
        fix = asked.question.choices[answer.choice].fix
        event = self.game.parse(fix | {"round": asked.round}) if fix else None
        made = self._in_round(event) if isinstance(event, RoundEvent) else None
        return answer.but(round=asked.round, fix=made and made.as_json())
