"""The process that watches a part of a video. It reads a `Part` and a time, and writes lists of moments, pickled."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from crokicam.errors import CrokicamError
from crokicam.heap import loading, reuse_large_blocks

if TYPE_CHECKING:
    from crokicam.recordings.moments import Moment

MOMENTS_AT_ONCE = 60
# It goes this far into the next part unasked, which is enough for most joins.
USUAL_JOIN_S = 10.0


def main() -> None:
    reuse_large_blocks()
    # The reader meets any fault of the video again, where it can tell the user.
    with suppress(CrokicamError, EOFError, KeyboardInterrupt):
        with loading():
            import_module("crokicam.recordings.part")  # while the reader is still finding the board
            part, due_s = pickle.load(sys.stdin.buffer)
        _send_all((moment._replace(frame=None) for moment in part.moments()), due_s + USUAL_JOIN_S)


def _send_all(moments: Iterator[Moment], unasked_s: float) -> None:
    """Send the moments and then an empty list. Up to `unasked_s`, go on whether or not they are being read."""
    with ThreadPoolExecutor(1) as sender:
        while some := list(islice(moments, MOMENTS_AT_ONCE)):
            sending = sender.submit(_send, some)
            if some[-1].time_s > unasked_s:
                sending.result()
        sender.submit(_send, [])


def _send(moments: list[Moment]) -> None:
    """Write to the reader, and end the process if that has gone."""
    try:
        pickle.dump(moments, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError:
        os._exit(1)


if __name__ == "__main__":
    main()
