"""Pictures of the board at rest, seen as the diagram shows it: from straight above, with y up."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.board import Calibration
from calibration.camera import Camera
from calibration.plan import Plan, sample, size_of
from crokicam.photo import drawing
from crokicam.photo.boards import resized
from crokicam.sources.frame import Frame
from vision.detections import Point

JPEG_QUALITY = 82
BOARD_PX = 800
CLOSE_UP_PX = 480
# A piece, and as much again around it.
CLOSE_UP_REACH_MM = 32.0
RULER_MM = 10


def jpeg_of(image: Image, quality: int = JPEG_QUALITY) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


@dataclass(frozen=True, eq=False)
class Still:
    frame: Frame
    calibration: Calibration  # of the same view, at any size

    def board(self) -> bytes:
        """Return a JPEG of the board alone, without the room."""
        plan, size_px = _plan(self.calibration, self.frame.size_px)
        # `Plan.view` is quicker, by way of a copy with four channels that takes 12 MB of a Pi camera's frame.
        return jpeg_of(sample(self.frame.small(size_px), plan.source_px))

    def close_up(self, mm: Point) -> bytes:
        """Return a JPEG of one place on the board, enlarged."""
        return close_up(self.frame.image(), self.calibration.camera, mm)


def close_up(picture: Image, camera: Camera, mm: Point) -> bytes:
    """Return a JPEG of one place, enlarged. Its ruler is in a corner, as players look for a gap in the middle."""
    steps_mm = np.linspace(-CLOSE_UP_REACH_MM, CLOSE_UP_REACH_MM, CLOSE_UP_PX)
    grid_mm = np.stack(np.meshgrid(mm[0] + steps_mm, mm[1] - steps_mm), axis=-1)
    image = sample(picture, camera.resized(size_of(picture)).to_px(grid_mm))
    left, right, y = 20, 20 + RULER_MM * CLOSE_UP_PX / (2 * CLOSE_UP_REACH_MM), CLOSE_UP_PX - 18
    cv2.rectangle(image, (8, y - 32), (round(right) + 12, y + 10), drawing.INK[::-1], cv2.FILLED)
    drawing.draw_path(image, np.array([(left, y), (right, y)]), drawing.WHITE, 2)
    drawing.draw_text(image, f"{RULER_MM} mm", ((left + right) / 2, y - 16), 18, centred=True)
    return jpeg_of(image)


def _plan(calibration: Calibration, size_px: tuple[int, int]) -> tuple[Plan, tuple[int, int]]:
    """Return the view from above, and the size to sample it from. A picture that is far finer is halved first."""
    mm_per_px = 2 * calibration.reach_mm / BOARD_PX
    halved_px = size_px[0] // 2, size_px[1] // 2
    if resized(calibration, halved_px).camera.px_per_mm() * mm_per_px >= 1:
        size_px = halved_px
    return Plan(calibration.camera.resized(size_px), calibration.reach_mm, mm_per_px), size_px
