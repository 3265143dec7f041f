import struct
import wave
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from crokicam.errors import CrokicamError
from crokicam.sources.recording import open_recording

QUARTERS = np.array([[(200, 40, 40), (40, 180, 60)], [(30, 50, 190), (220, 210, 180)]], np.uint8)
PICTURE = cv2.resize(QUARTERS, (168, 120), interpolation=cv2.INTER_NEAREST)


def record(path, times_ms=range(0, 400, 40), codec="libx264", pixels="yuv420p", aspect=None, noise=0):
    random = np.random.default_rng(0)
    with av.open(str(path), "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as file:
        stream = file.add_stream(codec, rate=25, options={"g": "10", "x265-params": "log-level=none"})
        stream.width, stream.height, stream.pix_fmt = 168, 120, pixels
        stream.codec_context.time_base = Fraction(1, 1000)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        for time_ms in times_ms:
            grain = random.integers(0, noise + 1, PICTURE.shape, np.uint8)
            frame = av.VideoFrame.from_ndarray(PICTURE + grain, format="bgr24")
            frame.pts, frame.time_base = time_ms, Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def read(path):
    with open_recording(path) as recording:
        return list(recording), [fault.message for fault in recording.faults]


def quarters(image):
    height, width = image.shape[:2]
    return image[height // 4 :: height // 2, width // 4 :: width // 2].astype(int)


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mov", "libx265", "yuv420p10le"),
        ("a.mkv", "mjpeg", "yuvj422p"),
        ("a.mjpeg", "mjpeg", "yuvj420p"),
        ("a.h264", "libx264", "yuv420p"),
        ("a.mov", "png", "rgb24"),
        ("a.nut", "rawvideo", "yuyv422"),
    ],
)
def test_every_view_of_a_frame_has_its_true_colours(tmp_path, name, codec, pixels):
    frames, warnings = read(record(tmp_path / name, codec=codec, pixels=pixels))
    assert (len(frames), warnings) == (10, [])
    frame = frames[0]
    assert np.abs(quarters(frame.image()) - QUARTERS).max() <= 4
    assert np.abs(quarters(frame.small((36, 28))) - QUARTERS).max() <= 4
    assert np.abs(quarters(frame.grey((42, 30))) - cv2.cvtColor(QUARTERS, cv2.COLOR_BGR2GRAY)).max() <= 3


def test_a_variable_frame_rate_keeps_its_true_times(tmp_path):
    frames, _ = read(record(tmp_path / "a.mkv", [500, 517, 550, 700, 720]))
    assert [frame.time_s for frame in frames] == pytest.approx([0, 0.017, 0.05, 0.2, 0.22])


def test_joined_recordings_have_one_length_and_one_clock(tmp_path):
    path = record(tmp_path / "a.ts", range(0, 4000, 40))
    path.write_bytes(path.read_bytes() * 3)
    frames, warnings = read(path)
    assert ([frame.time_s for frame in frames], warnings) == (pytest.approx(np.arange(300) / 25), [])
    with open_recording(path, start_s=9) as recording:
        assert recording.duration_s == pytest.approx(12)
        assert [frame.time_s for frame in recording] == pytest.approx(np.arange(225, 300) / 25)


def test_a_phone_that_slows_down_keeps_the_rate_that_it_was_set_to(tmp_path):
    with open_recording(record(tmp_path / "a.mp4", [*range(0, 2000, 40), *range(2000, 4000, 50)])) as recording:
        assert recording.fps == pytest.approx(25)


def test_a_screen_recorders_still_spans_are_filled(tmp_path):
    times_ms = [start + step for start in range(0, 5000, 1000) for step in range(0, 200, 40)]
    frames, _ = read(record(tmp_path / "a.mp4", times_ms))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(105) / 25)


@pytest.mark.parametrize(("stalls", "noise"), [(1, 0), (4, 200)])
def test_a_lone_stall_or_one_that_hides_a_change_stays_lost(tmp_path, stalls, noise):
    times_ms = [1000 * start + step for start in range(stalls + 1) for step in range(0, 200, 40)]
    assert len(read(record(tmp_path / "a.mp4", times_ms, noise=noise))[0]) == len(times_ms)


def test_an_unfinished_mkv_is_said_to_be_cut_off(tmp_path):
    path = record(tmp_path / "a.mkv")
    assert read(path)[1] == []
    # Until the file is closed, a void element holds the place of its length.
    path.write_bytes(path.read_bytes().replace(b"\x44\x89\x88", b"\xec\x89\x00", 1))
    assert read(path)[1] == ["a.mkv was never finished, and may be cut off: it stopped at 0:00.4."]


