"""Choosing the shots for a reel."""

from __future__ import annotations

from collections.abc import Sequence

from crokicam.broadcast.timeline import TimedShot

# One shot in this many, within the limits, makes a reel of about a minute from a game.
SHOTS_PER_HIGHLIGHT = 6
FEWEST, MOST = 4, 12
HIGHLIGHTS_PER_REPLAY = 3


def best_shots(shots: Sequence[TimedShot]) -> tuple[list[TimedShot], list[TimedShot]]:
    """Those for the reel, and the best of them, which get a slow replay. The last shot is in, for the result."""
    merits = {shot: shot.rating.merit for shot in shots if shot.rating}
    ranked = sorted(merits, key=lambda shot: (merits[shot], shot.flick_s), reverse=True)
    chosen = ranked[: min(max(len(shots) // SHOTS_PER_HIGHLIGHT, FEWEST), MOST)]
    return [*chosen, shots[-1]], chosen[: -(-len(chosen) // HIGHLIGHTS_PER_REPLAY)]
