"""What a computer gives up when it falls behind its camera. None of it changes a ruling, which only comes later."""

from __future__ import annotations

import math

# A ruling may hold the referee up for less than this on a computer that has time to spare.
STRAINED_S = 1.0
# Longer than the wait between shots, when even a slow computer catches up.
RECOVERY_S = 20.0
# A search for the board is slow on any computer. Catching up after one may take this much play.
AFTER_SEARCH_S = 5.0
# Players notice a ruling that comes this late.
NOTICEABLE_S = 3.0

SHED_MESSAGE = "This computer is barely keeping up, so the live picture is slowed, and clips and slow replays are off."


class Shedder:
    def __init__(self) -> None:
        self.is_shedding = False
        self._strained_s = self._searched_s = -math.inf
        self._behind_s = 0.0

    def note(self, time_s: float, behind_s: float, is_searching: bool = False) -> None:
        """Note that the frame of `time_s` is done, and decide whether to shed work.

        The next frame has waited `behind_s`.
        """
        if is_searching:
            self._searched_s = time_s
        elif behind_s >= STRAINED_S and time_s - self._searched_s > AFTER_SEARCH_S:
            self._strained_s = time_s
        self.is_shedding, self._behind_s = time_s - self._strained_s < RECOVERY_S, behind_s

    @property
    def is_late(self) -> bool:
        return self._behind_s >= NOTICEABLE_S

    @property
    def message(self) -> str | None:
        if self.is_late:
            return f"The referee is {self._behind_s:.0f} seconds behind the play. Give it a moment to catch up."
        return SHED_MESSAGE if self.is_shedding else None
