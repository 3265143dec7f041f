"""Choosing the shots for a reel."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TypeVar

from crokicam.broadcast.timeline import TimedShot, Timeline
from crokicam.match.scoreboard import Merit

# One shot in this many, within the limits, makes a reel of about a minute from a game.
SHOTS_PER_HIGHLIGHT = 6
FEWEST, MOST = 4, 12
HIGHLIGHTS_PER_REPLAY = 3
# A plain 20 is only replayed when there is nothing better.
LEAST_REPLAY_MERIT = 2
# A shot that raises its side's chance of the round by this much is worth showing, whatever else it did.
LEAST_SWING = 0.1

ShotT = TypeVar("ShotT")


def best_first(played: Iterable[tuple[ShotT, float, Merit | None]]) -> list[ShotT]:
    """Take shots in the order of play, each with its swing and merit, and return those of note, the best first.

    They are ranked by how far they raised their side's chance of the round, then by merit, and then the later first.
    """
    notable = [
        (swing, rating.merit if rating else 0, shot) for shot, swing, rating in played if rating or swing >= LEAST_SWING
    ]
    notable.sort(key=lambda each: each[:2])
    return [shot for _, _, shot in reversed(notable)]


def best_shots(timeline: Timeline) -> tuple[list[TimedShot], list[TimedShot]]:
    """Return the shots for a reel, and the best of them, which get a slow replay.

    The shot that brought the last result is always included.
    """
    shots = timeline.shots
    ranked = best_first((shot, shot.swing, shot.rating) for shot in shots)
    chosen = ranked[: min(max(len(shots) // SHOTS_PER_HIGHLIGHT, FEWEST), MOST)]
    fine = [shot for shot in chosen if shot.rating and shot.rating.merit >= LEAST_REPLAY_MERIT]
    replayed = fine[: math.ceil(len(chosen) / HIGHLIGHTS_PER_REPLAY)] or chosen[:1]
    deciding = [cue.shot for cue in timeline.cues if cue.shot in shots and any(each.is_result for each in cue.banners)]
    closing = next(filter(None, reversed(deciding)), shots[-1])
    return [*chosen, closing], replayed
