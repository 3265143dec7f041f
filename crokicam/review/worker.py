"""The process that scores an uploaded recording. It ends by itself if the server that reads its reports has gone."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress

from crokicam.errors import CrokicamError
from crokicam.photo.boards import NO_HINTS
from crokicam.recordings.keeper import Keeper
from crokicam.recordings.playback import Playback
from crokicam.review.job import UploadTask, WorkerReport
from crokicam.sources.decoding import USUAL_FPS
from crokicam.workers import give_way

# Of the recording's time.
REPORT_EVERY_S = 1.0
# Until then, finding the board outweighs watching it.
PACE_KNOWN_S = 5.0


def score(task: UploadTask) -> Iterator[WorkerReport]:
    """Watch an upload, and yield reports of progress. Its matches are stored at the end."""
    instructions, began_s = task.instructions, time.monotonic()
    match = instructions.new_match(task.match_id)
    playback = Playback(task.videos, match, None, NO_HINTS, USUAL_FPS, instructions.start_s, instructions.end_s)
    # Nothing in the video says which name plays which colour, so that becomes a question.
    with closing(Keeper(playback, task.home, asks_colours=True)) as keeper:
        next_report_s = shots = 0
        for step in playback.steps():
            for stretch in step.found:
                keeper.add(stretch)
                shots += 0 if stretch.is_warm_up else len(stretch.match.state.all_shots())
            if step.time_s >= next_report_s and not step.found:
                next_report_s = round(step.time_s + REPORT_EVERY_S)
                left_s = seconds_left(step.share_done, time.monotonic() - began_s)
                so_far = shots + len(playback.finder.latest.state.all_shots())
                yield WorkerReport(share_done=step.share_done, seconds_left=left_s, shots=so_far)
        if not (kept := keeper.keep(named_s=task.instructed_s)):
            raise CrokicamError("no_shots", "The board was found, but no shot was seen. Check the start and the end.")
    yield WorkerReport(share_done=1.0, shots=shots, match=kept[0])


def seconds_left(share_done: float | None, taken_s: float) -> float | None:
    """Return how long the rest will take at the pace so far, once there is a pace to go by."""
    return taken_s * (1 - share_done) / share_done if share_done and taken_s >= PACE_KNOWN_S else None


def main() -> None:
    give_way()
    with suppress(BrokenPipeError):
        try:
            for report in score(UploadTask.model_validate_json(sys.stdin.buffer.read())):
                _send(report)
        except CrokicamError as error:
            _send(WorkerReport(error=error.message))


def _send(report: WorkerReport) -> None:
    os.write(sys.stdout.fileno(), report.model_dump_json().encode() + b"\n")


if __name__ == "__main__":
    main()
