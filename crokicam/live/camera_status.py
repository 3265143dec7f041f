"""The camera's sections of the snapshot, published no more often than a person could read them."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board import Calibration
from crokicam.live.advice import FOR_A_PHONE, LEAST_FPS, SLOW_CAMERA, advice_on
from crokicam.live.clips import Clip
from crokicam.live.shedding import Shedder
from crokicam.live.snapshots import Publisher
from crokicam.live.state import CameraView, FitView, LastShotView
from crokicam.photo.drawing import in_steps
from crokicam.sources.cameras.capture import Capture
from crokicam.sources.cameras.feed import CameraAdvice
from crokicam.sources.cameras.phone import PhoneFeed
from crokicam.sources.frame import Frame

if TYPE_CHECKING:
    from crokicam.watch import Watcher

STATUS_EVERY_S = 0.25
ADVICE_EVERY_S, SHED_ADVICE_EVERY_S = 3.0, 30.0
# The frame rate is counted over this long, and shown again only if it has changed by this share.
RATE_OVER_S, RATE_CHANGE = 2.0, 0.1
# The fit goes to every viewer with every snapshot, so its lines keep only the points that show.
LINE_TOLERANCE_PX = 0.5


class CameraStatus:
    def __init__(self, capture: Capture, shedder: Shedder, publisher: Publisher) -> None:
        self._capture, self._shedder, self._publisher = capture, shedder, publisher
        self._updated_s = self._advised_s = -math.inf
        self._advice: list[CameraAdvice] = []
        self._fit: Calibration | None = None
        self._shots = 0
        self._fps: int | None = None
        self._counted_from_s, self._count = 0.0, 0

    def update(self, frame: Frame | None, watcher: Watcher, has_finished: bool = False) -> None:
        if frame:
            self._count_frame(frame)
        if time.monotonic() - self._updated_s < STATUS_EVERY_S:
            return
        self._updated_s = time.monotonic()
        feed = self._capture.feed
        advice_every_s = SHED_ADVICE_EVERY_S if self._shedder.is_shedding else ADVICE_EVERY_S
        if frame and feed.is_between_shots and frame.time_s - self._advised_s > advice_every_s:
            self._advised_s = frame.time_s
            self._advice = advice_on(frame, watcher.calibration if watcher.at_rest else None)
        latest, (state, message) = self._capture.latest, self._capture.status
        if state == "ended" and latest and not has_finished:  # its last frames are still to be ruled on
            state, message = "running", ""
        is_running = state == "running"
        is_slow = self._fps is not None and self._fps < LEAST_FPS
        advice = [*feed.advice(), *self._advice, *[SLOW_CAMERA] * is_slow]
        if isinstance(feed, PhoneFeed):
            advice = [FOR_A_PHONE.get(each, each) for each in advice]
        self._publisher.publish(
            camera=CameraView(
                state=state,
                name=feed.name,
                message=watcher.message if is_running else message,
                size_px=latest.size_px if latest else None,
                fps=self._fps if is_running else None,
                activity=watcher.status.value if is_running else None,
                shed=self._shedder.message,
                is_late=self._shedder.is_late,
                is_phone=isinstance(feed, PhoneFeed),
                awaits_retry=self._capture.awaits_retry,
            ),
            advice=advice,
        )

    def show_fit(self, calibration: Calibration | None, by_hand: bool = False) -> None:
        if calibration is self._fit:
            return
        self._fit, self._advised_s = calibration, -math.inf
        self._publisher.publish(fit=calibration and _fit_view(calibration, by_hand))

    def show_shot(self, shot: int | None, clip: Clip) -> None:
        self._shots += 1
        trails_px = tuple(_in_pixels(trail["points"], self._fit) for trail in clip.trails) if self._fit else ()
        self._publisher.publish(
            last_shot=LastShotView(
                id=shot,
                serial=self._shots,
                replay=bool(clip.box),
                crop_px=clip.box,
                trails_px=trails_px,
                **clip.tracks(),
            )
        )

    def _count_frame(self, frame: Frame) -> None:
        self._count += 1 + frame.dropped
        span_s = frame.time_s - self._counted_from_s
        if span_s >= RATE_OVER_S:
            fps = self._count / span_s
            is_steady = self._fps and math.isclose(fps, self._fps, rel_tol=RATE_CHANGE)
            if span_s < 1.5 * RATE_OVER_S and not is_steady:  # a longer span holds an outage
                self._fps = round(fps)
            self._counted_from_s, self._count = frame.time_s, 0


def _in_pixels(trail: Sequence[Sequence[float]], calibration: Calibration) -> tuple[tuple[float, float, float], ...]:
    points = np.reshape(trail, (-1, 3))
    places_px = calibration.camera.to_px(points[:, 1:]).round(1).tolist()
    return tuple((time_s, x, y) for time_s, (x, y) in zip(points[:, 0].tolist(), places_px, strict=True))


def _fit_view(calibration: Calibration, by_hand: bool) -> FitView:
    camera = calibration.camera
    lines_px = (_thinned(camera.to_px(in_steps(line))) for line in calibration.lines_mm())
    return FitView(
        size_px=camera.size_px,
        lines_px=tuple(line.astype(float).round(1).tolist() for line in lines_px),
        handles_px=camera.to_px(calibration.handles_mm()).round(1).tolist(),
        fit_mm=round(calibration.fit_mm, 2),
        by_hand=by_hand,
    )


def _thinned(line_px: Array) -> Array:
    # OpenCV would take a ring's last point for its first, and leave a gap.
    kept = cv2.approxPolyDP(line_px[:-1].astype(np.float32), LINE_TOLERANCE_PX, closed=False)
    return np.vstack([kept.reshape(-1, 2), line_px[-1]])
