import sys
from itertools import islice
from threading import Event

import numpy as np
import pytest

from crokicam.sources.cameras import feed_for
from crokicam.sources.cameras.feed import CameraError
from tests.crokicam.sources.cameras.fake_picamera2 import Rig


@pytest.fixture
def rig(monkeypatch):
    rig = Rig("imx219")
    monkeypatch.setitem(sys.modules, "picamera2", rig.module())
    return rig


def frames():
    return feed_for("pi").frames(Event())


def level_after(frames, seconds):
    """The sensor's luma, 100 when it is well exposed."""
    return int(next(islice(frames, round(seconds * 42), None)).planes[0][0, 0])


def fault(frames):
    with pytest.raises(CameraError) as caught:
        next(frames)
    return caught.value


@pytest.mark.parametrize(
    ("model", "size_px", "fps", "focal_px"), [("imx708", (2304, 1296), 56, 1774), ("imx219", (1632, 1232), 42, 1353)]
)
def test_the_whole_sensor_is_used_at_its_own_rate(rig, model, size_px, fps, focal_px):
    rig.model = model
    first, second = islice(frames(), 2)
    assert (first.size_px, first.time_s, round(1 / second.time_s), round(first.focal_px)) == (size_px, 0, fps, focal_px)


def test_red_is_red_and_the_padding_is_cut_away(rig):
    image = next(frames()).image()
    assert np.ptp(image, axis=(0, 1)).max() == 0
    assert image[0, 0].tolist() == pytest.approx([60, 69, 209], abs=2)


def test_focus_is_locked_once_it_is_found(rig):
    rig.model = "imx708"
    camera = frames()
    level_after(camera, 0.3)
    assert (rig.camera.controls["AfMode"], rig.camera.dioptres, rig.camera.controls["AwbEnable"]) == (0, 1.0, False)


def test_a_passing_shadow_does_not_change_the_exposure(rig):
    camera = frames()
    assert level_after(camera, 1.5) == 100
    rig.light = 0.5
    assert level_after(camera, 2) == 50


def test_dimmed_light_is_metered_again_but_never_during_a_shot(rig):
    feed = feed_for("pi")
    camera = feed.frames(Event())
    level_after(camera, 1.5)
    rig.light, feed.is_between_shots = 0.5, False
    assert level_after(camera, 6) == 50
    feed.is_between_shots = True
    assert level_after(camera, 2) == 100
    assert rig.camera.controls["ExposureTime"] == pytest.approx(10000, rel=0.01)


def test_a_lock_that_did_not_take_is_sent_again(rig):
    rig.ignore_controls = 1
    camera = frames()
    next(camera)
    rig.light = 0.5
    level_after(camera, 1.5)
    assert rig.camera.controls["ExposureTime"] == pytest.approx(10000, rel=0.01)


def test_frames_that_the_sensor_skipped_are_counted(rig):
    camera = frames()
    assert next(camera).dropped == 0
    rig.skip_frames = 3
    assert next(camera).dropped == 3


def test_no_camera_and_a_busy_one_are_told_apart(rig):
    rig.in_use = True
    assert fault(frames()).kind == "busy"
    rig.connected = False
    assert fault(frames()).kind == "absent"


def test_a_loose_ribbon_is_named_and_the_camera_opens_again_locked(rig):
    camera = frames()
    next(camera)
    rig.ribbon_seated = False
    assert "ribbon" in fault(camera).message
    rig.ribbon_seated = True
    level_after(frames(), 0.3)
    assert rig.camera.controls["ExposureTime"] == pytest.approx(5000, rel=0.01)


@pytest.mark.parametrize(("error", "advice"), [("ImportError", "not installed"), ("ValueError", "another numpy")])
def test_a_picamera2_that_cannot_be_imported_is_explained(tmp_path, monkeypatch, error, advice):
    (tmp_path / "picamera2.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    assert advice in fault(frames()).message
