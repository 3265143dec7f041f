import threading
from itertools import pairwise

import av
import cv2
import numpy as np
import pytest

from crokicam.sources import recording as recordings
from crokicam.sources.recording import open_recording

COUNT = 60


def video(path, fps, x264):
    """Each frame is three levels brighter than the last."""
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", fps, options={"x264-params": f"b-adapt=0:scenecut=0:qp=5:{x264}"})
        stream.width, stream.height = 64, 64
        for number in range(COUNT):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((64, 64, 3), 3 * number, np.uint8), "bgr24")))
        file.mux(stream.encode())
    return path


def numbers_read(path, fps, skims_until=COUNT):
    numbers = []
    with open_recording(path) as recording:
        for frame in recording:
            numbers.append(round(frame.time_s * fps))
            assert frame.image().mean() == pytest.approx(3 * numbers[-1], abs=3)
            recording.is_skimming = numbers[-1] < skims_until
        assert not recording.faults
    return numbers


@pytest.mark.parametrize("x264", ["bframes=3", "bframes=8:b-pyramid=none"])
def test_skimming_leaves_frames_out_but_never_two_running(tmp_path, x264):
    numbers = numbers_read(video(tmp_path / "a.mp4", 30, x264), 30)
    assert {later - earlier for earlier, later in pairwise(numbers)} == {1, 2}


def test_every_frame_comes_again_after_skimming(tmp_path):
    numbers = numbers_read(video(tmp_path / "a.mp4", 30, "bframes=3"), 30, skims_until=20)
    assert numbers[-15:] == list(range(COUNT - 15, COUNT))


@pytest.mark.parametrize(("fps", "x264"), [(15, "bframes=3"), (30, "bframes=0")])
def test_slow_video_and_frames_that_others_are_built_from_are_not_skimmed(tmp_path, fps, x264):
    assert numbers_read(video(tmp_path / "a.mp4", fps, x264), fps) == list(range(COUNT))


def test_the_same_frames_are_read_on_any_number_of_cores(tmp_path, monkeypatch):
    path, read = video(tmp_path / "a.mp4", 30, "bframes=3"), []
    for cores in 1, 8:
        monkeypatch.setattr(recordings, "usable_cores", lambda cores=cores: cores)
        read.append(numbers_read(path, 30, skims_until=30))
    assert read[0] == read[1]
    assert len(read[0]) < COUNT - 10


def rolling(path):
    """A grainy board on which a disc stands for a second, and then runs for one."""
    board = np.random.default_rng(0).integers(150, 180, (240, 640, 3), np.uint8)
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", 30, options={"x264-params": "b-adapt=0:scenecut=0:bframes=3"})
        stream.width, stream.height = 640, 240
        for number in range(COUNT):
            run = max(number - COUNT // 2, 0)
            picture = cv2.circle(board.copy(), (30 + 19 * run, 60 + 4 * run), 14, (30, 30, 200), cv2.FILLED)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        file.mux(stream.encode())
    return path


@pytest.mark.parametrize("cores", [1, 8])
def test_repeats_are_left_out_when_unwanted_and_every_frame_of_a_run_is_kept(tmp_path, monkeypatch, cores):
    monkeypatch.setattr(recordings, "usable_cores", lambda: cores)
    path, read = rolling(tmp_path / "a.mp4"), {}
    for wants_repeats in True, False:
        with open_recording(path) as recording:
            recording.wants_repeats = wants_repeats
            read[wants_repeats] = [round(frame.time_s * 30) for frame in recording]
    assert read[True] == list(range(COUNT))
    assert read[False] == [*range(0, COUNT // 2, 2), *range(COUNT // 2, COUNT)]


def test_one_picture_is_read_with_no_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "usable_cores", lambda: 8)
    path, before = video(tmp_path / "a.mp4", 30, "bframes=3"), set(threading.enumerate())
    with open_recording(path, start_s=1.0) as recording:
        assert next(iter(recording)).time_s == pytest.approx(1.0)
        assert not [each for each in set(threading.enumerate()) - before if each.name.startswith("decoder")]
