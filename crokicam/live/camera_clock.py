"""Relates the camera's clock to the computer's, to tell which entries it has yet to reach, and which it lost."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from datetime import UTC, datetime

from crokicam.evening.flicks import SHORTEST_TURN_S
from crokicam.match import Match, Record
from crokicam.match.events import EndRound, Event, Play, RoundTotals, Warn
from crokicam.match.records import in_force

# A player taps a shot in about as long after it as the camera takes to rule on it, give or take this.
TAP_SLACK_S = 2.0
# No source holds its video back for longer: a phone keeps this much through a Wi-Fi drop.
LONGEST_DELAY_S = 30.0


class CameraClock:
    """Tells a match when each frame was filmed, taking the frame that arrived soonest to have had no delay."""

    def __init__(self, now_s: Callable[[], float] = time.time) -> None:
        self._now_s = now_s
        self._start_s = math.inf  # the computer's time at the camera's 0
        self._last_frame_s = math.inf

    def follow(self, match: Match, frame_s: float, waited_s: float) -> None:
        """Takes the next frame's time, and how long video now waits in this computer's own queue."""
        if_prompt_s = self._now_s() - frame_s
        is_new_stream, self._last_frame_s = frame_s < self._last_frame_s, frame_s
        self._start_s = if_prompt_s if is_new_stream else min(self._start_s, if_prompt_s)
        # A longer delay than can be is the clocks having moved apart.
        self._start_s = max(self._start_s, if_prompt_s - waited_s - LONGEST_DELAY_S)
        is_late = if_prompt_s - self._start_s > TAP_SLACK_S
        match.set_camera_time(datetime.fromtimestamp(self._start_s + frame_s, UTC) if is_late else None)


def lost_until(match: Match, gap: Warn) -> int | None:
    """Returns the number of the last entry that was made by hand while the video was lost, if there is one."""
    if gap.time_s is None or gap.until_s is None:
        return None
    by_hand: list[Record] = []
    back_s = math.inf  # with no shot to set the clocks by, nothing shows that an entry came after the gap
    for record in reversed(in_force(match.records[match.ledger.caught_up :])):
        event = record.event
        if isinstance(event, Play) and event.time_s is not None and event.ahead_of is None:
            back_s = _seconds(record.at) + gap.until_s - event.time_s + TAP_SLACK_S
            break
        by_hand += [record] if _is_by_hand(event) else []
    lag = match.lag
    joined = lag.unreported[0].seq if lag and lag.seen.shots else 0
    lost = [each.seq for each in reversed(by_hand) if each.seq >= joined and _seconds(each.at) <= back_s]
    return max(lost[: int((gap.until_s - gap.time_s) / SHORTEST_TURN_S)], default=None)


def _is_by_hand(event: Event) -> bool:
    return isinstance(event, Play | RoundTotals | EndRound) and not event.is_seen


def _seconds(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()
