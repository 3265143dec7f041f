"""A figure over a player's matches: its value, how it has moved, and what to compare it with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from crokicam.figures.figure import Figure, Sums
from crokicam.figures.parameters import EVIDENCE
from crokicam.stats.schema import SUMS_TYPE
from crokicam.stats.views import Measure, PlayerFigure

SumRows = NDArray[np.float64]  # a row for each match, in the order of play, with the fields of a `Sums`


def measure(figure: Figure, sums: Sums) -> Measure:
    described = {name: getattr(figure, name) for name in ("key", "label", "kind", "unit", "basis", "lower_is_better")}
    return Measure(**described, value=sums.value(figure.kind), count=int(sums.size), total=round(sums.total, 3))


def player_figures(figures: Sequence[Figure], own: Sequence[bytes], others: Sequence[bytes]) -> list[PlayerFigure]:
    """Work out a player's figures from the cached sums of their matches, in order, and of other players'."""

    def by_figure(blobs: Sequence[bytes]) -> SumRows:
        values = np.frombuffer(b"".join(blobs), SUMS_TYPE).astype(np.float64)
        return values.reshape(len(blobs), len(figures), len(Sums._fields)).swapaxes(0, 1)

    return [_player_figure(*each) for each in zip(figures, by_figure(own), by_figure(others), strict=True)]


def _player_figure(figure: Figure, own: SumRows, others: SumRows) -> PlayerFigure:
    numbers = np.flatnonzero(own[:, 0]) + 1
    own = own[numbers - 1]
    is_average = figure.kind in ("rate", "mean")
    recent_matches = min(EVIDENCE.recent_matches, (len(own) + 1) // 2)
    split = len(own) - recent_matches
    recent, earlier = _summed(own[split:]), _summed(own[:split])
    trend = _trend(recent, earlier) if is_average else None
    stretches = np.array_split(np.arange(len(own)), min(EVIDENCE.trend_points, len(own))) if len(own) else []
    return PlayerFigure(
        **dict(measure(figure, _summed(own))),
        usual=figure.usual,
        others=_summed(others).value(figure.kind) if is_average else None,
        trend=trend,
        recent=recent.value(figure.kind) if trend else None,
        series=tuple((int(numbers[rows[-1]]), round(_summed(own[rows]).mean, 4)) for rows in stretches if is_average),
    )


def _summed(sums: SumRows) -> Sums:
    size, total, squares, _ = sums.sum(axis=0).tolist()
    return Sums(size, total, squares, float(sums[:, -1].max(initial=0)))


def _trend(recent: Sums, earlier: Sums) -> Literal["up", "down", "steady"] | None:
    if min(recent.size, earlier.size) < EVIDENCE.least_for_trend:
        return None
    change = recent.standard_errors_above(earlier)
    return "steady" if abs(change) < EVIDENCE.trend_standard_errors else "up" if change > 0 else "down"
