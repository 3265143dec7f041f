"""The cheapest ways to give every piece one fate, with no two ending in one place: an assignment problem."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from crokicam.referee.explanation import Fate

# Stands for an impossible pairing in a matrix of costs.
BARRED = 1e4


@dataclass(frozen=True)
class Option:
    """A fate that is open to the start with this index, and the index of the end that it takes up, if any."""

    start: int
    end: int | None
    fate: Fate


class Accounts:
    """The matrix has a row for each start, a column for each end, and a column for each start's fates with no end.

    An end that no start takes has its spare fate. So each cell holds an option's cost less that of the spare that it
    saves, and the spares' total is a constant.
    """

    def __init__(self, starts: int, options: Sequence[Option], spares: Sequence[Fate]) -> None:
        self._options, self._spares = sorted(options, key=lambda option: option.fate.cost), spares
        self._costs = np.full((starts, len(spares) + starts), BARRED)
        self._cheapest: dict[tuple[int, int], Option] = {}
        for option in reversed(self._options):
            self._cheapest[self._cell(option)], self._costs[self._cell(option)] = option, self._net_cost(option)
        self._best = [self._cheapest[cell] for cell in enumerate(linear_sum_assignment(self._costs)[1].tolist())]

    def best(self) -> tuple[float, tuple[Fate, ...]]:
        """Return the cheapest account's cost and fates."""
        return self._account(self._best)

    def runners_up(self, within: float) -> Iterator[tuple[float, tuple[Fate, ...]]]:
        """Force each option in turn. Yield each new account that costs under `within` more, with how much more."""
        least, told = sum(map(self._net_cost, self._best)), {_gist(self._best)}
        for option in self._options:
            costs = self._costs.copy()
            costs[option.start], costs[self._cell(option)] = BARRED, self._net_cost(option)
            rows, columns = linear_sum_assignment(costs)
            if (extra := float(costs[rows, columns].sum()) - least) < within:
                cells = enumerate(columns.tolist())
                options = [option if row == option.start else self._cheapest[row, column] for row, column in cells]
                if (gist := _gist(options)) not in told:
                    told.add(gist)
                    yield extra, self._account(options)[1]

    def _cell(self, option: Option) -> tuple[int, int]:
        return option.start, len(self._spares) + option.start if option.end is None else option.end

    def _net_cost(self, option: Option) -> float:
        return option.fate.cost - (0 if option.end is None else self._spares[option.end].cost)

    def _account(self, options: Sequence[Option]) -> tuple[float, tuple[Fate, ...]]:
        """Return the total cost of these options and the spares that they leave, and the fates that say anything."""
        taken = {option.end for option in options}
        fates = [option.fate for option in options]
        fates += [spare for end, spare in enumerate(self._spares) if end not in taken]
        telling = (fate for fate in fates if fate.before or fate.mm or fate.run or fate.way.is_struck)
        return sum(fate.cost for fate in fates), tuple(telling)


def _gist(options: Sequence[Option]) -> Hashable:
    """Return all of an account that a ruling can depend on."""
    fates = ((option.fate, option.start) for option in options)
    return frozenset((fate.kind, fate.way, fate.mm or start) for fate, start in fates)