def test_interlaced_video_shows_no_combing(tmp_path):
    with av.open(str(tmp_path / "a.ts"), "w") as file:
        stream = file.add_stream("libx264", 25, options={"x264-params": "tff=1:qp=4"})
        stream.width, stream.height = 256, 64
        for number in range(10):
            woven = np.zeros((64, 256, 3), np.uint8)
            for field in 0, 1:
                left = 20 * number + 10 * field
                woven[field::2, left : left + 30] = 255
            file.mux(stream.encode(av.VideoFrame.from_ndarray(woven, format="bgr24")))
        file.mux(stream.encode())
    frames, _ = read(tmp_path / "a.ts")
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(10) / 25)
    assert max(np.abs(np.diff(frame.image()[8:-8].astype(int), axis=0)).max() for frame in frames[1:]) < 40


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [((-1, 0, 0, 1), np.fliplr), ((1, 0, 0, -1), np.flipud), ((0, 1, 1, 0), lambda cells: cells.swapaxes(0, 1))],
)
def test_a_display_matrix_that_mirrors_is_followed(tmp_path, matrix, shown):
    path = record(tmp_path / "a.mp4")
    data, (a, b, c, d) = path.read_bytes(), (value << 16 for value in matrix)
    start = data.index(b"tkhd") + 44
    path.write_bytes(data[:start] + struct.pack(">5i", a, b, 0, c, d) + data[start + 20 :])
    assert np.abs(quarters(read(path)[0][0].image()) - shown(np.array(QUARTERS))).max() <= 4


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    frame = read(record(tmp_path / "a.mp4", aspect=Fraction(3, 2)))[0][0]
    assert frame.size_px == (252, 120) == frame.image().shape[1::-1]


def test_a_phone_held_upright_gives_upright_frames(tmp_path):
    path = record(tmp_path / "a.mp4")
    data = path.read_bytes()
    matrix = data.index(b"tkhd") + 44
    clockwise = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data[:matrix] + clockwise + data[matrix + 20 :])
    frame = read(path)[0][0]
    assert frame.size_px == (120, 168)
    assert frame.grey((30, 42)).shape == (42, 30)
    assert np.abs(quarters(frame.image()) - np.rot90(QUARTERS, -1)).max() <= 4


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_cut_off_video_gives_its_start_and_says_where_it_stopped(tmp_path, name):
    path = record(tmp_path / name, range(0, 4000, 40), noise=30)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, warnings = read(path)
    assert 35 < len(frames) < 60
    assert warnings[-1].endswith(f"stopped at 0:{frames[-1].time_s:04.1f} of 0:04.0.")


def test_a_damaged_stretch_is_skipped_and_named(tmp_path):
    path = record(tmp_path / "a.mp4", range(0, 4000, 40), noise=30)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 11 // 20] = bytes(len(data) * 11 // 20 - len(data) // 2)
    path.write_bytes(data)
    frames, warnings = read(path)
    assert frames[-1].time_s == pytest.approx(3.96, abs=0.1)
    assert any(frame.dropped for frame in frames)
    assert "is damaged from 0:0" in warnings[0]
    with open_recording(path) as recording:  # a match that ends before the recording does must get the warning
        next(frame for frame in recording if frame.dropped)
        assert [fault.message for fault in recording.faults] == warnings[:1]


def test_files_without_video_are_refused_by_name(tmp_path):
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    (tmp_path / "notes.txt").write_text("Red won the first round.\n" * 200)
    (tmp_path / "text.mp4").write_text("not a video")
    (tmp_path / "empty.mp4").touch()
    kinds = {"sound.wav": "no_video", "notes.txt": "no_video", "text.mp4": "unreadable", "empty.mp4": "empty"}
    for name, kind in (kinds | {"absent.mp4": "not_found"}).items():
        with pytest.raises(CrokicamError, match=f"^{name}") as caught:
            read(tmp_path / name)
        assert caught.value.kind == kind


def test_a_name_that_looks_like_an_address_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record(tmp_path / "a.mp4").rename("final:1 盤.mp4")
    assert len(read("final:1 盤.mp4")[0]) == 10


def test_a_folder_of_frames_goes_on_past_a_bad_one(tmp_path):
    for number in 1, 10:
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((40, 40, 3), number, np.uint8))
    (tmp_path / "2.png").touch()
    frames, warnings = read(tmp_path)
    assert [(frame.image()[0, 0, 0], frame.dropped) for frame in frames] == [(1, 0), (10, 1)]
    assert "2.png is empty" in warnings[0]
