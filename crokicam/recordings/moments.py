"""What watching a recording gives, frame by frame."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from calibration.arrays import Array
from calibration.board import Calibration
from crokicam.sources.frame import Frame
from crokicam.sources.recording import Fault, Recording
from crokicam.watch import ObserverStatus, Watcher
from vision.observation import Observation


class Moment(NamedTuple):
    """How the watching stood after a frame."""

    time_s: float
    status: ObserverStatus
    message: str  # what is wrong, while there is no board
    calibration: Calibration | None  # the last that fitted
    tints: Sequence[Array]  # of the pieces that it has learnt to follow
    observations: tuple[Observation, ...]  # those that the frame completed
    faults: tuple[Fault, ...]  # those that were met on the way to it
    frame: Frame | None  # None if another process watched it


def moments_of(
    recording: Recording, watcher: Watcher, needs_every_frame: bool = False
) -> Generator[Moment, None, None]:
    """Watch a recording, and close it. Its last frame has a second moment, with all that the end completes."""
    faults_told = 0

    def moment_at(frame: Frame, observed: Iterable[Observation]) -> Moment:
        nonlocal faults_told
        observations, faults = tuple(observed), tuple(recording.faults[faults_told:])
        faults_told += len(faults)
        status, message, calibration = watcher.status, watcher.message, watcher.calibration
        return Moment(frame.time_s, status, message, calibration, watcher.tints, observations, faults, frame)

    frame, recording.wants_repeats = None, needs_every_frame
    with closing(recording):
        for frame in recording:
            moment = moment_at(frame, watcher.observe(frame))
            recording.is_skimming = not needs_every_frame and watcher.is_idle
            yield moment
    assert frame
    yield moment_at(frame, watcher.close())
