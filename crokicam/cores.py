"""How many cores this process may use."""

import os
import sys


def usable_cores() -> int:
    """Count the cores, less any that a container or `taskset` keeps from this process."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
