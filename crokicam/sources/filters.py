"""FFmpeg's filter graphs, for pictures and sound alike."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import av
import av.filter

FrameT = TypeVar("FrameT", av.AudioFrame, av.VideoFrame)


def drained(graph: av.filter.Graph, kind: type[FrameT]) -> Iterator[FrameT]:
    """Yield the frames that a graph has ready."""
    with suppress(av.BlockingIOError, av.EOFError):
        while isinstance(frame := graph.pull(), kind):
            yield frame
