"""The analysis thread: it feeds the referee, and hands its calls to the session."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Iterator
from threading import Event as Signal
from threading import Lock, Thread

from calibration.board import Calibration
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.heap import release_spare_pages, suit_heap_to
from crokicam.live.calibrations import CalibrationStore
from crokicam.live.camera_clock import CameraClock
from crokicam.live.camera_status import CameraStatus
from crokicam.live.clips import ClipRecorder
from crokicam.live.footage import FootageKeeper
from crokicam.live.restarts import Restarts
from crokicam.live.session import MatchSession
from crokicam.live.shedding import Shedder
from crokicam.live.snapshots import Publisher
from crokicam.match.events import Event, Play, Sighted
from crokicam.photo.stills import Still, jpeg_of
from crokicam.referee.records import ShotRecords
from crokicam.sources.cameras.capture import Capture
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import halved_to
from crokicam.watch import ObserverStatus, Seen, Watcher

# With no frame to work on, the thread still looks this often at the camera's state and at what the console did.
IDLE_S = 0.1
# A fault that comes with every frame must not fill the log.
FAULT_PAUSE_S = 1.0
# Frames come and go in many sizes, and the holes that they leave in the heap grow by 20 MB in a few seconds.
TRIM_EVERY_S = 0.5
STOP_S = 10.0
PICTURE_WIDTH_PX = 1280
PICTURE_EVERY_S, SHED_PICTURE_EVERY_S = 0.1, 1.0

log = logging.getLogger(__name__)


class AnalysisWorker:
    def __init__(
        self,
        capture: Capture,
        calibrations: CalibrationStore,
        session: MatchSession,
        clips: ClipRecorder,
        footage: FootageKeeper,
        publisher: Publisher,
    ) -> None:
        self._capture, self._calibrations, self._session, self._clips = capture, calibrations, session, clips
        self._footage, self._publisher = footage, publisher
        self._shedder = Shedder()
        self._clock = CameraClock()
        self._status = CameraStatus(capture, self._shedder, publisher)
        self._match = session.watched
        self._restarts = Restarts(session)
        self._watcher = self._new_watcher()
        self._fitted = calibrations.calibration(self._match.game.name)
        self._seen: Seen | None = None
        self._has_finished = False
        self._last_frame_s = math.inf  # a first frame, or an earlier one, shows none of the play before it
        self._chosen: list[tuple[str, Calibration | None]] = []  # on the console, for this thread to take up
        self._pictures: dict[bool, tuple[float, object, bytes]] = {}
        self._picture_lock = Lock()
        self._stop = Signal()
        self._trimmed_s = 0.0
        self._thread = Thread(target=self._run, name="analysis", daemon=True)
        self._status.update(None, self._watcher)

    def start(self) -> None:
        self._capture.start()
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._capture.stop()
        self._thread.join(STOP_S)
        self._clips.stop()

    def frame(self) -> Frame:
        if self._capture.latest is None:
            raise CrokicamError("no_picture", f"The camera has sent no picture yet. {self._capture.status[1]}")
        return self._capture.latest

    def records(self) -> ShotRecords:
        """Return what the referee was last shown, for a bug report."""
        return self._watcher.records()

    def retry(self) -> None:
        self._capture.retry()

    def use(self, game: str, calibration: Calibration | None) -> None:
        self._chosen.append((game, calibration))
        self._status.show_fit(calibration, by_hand=True)

    def picture(self, annotated: bool) -> bytes:
        """Return the latest frame as JPEG. It is made for whichever viewer asks first, and shared by the rest."""
        with self._picture_lock:
            frame, state = self.frame(), self._session.match.state
            subject = frame.time_s, annotated and (state.id, state.version, self._watcher.status)
            made_s, shows, jpeg = self._pictures.get(annotated, (0.0, None, b""))
            every_s = SHED_PICTURE_EVERY_S if self._shedder.is_shedding else PICTURE_EVERY_S
            if not jpeg or (shows != subject and time.monotonic() - made_s >= every_s):
                image = halved_to(frame, PICTURE_WIDTH_PX)
                jpeg = jpeg_of(self._watcher.draw(image, state) if annotated else image)
                self._pictures[annotated] = time.monotonic(), subject, jpeg
            return jpeg

    def _new_watcher(self) -> Watcher:
        game = self._match.game.name
        return Watcher(game_named(game), self._calibrations.calibration(game), self._calibrations.hints)

    def _run(self) -> None:
        is_broken = False
        while not self._stop.is_set():
            try:
                if is_broken:
                    self._watcher, self._restarts, is_broken = self._new_watcher(), Restarts(self._session), False
                self._step()
            except Exception:  # the match is safe in its log, and a fresh referee reads it from there
                log.exception("The referee failed.")
                message = "The referee failed and started again. Check the last shot, and please save a bug report."
                self._publisher.notify("referee", message)
                is_broken = True
                self._stop.wait(FAULT_PAUSE_S)

    def _step(self) -> None:
        has_ended = self._capture.status[0] == "ended"
        frame = self._capture.take(IDLE_S)
        self._follow_the_console()
        watcher = self._watcher
        if frame:
            suit_heap_to(frame.size_px)
            if frame.time_s < self._last_frame_s or watcher.status is ObserverStatus.NO_BOARD:
                self._session.catch_up(self._match)
            self._last_frame_s = frame.time_s
            self._clock.follow(self._match, frame.time_s, self._capture.behind_s)
            self._record(frame, watcher.watch(frame, lambda: self._match.camera_state))
            self._after(frame)
            if abs(frame.time_s - self._trimmed_s) > TRIM_EVERY_S:
                self._trimmed_s = frame.time_s
                release_spare_pages()
        elif has_ended and not self._has_finished and self._capture.latest:
            self._has_finished = True
            self._record(self._capture.latest, watcher.finish(lambda: self._match.camera_state))
        self._status.update(frame, watcher, self._has_finished)

    def _follow_the_console(self) -> None:
        last, self._match = self._match, self._session.watched
        game = self._match.game.name
        if game != last.game.name:
            self._watcher = self._new_watcher()
            self._status.show_fit(None)
        elif self._match is not last:
            self._watcher.new_match()
        while self._chosen:
            chosen_for, calibration = self._chosen.pop(0)
            if chosen_for == game:
                self._watcher.use(calibration)
                self._fitted = calibration

    def _record(self, frame: Frame, calls: Iterator[Event]) -> None:
        with self._restarts.awaiting(calls) as awaited:
            self._log_and_follow(frame, awaited)

    def _log_and_follow(self, frame: Frame, calls: Iterator[Event]) -> None:
        """Log a frame's calls, then make their pictures and clips, and then follow any change of match."""
        has_played = False
        shots: list[tuple[int | None, Seen]] = []
        for event in calls:
            recorded = self._session.observe(self._match, event)
            seen = self._watcher.last_shot
            is_new, self._seen = seen is not self._seen, seen
            if isinstance(recorded, Play):
                has_played = True
                self._publisher.notify("referee", None)
                if seen and is_new:
                    shots.append((recorded.id, seen))
            calibration = self._watcher.calibration
            if isinstance(recorded, Sighted) and (recorded.picture or recorded.questions) and calibration:
                asked_on = self._watcher.frame_at(recorded.questions[0].time_s) if recorded.questions else None
                read_on = asked_on or (seen.frame if seen and is_new else frame)
                self._session.illustrate(recorded, Still(read_on, calibration))
        self._film(frame, is_resting=self._watcher.at_rest and not shots)
        for shot_id, shot in shots:
            self._status.show_shot(shot_id, self._clips.cut(shot, frame.time_s))
        successor = self._restarts.see(self._watcher.observed, self._match, self._watcher.referee)
        if successor:
            self._match = successor.match
            self._watcher.new_match(successor.referee)
        if has_played or successor:
            self._footage.keep(self._clips.clips)

    def _film(self, frame: Frame, is_resting: bool) -> None:
        calibration, capture = self._watcher.calibration, self._capture
        if self._shedder.is_shedding:
            self._clips.stop()
        elif calibration and self._watcher.status is not ObserverStatus.NO_BOARD:
            game = game_named(self._match.game.name).broadcast
            self._clips.add(frame, calibration.camera, game, capture.tape, is_resting, capture.feed.can_wait)

    def _after(self, frame: Frame) -> None:
        watcher, feed, shedder = self._watcher, self._capture.feed, self._shedder
        feed.is_between_shots = watcher.status in (ObserverStatus.AT_REST, ObserverStatus.NO_BOARD)
        if not feed.can_wait:  # a recording just waits
            is_searching = watcher.status is ObserverStatus.NO_BOARD or watcher.calibration is not self._fitted
            shedder.note(frame.time_s, self._capture.behind_s, is_searching)
        if watcher.status is not ObserverStatus.NO_BOARD and watcher.calibration and not self._chosen:
            if watcher.calibration is not self._fitted:
                self._fitted = watcher.calibration
                self._calibrations.remember(self._match.game.name, self._fitted, is_own=not feed.can_wait)
            self._status.show_fit(self._fitted)
