"""Analyses matches one at a time, each in a child process, so that the server never loads Numba or waits."""

from __future__ import annotations

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from crokicam.coach.cache import CachedAnalysis, forget_analysis, load_analysis, save_analysis
from crokicam.coach.views import AnalysisView
from crokicam.errors import CrokicamError
from crokicam.store import MatchStore
from crokicam.workers import command_for, start_worker

WORKER = command_for("crokicam.coach.worker")
# A match whose analysis failed is not tried again sooner, or a page that keeps asking would keep a core busy.
RETRY_AFTER_S = 60.0
# Older requests give way. A page that still wants one asks again.
MOST_WAITING = 30
MOST_UNSAVED = 12

log = logging.getLogger(__name__)


class Task(BaseModel):
    """What the worker reads from its standard input."""

    home: Path
    match_id: str
    earlier: dict[int, list[tuple[str, int]]]  # by seat: that player's earlier matches, each with their seat in it
    stamp: str


class Analyst:
    """A queue of matches to analyse. Any thread may add to it, and the work is done only within `running`."""

    def __init__(self, store: MatchStore) -> None:
        self._store, self._home = store, store.path.parent
        self._changed = threading.Condition()
        self._waiting: dict[str, Task] = {}  # by match; the last in it is done first
        self._in_hand: tuple[Task, subprocess.Popen[bytes]] | None = None
        self._failed_s: dict[str, float] = {}  # by stamp
        self._unsaved: dict[str, AnalysisView] = {}  # by stamp, while the disk is full or read-only
        self._is_running = False

    def analysis_for(self, task: Task, is_urgent: bool) -> AnalysisView | Literal["working", "failed"]:
        """Return the analysis if it is ready, and otherwise queue the task."""
        with self._changed:
            if self._in_hand and self._in_hand[0].stamp == task.stamp:
                return "working"
            if (cached := load_analysis(self._home, task.match_id)) and cached.stamp == task.stamp:
                return cached.analysis
            if task.stamp in self._unsaved:
                return self._unsaved[task.stamp]
            if task.stamp in self._failed_s and time.monotonic() - self._failed_s[task.stamp] < RETRY_AFTER_S:
                return "failed"
            if is_urgent:
                self._waiting.pop(task.match_id, None)
            elif task.match_id not in self._waiting:
                self._waiting = {task.match_id: task} | self._waiting
            self._waiting = dict(list((self._waiting | {task.match_id: task}).items())[-MOST_WAITING:])
            self._changed.notify()
            return "working"

    def unfinished(self) -> set[str]:
        """Return the ids of the matches that are waiting, or being analysed."""
        with self._changed:
            return {*self._waiting, *([self._in_hand[0].match_id] if self._in_hand else [])}

    @contextmanager
    def running(self) -> Iterator[None]:
        self._is_running = True
        thread = threading.Thread(target=self._work, name="coach", daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._changed:
                self._is_running = False
                if self._in_hand:
                    self._in_hand[1].kill()
                self._changed.notify()
            thread.join()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self._is_running)
                if not self._is_running:
                    return
                _, task = self._waiting.popitem()
                try:
                    process = _started_worker()
                except OSError:
                    self._note_failure(task)
                    continue
                self._in_hand = task, process
            output, _ = process.communicate(task.model_dump_json().encode())
            try:
                self._keep(task, AnalysisView.model_validate_json(output))
            except ValidationError:
                self._note_failure(task)
            with self._changed:
                self._in_hand = None

    def _keep(self, task: Task, analysis: AnalysisView) -> None:
        if not save_analysis(self._home, task.match_id, CachedAnalysis(stamp=task.stamp, analysis=analysis)):
            self._unsaved = dict([*self._unsaved.items(), (task.stamp, analysis)][-MOST_UNSAVED:])
        # It may have been erased meanwhile.
        with suppress(CrokicamError, OSError):
            if not self._store.has(task.match_id):
                forget_analysis(self._home, task.match_id)

    def _note_failure(self, task: Task) -> None:
        self._failed_s[task.stamp] = time.monotonic()
        if self._is_running:
            log.warning("The coach could not analyse match %s.", task.match_id[:8])


def _started_worker() -> subprocess.Popen[bytes]:
    """Start the worker. Except on Windows, it lowers its own priority."""
    priority = 0
    if sys.platform == "win32":
        priority = subprocess.IDLE_PRIORITY_CLASS
    return start_worker(WORKER, priority)
