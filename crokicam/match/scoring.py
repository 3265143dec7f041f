"""Plays a ledger's rounds through, to the score."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crokicam.match.game import MatchGame
from crokicam.match.ledger import Ledger
from crokicam.match.rounds import Opening, Round
from crokicam.match.sheet import Asked, Sheet
from crokicam.match.values import KeptResult
from rules.seats import starting_seat
from rules.series import Series, leader
from rules.settings import BaseRules

# A match that was last played or corrected before this version of the records ends with a level game drawn.
_EXTRA_ROUNDS_VERSION = 3


class RoundSource(NamedTuple):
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
    result: KeptResult | None  # if it is finished
    open_games: tuple[Series, ...]  # earlier games that a correction has left unfinished, as each stands


Scored = tuple[ScoredRound, ...]


@dataclass(frozen=True)
class MatchScorer:
    game: MatchGame
    rules: BaseRules
    plays_on: bool  # once the match is decided, further rounds make further games
    kept: dict[tuple[int, int], KeptResult] = field(default_factory=dict)  # by round and basis

    def keep(self, results: Iterable[KeptResult]) -> None:
        """Remember stored results, so that a round with the same basis as one of them gets that result."""
        for result in results:
            self.kept.setdefault((result.round, result.basis), result)

    def unkept(self, scored: Scored, known: Scored) -> tuple[KeptResult, ...]:
        """Return the results in `scored` that have been worked out since `known`, and are not kept yet."""
        changed = scored[shared_length(scored, known) :]
        results = (each.result for each in changed if each.result)
        return tuple(result for result in results if (result.round, result.basis) not in self.kept)

    def score(self, ledger: Ledger, known: Scored = (), until_shot: int | None = None) -> Scored:
        """Score each round with play in it, game by game, and then the round to come if none is open.

        Those in `known` are used again up to the first round that has changed. With `until_shot`, the latest round is
        played only as far as that shot.
        """
        sources = _sources(ledger, until_shot)
        found = list(known[: _first_change(sources, known)])
        for source in sources[len(found) :]:
            earlier = known[len(found)].round if len(found) < len(known) else None
            found.append(self.scored(source, found[-1] if found else None, earlier))
        if all(each.round.complete for each in found):
            found.append(self._round_to_come(ledger, tuple(found)))
        return tuple(found)

    def extra_round(self, ledger: Ledger, scored: Scored, game: int) -> ScoredRound:
        """Return the open round of an earlier game, or else the empty one that would come next in it."""
        last = [each for each in scored if each.round.game == game and each.source.sheet.has_play][-1]
        if not last.round.complete:
            return last
        return self.scored(_next_source(ledger), last, is_extra=True)

    def scored(
        self, source: RoundSource, previous: ScoredRound | None, earlier: Round | None = None, is_extra: bool = False
    ) -> ScoredRound:
        """Score one round, in the game that it was played in even if a correction has moved that game's end."""
        before = previous.series if previous else Series(self.rules.format)
        last_game, played_in = previous.round.game if previous else 0, source.sheet.game
        remarks, open_games = [], previous.open_games if previous else ()
        if previous and played_in and played_in > last_game and not before.is_game_over:
            open_games += (before,)
            remarks.append(_unfinished(before))
            before = before.stopped()
        is_decided = before.is_decided and not self.plays_on
        game = max(played_in or last_game + (before.is_game_over and not is_decided), last_game, 1)
        why_not_counted = None
        if is_decided:
            why_not_counted = "The match was already decided."
        elif before.is_game_over and game == last_game:
            why_not_counted = f"Game {game} was already decided."
        series = before if why_not_counted else replace(before.for_next_round(), game=game)

        opening = replace(self._opening(source, game, series, previous), earlier=earlier)
        played, result = self._with_result(self.game.play(source.sheet, opening, self.rules), source)
        if is_extra or source.sheet.is_extra:
            played = replace(played, is_extra=True)
        if source.is_solo:
            played = replace(played, complete=False, awaits_count=False, seat=0)
        if why_not_counted:
            played = replace(played, why_not_counted=why_not_counted, awarded=(0, 0))
        elif played.complete and not source.is_practice:
            series = series.after(played.awarded)
        game_start_seat = previous.game_start_seat if previous and game == last_game else played.start_seat
        remarks += filter(None, (played.remark, played.contradiction))
        questions = source.sheet.open_questions(played)
        return ScoredRound(source, played, series, game_start_seat, questions, tuple(remarks), result, open_games)

    def _with_result(self, played: Round, source: RoundSource) -> tuple[Round, KeptResult | None]:
        """Give a round the result that was kept for the same events, or else note the one that it has now."""
        if source.is_practice or source.until_shot is not None:
            return played, None
        while_open, now = (
            zlib.crc32(f"{source.sheet.checksum} {is_closed} {played.premises}".encode())
            for is_closed in (False, source.is_closed)
        )
        if kept := self.kept.get((played.id, while_open)) or self.kept.get((played.id, now)):
            return replace(played, complete=True, points=kept.points, awarded=kept.awarded, winner=kept.winner), kept
        if not played.complete:
            return played, None
        result = KeptResult(
            round=played.id, basis=now, points=played.points, awarded=played.awarded, winner=played.winner
        )
        return played, result

    def _round_to_come(self, ledger: Ledger, scored: Scored) -> ScoredRound:
        """Return the empty round that is to be played next.

        A match that has run out of games with nobody on a majority goes back to a game that was left level.
        """
        last = scored[-1] if scored else None
        is_current = ledger.play_version >= _EXTRA_ROUNDS_VERSION
        if last and is_current and ledger.ended is None and last.series.is_decided and not last.series.has_majority:
            for game in last.open_games:
                if leader(game.score) is None:
                    return self.extra_round(ledger, scored, game.game)
        return self.scored(_next_source(ledger), last)

    def _opening(self, source: RoundSource, game: int, series: Series, previous: ScoredRound | None) -> Opening:
        number, seat, carried = 1, None, None
        if previous:
            last, is_new_game = previous.round, game != previous.round.game
            seat = starting_seat(is_new_game, last.start_seat, previous.game_start_seat, self.rules.players)
            if not is_new_game:
                number, carried = last.number + 1, last.carries
        return Opening(
            id=source.id,
            game=game,
            number=number,
            score=series.score,
            games_won=series.games_won,
            seat=seat,
            carried=carried,
            is_closed=source.is_closed,
            is_practice=source.is_practice,
            until_shot=source.until_shot,
        )


