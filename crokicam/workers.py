"""Work that goes on beside the live board: in a process of its own, or on a thread."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

# The live board comes first.
NICENESS = 10
# The matrices and the pictures are so small that more threads only spin, and each takes memory of its own.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def command_for(module: str) -> tuple[str, ...]:
    """Return the command that runs one of crokicam's modules."""
    # -P keeps a folder called crokicam in the working directory from being run.
    return sys.executable, "-P", "-m", module


def start_worker(command: Sequence[str], creationflags: int = 0) -> subprocess.Popen[bytes]:
    """Start a process with a pipe each way."""
    pipe, env = subprocess.PIPE, os.environ | ONE_THREAD
    # In a session of its own, so that Ctrl-C reaches the server alone, which then stops it.
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=env, start_new_session=True, creationflags=creationflags
    )


def give_way() -> None:
    """Lower this process's priority. On Windows only whoever starts it can."""
    if sys.platform != "win32":
        os.nice(NICENESS)


@contextmanager
def in_background(name: str, work: Callable[[threading.Event], None]) -> Iterator[None]:
    """Run `work` on a thread. When the block ends, set the event that it was given, and wait for it to return."""
    stopping = threading.Event()
    thread = threading.Thread(target=work, args=(stopping,), name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
