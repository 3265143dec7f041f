from contextlib import closing
from itertools import count, islice, pairwise
from pathlib import Path
from threading import Event

import cv2
import numpy as np
import pytest

from crokicam.errors import CrokicamError
from crokicam.sources.cameras import backlog, feed_for, playback, stream, usb
from crokicam.sources.cameras import capture as capturing
from crokicam.sources.cameras.capture import Capture
from crokicam.sources.cameras.feed import CameraError, Feed
from crokicam.sources.pictures import ArrayFrame
from tests.crokicam.sources.cameras.loopback import FPS, PASSWORD, PICTURE, NetworkCamera
from tests.waiting import until


def drain(capture):
    return list(iter(lambda: capture.take(0), None))


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(capturing, "RETRY_S", 0.05)
    captures = []

    def start(feed):
        captures.append(Capture(feed))
        captures[-1].start()
        return captures[-1]

    yield start
    for capture in captures:
        capture.stop()


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_stream_that_is_cut_is_named_and_goes_on_when_restored(run, scheme, caplog):
    with NetworkCamera(scheme) as camera:
        capture = run(feed_for(camera.url))
        frames = [until(lambda: capture.take(1))]
        camera.state = "cut"
        until(lambda: frames.extend(drain(capture)) or capture.status[0] not in ("running", "frozen"))
        frames += drain(capture)
        camera.state = "on"
        frames.append(until(lambda: capture.take(1)))
    assert np.abs(frames[-1].image().astype(int) - PICTURE).max() <= 4
    assert all(before.time_s < after.time_s for before, after in pairwise(frames))
    assert frames[-1].dropped
    assert f"The connection to {scheme}://127.0.0.1:{camera.server_address[1]} was lost" in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize(("scheme", "state"), [("rtsp", "frozen"), ("http", "frozen"), ("rtsp", "sound only")])
def test_a_stream_whose_video_stops_is_frozen(scheme, state, monkeypatch):
    monkeypatch.setattr(stream, "SILENCE_S", 0.5)
    with NetworkCamera(scheme) as camera:
        frames = feed_for(camera.url).frames(Event())
        next(frames)
        camera.state = state
        with pytest.raises(CameraError, match="stopped sending"):
            list(frames)


@pytest.mark.parametrize("answer_to_tcp", ["461", "udp"])
def test_a_camera_that_offers_only_udp_plays(answer_to_tcp):
    with NetworkCamera("rtsp", answer_to_tcp) as camera, closing(feed_for(camera.url).frames(Event())) as frames:
        assert np.abs(next(frames).image().astype(int) - PICTURE).max() <= 4


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_wrong_password_is_tried_three_times_and_then_only_when_asked(run, scheme):
    with NetworkCamera(scheme) as camera:
        camera.password = "changed"
        capture = run(feed_for(camera.url))
        until(lambda: "until you ask" in capture.status[1])
        assert capture.take(10 * capturing.RETRY_S) is None
        assert camera.wrong_passwords == 3
        capture.retry()
        until(lambda: camera.wrong_passwords == 4 and capture.awaits_retry)
        camera.password = PASSWORD
        capture.retry()
        until(lambda: capture.take(1))
        assert camera.wrong_passwords == 4


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_stream_waits_undecoded_for_a_slow_reader_and_loses_nothing(run, scheme):
    with NetworkCamera(scheme) as camera:
        capture = run(feed_for(camera.url))
        until(lambda: capture.feed.behind_s > 0.5)
        frames = [until(lambda: capture.take(1)) for _ in range(30)]
    assert not any(frame.dropped for frame in frames)
    assert all(before.time_s < after.time_s for before, after in pairwise(frames))


def test_video_that_has_waited_too_long_is_given_up_in_one_marked_gap(run, monkeypatch):
    with NetworkCamera("rtsp") as camera:
        capture = run(feed_for(camera.url))
        until(lambda: capture.feed.behind_s > 0.3)
        monkeypatch.setattr(backlog, "LONGEST_WAIT_S", 0.2)
        until(lambda: capture.feed.behind_s < 0.2)
        monkeypatch.setattr(backlog, "LONGEST_WAIT_S", 100)
        frames = [until(lambda: capture.take(1)) for _ in range(10)]
    [(before, after)] = [pair for pair in pairwise(frames) if pair[1].dropped]
    assert after.time_s - before.time_s > 2 / FPS
    assert np.abs(after.image().astype(int) - PICTURE).max() <= 4


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_wrong_password_is_named_but_not_shown(scheme):
    with NetworkCamera(scheme) as camera, pytest.raises(CameraError, match="refused the user name") as caught:
        next(feed_for(camera.url.replace(PASSWORD, "hunter2")).frames(Event()))
    assert "hunter2" not in caught.value.message
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("rtsp://admin:p@ss@camera.example:554/live", "rtsp://camera.example:554"),
        ("RTSP://camera.example/user=admin&password=pass&channel=1.sdp", "rtsp://camera.example"),
        ("http://camera.example?pwd=pass", "http://camera.example"),
        ("rtsp://admin:12/34@camera.example/live", "rtsp://..."),
        ("rtsp://admin:pass", "rtsp://..."),
    ],
)
def test_a_stream_is_named_without_its_password(url, name):
    assert feed_for(url).name == name


