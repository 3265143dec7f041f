"""The time that a rotation's clock runs by."""

from __future__ import annotations

import time

_UNIX_TIME_AT_ZERO = time.time() - time.monotonic()


def now() -> float:
    """Unix time as it was when the program started, run on steadily. Setting the computer's clock does not move it."""
    return _UNIX_TIME_AT_ZERO + time.monotonic()
