"""Choosing the shots for a reel."""

from __future__ import annotations

import math

from crokicam.broadcast.timeline import TimedShot, Timeline

# One shot in this many, within the limits, makes a reel of about a minute from a game.
SHOTS_PER_HIGHLIGHT = 6
FEWEST, MOST = 4, 12
HIGHLIGHTS_PER_REPLAY = 3
# A plain 20 is only replayed when there is nothing better.
LEAST_REPLAY_MERIT = 2


def best_shots(timeline: Timeline) -> tuple[list[TimedShot], list[TimedShot]]:
    """Those for the reel, and the best of them, which get a slow replay. The shot of the last result is always in."""
    shots = timeline.shots
    merits = {shot: shot.rating.merit for shot in shots if shot.rating}
    ranked = sorted(merits, key=lambda shot: (merits[shot], shot.flick_s), reverse=True)
    chosen = ranked[: min(max(len(shots) // SHOTS_PER_HIGHLIGHT, FEWEST), MOST)]
    best = chosen[: math.ceil(len(chosen) / HIGHLIGHTS_PER_REPLAY)]
    deciding = [cue.shot for cue in timeline.cues if cue.shot in shots and any(each.is_result for each in cue.banners)]
    closing = next(filter(None, reversed(deciding)), shots[-1])
    return [*chosen, closing], [shot for shot in best if merits[shot] >= LEAST_REPLAY_MERIT] or best[:1]
