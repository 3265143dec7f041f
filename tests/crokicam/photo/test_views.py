from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.board import NO_HINTS, CalibrationError
from crokicam.games import CROKINOLE
from crokicam.photo.views import FramePool, Views
from tests.scenes.crokinole import Scene
from tests.scenes.film import develop
from tests.scenes.view import View

ABOVE, BESIDE = View((640, 480), span_mm=760), View((640, 480), 1600, 65, 40, span_mm=620)


@cache
def picture(view):
    return develop(Scene(view=view).picture())


def test_a_camera_that_the_video_cuts_back_to_keeps_its_fit():
    views = Views(CROKINOLE.photo)
    above = views.search(picture(ABOVE), NO_HINTS)
    assert views.recall(picture(BESIDE), 1.0) is None
    beside = views.search(picture(BESIDE), NO_HINTS)
    assert beside.camera.tilt_degrees == pytest.approx(65, abs=1)
    assert views.recall(picture(ABOVE), 2.0) is above
    assert views.recall(picture(BESIDE), 3.0) is beside


def test_a_bumped_camera_loses_its_old_fit_and_a_new_start_forgets_all():
    views = Views(CROKINOLE.photo)
    views.search(picture(ABOVE), NO_HINTS)
    bumped = picture(replace(ABOVE, aim_mm=(8, 0)))
    views.search(bumped, NO_HINTS)
    assert views.recall(picture(ABOVE), 1.0) is None
    views.start_from(None)
    assert views.recall(bumped, 2.0) is None


def test_a_board_that_no_one_frame_shows_is_pieced_together_from_several():
    def covered(number):
        """Each third of the board by turns."""
        image = picture(ABOVE).copy()
        cv2.ellipse(image, (320, 240), (230, 230), 0, 120 * number, 120 * number + 118, (90, 120, 170), -1)
        return image

    def whole_board_only(image, hints):
        if (image == (90, 120, 170)).all(axis=2).mean() > 0.02:
            raise CalibrationError("no_board", "Covered.")
        return CROKINOLE.photo.calibrate(image, hints)

    views = Views(replace(CROKINOLE.photo, calibrate=whole_board_only))
    for number in range(2):
        assert views.recall(covered(number), number) is None
        with pytest.raises(CalibrationError):
            views.search(covered(number), NO_HINTS)
    assert views.recall(covered(2), 2) is None
    assert views.search(covered(2), NO_HINTS).camera.to_px((0, 0)) == pytest.approx((319.5, 239.5), abs=0.5)


def test_the_pool_gives_the_median_of_one_view_only():
    pool, rng = FramePool(), np.random.default_rng(0)
    frames = rng.integers(100, 106, (5, 48, 64, 3), np.uint8)
    for number, frame in enumerate(frames):
        pool.add(frame, number)
    assert np.array_equal(pool.take_median(), np.median(frames, axis=0))
    for number in range(5, 8):
        pool.add(frames[0] + np.uint8(60 * (number == 7)), number)
    assert pool.take_median() is None
