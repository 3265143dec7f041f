"""Draws that are made a round at a time: Swiss, and doubles in which partners change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from rules.completing import Prospect, with_most_rounds_to_follow
from rules.draws import Matcher, Meeting
from rules.standings import Sides

# Matching is cubic in time, so opponents are first sought this many places away, besides those already met.
NEARBY_PLACES = 6


@dataclass
class History:
    """What the earlier rounds of a stage held."""

    opposed: Counter[frozenset[int]] = field(default_factory=Counter)
    partnered: Counter[frozenset[int]] = field(default_factory=Counter)
    byes: Counter[int] = field(default_factory=Counter)
    rounds: int = 0

    def add_round(self, games: Iterable[Sides], byes: Iterable[int]) -> None:
        for sides in games:
            self.opposed.update(map(frozenset, product(*sides)))
            self.partnered.update(frozenset(side) for side in sides if len(side) > 1)
        self.byes.update(byes)
        self.rounds += 1

    def meetings(self, first: int, second: int) -> int:
        return self.opposed[frozenset((first, second))]


@dataclass(frozen=True)
class Draw:
    games: list[Sides]  # the best placed first
    byes: list[int]


def swiss(ranked: Sequence[int], history: History, boards: int, rounds: int, match: Matcher) -> Draw:
    """Draw the next of a stage's `rounds`.

    In order of importance: byes go to those who have had fewest, no game is repeated that another draw would avoid, now
    or in a later round, and opponents are as near in rank as may be. In the first round the upper half meets the lower.
    """
    seats = 2 * min(boards, len(ranked) // 2)
    if history.rounds:
        meetings = _pair_up(ranked, seats, history.byes, history.opposed, history.rounds, match)
        meetings = _looking_ahead(meetings, ranked, history, rounds - history.rounds - 1)
    else:
        meetings = list(zip(ranked[: seats // 2], ranked[seats // 2 : seats], strict=True))
    meetings.sort(key=lambda meeting: min(map(ranked.index, meeting)))
    return _with_byes([((first,), (second,)) for first, second in meetings], ranked)


def changing_partners(shuffled: Sequence[int], history: History, boards: int, match: Matcher) -> Draw:
    """Draw a round of doubles, with new partners where possible, and then the opponents least often met."""
    seats = 4 * min(boards, len(shuffled) // 4)
    pairs = _pair_up(shuffled, seats, history.byes, history.partnered, history.rounds, match)
    costs = {
        (first, second): sum(history.meetings(*facing) ** 2 for facing in product(pairs[first], pairs[second]))
        for first, second in combinations(range(len(pairs)), 2)
    }
    return _with_byes([(pairs[first], pairs[second]) for first, second in sorted(match(costs))], shuffled)


def _with_byes(games: list[Sides], entrants: Sequence[int]) -> Draw:
    seated = {entrant for sides in games for side in sides for entrant in side}
    return Draw(games, [entrant for entrant in entrants if entrant not in seated])


def _looking_ahead(meetings: list[Meeting], ranked: Sequence[int], history: History, later: int) -> list[Meeting]:
    """Return these meetings, or others if these would force a rematch in one of the `later` rounds."""
    # While everyone has still to meet half the field, a round with no rematch exists (Dirac, 1952).
    if history.rounds + later < len(ranked) // 2 or any(history.meetings(*meeting) for meeting in meetings):
        return meetings
    unmet = (
        sum(1 << at for at, other in enumerate(ranked) if other != own and not history.meetings(own, other))
        for own in ranked
    )
    prospect = Prospect(tuple(unmet), tuple(history.byes[each] for each in ranked), len(meetings))
    places = [(ranked.index(first), ranked.index(second)) for first, second in meetings]
    return [(ranked[first], ranked[second]) for first, second in with_most_rounds_to_follow(places, prospect, later)]


def _pair_up(
    order: Sequence[int], seats: int, byes: Counter[int], paired: Counter[frozenset[int]], rounds: int, match: Matcher
) -> list[Meeting]:
    """Pair off `seats` of the entrants: fair byes first, then fewest repeats, then nearest in `order`."""
    # The lowest placed of those with fewest byes are first in line for one.
    queue = sorted(range(len(order)), key=lambda at: (byes[order[at]], -at))
    resting, playing = queue[: len(order) - seats], sorted(queue[len(order) - seats :])

    def repeats(first: int, second: int) -> int:
        return paired[frozenset((order[first], order[second]))]

    nearby = {
        (first, second): (second - first) ** 2
        for at, first in enumerate(playing)
        for second in playing[at + 1 : at + 1 + NEARBY_PLACES + rounds]
        if not repeats(first, second)
    }
    pairs = list(match(nearby))
    if 2 * len(pairs) < seats:
        # Anyone with as few byes as the last to get one may take it instead. Each such bye is a stand-in to pair with.
        may_rest = [at for at in queue if resting and byes[order[at]] == byes[order[resting[-1]]]]
        stand_ins = range(len(order), len(order) + len(set(may_rest).intersection(resting)))
        repeat_cost = len(order) ** 3  # more than all the distances in any draw
        costs = {
            (first, second): repeat_cost * repeats(first, second) + (second - first) ** 2
            for first, second in combinations(sorted({*playing, *may_rest}), 2)
        }
        costs |= {(at, stand_in): len(order) - at for at, stand_in in product(may_rest, stand_ins)}
        pairs = [pair for pair in match(costs) if max(pair) < len(order)]
    return [(order[first], order[second]) for first, second in sorted(map(sorted, pairs))]
