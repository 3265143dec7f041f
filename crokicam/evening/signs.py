"""Weighs the intervals between flicks: whether play went straight on through each, or stopped and began afresh."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import accumulate
from statistics import median

from crokicam.evening.costs import SpellCosts
from crokicam.evening.flicks import Interval, SeenFlick

# No misreading of the board loses this many.
MANY_PIECES = 5
# More than any round has. It stands for infinity in sums that are subtracted.
ANY_NUMBER = 1000


class Sums:
    """Running totals of a figure for each flick, so that those of any run are added up at once."""

    def __init__(self, figures: Iterable[float]) -> None:
        self._totals = [0, *accumulate(figures)]

    def within(self, start: int, end: int) -> float:
        """Return the total for the flicks after `start` and before `end`."""
        return self._totals[end] - self._totals[start + 1]


class Signs:
    """The costs and counts that the intervals before some flicks give. A run of them is given as for a slice."""

    def __init__(self, flicks: tuple[SeenFlick, ...], costs: SpellCosts) -> None:
        self.flicks, self._costs = flicks, costs
        intervals = [flick.interval for flick in flicks]
        self._usual_wait_s = median([each.waited_s for each in intervals if each.waited_s > 0] or [math.inf])
        self.starting_costs = [0.0, *map(self._starting_cost, intervals[1:])]
        going_on_costs = [self._going_on_cost(each) for each in intervals]
        self.round_costs = Sums(going_on_costs)
        self.warm_up_costs = Sums(min(cost, costs.warm_up_stop) for cost in going_on_costs)
        self.out_of_turn = Sums(flick.is_out_of_turn for flick in flicks)
        self.lifted = Sums(each.swept == 1 for each in intervals)
        self.traces_of_misses = Sums(map(self._may_follow_a_miss, flicks))
        self._swept = Sums(each.swept if each.swept >= MANY_PIECES else 0 for each in intervals)
        self._unseen = Sums(min(each.unseen, ANY_NUMBER) for each in intervals)

    def shots_short(self, start: int, end: int, length: int | None) -> float:
        """Return how many more shots a round would have needed, beyond those that may have been played unseen."""
        first, last = self.flicks[start], self.flicks[end - 1]
        following = self.flicks[end].interval if end < len(self.flicks) else Interval()
        if length is None:
            # Few pieces left are no sign of a round's end if hands took the rest.
            return max(last.to_go + self._swept.within(start, end) - following.unseen, 0)
        unseen = 0 if first.is_fresh else first.interval.unseen
        unseen += self._unseen.within(start, end) + max(following.unseen, following.has_new_piece)
        return max(length - (end - start) - unseen, 0)

    def _going_on_cost(self, interval: Interval) -> float:
        """Return the cost of a round going on through an interval."""
        costs = self._costs
        if interval.has_kept_pieces:
            return 0.0
        return (
            (costs.lifted if interval.swept == 1 else min(costs.swept_piece * interval.swept, costs.swept_most))
            + costs.ditch_emptied * interval.is_ditch_emptied
            + costs.pause * interval.is_a_break
            + min(max(self._stop_logit(interval), 0), costs.long_wait)
        )

    def _starting_cost(self, interval: Interval) -> float:
        """Return the cost of a spell beginning after an interval. A lone piece may have been taken off for a foul."""
        costs = self._costs
        if interval.swept > 1 or interval.is_a_break or interval.unseen:
            return 0.0
        short_wait = 0.0 if interval.is_marked else min(max(-self._stop_logit(interval), 0), costs.short_wait)
        return short_wait + costs.ditch_kept * interval.is_ditch_kept

    def _stop_logit(self, interval: Interval) -> float:
        """Return the log odds that play had stopped, from how long the players waited."""
        if interval.unseen or interval.waited_s <= 0:
            return 0.0
        costs = self._costs
        return costs.doubled_wait * math.log2(interval.waited_s / (costs.stopping_wait * self._usual_wait_s))

    def _may_follow_a_miss(self, flick: SeenFlick) -> bool:
        """Whether the turns, the pieces or the wait show where a shot may have been missed."""
        has_room = flick.interval.waited_s >= 2 * self._usual_wait_s and not flick.interval.is_a_break
        return flick.is_out_of_turn or flick.interval.has_new_piece or has_room
