"""Divides a run of flicks into rounds and warm-ups, in the way that costs least."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from crokicam.evening.costs import SpellCosts
from crokicam.evening.flicks import SeenFlick
from crokicam.evening.signs import Signs

# Rounds that are shorter than this are believed only if the rules have them so.
SHORTEST_ROUND = 8
# Nobody gives up a round with only this many of its shots left.
LAST_SHOTS = 2


class Kind(Enum):
    WARM_UP = auto()
    ROUND = auto()  # it was played to its end, or is still being played
    GIVEN_UP = auto()  # a round that was cleared away unfinished


class Spell(NamedTuple):
    kind: Kind
    flicks: tuple[SeenFlick, ...]
    length: int | None  # the count of shots that the players were taken to be giving a round


class _Division(NamedTuple):
    cost: float
    spells: tuple[Spell, ...]
    last: Kind | None  # of its last spell, or else of the play before the flicks


@dataclass(frozen=True)
class Divider:
    """Divides flicks into spells.

    `length` is the rules' count of shots in a round, if they have one, and `preset_lengths` are other rules'.
    `played_length` is the count in the last round that is certain, if there has been one.
    """

    costs: SpellCosts
    length: int | None
    preset_lengths: frozenset[int]
    played_length: int | None

    def divide(
        self, flicks: tuple[SeenFlick, ...], follows_a_round: bool, is_cleared: bool = False
    ) -> tuple[Spell, ...]:
        """Return the likeliest spells. Unless the board `is_cleared` after the flicks, the last spell may go on."""
        signs, before = Signs(flicks, self.costs), Kind.ROUND if follows_a_round else None
        best = self._cheapest(signs, _Division(0.0, (), before), self.length, is_cleared)
        for length, cost in self._other_lengths(flicks):
            if cost < best.cost:
                best = min(best, self._cheapest(signs, _Division(cost, (), before), length, is_cleared), key=_cost_of)
        return best.spells

    def is_whole(self, spell: Spell) -> bool:
        """Whether a spell is a round that ended just as the rules say."""
        is_complete = len(spell.flicks) == self.length if self.length else not spell.flicks[-1].to_go
        return spell.kind is Kind.ROUND and is_complete

    def _other_lengths(self, flicks: Sequence[SeenFlick]) -> Iterator[tuple[int | None, float]]:
        """Yield each other length that the players may be giving their rounds, with its cost."""
        if not self.length:
            return
        sweeps = [at for at, flick in enumerate(flicks) if flick.is_fresh and (flick.interval.swept or not at)]
        counted = {later - earlier for earlier, later in pairwise(sweeps)}
        # The sides have as many shots as each other.
        others = self.preset_lengths | {length for length in counted if length >= SHORTEST_ROUND and length % 2 == 0}
        if self.played_length and self.played_length != self.length:
            yield self.played_length, 0.0
        for length in sorted(others - {self.length, self.played_length}):
            is_likely = length in self.preset_lengths and not self.played_length
            yield length, self.costs.preset_length if is_likely else self.costs.other_length

    def _cheapest(self, signs: Signs, empty: _Division, length: int | None, is_cleared: bool) -> _Division:
        """Find the cheapest division up to each flick that may begin a spell, for each kind of last spell."""
        flicks, ways = signs.flicks, [empty]
        starts = [at for at, flick in enumerate(flicks) if not at or flick.may_begin_a_spell]
        openings: dict[int, dict[Kind, _Division]] = {}  # the best way to begin each kind of spell at each start
        for latest, end in pairwise([*starts, len(flicks)]):
            openings[latest] = {kind: self._opening(signs, latest, ways, kind, length) for kind in Kind}
            is_open = end == len(flicks) and not is_cleared
            best: dict[Kind, tuple[float, int]] = {}  # the cost, and where the last spell starts
            for start, opening in openings.items():
                for kind, cost in self._readings(signs, start, end, length, is_open):
                    if kind not in best or opening[kind].cost + cost < best[kind][0]:
                        best[kind] = opening[kind].cost + cost, start
            ways = [
                _Division(cost, (*openings[start][kind].spells, Spell(kind, flicks[start:end], length)), kind)
                for kind, (cost, start) in best.items()
            ]
        return min(ways, key=_cost_of)

    def _opening(self, signs: Signs, at: int, ways: Sequence[_Division], kind: Kind, length: int | None) -> _Division:
        """Return the best of the ways to divide the flicks before this one, with the cost of a spell beginning here."""
        costs, flick = self.costs, signs.flicks[at]
        own_cost = signs.starting_costs[at]
        if kind is not Kind.WARM_UP and not (flick.is_fresh or flick.interval.unseen == math.inf):
            own_cost += costs.unfresh_start
        openings = (
            way._replace(cost=way.cost + own_cost + self._following_cost(way, kind, flick, length)) for way in ways
        )
        return min(openings, key=_cost_of)

    def _following_cost(self, earlier: _Division, kind: Kind, flick: SeenFlick, length: int | None) -> float:
        """Return the cost of a spell of this kind, which begins with this flick, coming after the earlier ones."""
        costs, is_a_break = self.costs, flick.interval.is_a_break
        match earlier.last, kind:
            case None, _:
                return costs.false_start * (kind is not Kind.ROUND) + costs.given_up_first * (kind is Kind.GIVEN_UP)
            case Kind.WARM_UP, Kind.WARM_UP:
                return math.inf  # two in a row are one
            case Kind.WARM_UP, _:
                is_counted_back = length not in (self.length, self.played_length) and not flick.interval.is_marked
                return costs.counted_back * is_counted_back + costs.given_up_first * (kind is Kind.GIVEN_UP)
            case Kind.ROUND, Kind.WARM_UP if earlier.spells and earlier.spells[-1].flicks[-1].ends_match:
                return 0.0
            case _, Kind.WARM_UP:
                return costs.in_a_match[is_a_break + (earlier.last is Kind.GIVEN_UP)]
            case _:
                return costs.played_on * (earlier.last is Kind.GIVEN_UP and not is_a_break)

    def _readings(
        self, signs: Signs, start: int, end: int, length: int | None, is_open: bool
    ) -> Iterator[tuple[Kind, float]]:
        """Yield each kind of spell that a run of flicks may be, with its cost."""
        costs, out_of_turn = self.costs, signs.out_of_turn.within(start, end)
        upsets = signs.round_costs.within(start, end) + costs.any_lifted * bool(signs.lifted.within(start, end))
        too_many = max(end - start - length, 0) if length else 0
        too_few = 0.0 if is_open else signs.shots_short(start, end, length)
        # A shot that the camera missed also puts the next one out of turn, so that is paid for once.
        miscounts = costs.extra_shot * too_many + costs.missed_shot * too_few
        miscounts += costs.out_of_turn * max(out_of_turn - too_few, 0)
        if length and too_few and not signs.traces_of_misses.within(start, end):
            miscounts += costs.missed_without_trace
        yield Kind.ROUND, upsets + miscounts
        if too_few > (LAST_SHOTS if length else 0):
            has_left = end < len(signs.flicks) and signs.flicks[end].interval.is_a_break
            given_up = costs.given_up + costs.no_break * (not has_left)
            yield Kind.GIVEN_UP, upsets + given_up + costs.out_of_turn * out_of_turn
        yield Kind.WARM_UP, costs.warm_up_shot * (end - start) + signs.warm_up_costs.within(start, end)


def _cost_of(division: _Division) -> float:
    return division.cost
