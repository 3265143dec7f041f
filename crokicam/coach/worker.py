"""The process that analyses one match. It reads a `Task`, and writes an `AnalysisView`."""

from __future__ import annotations

import sys
from collections import defaultdict
from contextlib import suppress

from crokicam.coach.analysis import analyse
from crokicam.coach.analyst import Task
from crokicam.coach.views import view_of
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.stats.seats import seats_in
from crokicam.store import MatchStore
from crokicam.workers import give_way


def analysed(task_json: bytes) -> bytes:
    task, earlier = Task.model_validate_json(task_json), defaultdict(list)
    with MatchStore(task.home) as store:
        state = store.load(task.match_id).state
        for seat, matches in task.earlier.items():
            for id, seat_then in matches:
                with suppress(CrokicamError):  # it has been erased, or is damaged
                    then = store.load(id).state
                    if any(seat_then in each.part.seats for each in seats_in(then)):
                        earlier[seat].append((then, seat_then))
    analysis, coach = analyse(state, earlier), game_named(state.game.name).coach
    return view_of(analysis, coach.fit_labels).model_dump_json().encode() if analysis and coach else b""


def main() -> None:
    give_way()
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(analysed(sys.stdin.buffer.read()))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
