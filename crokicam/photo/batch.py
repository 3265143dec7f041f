"""Scores many photos in order, on several cores if that is quicker. Memory does not grow with their number."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2

from crokicam.cores import usable_cores
from crokicam.errors import CrokicamError
from crokicam.files import guarding_outputs
from crokicam.home import data_folder
from crokicam.photo.files import open_picture, write_jpeg
from crokicam.photo.results import PhotoScore
from crokicam.photo.scorer import Scorer

# Starting a process costs about as much as scoring this many photos.
PHOTOS_PER_WORKER = 3
# Each holds a decoded photo and OpenCV: four fit in a small Pi's memory.
MOST_WORKERS = 4


@dataclass(frozen=True)
class PhotoJob:
    image: str
    annotated: Path | None = None
    error: CrokicamError | None = None  # known before any work, as for an empty folder
    force: bool = False  # the annotated picture may replace a file that crokicam did not write


@dataclass(frozen=True)
class Outcome:
    """What came of one job. It has both a score and an error when only the annotated picture failed."""

    job: PhotoJob
    score: PhotoScore | None
    error: CrokicamError | None = None


def score_all(jobs: Sequence[PhotoJob], make_scorer: Callable[[], Scorer]) -> Generator[Outcome, None, None]:
    """Yield each job's outcome, in order. Call it from the main thread.

    `make_scorer` must pickle. It is called first, so that bad settings raise before any photo is read.
    """
    scorer, done = make_scorer(), 0
    workers = min(usable_cores(), MOST_WORKERS, len(jobs) // PHOTOS_PER_WORKER)
    if workers > 1:
        try:
            for outcome in _in_parallel(jobs, make_scorer, workers):
                yield outcome
                done += 1
        except (BrokenExecutor, OSError, NotImplementedError):
            pass  # out of memory, or a system without semaphores: one process can still do the rest
    for job in jobs[done:]:
        yield _run(scorer, job)


def _run(scorer: Scorer, job: PhotoJob) -> Outcome:
    if job.error:
        return Outcome(job, None, job.error)
    score = None
    try:
        photo = open_picture(job.image)
        score = scorer.score_photo(photo, job.image)
        if job.annotated:
            from crokicam.photo.annotation import annotate

            with guarding_outputs([job.annotated], data_folder(None), job.force):
                write_jpeg(job.annotated, annotate(photo.image, score))
    except CrokicamError as error:
        return Outcome(job, score, CrokicamError(error.kind, error.message))  # without the frames, which hold the photo
    except Exception as error:  # one photo must not cost the others
        message = f"{Path(job.image).name} met a fault in crokicam ({error!r:.200}). Please report it, with the photo."
        return Outcome(job, score, CrokicamError("internal", message))
    return Outcome(job, score)


def _in_parallel(jobs: Sequence[PhotoJob], make_scorer: Callable[[], Scorer], workers: int) -> Iterator[Outcome]:
    # Forking would copy OpenCV's thread pool without its threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (make_scorer,))
    waiting = iter(jobs)
    try:
        with _deaf_to_ctrl_c():
            running = deque(pool.submit(_work, job) for job in islice(waiting, 3 * workers))
        while running:
            yield running.popleft().result()
            running.extend(pool.submit(_work, job) for job in islice(waiting, 1))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C in the block. Processes started there inherit that, and leave it to the parent."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


_worker_scorer: Scorer


def _start_worker(make_scorer: Callable[[], Scorer]) -> None:
    global _worker_scorer
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cv2.setNumThreads(1)
    _worker_scorer = make_scorer()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: PhotoJob) -> Outcome:
    return _run(_worker_scorer, job)
