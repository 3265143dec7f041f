"""The names of the pictures that live play keeps of a shot with a question.

They are made from the shot's time and where it stopped, which outlast its id and its match's.
"""

from __future__ import annotations

from crokicam.match.events import Play
from crokicam.match.rounds import Played
from crokicam.match.values import Place


def board_after(shot: Play | Played) -> str | None:
    """Name the whole board as the shot left it. None for a shot that no camera saw."""
    if shot.time_s is None:
        return None
    return f"shot_{round(shot.time_s * 1000)}_{_hundredths(shot.stop_mm or (0, 0))}"


def close_up_after(shot: Play | Played, mm: Place) -> str | None:
    """Name one place, enlarged, as the shot left it."""
    board = board_after(shot)
    return board and f"{board}_{_hundredths(mm)}"


def _hundredths(mm: Place) -> str:
    return f"{round(mm[0] * 100)}_{round(mm[1] * 100)}"
