"""The process that scores an uploaded recording. It ends by itself if the server that reads its reports has gone."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import closing, suppress

from crokicam.errors import CrokicamError
from crokicam.match.events import Colours
from crokicam.photo.boards import NO_HINTS
from crokicam.recordings.keeper import Keeper
from crokicam.recordings.playback import Playback
from crokicam.review.job import Task, WorkerReport
from crokicam.sources.decoding import USUAL_FPS

# The live board comes first.
NICENESS = 10
# Of the recording's time.
REPORT_EVERY_S = 1.0


def score(task: Task) -> Iterator[WorkerReport]:
    """The match is stored only once all of the recording has been watched."""
    instructions = task.instructions
    match = instructions.new_match(task.match_id)
    playback = Playback(task.video, match, None, NO_HINTS, USUAL_FPS, instructions.start_s, instructions.end_s)
    with closing(Keeper(playback, task.home, waits=True)) as keeper:
        next_report_s = shots = 0
        for step in playback.steps():
            for event in step.events:
                # Nothing in the video says which name plays which colour, so that becomes a question.
                keeper.add(event.but(guessed=True) if isinstance(event, Colours) else event)
            shots = sum(len(played.shots) for played in match.state.rounds)
            if step.frame.time_s >= next_report_s:
                next_report_s = round(step.frame.time_s + REPORT_EVERY_S)
                yield WorkerReport(share_done=step.share_done, shots=shots)
        if not shots:
            raise CrokicamError("no_shots", "The board was found, but no shot was seen. Check the start and the end.")
        keeper.keep()
    yield WorkerReport(share_done=1.0, shots=shots, match=match.state.id)


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    with suppress(BrokenPipeError):
        try:
            for report in score(Task.model_validate_json(sys.stdin.buffer.read())):
                _send(report)
        except CrokicamError as error:
            _send(WorkerReport(error=error.message))


def _send(report: WorkerReport) -> None:
    os.write(sys.stdout.fileno(), report.model_dump_json().encode() + b"\n")


if __name__ == "__main__":
    main()
