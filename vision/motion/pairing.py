"""The cheapest pairing of a few things with a few others.

SciPy has this, but importing it takes a third as long as decoding a round of play, and 45 MB.
"""

from __future__ import annotations

import numpy as np

from calibration.arrays import Array


def cheapest_pairs(costs: Array, unpaired_cost: float) -> list[int | None]:
    """For each row its own column, or None at `unpaired_cost`, so that the total is least."""
    rows, columns = costs.shape
    costs = np.hstack([costs, np.full((rows, rows), unpaired_cost)])
    owners = np.full(columns + rows, -1)
    prices = np.zeros(columns + rows)
    for row in range(rows):
        _seat(row, costs, owners, prices)
    chosen = {int(row): column for column, row in enumerate(owners[:columns])}
    return [chosen.get(row) for row in range(rows)]


def _seat(row: int, costs: Array, owners: Array, prices: Array) -> None:
    """Give a new row a column by the cheapest chain of moves among the rows that have one (Jonker and Volgenant)."""
    chain_costs = costs[row] - prices
    came_from = np.full(len(owners), -1)
    is_done = np.zeros(len(owners), bool)
    while owners[column := int(np.where(is_done, np.inf, chain_costs).argmin())] >= 0:
        is_done[column] = True
        moves = costs[owners[column]] - prices
        through = chain_costs[column] + moves - moves[column]
        is_better = (through < chain_costs) & ~is_done
        chain_costs[is_better], came_from[is_better] = through[is_better], column
    prices[is_done] += chain_costs[is_done] - chain_costs[column]
    while came_from[column] >= 0:
        owners[column], column = owners[came_from[column]], came_from[column]
    owners[column] = row
