from itertools import count, islice, pairwise
from threading import Event

import cv2
import numpy as np
import pytest

from crokicam.errors import CrokicamError
from crokicam.sources.cameras import capture as capturing
from crokicam.sources.cameras import feed_for, playback, stream, usb
from crokicam.sources.cameras.capture import Capture
from crokicam.sources.cameras.feed import CameraError, Feed
from crokicam.sources.pictures import ArrayFrame
from tests.crokicam.sources.cameras.loopback import PASSWORD, PICTURE, NetworkCamera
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
        until(lambda: capture.status[0] not in ("running", "frozen"))
        frames += drain(capture)
        camera.state = "on"
        frames.append(until(lambda: capture.take(1)))
    assert np.abs(frames[-1].image().astype(int) - PICTURE).max() <= 4
    assert all(before.time_s < after.time_s for before, after in pairwise(frames))
    assert f"The connection to {scheme}://127.0.0.1:{camera.server_address[1]} was lost" in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_stream_that_falls_silent_is_frozen(scheme, monkeypatch):
    monkeypatch.setattr(stream, "SILENCE_S", 0.5)
    with NetworkCamera(scheme) as camera:
        frames = feed_for(camera.url).frames(Event())
        next(frames)
        camera.state = "frozen"
        with pytest.raises(CameraError, match="stopped sending"):
            list(frames)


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


def test_capture_never_waits_for_a_slow_reader_and_counts_what_it_drops(run):
    capture = run(Burst())
    until(lambda: capture.status[0] == "ended")
    frames = drain(capture)
    assert (len(frames), frames[0].dropped, frames[-1].time_s) == (60, 140, 199 / 30)


def test_a_recording_loses_no_frame_to_a_slow_reader(run):
    feed = Burst()
    feed.can_wait = True
    capture = run(feed)
    until(lambda: capture.backlog == 1)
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


def test_a_webcam_that_is_not_plugged_in_is_absent(tmp_path):
    with pytest.raises(CameraError, match="not plugged in"):
        next(usb.UsbFeed(str(tmp_path / "video0")).frames(Event()))
