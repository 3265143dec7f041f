"""Ranking entrants from their score cards."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from heapq import merge
from itertools import combinations, groupby, pairwise

from rules.series import Pair, leader

Side = tuple[int, ...]  # the entrants who play together: one, or two where partners change
Sides = tuple[Side, Side]

MATCH_POINTS_FOR_WIN = 2
MATCH_POINTS_FOR_DRAW = 1


class Criterion(StrEnum):
    POINTS = "points"
    TALLY = "twenties"  # whatever the game counts beside the points
    HEAD_TO_HEAD = "head-to-head"
    WINS = "wins"
    MATCH_POINTS = "match-points"
    BUCHHOLZ = "buchholz"  # the sum of the opponents' match points
    NET_SCORE = "net-score"
    SHOOT_OUT = "shoot-out"


_TOTALS = (Criterion.POINTS, Criterion.TALLY, Criterion.WINS, Criterion.MATCH_POINTS, Criterion.NET_SCORE)


@dataclass(frozen=True)
class Card:
    """One game's result. A bye that counts as a win has nobody on the other side."""

    sides: Sides
    points: Pair
    tally: Pair = (0, 0)

    def figures(self, team: int) -> dict[Criterion, int]:
        """Return what the game adds to each total of one side."""
        winner = leader(self.points)
        has_won = winner == team
        return {
            Criterion.POINTS: self.points[team],
            Criterion.TALLY: self.tally[team],
            Criterion.WINS: has_won,
            Criterion.MATCH_POINTS: MATCH_POINTS_FOR_DRAW if winner is None else MATCH_POINTS_FOR_WIN * has_won,
            Criterion.NET_SCORE: self.points[team] - self.points[1 - team],
        }


@dataclass(frozen=True)
class Standing:
    entrant: int
    rank: int  # shared by those whom nothing separates
    games: int
    byes: int
    totals: Mapping[Criterion, Fraction]  # each bye adds the entrant's average game
    decided_by: Criterion | None  # the tie-break that settled the place
    is_level: bool  # with somebody, after every tie-break
    shoot_out: int | None = None  # their score, if they took part in one

    def average(self, criterion: Criterion) -> Fraction:
        return self.totals.get(criterion, Fraction()) / max(self.games + self.byes, 1)


def standings(
    entrants: Sequence[int],
    cards: Iterable[Card],
    criteria: Sequence[Criterion],
    byes: Mapping[int, int] | None = None,
    shoot_out: Mapping[int, int] | None = None,
) -> list[Standing]:
    """Rank entrants by the first criterion and then by each tie-break. Those who stay level keep the order given.

    Head-to-head counts the first criterion in the games between all who are still level when its turn comes.
    """
    ranking = _Ranking(cards, criteria[0], Counter(byes), Counter(shoot_out))
    table: list[Standing] = []
    for level, criterion in ranking.split(list(entrants), criteria):
        rank, is_level = len(table) + 1, len(level) > 1
        decided_by = None if is_level or criterion is criteria[0] else criterion
        for each in level:
            games, totals, scored = len(ranking.played[each]), ranking.totals(each), (shoot_out or {}).get(each)
            table.append(Standing(each, rank, games, ranking.byes[each], totals, decided_by, is_level, scored))
    return table


def across_pools(pools: Sequence[Sequence[Standing]], criteria: Sequence[Criterion], by_place: bool) -> list[Standing]:
    """Merge pools that played side by side into one order, by average game, so that size does not matter.

    Each pool's own order is kept. With `by_place`, all the winners come first, then all the runners-up, and so on.
    """

    def strength(placed: tuple[int, Standing]) -> tuple[int | Fraction, ...]:
        place, standing = placed
        averages = (-standing.average(criterion) for criterion in criteria)
        return place if by_place else 0, *averages, -(standing.shoot_out or 0)

    return [standing for _, standing in merge(*map(enumerate, pools), key=strength)]


def dead_ties(pools: Sequence[Sequence[Standing]], criteria: Sequence[Criterion], by_place: bool) -> list[set[int]]:
    """Find the groups of entrants whose order in `across_pools` rests on nothing but chance."""
    alike: dict[tuple[Fraction, ...], list[tuple[int, Standing, range]]] = defaultdict(list)
    for number, pool in enumerate(pools):
        sharing = Counter(each.rank for each in pool)
        for each in pool:
            places = range(each.rank, each.rank + sharing[each.rank])
            alike[tuple(map(each.average, criteria))].append((number, each, places))
    pairs = [{one.entrant, other.entrant} for pool in pools for one, other in pairwise(pool) if one.rank == other.rank]
    for candidates in alike.values():
        for (own_pool, one, own_places), (other_pool, other, other_places) in combinations(candidates, 2):
            is_shot_out = None not in (one.shoot_out, other.shoot_out) and one.shoot_out != other.shoot_out
            if own_pool != other_pool and not is_shot_out and (not by_place or set(own_places) & set(other_places)):
                pairs.append({one.entrant, other.entrant})
    groups: list[set[int]] = []
    for pair in pairs:
        joined = pair.union(*(group for group in groups if group & pair))
        groups = [*(group for group in groups if not group & pair), joined]
    return groups


class _Ranking:
    def __init__(self, cards: Iterable[Card], first: Criterion, byes: Counter[int], shoot_out: Counter[int]) -> None:
        self.byes = byes
        self.played: dict[int, list[tuple[Side, dict[Criterion, int]]]] = defaultdict(list)  # opponents, own figures
        self._first = first if first in _TOTALS else Criterion.POINTS
        self._shoot_out = shoot_out
        self._sums: dict[int, dict[Criterion, Fraction]] = {}
        for card in cards:
            for team, side in enumerate(card.sides):
                for entrant in side:
                    self.played[entrant].append((card.sides[1 - team], card.figures(team)))

    def totals(self, entrant: int) -> dict[Criterion, Fraction]:
        opponents = [each for side, _ in self.played[entrant] for each in side]
        faced = sum(self._sums_of(opponent)[Criterion.MATCH_POINTS] for opponent in opponents)
        return self._sums_of(entrant) | {Criterion.BUCHHOLZ: faced * self._scale(entrant)}

    def split(
        self, level: list[int], criteria: Sequence[Criterion], last: Criterion | None = None
    ) -> Iterator[tuple[list[int], Criterion | None]]:
        """Yield the groups that no criterion separates, best first, each with the last criterion that it needed."""
        if len(level) == 1 or not criteria:
            yield level, last
            return
        rivals = set(level)
        values = {entrant: self._value(entrant, criteria[0], rivals) for entrant in level}
        for _, group in groupby(sorted(level, key=lambda entrant: -values[entrant]), key=values.get):
            yield from self.split(list(group), criteria[1:], criteria[0])

    def _value(self, entrant: int, criterion: Criterion, rivals: set[int]) -> Fraction | int:
        if criterion is Criterion.HEAD_TO_HEAD:
            return sum(own[self._first] for opponents, own in self.played[entrant] if rivals.intersection(opponents))
        if criterion is Criterion.SHOOT_OUT:
            return self._shoot_out[entrant]
        return self.totals(entrant)[criterion]

    def _sums_of(self, entrant: int) -> dict[Criterion, Fraction]:
        if entrant not in self._sums:
            games, scale = self.played[entrant], self._scale(entrant)
            self._sums[entrant] = {name: scale * sum(own[name] for _, own in games) for name in _TOTALS}
        return self._sums[entrant]

    def _scale(self, entrant: int) -> Fraction:
        games = len(self.played[entrant])
        return Fraction(games + self.byes[entrant], max(games, 1))