@pytest.mark.parametrize("source", ["admin:hunter2@camera.example", "ftp://admin:hunter2@camera.example/"])
def test_a_mistyped_address_is_refused_without_its_password(source):
    with pytest.raises(CrokicamError, match="rtsp://") as caught:
        feed_for(source)
    assert "hunter2" not in caught.value.message


class Burst(Feed):
    name = "burst"

    def frames(self, stop):
        for index in range(200):
            yield ArrayFrame(PICTURE, index / 30)


def test_a_camera_never_waits_for_a_slow_reader_and_its_frames_are_kept(run):
    capture = run(Burst())
    until(lambda: capture.status[0] == "ended")
    assert [(frame.time_s, frame.dropped) for frame in drain(capture)] == [(index / 30, 0) for index in range(200)]


def test_frames_past_the_memory_cap_are_counted_as_dropped(run, monkeypatch):
    monkeypatch.setattr(capturing, "BACKLOG_BYTES", 2 * PICTURE.nbytes + 5000)
    capture = run(Burst())
    until(lambda: capture.status[0] == "ended")
    frames = drain(capture)
    assert frames[0].dropped == 200 - len(frames) > 100
    assert frames[-1].time_s == 199 / 30


def test_a_recording_loses_no_frame_to_a_slow_reader(run):
    feed = Burst()
    feed.can_wait = True
    capture = run(feed)
    until(lambda: capture.behind_s > 0.1)
    assert [until(lambda: capture.take(1)).time_s for _ in range(200)] == [index / 30 for index in range(200)]


def test_a_looped_recording_starts_again_on_the_same_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(playback, "LOOP_PAUSE_S", 0.1)
    for index in range(2):
        cv2.imwrite(str(tmp_path / f"{index}.png"), PICTURE)
    frames = islice(feed_for(str(tmp_path), loop=True).frames(Event()), 4)
    assert [frame.time_s for frame in frames] == pytest.approx([0, 1 / 30, 4 / 30, 5 / 30])


def test_a_missing_recording_is_refused_at_once(tmp_path):
    with pytest.raises(CrokicamError, match=r"final\.mp4 does not exist"):
        feed_for(str(tmp_path / "final.mp4"))


class Webcam:
    def __init__(self, images):
        self.images, self.released = iter(images), False

    def set(self, *_):
        return True

    def read(self):
        image = next(self.images, None)
        return image is not None, image

    def release(self):
        self.released = True


@pytest.mark.parametrize(
    ("images", "kind"),
    [([], "busy"), ([PICTURE, PICTURE + 1], "lost"), ((PICTURE for _ in count()), "frozen")],
)
def test_a_webcam_fault_is_named_and_the_device_released(tmp_path, monkeypatch, images, kind):
    webcam = Webcam(images)
    (tmp_path / "video0").touch()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    monkeypatch.setattr(usb, "STUCK_S", 0.01)
    with pytest.raises(CameraError) as caught:
        list(usb.UsbFeed(str(tmp_path / "video0")).frames(Event()))
    assert (caught.value.kind, webcam.released) == (kind, True)


def test_a_webcam_that_returns_under_another_number_is_found_again(tmp_path, monkeypatch):
    opened, link = [], tmp_path / "by-id" / "usb-Maker_Webcam_1234-video-index0"
    link.parent.mkdir()
    monkeypatch.setattr(usb, "STABLE_NAMES", link.parent)
    monkeypatch.setattr(cv2, "VideoCapture", lambda path, _: opened.append(Path(path).resolve()) or Webcam([PICTURE]))
    feed = usb.UsbFeed(str(tmp_path / "video0"))
    for device in tmp_path / "video0", tmp_path / "video2":
        device.touch()
        link.symlink_to(device)
        next(feed.frames(Event()))
        device.unlink()
        link.unlink()
        with pytest.raises(CameraError, match="not plugged in"):
            next(feed.frames(Event()))
    assert [device.name for device in opened] == ["video0", "video2"]


def test_a_webcam_that_is_not_plugged_in_is_absent(tmp_path):
    with pytest.raises(CameraError, match="not plugged in"):
        next(usb.UsbFeed(str(tmp_path / "video0")).frames(Event()))
