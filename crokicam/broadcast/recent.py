"""The last two minutes of the score, so that a delayed overlay can begin with what its video is showing."""

from __future__ import annotations

import time
from collections.abc import Callable

from crokicam.live.snapshots import Snapshot
from crokicam.live.state import ServerState
from crokicam.match.overlay import LONGEST_DELAY_S
from crokicam.match.views import View

# Far more changes than two minutes of play can bring.
MOST_KEPT = 200


class PastState(View):
    age_s: float
    state: ServerState


class RecentStates:
    """Keeps the states of the last two minutes. One thread at a time may add to it, and any may read."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._kept: tuple[tuple[float, ServerState], ...] = ()

    def note(self, snapshot: Snapshot) -> None:
        state, last = snapshot.state, self._kept[-1][1] if self._kept else None
        if last is None or (last.match.id, last.play.version) != (state.match.id, state.play.version):
            self._kept = (*self._from(LONGEST_DELAY_S), (self._clock(), state))[-MOST_KEPT:]

    def start_again(self, snapshot: Snapshot) -> None:
        """Drop the states before this one, which may hold a deleted player's name or an erased match."""
        self._kept = ((self._clock(), snapshot.state),)

    def since(self, seconds: float) -> list[PastState]:
        """Return the state as it stood that long ago, and each change after it."""
        return [PastState(age_s=self._clock() - time_s, state=state) for time_s, state in self._from(seconds)]

    def _from(self, seconds: float) -> tuple[tuple[float, ServerState], ...]:
        kept, then_s = self._kept, self._clock() - seconds
        return kept[max(sum(time_s <= then_s for time_s, _ in kept) - 1, 0) :]
