"""The time that a rotation's clock runs by."""

from __future__ import annotations

import time

_UNIX_TIME_AT_ZERO = time.time() - time.monotonic()


def now() -> float:
    """Return a Unix time that setting the computer's clock does not move while the program runs."""
    return _UNIX_TIME_AT_ZERO + time.monotonic()
