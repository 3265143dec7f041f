"""The result of one fixture, and how a stage's results are checked and made up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Literal

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.games.hall import Counts, HallGame, RoundScore
from crokicam.hall.settings import EventSettings
from crokicam.match.values import Points, Value
from rules.series import Pair, Series, added, leader
from rules.settings import BaseRules

ROUND_LIMIT = 100

Absent = tuple[bool, bool]  # by side
ShootOutWinner = Annotated[int | None, Field(ge=0, le=1, description="The side that won a level knockout game.")]


Rounds = Annotated[tuple[RoundScore, ...], Field(max_length=ROUND_LIMIT)]


class Result(Value):
    # A sum of rounds may pass what a card can hold.
    points: tuple[Points, Points] = Field(description="In the best of several games, the games won.")
    twenties: tuple[Points, Points] | None = None
    rounds: Rounds = ()
    forfeit: Absent = (False, False)
    shoot_out: ShootOutWinner = None

    @property
    def winner(self) -> int | None:
        return leader(self.points) if self.shoot_out is None else self.shoot_out

    def agrees_with(self, other: Result) -> bool:
        is_tally_same = None in (self.twenties, other.twenties) or self.twenties == other.twenties
        outcomes = {(each.points, each.forfeit, each.shoot_out) for each in (self, other)}
        return len(outcomes) == 1 and is_tally_same


class CardEntry(Value):
    """A result as on a paper card."""

    kind: Literal["card"] = "card"
    points: Counts
    twenties: Counts | None = None
    shoot_out: ShootOutWinner = None


class RoundsEntry(Value):
    kind: Literal["rounds"]
    rounds: Rounds
    time_up: bool = False
    shoot_out: ShootOutWinner = None


class ForfeitEntry(Value):
    kind: Literal["forfeit"]
    absent: Absent


ResultEntry = Annotated[CardEntry | RoundsEntry | ForfeitEntry, Field(discriminator="kind")]


@dataclass(frozen=True)
class Scoring:
    """How the games of one stage are scored."""

    game: HallGame
    rules: BaseRules
    needs_winner: bool
    shares_unplayed: bool

    @classmethod
    def of(cls, settings: EventSettings, stage: int) -> Scoring:
        plan, players = settings.stages[stage], 2 if settings.teams == "singles" else 4
        needs_winner = plan.is_knockout
        rules = settings.hall_game.rules(settings.preset, plan.length, players, needs_winner)
        return cls(settings.hall_game, rules, needs_winner, settings.shares_unplayed)

    @property
    def counts_games(self) -> bool:
        return self.rules.best_of > 1

    def result_of(self, entry: CardEntry | RoundsEntry | ForfeitEntry, is_timed: bool) -> Result:
        """Turn what a person has entered into a result, or refuse it with the reason."""
        if isinstance(entry, ForfeitEntry):
            _refuse(None if any(entry.absent) else "Say which side forfeits.")
            return self.forfeit(entry.absent)
        if isinstance(entry, RoundsEntry):
            self.check_rounds(entry.rounds)
            result = self.from_rounds(entry.rounds)
            is_over = entry.time_up or self.needs_shoot_out(result) or self.series(entry.rounds).is_decided
            _refuse(None if is_over and entry.rounds else f"There is another {self.game.round_word} to play.")
        else:
            result = Result(points=entry.points, twenties=entry.twenties if self.game.tally_label else None)
            _refuse(self._card_fault(result, entry.twenties or (0, 0), is_timed))
        if not self.needs_shoot_out(result):
            _refuse(None if entry.shoot_out is None else "A shoot-out decides only a knockout game that is level.")
        elif entry.shoot_out is None:
            _refuse(
                f"It is level at {result.points[0]}-{result.points[1]}, and a knockout game needs a winner. "
                f"Play on, a {'game' if self.counts_games else self.game.round_word} at a time, "
                "or hold a shoot-out and say who won it."
            )
        return result.but(shoot_out=entry.shoot_out)

    def needs_shoot_out(self, result: Result) -> bool:
        return self.needs_winner and result.winner is None

    def check_rounds(self, rounds: Sequence[RoundScore]) -> None:
        for at, played in enumerate(rounds):
            _refuse("The game is already over." if self.series(rounds[:at]).is_decided else None)
            tally = played.twenties or (0, 0)
            _refuse(self.game.round_fault(self.rules, played.awarded, tally))
            if played.totals is not None:
                _refuse(self.game.totals_fault(self.rules, played.totals, played.awarded, tally))

    def series(self, rounds: Sequence[RoundScore]) -> Series:
        return reduce(Series.after, (played.awarded for played in rounds), Series(self.rules.format))

    def from_rounds(self, rounds: Sequence[RoundScore]) -> Result:
        """Add up rounds to a result. If they do not decide the game, the clock is taken to have stopped it."""
        series = self.series(rounds)
        shared = self.game.unplayed_points(self.rules, series.rounds_played) if self.shares_unplayed else 0
        points = series.stopped().games_won if self.counts_games else added(series.score, (shared, shared))
        known = [played.twenties for played in rounds if played.twenties is not None]
        tally = reduce(added, known) if known and len(known) == len(rounds) and self.game.tally_label else None
        return Result(points=points, twenties=tally, rounds=tuple(rounds))

    def forfeit(self, absent: Absent) -> Result:
        won = self.rules.best_of // 2 + 1 if self.counts_games else self.game.forfeit_points(self.rules)
        return Result(points=(0 if absent[0] else won, 0 if absent[1] else won), forfeit=absent)

    def _card_fault(self, result: Result, tally: Pair, is_timed: bool) -> str | None:
        points, is_level = result.points, self.needs_shoot_out(result)
        if self.counts_games:
            needed = self.rules.best_of // 2 + 1
            is_possible = max(points) < needed if is_level else max(points) == needed
            return None if is_possible else f"Enter the games won. The winner has {needed}."
        # Where unplayed rounds are shared out, a card that the clock cut short still has the full total.
        may_end_early = is_level or (is_timed and not (self.shares_unplayed and self.rules.format.rounds))
        return self.game.card_fault(self.rules, points, tally, may_end_early)


def _refuse(fault: str | None) -> None:
    if fault:
        raise CrokicamError("bad_result", fault)
