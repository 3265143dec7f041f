"""Leaving frames undecoded while nothing is happening."""

from __future__ import annotations

from collections import deque

import av

# Half the rate must still leave no step long enough to pass for lost video.
LEAST_FPS = 24
# Each thread puts the decoder a frame further ahead of whoever asks it to stop. With more it has time to spare.
MOST_THREADS = 3
# No codec stores a frame further from its neighbours than this.
REORDER_FRAMES = 32


class Skimmer:
    """While it is on, it passes over a frame that no other is built from, if both its neighbours are decoded."""

    def __init__(self, stream: av.VideoStream, fps: float) -> None:
        self.is_on = False
        self._codec, self._fps = stream.codec_context, fps
        self._decoded = deque[int](maxlen=REORDER_FRAMES)

    def prepare_for(self, packet: av.Packet[av.VideoStream]) -> None:
        """Call it before each packet is decoded."""
        is_spare = False
        if packet.pts is not None and packet.time_base:
            number = round(float(packet.pts * packet.time_base) * self._fps)
            is_able = self._fps >= LEAST_FPS and 0 < self._codec.thread_count <= MOST_THREADS
            is_spare = self.is_on and is_able and number - 1 in self._decoded and number + 1 in self._decoded
            if not is_spare:
                self._decoded.append(number)
        self._codec.skip_frame = "NONREF" if is_spare else "DEFAULT"
