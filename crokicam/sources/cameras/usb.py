"""A webcam, through OpenCV."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Generator
from pathlib import Path
from threading import Event

import cv2
import numpy as np

from crokicam.sources.cameras.feed import CameraError, Feed
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import ArrayFrame

# The driver picks its nearest mode. Left alone, most would give 640 x 480: under a pixel for each millimetre.
WANTED_SIZE_PX = (1920, 1080)
WANTED_FPS = 30
# A sensor's noise makes every frame differ, so a picture that stays the same this long is a stuck one.
STUCK_S = 10.0
# Frames are compared at every so many rows.
SAMPLE_ROWS = 64
# Linux links each camera here under its make and serial number, which stay the same when its number changes.
STABLE_NAMES = Path("/dev/v4l/by-id")


class UsbFeed(Feed):
    def __init__(self, device: int | str) -> None:
        self._device = f"/dev/video{device}" if isinstance(device, int) and sys.platform == "linux" else device
        is_by_id = isinstance(device, str) and Path(device).parent == STABLE_NAMES  # too long to show
        self.name = "The USB camera" if is_by_id else f"USB camera {device}"

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        capture = self._open()
        try:
            has_frame, image = capture.read()
            if not has_frame:
                raise self._why_not_open()
            self._device = stable_name(self._device)
            start_s = changed_s = time.perf_counter()
            sample = None
            while has_frame:
                now_s = time.perf_counter()
                if sample is None or not np.array_equal(sample, image[::SAMPLE_ROWS]):
                    sample, changed_s = image[::SAMPLE_ROWS].copy(), now_s
                elif now_s - changed_s > STUCK_S:
                    raise CameraError("frozen", f"{self.name} repeats one picture. Uncover it, or plug it in again.")
                yield ArrayFrame(image, now_s - start_s)
                has_frame, image = capture.read()
            raise CameraError("lost", f"{self.name} was unplugged or has stopped. Check its cable.")
        finally:
            capture.release()

    def _open(self) -> cv2.VideoCapture:
        if isinstance(self._device, int):
            capture = cv2.VideoCapture(self._device)
        elif os.access(self._device, os.R_OK | os.W_OK):
            capture = cv2.VideoCapture(self._device, cv2.CAP_V4L2)
        else:
            raise self._why_not_open()
        # Uncompressed, USB 2 carries only five such frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE_PX[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE_PX[1])
        capture.set(cv2.CAP_PROP_FPS, WANTED_FPS)
        return capture

    def _why_not_open(self) -> CameraError:
        if isinstance(self._device, int):
            return CameraError("absent", f"{self.name} gives no picture. Plug it in, and allow programs to use it.")
        if not Path(self._device).exists():
            return CameraError("absent", f"{self.name} is not plugged in: there is no {self._device}.")
        if not os.access(self._device, os.R_OK | os.W_OK):
            return CameraError("failed", f"{self.name} may not be used by this account. Add it to the group `video`.")
        return CameraError("busy", f"{self.name} gives no picture. Close any other program that is using it.")


def stable_name(device: int | str) -> int | str:
    """Return a name for the same camera that will still be right after it is plugged in again, if there is one."""
    if isinstance(device, int) or Path(device).is_symlink():
        return device
    return next((str(link) for link in STABLE_NAMES.glob("*") if link.resolve() == Path(device).resolve()), device)
