"""The drills, and a player's personal bests in them."""

from __future__ import annotations

from collections.abc import Sequence

from crokicam.drills.drill import Drill
from crokicam.drills.views import Bests, DrillView
from crokicam.errors import CrokicamError
from crokicam.games import GAMES, game_named
from crokicam.store.practice import SetResult

DRILLS: dict[str, Drill] = {drill.key: drill for game in GAMES for drill in game_named(game).drills}
LISTED_SCORES = 60


def drill_named(key: str) -> Drill:
    if key not in DRILLS:
        raise CrokicamError("unknown_drill", f"There is no drill called {key!r:.40}. Choose {', '.join(DRILLS)}.")
    return DRILLS[key]


def bests_in(drill: Drill, results: Sequence[SetResult]) -> Bests:
    """Return a player's bests in one drill. A streak counts even if its set was never finished."""
    own = [result for result in results if result.drill == drill.key]
    scores = [result.score for result in own if result.complete]
    return Bests(
        drill=DrillView.model_validate(drill),
        sets=len(scores),
        best=(min if drill.lower_is_better else max)(scores, default=None),
        best_streak=max((result.best_streak for result in own), default=None),
        scores=tuple(scores[-LISTED_SCORES:]),
    )
