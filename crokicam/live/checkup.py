"""Whether this computer, this camera and this room are fit for live play."""

from __future__ import annotations

import math
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Literal

import cv2

from calibration.board import Calibration, Hints
from crokicam.errors import CrokicamError
from crokicam.games import Game, game_named
from crokicam.home import PICTURE_RESERVE
from crokicam.live.advice import LEAST_FPS, SLOW_CAMERA, advice_on
from crokicam.live.board_encoder import BoardEncoder
from crokicam.live.clips import LEAST_GAP_S
from crokicam.live.report import versions
from crokicam.live.settings import load_settings
from crokicam.live.shedding import SHED_MESSAGE
from crokicam.match import Match
from crokicam.photo.boards import find_board
from crokicam.recordings.framing import board_box
from crokicam.sources.cameras.feed import Feed
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import ArrayFrame
from crokicam.store import MatchStore
from crokicam.watch import Watcher

# Long enough for a webcam's exposure, and with it its frame rate, to settle.
WATCH_S = 3.0
TRIAL_S = 2.0
HAND_RADIUS_MM = 45.0
# The rest of the analysis thread's time is for catching up after a ruling.
MOST_LOAD = 0.8
# Something moves for about half of a match, so a computer can still catch up between shots.
MOST_LATE_LOAD = 1.6
LOST_SHARE = 0.05
_FINE = {"framing": "The whole board is in view.", "focus": "The lines are sharp.", "light": "Bright and even."}


@dataclass(frozen=True)
class CheckResult:
    check: str
    verdict: Literal["ok", "warning", "problem"]
    message: str


def check_computer(home: Path) -> Iterator[CheckResult]:
    found = versions()
    yield CheckResult("versions", "ok", ", ".join(f"{name} {version}" for name, version in found.items()))
    if "opencv-python" in found:
        advice = "Two builds of OpenCV overwrite each other. Uninstall both, then install opencv-python-headless."
        yield CheckResult("versions", "warning", advice)
    try:
        existing = next(folder for folder in (home, *home.absolute().parents) if folder.exists())
        with tempfile.TemporaryFile(dir=existing), MatchStore(home) as store:
            store.last_live()
        load_settings(home)
        free = shutil.disk_usage(existing).free
    except CrokicamError as error:
        yield CheckResult("storage", "problem", error.message)
    except OSError as error:
        yield CheckResult(
            "storage", "problem", f"{home} cannot be written: {error.strerror}. Choose another with --home."
        )
    else:
        room = f"{home} has {free / 1e9:.1f} GB free."
        if free < PICTURE_RESERVE.warning_bytes:
            advice = f"Below {PICTURE_RESERVE.stop_bytes / 1e9:.1f} GB no more pictures are kept; make room."
            yield CheckResult("storage", "warning", f"{room} {advice}")
        else:
            yield CheckResult("storage", "ok", room)


def check_camera(feed: Feed, game: str, hints: Hints) -> Iterator[CheckResult]:
    try:
        frame, fps, lost_share = _watch(feed)
    except CrokicamError as error:
        yield CheckResult("camera", "problem", error.message)
        return
    yield CheckResult("camera", "ok", f"{feed.name}, {frame.size_px[0]} x {frame.size_px[1]} pixels.")
    rate = f"{fps:.0f} frames a second."
    if lost_share > LOST_SHARE:
        advice = f"{lost_share:.0%} of the frames are lost or late. Close other programs, or choose a smaller picture."
        yield CheckResult("frame rate", "warning", f"{rate} {advice}")
    elif fps < LEAST_FPS:
        yield CheckResult("frame rate", "warning", f"{rate} {SLOW_CAMERA.message}")
    else:
        yield CheckResult("frame rate", "ok", rate)
    try:
        calibration = find_board(game_named(game).photo, frame.image(), replace(hints, focal_px=frame.focal_px))
    except CrokicamError as error:
        yield from (CheckResult(each.kind, "warning", each.message) for each in advice_on(frame, None))
        yield CheckResult("fit", "problem", error.message)
        return
    advised = advice_on(frame, calibration)
    for kind, fine in {**_FINE, "fit": f"Within {calibration.fit_mm:.2f} mm of the printed lines."}.items():
        warnings = [CheckResult(kind, "warning", each.message) for each in advised if each.kind == kind]
        yield from warnings or [CheckResult(kind, "ok", fine)]
    yield _check_speed(frame, max(fps, LEAST_FPS), game_named(game), calibration)


def _watch(feed: Feed) -> tuple[Frame, float, float]:
    """Return the last frame, the rate at which the camera takes them, and the share that did not arrive in time."""
    frame, arrived, taken, start_s = None, 0, 0, 0.0
    with closing(feed.frames(Event())) as frames:
        for frame in frames:
            if not start_s:
                start_s = time.monotonic()
                continue
            arrived, taken = arrived + 1, taken + 1 + frame.dropped
            if frame.time_s >= WATCH_S:
                break
    if frame is None or not arrived:
        raise CrokicamError("no_video", f"{feed.name} gives no moving picture. Name a camera or a video.")
    in_time = min(1.0, frame.time_s / max(time.monotonic() - start_s, 1e-3))
    return frame, taken / frame.time_s, 1 - in_time * arrived / taken


def _check_speed(frame: Frame, fps: float, game: Game, calibration: Calibration) -> CheckResult:
    for keeps_replays in True, False:
        load = _load(frame, fps, game, calibration, keeps_replays)
        if load <= MOST_LOAD:
            share = f"Following play takes {load:.0%} of the time between frames."
            if keeps_replays:
                return CheckResult("speed", "ok", share)
            return CheckResult("speed", "warning", f"{SHED_MESSAGE} {share}")
    advice = "Choose a smaller picture or a lower frame rate, or use a faster computer."
    if load <= MOST_LATE_LOAD:
        return CheckResult(
            "speed", "warning", f"This computer falls behind during a shot, and will rule late. {advice}"
        )
    return CheckResult("speed", "problem", f"This computer is too slow for this camera, and will miss shots. {advice}")


def _load(frame: Frame, fps: float, game: Game, calibration: Calibration, keeps_replays: bool) -> float:
    """Measure the share of the time available that refereeing takes. A hand is painted in to keep it busy."""
    watcher, match = Watcher(game, calibration), Match.start(game.match, practice=True)
    camera, board = calibration.camera, frame.image()
    encoder = BoardEncoder(board_box(camera.resized(frame.size_px), game.broadcast), frame)
    orbit_mm, hand_px = 0.8 * calibration.reach_mm, round(HAND_RADIUS_MM * float(camera.px_per_mm()))
    count, spent_s = round(TRIAL_S * fps), 0.0
    for index in range(-2, count):  # the first two build the referee's maps
        image, angle = board.copy(), math.tau * index / count
        if index >= 0:
            x, y = camera.to_px((orbit_mm * math.cos(angle), orbit_mm * math.sin(angle)))
            cv2.circle(image, (round(x), round(y)), hand_px, (255, 0, 255), cv2.FILLED)
        trial, start_s = ArrayFrame(image, index / fps), time.perf_counter()
        list(watcher.watch(trial, lambda: match.state))
        if keeps_replays and index % math.ceil(LEAST_GAP_S * fps) == 0:
            encoder.add(trial.time_s, encoder.shrunk(trial))
        spent_s += (time.perf_counter() - start_s) * (index >= 0)
    return spent_s / TRIAL_S
