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
# A shot that raises its side's chance of the round by this much is worth showing, whatever else it did.
LEAST_SWING = 0.1


def best_shots(timeline: Timeline) -> tuple[list[TimedShot], list[TimedShot]]:
    """Return the shots for a reel, and the best of them, which get a slow replay.

    They are ranked by how far they raised their side's chance of the round, and then by merit. The shot that brought
    the last result is always included.
    """
    shots = timeline.shots
    notable = [shot for shot in shots if shot.rating or shot.swing >= LEAST_SWING]
    merits = {shot: shot.rating.merit if shot.rating else 0 for shot in notable}
    ranked = sorted(notable, key=lambda shot: (shot.swing, merits[shot], shot.flick_s), reverse=True)
    chosen = ranked[: min(max(len(shots) // SHOTS_PER_HIGHLIGHT, FEWEST), MOST)]
    fine = [shot for shot in chosen if merits[shot] >= LEAST_REPLAY_MERIT]
    replayed = fine[: math.ceil(len(chosen) / HIGHLIGHTS_PER_REPLAY)] or chosen[:1]
    deciding = [cue.shot for cue in timeline.cues if cue.shot in shots and any(each.is_result for each in cue.banners)]
    closing = next(filter(None, reversed(deciding)), shots[-1])
    return [*chosen, closing], replayed
