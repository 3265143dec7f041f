"""Times one event early and late in a long match, in CPU time, through the live table and through its HTTP route.

Run it as `uv run python -m benchmarks.event_cost`.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from tests.crokicam.web.boards import serving

Event = dict[str, Any]
SIZES = (200, 1200)
SAMPLE = 100

TAP, TOTALS, UNDO = {"type": "shot"}, {"type": "totals", "points": [40, 35]}, {"type": "undo"}
MISS, WHITE = {"type": "stroke"}, {"type": "stroke", "team": 0, "pocketed": ["white"]}
WAYS: dict[str, tuple[str, list[Event]]] = {
    "taps": ("crokinole", [TAP] * 24 + [TOTALS]),
    "taps and undos": ("crokinole", [TAP, TAP, UNDO] * 20 + [TOTALS]),
    "totals only": ("crokinole", [TOTALS]),
    "strokes": ("carrom", [MISS, MISS, MISS, MISS, WHITE] * 8 + [{"type": "totals", "points": [3, 0]}]),
}


def costs_ms(send: Callable[[Event], object], events: Iterator[Event]) -> list[float]:
    """Returns the mean cost of the last events before each size."""
    spent = []
    for _ in range(max(SIZES)):
        start = time.process_time()
        send(next(events))
        spent.append(1000 * (time.process_time() - start))
    return [statistics.fmean(spent[size - SAMPLE : size]) for size in SIZES]


def main() -> None:
    print(f"ms for an event, at {SIZES[0]} and {SIZES[1]} events")
    for name, (game, events) in WAYS.items():
        with tempfile.TemporaryDirectory() as home, serving(Path(home)) as board:
            routes: dict[str, Callable[[Event], object]] = {
                "table": board.station.board.table.correct,
                "HTTP": lambda event: board.api.post("/match/events", json=event).raise_for_status(),
            }
            for route, send in routes.items():
                board.post("/match", game=game, rules={"target": 10_000})
                early, late = costs_ms(send, cycle(events))
                print(f"{name:18} {route:6} {early:6.1f} {late:6.1f}", flush=True)


if __name__ == "__main__":
    main()
