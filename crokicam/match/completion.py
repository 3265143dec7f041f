"""Checks an event against the match, and fills in what its sender left open."""

from __future__ import annotations

from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.derived import Derived
from crokicam.match.events import Event, RoundEvent
from crokicam.match.lag import Lag, lag_in
from crokicam.match.names import check_distinct, renamed
from crokicam.match.rounds import Round
from crokicam.match.state import Status
from crokicam.match.values import Choice, Question


class Completion:
    """Completes events against the match as it now stands."""

    def __init__(self, now: Derived, is_entry: bool) -> None:
        """Set `is_entry` for an event from a person, who can be told that it is impossible."""
        self.now, self.is_entry = now, is_entry
        self.state, self.ledger, self.scorer, self.game = now.state, now.ledger, now.scorer, now.scorer.game

    def of(self, event: Event) -> Event | None:
        """Return the event as the log should hold it, or None if it would change nothing."""
        match event:
            case events.Answer():
                return self._answer(event)
            case events.Colours():
                return self._chosen_colours(event) if self.is_entry else self._seen_colours(event)
            case events.Names() if self.is_entry and event.players:
                check_distinct(event.players)
            case events.RenamePlayer() if self.is_entry:
                check_distinct([renamed(side, event.old, event.new) for side in self.ledger.players])
            case events.EndMatch() if self.state.is_over and event.reason != "declared":
                return None
            case events.BringBack() if not (self.state.can_bring_back or self.state.status is Status.ABANDONED):
                raise CrokicamError("conflict", "This match has not been abandoned, nor set aside as practice.")
            case events.EndRound():
                return self._report(event.but(seen=not self.is_entry))
            case events.Sighted():
                return self._report(event.but(ahead_of=None))
            case RoundEvent():
                return self._in_round(event)
        return event

    def _chosen_colours(self, event: events.Colours) -> Event:
        old = [colour.name if colour else None for colour in self.ledger.colours]
        new = [colour.name if colour else None for colour in event.colours]
        if all(new) and new == old[::-1] != old:
            return events.SwapColours()
        first, second = (chosen or kept for chosen, kept in zip(new, old, strict=True))
        if first and second and first.casefold() == second.casefold() and [first, second] != old:
            raise CrokicamError("bad_event", f"Both sides cannot play {first}. Choose another colour for one of them.")
        return event.but(claim=None)

    def _seen_colours(self, event: events.Colours) -> Event:
        is_first = event.guessed and any(event.colours) and not any(self.ledger.colours)
        return event.but(claim=self.game.claim(self.state) if is_first and not any(self.ledger.players) else None)

    def _report(self, event: RoundEvent) -> Event | None:
        """Place an event in its round, ahead of what was entered by hand if it is the camera's late report of that."""
        if not event.is_seen or getattr(event, "before", None) is not None:
            return self._in_round(event)
        lag = self.now.lag if event.round is None else lag_in(self.scorer, self.ledger, self.now.scored, event.round)
        if lag is None:
            return self._in_round(event)
        caught_up = events.CaughtUp(until=max(each.seq for each in lag.unreported))
        if not isinstance(event, events.Sighted) or isinstance(event, events.LostVideo):
            return caught_up if lag.entered.complete else self._in_round(event)
        follows_on = self.game.follows_on(event, lag.seen, lag.entered)
        if isinstance(event, events.Play):
            return self._late_shot(event, lag, follows_on)
        if follows_on or lag.is_after_gap:
            return self._in_round(event.but(ahead_of=lag.unreported[0].seq), lag.seen)
        if lag.entered.complete:
            return caught_up
        # The play entered by hand explains the change on the board, so the camera's questions about it are dropped.
        return self._in_round(event if follows_on is None else event.but(questions=()))

    def _late_shot(self, shot: events.Play, lag: Lag, follows_on: bool | None) -> Event | None:
        """Place a late camera's shot: in a tap's place, before the round's typed end, or else as a new shot."""
        team = self._team_for(shot, lag.seen)
        taps = ((seq, tap) for seq, tap in lag.taps if tap.team == team and shot.id in (None, tap.id))
        seq, tap = next(taps, (None, None))
        if lag.taps and lag.taps[0][1] is not tap:  # the taps that it passes over explain whose turn it is
            shot = shot.but(questions=tuple(each for each in shot.questions if each.kind != "out_of_turn"))
        if tap and follows_on is not False:
            return self._in_round(shot.but(id=tap.id, team=team, ahead_of=seq), lag.seen, tap)
        if follows_on is None and lag.ending and self.now.filmed_before:  # the board does not show which round it is in
            follows_on = self.now.filmed_before <= lag.ending
        if lag.ending is not None and (follows_on or shot.round is not None):
            return self._in_round(shot.but(team=team, ahead_of=lag.ending), lag.seen)
        return self._in_round(shot)

    def _in_round(
        self, event: RoundEvent, late_in: Round | None = None, tap: events.Play | None = None
    ) -> RoundEvent | None:
        """Complete an event in its round, or return None if there is nothing to record.

        `late_in` is the round as the camera knows it, for a late report. `tap` is the shot that it joins.
        """
        state = self.state
        played = late_in or self._round_for(event)
        if played is None or (isinstance(event, events.EndRound) and (played.complete or not played.is_begun)):
            return None
        is_closed = state.is_over and not (self.scorer.plays_on and state.ended is None)
        if is_closed and played is state.play and not played.shots:
            if event.IS_NOTE or isinstance(event, events.ReplayRound):
                return None
            raise CrokicamError("match_over", "This match is over. Start a new one, or undo its end.")
        if self.is_entry and (refusal := self.game.refusal(event, played, state.rules)):
            raise CrokicamError("bad_event", refusal)
        event = event.but(
            round=played.id,
            game=played.game if self.is_entry else event.game or played.game,  # an import may give its own
            extra=played.is_extra,
            colours_in_doubt=self.ledger.open_guess is not None and not event.is_seen,
        )
        if isinstance(event, events.Play):
            if event.id is not None and tap is None and self._has_had(event.id):
                raise CrokicamError("conflict", f"There has already been a shot {event.id}.")
            event = event.but(id=event.id or state.next_shot_id, team=self._team_for(event, played))
        event = self.game.complete(event, played, state.rules, state.next_piece_id)
        if tap and isinstance(event, events.Play) and (doubt := self.game.doubt_about(tap, event)):
            event = event.but(questions=(doubt, *event.questions))
        if isinstance(event, events.Sighted):
            shot = event.id if isinstance(event, events.Play) else played.shots[-1].id if played.shots else None
            event = event.but(questions=tuple(self._question(each, shot) for each in event.questions))
        return event

    def _has_had(self, shot: int) -> bool:
        return shot < self.state.next_shot_id and any(sheet.seq_of(shot) for sheet in self.ledger.sheets.values())

    def _round_for(self, event: RoundEvent) -> Round | None:
        state = self.state
        shot = event.before if isinstance(event, events.Play) else getattr(event, "shot", None)
        if shot is not None:
            played = state.round_of(shot)
            if played or (isinstance(event, events.RemoveShot) and 0 < shot < state.next_shot_id):
                return played
            raise CrokicamError("conflict", f"There is no shot {shot} in this match.")
        number = event.round if event.round is not None else self._round_of_piece(getattr(event, "disc", None))
        if number is not None and (named := state.round(number)):
            return named
        if number is not None:
            raise CrokicamError("conflict", f"There is no {self.game.round_word} {number} in this match.")
        if event.game in state.open_games and isinstance(event, events.Play | events.RoundTotals):
            return self.scorer.extra_round(self.ledger, self.now.scored, event.game).round
        if self.is_entry and event.game and event.game < state.play.game:
            raise CrokicamError("conflict", f"Game {event.game} is over, and needs no extra {self.game.round_word}.")
        return state.shown if isinstance(event, events.ReplayRound) else state.play

    def _round_of_piece(self, piece: int | None) -> int | None:
        if piece is None:
            return None
        for number in sorted(self.ledger.sheets, reverse=True):
            if any(piece in self.game.pieces_in(each.event) for each in self.ledger.sheets[number].standing()):
                return number
        raise CrokicamError("conflict", f"There is no piece {piece} in this match.")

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
        guess = self.ledger.colour_guess
        if guess and answer.question == guess.question and answer.choice in (0, 1):
            return events.SwapColours(swap=answer.choice != guess.side)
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
        # The camera offered this answer, so it is taken as the camera's own events are.
        made = Completion(self.now, is_entry=False)._in_round(event) if isinstance(event, RoundEvent) else None
        return answer.but(round=asked.round, game=None, fix=made and made.as_json())
