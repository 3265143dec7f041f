"""A screen recorder writes no frames while nothing changes. Those spans were seen, and are not lost video."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import cv2

from crokicam.sources.pictures import PlanarFrame
from crokicam.sources.timing import PAUSE_S

COMPARED_PX = (160, 120)
CHANGED_LEVELS = 25
# The frame that ends a pause shows the first step of a move. After a stall, hands have moved further than that.
MOST_CHANGED_SHARE = 0.01


def with_pauses_filled(frames: Iterator[PlanarFrame], fps: float) -> Iterator[PlanarFrame]:
    """Repeat a frame at the usual rate through each pause after which the picture is nearly the same."""
    last = None
    for frame in frames:
        if last and not frame.dropped and frame.time_s - last.time_s > PAUSE_S and _are_alike(last, frame):
            for number in range(1, round((frame.time_s - last.time_s) * fps)):
                yield replace(last, time_s=last.time_s + number / fps, dropped=0)
        yield frame
        last = frame


def _are_alike(one: PlanarFrame, other: PlanarFrame) -> bool:
    change = cv2.absdiff(one.grey(COMPARED_PX), other.grey(COMPARED_PX))
    return bool((change > CHANGED_LEVELS).mean() <= MOST_CHANGED_SHARE)
