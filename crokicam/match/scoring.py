"""Plays a ledger's rounds through, to the score."""

from __future__ import annotations

from dataclasses import dataclass, replace

from crokicam.match.game import MatchGame
from crokicam.match.ledger import Ledger
from crokicam.match.rounds import Opening, Round
from crokicam.match.sheet import Asked, Sheet
from rules.seats import starting_seat
from rules.series import Series
from rules.settings import BaseRules


@dataclass(frozen=True)
class Standing:
    """A round, and the match as that round leaves it."""

    source: tuple[int, Sheet, bool, bool]  # all that it was derived from, besides the rounds before it
    round: Round
    series: Series
    game_start_seat: int
    questions: tuple[Asked, ...]


@dataclass(frozen=True)
class Scorer:
    game: MatchGame
    rules: BaseRules
    plays_on: bool  # once the match is decided, further rounds make further games

    def standings(self, ledger: Ledger, known: tuple[Standing, ...] = ()) -> tuple[Standing, ...]:
        """One for each round with play in it, then, if the last is complete, one for the round to come.

        Those in `known` are used again up to the first round that has changed, so a shot costs the same in the
        hundredth round as in the first.
        """
        sheets = ledger.sheets
        numbers = sorted(sheets)
        last = next((number for number in reversed(numbers) if sheets[number].has_play), None)
        is_time_up = ledger.ended is not None and ledger.ended.reason == "time_up"
        found: list[Standing] = []
        unchanged = True
        for number in numbers:
            if last is None or number > last:
                break
            source = (number, sheets[number], number < last or is_time_up, ledger.is_practice)
            if unchanged and len(found) < len(known) and known[len(found)].source == source:
                found.append(known[len(found)])
            elif sheets[number].has_play:
                unchanged = False
                found.append(self._standing(source, found[-1] if found else None))
        if not found or found[-1].round.complete:
            number = (last or 0) + 1
            source = (number, sheets.get(number, Sheet()), False, ledger.is_practice)
            found.append(self._standing(source, found[-1] if found else None))
        return tuple(found)

    def _standing(self, source: tuple[int, Sheet, bool, bool], previous: Standing | None) -> Standing:
        number, sheet, is_closed, is_practice = source
        before = previous.series if previous else Series(self.rules.format)
        counts = self.plays_on or not before.is_decided
        series = before.for_next_round() if counts else before
        seat, carried = None, None
        if previous:
            seat = starting_seat(before, previous.round.start_seat, previous.game_start_seat, self.rules.players)
            carried = None if before.is_game_over else previous.round.carries
        opening = Opening(number, series.game, series.score, seat, carried, is_closed, is_practice)
        played = self.game.play(sheet, opening, self.rules)
        if not counts:
            played = replace(played, counted=False, awarded=(0, 0))
        elif played.complete and not is_practice:
            series = series.after(played.awarded)
        game_start_seat = previous.game_start_seat if previous and not before.is_game_over else played.start_seat
        return Standing(source, played, series, game_start_seat, sheet.open_questions(played))
