from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from crokicam.errors import CrokicamError
from crokicam.sources import decoding
from crokicam.sources.recording import open_recording, parse_clock

FULL_RANGE = 2


def record(path, numbers, size_px=(64, 48), rate=25, made=None, noise=0):
    """Each frame's brightness is twice its number."""
    random = np.random.default_rng(0)
    with av.open(str(path), "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as file:
        if made:
            file.metadata["creation_time"] = made
        stream = file.add_stream("libx264", rate=rate, options={"g": "10", "qp": "8", "sc_threshold": "0"})
        stream.width, stream.height = size_px
        stream.codec_context.color_range = FULL_RANGE
        for index, number in enumerate(numbers):
            pixels = np.full(size_px[::-1], 2 * number, np.uint8)
            pixels[16:] += random.integers(0, noise + 1, pixels[16:].shape, np.uint8)
            planes = np.vstack([pixels, np.full_like(pixels[::2], 128)])
            frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            frame.pts, frame.time_base = index, Fraction(1, rate)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def read(paths, **part):
    with open_recording(paths, **part) as recording:
        frames = list(recording)
    numbers = [round(frame.grey(frame.size_px)[:8].mean() / 2) for frame in frames]
    assert [frame.time_s for frame in frames] == pytest.approx([number / 25 for number in numbers], abs=0.002)
    return numbers, recording.faults


@pytest.fixture(params=["mp4", "mkv", "ts", "h264"])
def chapters(tmp_path, request):
    cuts = {1: range(37), 2: range(37, 81), 3: range(81, 100)}
    return [record(tmp_path / f"GX0{number}0042.{request.param}", frames) for number, frames in cuts.items()]


def test_chapters_are_one_recording_with_no_step_in_time(chapters):
    assert read(chapters) == (list(range(100)), [])


@pytest.mark.parametrize(("first", "last"), [(0, 5), (13, 37), (25, 90), (37, 40), (63, 100), (99, 100)])
def test_a_part_keeps_the_times_of_the_whole(chapters, first, last):
    assert read(chapters, start_s=first / 25, end_s=last / 25) == (list(range(first, last)), [])


def test_a_tag_that_is_not_utf8_does_not_stop_a_video(tmp_path):
    path = record(tmp_path / "a.mkv", range(10))
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"L\xe0vf"))
    assert read([path]) == (list(range(10)), [])


def test_a_late_start_is_sought_rather_than_decoded(tmp_path, monkeypatch):
    path, decoded, advance = record(tmp_path / "a.mp4", range(100)), [], decoding.Decoder._advance
    monkeypatch.setattr(decoding.Decoder, "_advance", lambda *given: decoded.append(advance(*given)))
    assert read(path, start_s=3.8)[0] == list(range(95, 100))
    assert len(decoded) < 20


def test_progress_counts_the_picked_part(tmp_path):
    with open_recording(record(tmp_path / "a.mp4", range(100)), start_s=2, end_s=60) as recording:
        assert [recording.share_done(time_s) for time_s in (2, 3, 4)] == pytest.approx([0, 0.5, 1])


def test_a_cut_off_chapter_is_named_with_its_time_and_the_next_keeps_its_place(tmp_path):
    first, second = record(tmp_path / "1.mp4", range(80), noise=40), record(tmp_path / "2.mp4", range(80, 100))
    first.write_bytes(first.read_bytes()[: first.stat().st_size // 3])
    numbers, (fault,) = read([first, second])
    assert numbers[-20:] == list(range(80, 100))
    assert fault.message.startswith("1.mp4 is cut off")
    assert fault.time_s == pytest.approx(numbers[-21] / 25)


def test_a_file_that_lacks_only_its_last_moment_is_still_called_cut_off(tmp_path):
    path = record(tmp_path / "a.mp4", range(50), noise=40)
    path.write_bytes(path.read_bytes()[:-300])
    with open_recording(path) as recording:
        *_, last = recording
    assert [(fault.time_s, "cut off" in fault.message) for fault in recording.faults] == [(last.time_s, True)]


def test_files_that_do_not_belong_together_are_refused(tmp_path):
    first = record(tmp_path / "a.mp4", range(5))
    cv2.imwrite(str(tmp_path / "b.png"), np.zeros((48, 64, 3), np.uint8))
    others = {
        "48 x 64 pixels, not 64 x 48": record(tmp_path / "tall.mp4", range(5), size_px=(48, 64)),
        "50 frames a second, not 25": record(tmp_path / "fast.mp4", range(5), rate=50),
        "given twice": first,
        "b.png is not a video": tmp_path / "b.png",
        "does not exist": tmp_path / "absent.mp4",
    }
    for reason, other in others.items():
        with pytest.raises(CrokicamError, match=reason):
            read([first, other])


def test_chapters_out_of_order_get_a_warning(tmp_path):
    late = record(tmp_path / "2.mp4", range(25), made="2026-05-01T19:12:00Z")
    early = record(tmp_path / "1.mp4", range(25, 30), made="2026-05-01T19:00:00Z")
    (fault,) = read([late, early])[1]
    assert (fault.message.split(".mp4 was")[0], fault.time_s) == ("1", pytest.approx(1))


@pytest.mark.parametrize("part", [{"start_s": 9}, {"start_s": -1}, {"start_s": 0.1, "end_s": 0.1}, {"end_s": np.nan}])
def test_a_part_outside_the_recording_is_refused(tmp_path, part):
    with pytest.raises(CrokicamError) as caught:
        read(record(tmp_path / "a.mp4", range(5)), **part)
    assert caught.value.kind == "bad_option"


def test_part_of_a_folder_of_frames(tmp_path):
    for number in range(6):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((40, 40, 3), 2 * number, np.uint8))
    assert read(tmp_path, fps=25, start_s=0.08, end_s=0.16)[0] == [2, 3]


def test_times_are_read_as_people_write_them():
    assert [parse_clock(text) for text in ("95", "1:35.5", "1:01:35", "75:00")] == [95, 95.5, 3695, 4500]
    for text in "", "-3", "1:75", "nan", "1h":
        with pytest.raises(CrokicamError, match="is not a time"):
            parse_clock(text)
