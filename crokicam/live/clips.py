"""The last few shots as small JPEG frames, for the slow replay and for bug reports."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any

from crokicam.photo.stills import jpeg_of
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import halved_to

MOST_WIDTH_PX = 1000
# Every frame at 30 a second, and every other one at 56.
LEAST_GAP_S = 0.025
QUALITY = 70
# From the flick to the ruling, with time for a hand to get out of the way.
KEPT_S = 12.0
LEAD_IN_S = 0.7
LEAD_OUT_S = 0.3
# With KEPT_S, this holds the memory to about 40 MB.
LONGEST_CLIP_S = 6.0
CLIPS = 3


@dataclass(frozen=True)
class Clip:
    flick_s: float
    rest_s: float
    trails: list[dict[str, Any]]
    frames: tuple[tuple[float, bytes], ...]  # (time_s, JPEG)

    def tracks(self) -> dict[str, Any]:
        return {"flick_s": self.flick_s, "rest_s": self.rest_s, "trails": self.trails}


class ClipBuffer:
    """One thread adds to it; any may read `clips` and `recent`."""

    def __init__(self) -> None:
        self.clips: tuple[Clip, ...] = ()
        self._frames: deque[tuple[float, bytes]] = deque()

    @property
    def recent(self) -> tuple[tuple[float, bytes], ...]:
        return tuple(self._frames)

    def add(self, frame: Frame) -> None:
        if self._frames and frame.time_s - self._frames[-1][0] < LEAST_GAP_S:
            return
        self._frames.append((frame.time_s, jpeg_of(halved_to(frame, MOST_WIDTH_PX), QUALITY)))
        while self._frames[0][0] < frame.time_s - KEPT_S:
            self._frames.popleft()

    def cut(self, flick_s: float, rest_s: float, trails: list[dict[str, Any]]) -> Clip:
        start_s = flick_s - LEAD_IN_S
        end_s = min(rest_s + LEAD_OUT_S, start_s + LONGEST_CLIP_S)
        clip = Clip(flick_s, rest_s, trails, tuple(each for each in self._frames if start_s <= each[0] <= end_s))
        self.clips = (*self.clips, clip)[-CLIPS:]
        return clip
