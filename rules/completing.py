"""Looks ahead in a Swiss stage, so that one round's draw does not force a rematch in a later one.

Entrants are places in the ranking, from 0, and a set of them is a bit mask.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.draws import Meeting

# Each search gives up after this many pairs have been tried, which takes some tens of milliseconds.
STEP_LIMIT = 20_000


@dataclass(frozen=True)
class Prospect:
    """Who has still to meet whom."""

    unmet: tuple[int, ...]  # for each entrant, the set of those whom they have not played
    byes: tuple[int, ...]  # how many each has had
    games: int  # in each round

    def after(self, meetings: Sequence[Meeting]) -> Prospect:
        unmet, byes = list(self.unmet), [count + 1 for count in self.byes]
        for first, second in meetings:
            for own, other in (first, second), (second, first):
                unmet[own] &= ~(1 << other)
                byes[own] -= 1
        return Prospect(tuple(unmet), tuple(byes), self.games)


def with_most_rounds_to_follow(wanted: Sequence[Meeting], prospect: Prospect, later_rounds: int) -> list[Meeting]:
    """Return the draw after which most later rounds can be free of rematches, preferring `wanted`."""
    unplayed = sum(mask.bit_count() for mask in prospect.unmet) // 2
    most = min(later_rounds, unplayed // prospect.games - 1)
    # A search that fails three rounds short will not be worth its time.
    for rounds in range(most, max(most - 3, 0), -1):
        if _Search().can_draw(prospect.after(wanted), rounds):
            break
        search = _Search()
        for meetings in search.rounds(prospect, by_rank=True):
            if search.can_draw(prospect.after(meetings), rounds):
                return meetings
    return list(wanted)


class _Search:
    """Backtracking, with a limit on its steps."""

    def __init__(self) -> None:
        self._steps_left = STEP_LIMIT

    def can_draw(self, prospect: Prospect, rounds: int) -> bool:
        if not rounds:
            return True
        # Each entrant can fill one seat a round, and one for each opponent who is left.
        if sum(min(mask.bit_count(), rounds) for mask in prospect.unmet) < 2 * prospect.games * rounds:
            return False
        return any(self.can_draw(prospect.after(each), rounds - 1) for each in self.rounds(prospect))

    def rounds(self, prospect: Prospect, by_rank: bool = False) -> Iterator[list[Meeting]]:
        """Yield each round with no rematch and with fair byes. With `by_rank`, neighbours in rank are tried first."""
        unmet, byes, count = prospect.unmet, prospect.byes, len(prospect.unmet)
        resting = count - 2 * prospect.games
        # Whoever has had fewer byes than this must rest, and whoever has had this many may.
        limit = sorted(byes)[resting - 1] if resting else min(byes) - 1
        must_rest = sum(each < limit for each in byes)

        def seat(free: int, rests: int) -> Iterator[list[Meeting]]:
            if free.bit_count() == rests and all(byes[each] == limit for each in _members(free)):
                yield []
                return
            # Seating first the one with fewest choices finds a dead end soonest.
            own = min(_members(free), key=None if by_rank else lambda each: (unmet[each] & free).bit_count())
            others = free & ~(1 << own)
            for other in _members(unmet[own] & others) if free.bit_count() > rests else ():
                self._steps_left -= 1
                if self._steps_left < 0:
                    return
                yield from ([(own, other), *rest] for rest in seat(others & ~(1 << other), rests))
            if rests and byes[own] == limit and self._steps_left > 0:
                yield from seat(others, rests - 1)

        return seat(sum(1 << each for each in range(count) if byes[each] >= limit), resting - must_rest)


def _members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
