import sys
from typing import ClassVar

import cv2
import numpy as np
import pytest

from crokicam.sources.cameras import choosing
from crokicam.sources.cameras.choosing import AttachedCamera, attached_cameras, picture_from


class Webcams:
    """Stands for OpenCV's capture on a computer with cameras 0 and 2, which start dark."""

    opened: ClassVar = []

    def __init__(self, number):
        self._number, self._frames = number, 0
        self.opened.append(number)

    def isOpened(self):
        return self._number in (0, 2)

    def set(self, *_):
        pass

    def read(self):
        self._frames += 1
        return self.isOpened(), np.full((1080, 1920, 3), min(20 * self._frames, 200), np.uint8)

    def release(self):
        self.opened.remove(self._number)


@pytest.fixture(params=["win32", "darwin"])
def numbered(request, monkeypatch):
    monkeypatch.setattr(sys, "platform", request.param)
    monkeypatch.setattr(cv2, "VideoCapture", Webcams)


def test_numbered_cameras_are_found_by_trying_them_and_the_one_in_use_is_listed_though_it_will_not_open(numbered):
    assert [camera.source for camera in attached_cameras(in_use="usb:1")] == ["usb:0", "usb:1", "usb:2"]
    assert Webcams.opened == []


def test_a_cameras_picture_is_small_and_taken_once_its_exposure_has_settled(numbered):
    picture = cv2.imdecode(np.frombuffer(picture_from("usb:2"), np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape == (270, 480, 3)
    assert picture.mean() == pytest.approx(200, abs=2)
    assert Webcams.opened == []


@pytest.mark.skipif(sys.platform != "linux", reason="Linux lists its devices")
def test_linux_lists_each_webcam_once_and_none_of_a_pis_codecs(tmp_path, monkeypatch):
    listed = tmp_path / "class"
    listed.mkdir()
    for number, bus, index, name in [
        (40, "usb1/1-2", 0, "HD Webcam C615: HD Webcam C615"),
        (41, "usb1/1-2", 1, "HD Webcam C615: HD Webcam C615"),
        (42, "platform/codec", 0, "bcm2835-codec-decode"),
        (43, "virtual", 0, "OBS Virtual Camera"),
    ]:
        device = tmp_path / bus / f"video{number}"
        device.mkdir(parents=True)
        (device / "index").write_text(f"{index}\n")
        (device / "name").write_text(f"{name}\n")
        (listed / device.name).symlink_to(device)
    monkeypatch.setattr(choosing, "LINUX_DEVICES", listed)
    monkeypatch.setattr(choosing, "pi_cameras", lambda: ["imx708"])
    assert attached_cameras("none") == [
        AttachedCamera("pi", "Pi camera"),
        AttachedCamera("/dev/video40", "HD Webcam C615"),
        AttachedCamera("/dev/video43", "OBS Virtual Camera"),
    ]
