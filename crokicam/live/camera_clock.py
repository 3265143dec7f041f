"""Relates the camera's clock to the computer's, to tell which taps were of play that lost video hid."""

from __future__ import annotations

from datetime import datetime

from crokicam.match import Match
from crokicam.match.events import EndRound, Event, Play, RoundTotals, Warn

# Two shots are at least this far apart, so a gap hides at most one shot for each.
SHORTEST_TURN_S = 3.0
# A player taps a shot in about as long after it as the camera takes to rule on it, give or take this.
TAP_SLACK_S = 2.0


def lost_until(match: Match, gap: Warn) -> int | None:
    """Returns the number of the last unreported entry that was made before the video came back, if there is one."""
    lag = match.lag
    if lag is None or gap.time_s is None or gap.until_s is None:
        return None
    most_hidden = int((gap.until_s - gap.time_s) / SHORTEST_TURN_S)
    records = match.records
    offsets_s = (
        _seconds(each.at) - each.event.time_s
        for each in reversed(records)
        if isinstance(each.event, Play) and each.event.time_s is not None and each.event.ahead_of is None
    )
    # With no shot to set the clocks by, nothing shows that an entry came after the gap.
    back_s = gap.until_s + next(offsets_s, float("inf")) + TAP_SLACK_S
    by_hand = (each.seq for each in records[lag.unreported[0].seq - 1 :] if _is_by_hand(each.event))
    return max([seq for seq in by_hand if _seconds(records[seq - 1].at) <= back_s][:most_hidden], default=None)


def _is_by_hand(event: Event) -> bool:
    return isinstance(event, Play | RoundTotals | EndRound) and not event.is_seen


def _seconds(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()
