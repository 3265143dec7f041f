"""How much evidence the statistics want before they say something."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class EvidenceNeeded:
    recent_matches: int = 20  # a trend compares these with all before them: about a month of club play
    least_for_trend: int = 20  # shots or rounds in each stretch, for the normal approximation to hold
    trend_standard_errors: float = 2.0  # chance alone gets this far 1 time in 20
    trend_points: int = 24  # as many as a phone's chart can show
    # Others' figures come from this many of their latest parts in matches, which keeps a page quick on any log.
    others_parts: int = 1000
    # A shot map shows present habits, and more marks than this hide each other.
    map_marks: int = 300
    map_matches: int = 100
    least_for_finding: int = 12  # misses, or shots on each side
    # Several things are tested on each map, and a wrong tip is worse than none: chance gets this far 1 time in 100.
    finding_standard_errors: float = 2.58
    least_miss_mm: float = 4.0  # a smaller bias is within the camera's error from a low angle
    settled_rating_matches: int = 5


EVIDENCE = EvidenceNeeded()
