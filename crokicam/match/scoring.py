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
class RoundSource:
    """All that a round is derived from, besides the rounds before it."""

    id: int
    sheet: Sheet
    is_closed: bool
    is_practice: bool
    is_solo: bool
    until_shot: int | None = None


@dataclass(frozen=True)
class ScoredRound:
    """A round, and the match as that round leaves it."""

    source: RoundSource
    round: Round
    series: Series
    game_start_seat: int
    questions: tuple[Asked, ...]
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class MatchScorer:
    game: MatchGame
    rules: BaseRules
    plays_on: bool  # once the match is decided, further rounds make further games

    def score(self, ledger: Ledger, known: tuple[ScoredRound, ...] = ()) -> tuple[ScoredRound, ...]:
        """One for each round with play in it, then, if the last is complete, one for the round to come.

        Those in `known` are used again up to the first round that has changed, so a shot costs the same in the
        hundredth round as in the first.
        """
        played = [id for id in sorted(ledger.sheets) if ledger.sheets[id].has_play]
        is_time_up = ledger.ended is not None and ledger.ended.reason == "time_up"
        found: list[ScoredRound] = []
        unchanged = True
        for id in played:
            source = RoundSource(
                id, ledger.sheets[id], id < played[-1] or is_time_up, ledger.is_practice, ledger.is_solo
            )
            unchanged = unchanged and len(found) < len(known) and known[len(found)].source == source
            found.append(known[len(found)] if unchanged else self.scored(source, found[-1] if found else None))
        if not found or found[-1].round.complete:
            id = max(played, default=0) + 1
            source = RoundSource(id, ledger.sheets.get(id, Sheet()), False, ledger.is_practice, ledger.is_solo)
            found.append(self.scored(source, found[-1] if found else None))
        return tuple(found)

    def scored(self, source: RoundSource, previous: ScoredRound | None) -> ScoredRound:
        """A round stays in the game that it was played in, even if a correction has since moved that game's end."""
        before = previous.series if previous else Series(self.rules.format)
        last_game, played_in = previous.round.game if previous else 0, source.sheet.game
        remarks = []
        if previous and played_in and played_in > last_game and not before.is_game_over:
            before = before.stopped()
            score = "-".join(map(str, before.score))
            remarks.append(f"Game {last_game} now ends early, at {score}, as the next had already begun.")
        is_decided = before.is_decided and not self.plays_on
        game = max(played_in or last_game + (before.is_game_over and not is_decided), last_game, 1)
        why_not_counted = None
        if is_decided:
            why_not_counted = "The match was already decided."
        elif before.is_game_over and game == last_game:
            why_not_counted = f"Game {game} was already decided."
        series = before if why_not_counted else replace(before.for_next_round(), game=game)

        played = self.game.play(source.sheet, self._opening(source, game, series, previous), self.rules)
        if source.is_solo:
            played = replace(played, complete=False, awaits_count=False, seat=0)
        if why_not_counted:
            played = replace(played, why_not_counted=why_not_counted, awarded=(0, 0))
        elif played.complete and not source.is_practice:
            series = series.after(played.awarded)
        game_start_seat = previous.game_start_seat if previous and game == last_game else played.start_seat
        remarks += filter(None, (played.remark, played.contradiction))
        return ScoredRound(source, played, series, game_start_seat, source.sheet.open_questions(played), tuple(remarks))

    def _opening(self, source: RoundSource, game: int, series: Series, previous: ScoredRound | None) -> Opening:
        number, seat, carried = 1, None, None
        if previous:
            last, is_new_game = previous.round, game != previous.round.game
            seat = starting_seat(is_new_game, last.start_seat, previous.game_start_seat, self.rules.players)
            if not is_new_game:
                number, carried = last.number + 1, last.carries
        closed, practice = source.is_closed, source.is_practice
        return Opening(source.id, game, number, series.score, seat, carried, closed, practice, source.until_shot)