def shared_length(first: tuple[object, ...], second: tuple[object, ...]) -> int:
    """Count the leading items that are the very same objects in both."""
    differing = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one is not other)
    return next(differing, min(len(first), len(second)))


def _sources(ledger: Ledger, until_shot: int | None) -> list[RoundSource]:
    """List the rounds with play in the order of scoring, in which an extra round follows the rest of its game."""
    sheets, order = ledger.sheets, list[int]()
    for id in sorted(sheets):
        if sheets[id].has_play:
            at = len(order)
            while sheets[id].is_extra and at and (sheets[order[at - 1]].game or 0) > (sheets[id].game or 0):
                at -= 1
            order.insert(at, id)
    is_time_up = ledger.ended is not None and ledger.ended.reason == "time_up"
    sources, latest, latest_after = [], max(order, default=0), 0
    for id in reversed(order):
        is_closed = id < latest_after or is_time_up
        until = until_shot if id == latest else None
        sources.append(RoundSource(id, sheets[id], is_closed, ledger.is_practice, ledger.is_solo, until))
        latest_after = max(latest_after, id)
    return sources[::-1]


def _first_change(sources: list[RoundSource], known: Scored) -> int:
    differing = (at for at, (source, each) in enumerate(zip(sources, known, strict=False)) if source != each.source)
    return next(differing, min(len(sources), len(known)))


def _next_source(ledger: Ledger) -> RoundSource:
    id = max((id for id, sheet in ledger.sheets.items() if sheet.has_play), default=0) + 1
    return RoundSource(id, ledger.sheets.get(id, Sheet()), False, ledger.is_practice, ledger.is_solo)


def _unfinished(game: Series) -> str:
    score = "-".join(map(str, game.score))
    if leader(game.score) is None:
        return f"Game {game.game} is now level, at {score}, and needs playing on."
    return f"Game {game.game} now ends early, at {score}, as the next had already begun."
