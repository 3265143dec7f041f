"""Watches a long video in parts, several at once where there are the cores and the memory.

Where the parts begin depends on the video alone, and so do the joins, so the rulings are the same on any computer.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Generator
from contextlib import ExitStack, closing
from itertools import accumulate

import numpy as np

from calibration.board import Hints
from crokicam.cores import memory_bytes, usable_cores
from crokicam.recordings.joining import Strand
from crokicam.recordings.moments import Moment
from crokicam.recordings.part import Opening, Part, PartWorker
from crokicam.sources.recording import Video
from crokicam.watch import ObserverStatus

# A part costs about as much to start as 25 seconds cost to watch. A long one holds the others up at the end.
SHORTEST_PART_S, LONGEST_PART_S = 100.0, 300.0
# Enough for three days. A damaged file may state any length.
MOST_PARTS = 1024
# Two watchers usually agree within four shots. If they have not by this time, the earlier goes on alone.
LONGEST_JOIN_S = 60.0
# What a watcher holds, besides frames, and for each pixel of a frame. Watchers may fill half the memory.
WATCHER_BYTES, BYTES_PER_PIXEL = 300_000_000, 60
# This process rules on all that they see, and would not keep up with more.
MOST_WATCHERS = 8
# Ruling on a part takes this share of the time that watching it takes.
RULING_SHARE = 0.07


def part_starts_s(video: Video) -> list[float]:
    """Return where the parts begin. They are a power of two, to share out evenly.

    Every other one is shorter, as it may fall to the process that also rules on them all.
    """
    length_s = video.last_s - video.start_s if video.duration_s else 0
    if length_s < 2 * SHORTEST_PART_S or not all(chapter.is_seekable for chapter in video.chapters):
        return [video.start_s]
    count = min(2 ** max(math.ceil(math.log2(length_s / LONGEST_PART_S)), 1), MOST_PARTS)
    return [video.start_s + (number - number % 2 * RULING_SHARE) * length_s / count for number in range(count)]


class InParts:
    """A video, with the processes that watch its parts. This one takes its turn too, and has the first."""

    def __init__(self, video: Video, game: str, hints: Hints) -> None:
        """The video must not have been read yet, as it is given its share of the cores."""
        self._video, self._game, self._hints = video, game, hints
        self._starts_s = part_starts_s(video)
        self._ends_s = [*self._starts_s[1:], video.last_s]
        cores, each_bytes = usable_cores(), WATCHER_BYTES + BYTES_PER_PIXEL * math.prod(video.chapters[0].size_px)
        most = min(cores, len(self._starts_s), MOST_WATCHERS, max(memory_bytes() // (2 * each_bytes), 1))
        self._watchers: int = 2 ** int(math.log2(most))
        video.cores = math.ceil(cores / self._watchers)
        costs = (1 if self._is_own(number) else RULING_SHARE for number in range(len(self._starts_s)))
        self._costs_so_far = list(accumulate(costs, initial=0.0))

    def share_done(self, time_s: float) -> float | None:
        """Return the share of the work that is done by a moment. The other processes keep pace with this one."""
        if self._watchers == 1:
            return self._video.share_done(time_s)
        cost = np.interp(time_s, [self._starts_s[0], *self._ends_s], self._costs_so_far)
        return float(cost) / self._costs_so_far[-1]

    def moments(self, from_the_start: Generator[Moment, None, None]) -> Generator[Moment, None, None]:
        """Yield the moments of the whole video, given those of a watcher that begins at its start."""
        with ExitStack() as running:
            strand = running.enter_context(closing(Strand(from_the_start)))
            idle = [running.enter_context(closing(PartWorker())) for _ in range(self._watchers - 1)]
            busy: dict[int, PartWorker] = {}
            if not (opening := (yield from _up_to_the_opening(strand))):
                return
            later_parts = range(bisect_right(self._starts_s, opening.time_s), len(self._starts_s))
            for at, number in enumerate(later_parts):
                # Every watcher but the one that is being read has one of the next parts.
                for due in later_parts[at : at + self._watchers - 1]:
                    if due not in busy and not self._is_own(due):
                        busy[due] = idle.pop() if idle else running.enter_context(closing(PartWorker()))
                        busy[due].watch(self._part(due, opening), self._ends_s[due])
                yield from strand.until(self._starts_s[number])
                if strand.has_ended:
                    return
                watcher = busy.pop(number, None) or self._part(number, opening)
                later = running.enter_context(closing(Strand(watcher.moments())))
                strand = yield from _joined(strand, later, self._starts_s[number] + LONGEST_JOIN_S)
            yield from strand.until(math.inf)

    def _is_own(self, number: int) -> bool:
        return number % self._watchers == 0

    def _part(self, number: int, opening: Opening) -> Part:
        video, start_s = self._video, self._starts_s[number]
        return Part(self._game, self._hints, tuple(video.chapters), opening, start_s, video.end_s, video.cores)


def _up_to_the_opening(strand: Strand) -> Generator[Moment, None, Opening | None]:
    """Yield moments until one shows the board. Return when and where that was, if ever."""
    for moment in strand.until(math.inf):
        yield moment
        if moment.calibration and moment.status is not ObserverStatus.NO_BOARD:
            return Opening(moment.time_s, moment.calibration)
    return None


def _joined(earlier: Strand, later: Strand, until_s: float) -> Generator[Moment, None, Strand]:
    """Yield the earlier strand's moments until the later can take over. Return the one to go on with."""
    for moment in earlier.until(until_s):
        yield moment
        if later.take_over(earlier):
            earlier.close()
            return later
    later.close()
    return earlier
