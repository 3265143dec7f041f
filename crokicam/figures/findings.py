"""One plain sentence about a shot map, when the marks bear it out."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

from crokicam.figures.figure import Sums
from crokicam.figures.parameters import EVIDENCE
from crokicam.figures.views import Finding, MapMark

# Marks this near the centre line belong to neither side.
MIDDLE_MM = 40.0
_DIRECTIONS = (("to the left", "to the right"), ("short", "long"))


def usual_miss(marks: Sequence[MapMark]) -> Finding | None:
    """Say where missed open shots tend to stop, if the marks bear it out.

    Pegs scatter some of them widely, so this goes by the median and a sign test.
    """
    misses = [mark.miss_mm for mark in marks if mark.miss_mm]
    if len(misses) < EVIDENCE.least_for_finding:
        return None
    biases = []
    for offsets_mm, directions in zip(zip(*misses, strict=True), _DIRECTIONS, strict=True):
        median_mm = statistics.median(offsets_mm)
        lead = sum(offset > 0 for offset in offsets_mm) - sum(offset < 0 for offset in offsets_mm)
        is_sure = abs(lead) / math.sqrt(len(misses)) >= EVIDENCE.finding_standard_errors
        if is_sure and abs(median_mm) >= EVIDENCE.least_miss_mm:
            biases.append(f"{abs(median_mm):.0f} mm {directions[median_mm > 0]}")
    if not biases:
        return None
    sentence = f"Your open shots stop {' and '.join(reversed(biases))}."
    return Finding(sentence=sentence, evidence=f"The median of your last {len(misses)} misses.")


def weaker_side(wording: str, marks: Sequence[MapMark]) -> Finding | None:
    """Compare the marks on the left with those on the right. `wording` has a place for each share and side."""
    left = Sums.of(mark.made for mark in marks if mark.mm[0] < -MIDDLE_MM)
    right = Sums.of(mark.made for mark in marks if mark.mm[0] > MIDDLE_MM)
    if min(left.size, right.size) < EVIDENCE.least_for_finding:
        return None
    if abs(left.standard_errors_above(right)) < EVIDENCE.finding_standard_errors:
        return None
    worse, better = sorted([(left.mean, "left"), (right.mean, "right")])
    evidence = f"From {left.size:.0f} on the left and {right.size:.0f} on the right."
    return Finding(sentence=wording.format(*better, *worse), evidence=evidence)
