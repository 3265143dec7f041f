"""How many cores this process may use, and how much memory the computer has."""

import os
import sys

# Python cannot ask Windows. A computer that runs it well has at least this.
WINDOWS_MEMORY_BYTES = 4 * 2**30


def usable_cores() -> int:
    """Count the cores, less any that a container or `taskset` keeps from this process."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def memory_bytes() -> int:
    if sys.platform == "win32":
        return WINDOWS_MEMORY_BYTES
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
