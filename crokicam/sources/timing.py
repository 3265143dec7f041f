"""What the times of a file's packets say about it, with no decoding."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import av
import numpy as np

# Enough to meet a screen recorder's pauses, and few enough to read in a moment.
SAMPLED_PACKETS = 900
# Steps this near the usual one are the same rate, with the rounding of a coarse clock.
STEP_SPREAD = 0.2
# A recorder that pauses this long, this often, does so by habit.
PAUSE_S, FEWEST_PAUSES = 0.15, 3
# Between two key frames, a clock that steps back, or forward by more than this, is another recording's.
LONGEST_CLOCK_STEP_S = 3600

_MAY_RESTART = 0x200  # FFmpeg's AVFMT_TS_DISCONT


@dataclass(frozen=True)
class Cadence:
    fps: float | None  # the rate that the recorder was set to. None if the packets have no times
    pauses_when_still: bool
    is_seekable: bool  # it has a clock, and key frames after the first


def cadence_of(stream: av.VideoStream) -> Cadence:
    """Measure the usual step between frames. A file's average rate is lower wherever it slowed down or paused."""
    packets = islice(_packets(stream), SAMPLED_PACKETS)
    timed = [(float(each.pts * each.time_base), each.is_keyframe) for each in packets if each.pts and each.time_base]
    steps_s = np.diff(np.unique([time_s for time_s, _ in timed]))
    if len(steps_s) < 2:
        return Cadence(None, pauses_when_still=False, is_seekable=False)
    usual_s = np.quantile(steps_s, 0.5, method="lower")
    fps = 1 / float(steps_s[abs(steps_s / usual_s - 1) < STEP_SPREAD].mean())
    pauses = int(np.count_nonzero(steps_s > PAUSE_S)) if usual_s < PAUSE_S else 0
    return Cadence(fps, pauses_when_still=pauses >= FEWEST_PAUSES, is_seekable=any(is_key for _, is_key in timed))


def clock_restarts(stream: av.VideoStream) -> list[int]:
    """Find the byte at which each later recording begins, in a file made by joining several end to end."""
    if not stream.container.format.flags & _MAY_RESTART:
        return []
    restarts, last_s = [], None
    for packet in _packets(stream):
        if packet.is_keyframe and not packet.is_corrupt and packet.pts is not None and packet.time_base:
            time_s = float(packet.pts * packet.time_base)
            if last_s is not None and packet.pos and not 0 < time_s - last_s < LONGEST_CLOCK_STEP_S:
                restarts.append(packet.pos)
            last_s = time_s
    return restarts


def _packets(stream: av.VideoStream) -> Iterator[av.Packet[av.VideoStream]]:
    assert isinstance(stream.container, av.container.InputContainer)
    with suppress(av.FFmpegError, IndexError):  # PyAV raises IndexError when damage looks like a new stream
        yield from stream.container.demux(stream)
