"""Relates the camera's clock to the computer's, to tell which taps were of play that lost video hid."""

from __future__ import annotations

import math
from datetime import datetime

from crokicam.match import Match, Record
from crokicam.match.events import EndRound, Event, Play, RoundTotals, Warn
from crokicam.match.records import in_force

# Two shots are at least this far apart, so a gap hides at most one shot for each.
SHORTEST_TURN_S = 3.0
# A player taps a shot in about as long after it as the camera takes to rule on it, give or take this.
TAP_SLACK_S = 2.0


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
