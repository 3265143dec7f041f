"""What is given up, in order, when the computer cannot keep up with its camera."""

from __future__ import annotations

from enum import IntEnum

from crokicam.watch import Effort

# The queue is judged over this long, as every ruling fills it for a moment.
WINDOW_S = 1.0
# A queue that stays this full, and is not emptying, will soon drop frames.
STRAINED_BACKLOG = 0.2
# Longer than the wait between shots, when there is little to do.
RECOVERY_S = 120.0


class Shed(IntEnum):
    """Each step includes those before it. What costs no accuracy goes first."""

    NOTHING = 0
    LIVE_PICTURE = 1
    SLOW_REPLAY = 2
    SOME_FRAMES = 3
    MOST_FRAMES = 4

    @property
    def effort(self) -> Effort:
        return Effort(max(0, self - Shed.SLOW_REPLAY))

    @property
    def message(self) -> str | None:
        if not self:
            return None
        replays = " and slow replays are off" if self >= Shed.SLOW_REPLAY else ""
        message = f"This computer is not keeping up with the camera, so the live picture is slowed{replays}."
        return f"{message} {self.effort.description}" if self.effort else message


class Shedder:
    def __init__(self) -> None:
        self.level = Shed.NOTHING
        self._window_s = self._strained_s = 0.0
        self._first = self._least = 0.0

    def note(self, time_s: float, backlog: float) -> None:
        """`backlog` is how full the queue is, from 0 to 1, when the frame of `time_s` is done."""
        self._least = min(self._least, backlog)
        if time_s - self._window_s < WINDOW_S:
            return
        if self._least >= STRAINED_BACKLOG and backlog > self._first - STRAINED_BACKLOG / 2:
            self.level, self._strained_s = Shed(min(self.level + 1, max(Shed))), time_s
        elif self.level and time_s - self._strained_s > RECOVERY_S:
            self.level, self._strained_s = Shed(self.level - 1), time_s
        self._window_s, self._first, self._least = time_s, backlog, backlog
