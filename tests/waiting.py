"""Waiting for another thread. The deadline is only there to end a test that has hung."""

import time


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value
