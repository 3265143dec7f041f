"""Leaving frames out while nothing is happening."""

from __future__ import annotations

from collections import deque

import av

# Half the rate must still leave no step long enough to pass for lost video.
LEAST_FPS = 24
# A decoder on one thread is given a frame's packet at most this many frames after the last picture that it gave.
LAG_FRAMES = 3
# No codec stores a frame further from its neighbours than this.
REORDER_FRAMES = 32
# A frame that only repeats its neighbours takes the fewest bytes that its encoder can write: about 35 at 720p, and 65
# at 1080p. One in which a piece runs takes at least 19 more.
MOST_REPEAT_BYTES, REPEAT_SLACK_BYTES = 100, 15


class Skimmer:
    """Leaves out a spare frame if its reader asked to skim a few frames before it, or if it is an unwanted repeat.

    A spare frame is one that is stored after both its neighbours. Which frames are left out depends only on the file
    and on what was asked, never on how far the decoder has run ahead. Where it has not, their decoding is saved too.
    """

    def __init__(self, fps: float, tick_s: float, wants_repeats: bool) -> None:
        """`tick_s` is the unit of the packets' times, or 0 if they have none."""
        self._fps, self._tick_s, self._wants_repeats = fps, tick_s, wants_repeats
        self._least_bytes = MOST_REPEAT_BYTES
        self._needed = deque[int](maxlen=REORDER_FRAMES)
        self._spare: dict[int, bool] = {}  # whether each is an unwanted repeat, by its number, until it has been passed
        self._asked: tuple[tuple[int, bool], ...] = ()  # after each of the latest frames, the newest first

    def ask(self, stamp_s: float, skims: bool) -> None:
        """Note the reader's wish, once it has seen the frame with this stamp."""
        self._asked = ((self._number(stamp_s), skims), *self._asked[:LAG_FRAMES])

    def may_skip(self, packet: av.Packet[av.VideoStream]) -> bool:
        """Whether the packet's frame is already sure to be left out. Call it for each packet, before decoding."""
        if packet.pts is None or not self._tick_s or self._fps < LEAST_FPS:
            return False
        number = self._number(packet.pts * self._tick_s)
        if not (number - 1 in self._needed and number + 1 in self._needed):
            self._needed.append(number)
            return False
        self._least_bytes = min(self._least_bytes, packet.size)
        is_repeat = packet.size <= min(self._least_bytes + REPEAT_SLACK_BYTES, MOST_REPEAT_BYTES)
        is_unwanted = self._spare[number] = is_repeat and not self._wants_repeats
        asked = self._asked
        return is_unwanted or (bool(asked) and asked[0][0] >= number - LAG_FRAMES and self._was_asked_for(number))

    def leaves_out(self, stamp_s: float) -> bool:
        """Whether to drop a frame that has been decoded. Call it for each, in order."""
        number = self._number(stamp_s)
        self._spare.pop(number - 1, None)
        return number in self._spare and (self._spare.pop(number) or self._was_asked_for(number))

    def _was_asked_for(self, number: int) -> bool:
        return next((skims for seen, skims in self._asked if seen <= number - LAG_FRAMES), False)

    def _number(self, stamp_s: float) -> int:
        return round(stamp_s * self._fps)
