"""Divides a run of flicks into rounds and warm-ups, in the way that costs least.

As in the referee, a cost is a negative log likelihood. Those here were set by judgement and trial.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from crokicam.evening.flicks import SeenFlick

# Rounds that are shorter than this are believed only if the rules have them so.
SHORTEST_ROUND = 8
# No misreading of the board loses this many.
MANY_PIECES = 5


class Kind(Enum):
    WARM_UP = auto()
    ROUND = auto()  # it was played to its end, or is still being played
    GIVEN_UP = auto()  # a round that was cleared away unfinished


@dataclass(frozen=True)
class SpellCosts:
    # Of a round.
    out_of_turn: float = 2.0  # for each shot
    extra_shot: float = 3.0
    missed_shot: float = 2.0
    lifted: float = 2.5  # hands took lone pieces off, however often, as they do for fouls under other rules
    swept_piece: float = 2.75  # for each of several that they cleared away at once
    swept_most: float = 8.0
    pause: float = 7.0  # the players took a break in the middle of it, and did not leave the pieces lying
    unswept_start: float = 2.0  # nothing was cleared away before it
    unfresh_start: float = 4.0  # the board was not set for its first shot
    given_up: float = 8.0
    played_on: float = 4.0  # another round followed one that was given up, with no break
    # Of a warm-up.
    warm_up_shot: float = 0.7
    false_start: float = 2.0  # the play begins with one, or with a round that is given up
    in_a_match: tuple[float, ...] = (14.0, 3.0, 0.0)  # by how many of these precede it: a round given up, and a break
    # Of all the rounds having another length than the rules say.
    preset_length: float = 4.0
    other_length: float = 10.0
    counted_back: float = 6.0  # only such a length shows where a warm-up ended


COSTS = SpellCosts()
# At a board that is on practice, a match begins with the first shots in turn on a fresh board, whatever came before.
PRACTICE_COSTS = replace(COSTS, out_of_turn=6.0, unswept_start=0.0, unfresh_start=math.inf)


class Spell(NamedTuple):
    kind: Kind
    flicks: tuple[SeenFlick, ...]


class _Division(NamedTuple):
    cost: float
    spells: tuple[Spell, ...]


@dataclass(frozen=True)
class Divider:
    """Divides flicks into spells.

    `length` is the rules' count of shots in a round, if they have one, and `preset_lengths` are other rules'.
    """

    costs: SpellCosts
    length: int | None
    preset_lengths: frozenset[int]

    def divide(
        self, flicks: tuple[SeenFlick, ...], follows_a_round: bool, is_cleared: bool = False
    ) -> tuple[Spell, ...]:
        """Return the likeliest spells. Unless the board `is_cleared` after the flicks, the last spell may go on."""
        before = Kind.ROUND if follows_a_round else None
        divisions = (
            (cost, self._cheapest(flicks, before, length, is_cleared)) for length, cost in self._lengths(flicks)
        )
        return min(divisions, key=lambda each: each[0] + each[1].cost)[1].spells

    def is_whole(self, spell: Spell) -> bool:
        """Whether a spell is a round that ended just as the rules say."""
        is_complete = len(spell.flicks) == self.length if self.length else not spell.flicks[-1].to_go
        return spell.kind is Kind.ROUND and is_complete

    def _lengths(self, flicks: Sequence[SeenFlick]) -> Iterator[tuple[int | None, float]]:
        """Yield each length that the players may be giving their rounds, with its cost."""
        yield self.length, 0.0
        if self.length:
            yield from ((length, self.costs.preset_length) for length in sorted(self.preset_lengths - {self.length}))
            sweeps = [at for at, flick in enumerate(flicks) if flick.is_fresh and (flick.swept or not at)]
            for length in sorted({later - earlier for earlier, later in pairwise(sweeps)} - self.preset_lengths):
                if length >= SHORTEST_ROUND and length % 2 == 0:  # the sides have as many shots as each other
                    yield length, self.costs.other_length

    def _cheapest(
        self, flicks: tuple[SeenFlick, ...], before: Kind | None, length: int | None, is_cleared: bool
    ) -> _Division:
        """Find the cheapest division up to each flick that may begin a spell, for each kind of last spell."""
        starts = [at for at, flick in enumerate(flicks) if not at or flick.may_begin_a_spell]
        best: dict[int, dict[Kind | None, _Division]] = {0: {before: _Division(0.0, ())}}
        for end in [*starts[1:], len(flicks)] if flicks else ():
            ways: dict[Kind | None, _Division] = {}
            following = flicks[end] if end < len(flicks) else None
            for start in (start for start in starts if start < end):
                run = flicks[start:end]
                for kind, own_cost in self._readings(run, following, length, is_open=not (following or is_cleared)):
                    for last, earlier in best[start].items():
                        cost = earlier.cost + self._start_cost(last, kind, run[0], is_first=not start) + own_cost
                        if last is Kind.WARM_UP and length != self.length and not run[0].is_marked:
                            cost += self.costs.counted_back
                        if kind not in ways or cost < ways[kind].cost:
                            ways[kind] = _Division(cost, (*earlier.spells, Spell(kind, run)))
            best[end] = ways
        return min(best[len(flicks)].values(), key=lambda division: division.cost)

    def _readings(
        self, run: Sequence[SeenFlick], following: SeenFlick | None, length: int | None, is_open: bool
    ) -> Iterator[tuple[Kind, float]]:
        """Yield each kind of spell that a run of flicks may be, with its cost."""
        costs, first, later = self.costs, run[0], run[1:]
        out_of_turn = sum(flick.is_out_of_turn for flick in later)
        upsets = 0 if first.is_fresh or first.unseen == math.inf else costs.unfresh_start
        upsets += costs.lifted * any(flick.swept == 1 for flick in later)
        upsets += sum(min(costs.swept_piece * flick.swept, costs.swept_most) for flick in later if flick.swept > 1)
        upsets += costs.pause * sum(flick.follows_break and bool(flick.is_fresh or flick.swept) for flick in later)
        too_many = max(len(run) - length, 0) if length else 0
        too_few = 0.0 if is_open else _shots_short(run, following, length)
        # A shot that the camera missed also puts the next one out of turn, so that is paid for once.
        miscounts = costs.extra_shot * too_many + costs.missed_shot * too_few
        miscounts += costs.out_of_turn * max(out_of_turn - too_few, 0)
        yield Kind.ROUND, upsets + miscounts
        if too_few:
            yield Kind.GIVEN_UP, upsets + costs.given_up + costs.out_of_turn * out_of_turn
        yield Kind.WARM_UP, costs.warm_up_shot * len(run)

    def _start_cost(self, last: Kind | None, kind: Kind, flick: SeenFlick, is_first: bool) -> float:
        """Return the cost of a spell of this kind beginning at this flick, after one of the kind `last`."""
        costs = self.costs
        unswept = costs.unswept_start * (not (is_first or flick.is_marked))
        if last is None:
            return costs.false_start * (kind is not Kind.ROUND)
        if kind is not Kind.WARM_UP:
            return unswept + costs.played_on * (last is Kind.GIVEN_UP and not flick.follows_break)
        if last is Kind.WARM_UP:
            return math.inf  # two in a row are one
        return unswept + costs.in_a_match[flick.follows_break + (last is Kind.GIVEN_UP)]


def _shots_short(run: Sequence[SeenFlick], following: SeenFlick | None, length: int | None) -> float:
    """Return how many more shots a round would have needed, beyond those that lost video may have hidden."""
    unseen = following.unseen if following else 0
    if length is None:
        # Few pieces left are no sign of a round's end if hands took the rest.
        swept = sum(flick.swept for flick in run[1:] if flick.swept >= MANY_PIECES)
        return max(run[-1].to_go + swept - unseen, 0)
    unseen += sum(flick.unseen for flick in run[run[0].is_fresh :])
    return max(length - len(run) - unseen, 0)
