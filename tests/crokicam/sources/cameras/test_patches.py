from dataclasses import replace

import cv2
import numpy as np
import pytest

from crokicam.sources.cameras.patches import Patcher, can_patch, size_bytes
from crokicam.sources.cameras.two_streams import TwoStreamFrame, small_stream_of
from crokicam.sources.pictures import ArrayFrame, PlanarFrame, PlaneLayout

SIZE_PX, HALF_PX = (1280, 968), (640, 484)
BOARD = np.full((*SIZE_PX[::-1], 3), (150, 200, 230), np.uint8)
PALE_DISC = (162, 212, 242)


def planar(image, time_s):
    luma, red, blue = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    planes = luma, *(cv2.resize(plane, None, fx=0.5, fy=0.5) for plane in (blue, red))
    return PlanarFrame(planes, PlaneLayout(image.shape[1::-1], full_range=True), time_s)


def two_streams(image, time_s):
    main = planar(image, time_s)
    small = small_stream_of(planar(cv2.resize(image, HALF_PX), time_s))
    return TwoStreamFrame(main.planes, main.layout, time_s, small_stream=small)


def shot(frame_of, noise_levels=0):
    """A disc that is nearly the board's colour slides for six frames, and rests for four."""
    for index in range(10):
        image = cv2.circle(BOARD.copy(), (101 + 131 * min(index, 5), 333), 20, PALE_DISC, cv2.FILLED, cv2.LINE_AA)
        cv2.setRNGSeed(index)
        noise = cv2.randn(np.empty(BOARD.shape, np.int16), (0,) * 3, (noise_levels,) * 3)
        yield frame_of(cv2.add(image, noise, dtype=cv2.CV_8U), index / 30)


@pytest.mark.parametrize("frame_of", [ArrayFrame, planar, two_streams])
def test_patches_keep_motion_at_half_size_and_rest_at_full_size(frame_of):
    rebuilt, *frames = shot(frame_of)
    assert can_patch(frames[0], rebuilt)
    patcher = Patcher(rebuilt)
    for frame in frames:
        rebuilt = patcher.patches(frame).applied_to(rebuilt)
        assert rebuilt.time_s == frame.time_s
        assert cv2.absdiff(rebuilt.small(HALF_PX), frame.small(HALF_PX)).max() <= 5
    assert np.array_equal(rebuilt.image(), frames[-1].image())


def test_a_noisy_cameras_frames_take_a_tenth_of_the_memory():
    first, *frames = shot(planar, noise_levels=3)
    patcher = Patcher(first)
    assert max(patcher.patches(frame).size_bytes for frame in frames) < size_bytes(first) / 10


def test_light_that_flickers_too_little_to_count_as_motion_still_changes_the_whole_small_picture():
    first, brighter = ArrayFrame(BOARD, 0.0), ArrayFrame(BOARD + 3, 0.1)
    rebuilt = Patcher(first).patches(brighter).applied_to(first)
    assert rebuilt.small(HALF_PX).mean() == pytest.approx(BOARD.mean() + 3, abs=1)


def test_a_frame_of_another_size_is_kept_whole():
    assert not can_patch(ArrayFrame(BOARD[:480], 0.1), ArrayFrame(BOARD, 0.0))


@pytest.mark.parametrize("stored", [{"is_mirrored": True}, {"quarter_turns": 2}])
def test_a_frame_that_is_not_stored_upright_is_kept_whole(stored):
    frame = planar(BOARD, 0.0)
    frame = replace(frame, layout=replace(frame.layout, **stored))
    assert not can_patch(frame, frame)
