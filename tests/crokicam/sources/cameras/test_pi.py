import sys
from itertools import islice
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from crokicam.sources.cameras import feed_for, pi
from crokicam.sources.cameras.feed import CameraError
from tests.crokicam.sources.cameras.fake_picamera2 import Rig


@pytest.fixture
def rig(monkeypatch):
    rig = Rig("imx219")
    monkeypatch.setitem(sys.modules, "picamera2", rig.module())
    monkeypatch.setattr(pi, "Queue", rig.queue)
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


def test_a_focus_that_failed_is_not_held_and_is_tried_until_it_is_found(rig):
    rig.model, rig.can_focus = "imx708", False
    camera = frames()
    level_after(camera, 1.5)
    assert (rig.camera.controls["AfMode"], rig.camera.controls["AwbEnable"]) == (2, False)
    rig.can_focus = True
    level_after(camera, 0.3)
    assert (rig.camera.controls["AfMode"], rig.camera.dioptres) == (0, 1.0)


@pytest.mark.parametrize(("mains_hz", "exposure_us"), [(50, 10000), (60, 8333)])
def test_a_flickering_lamp_gets_the_exposure_that_shows_no_bands(rig, mains_hz, exposure_us):
    rig.mains_hz, rig.light = mains_hz, 0.8
    camera = frames()
    assert level_after(camera, 4) == pytest.approx(100, abs=2)
    assert (rig.camera.exposure_us, np.ptp(next(camera).planes[0])) == (exposure_us, pytest.approx(0, abs=1))


def test_the_cameras_are_listed_without_opening_one(rig):
    assert (pi.pi_cameras(), rig.in_use) == (["imx219"], False)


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


@pytest.mark.parametrize(("light", "exposure_us", "level"), [(1.0, 5000, 100), (0.25, 8333, 100), (0.05, 8333, 67)])
def test_less_light_gets_gain_and_only_a_dim_room_gets_advice(rig, light, exposure_us, level):
    rig.light, feed = light, feed_for("pi")
    camera = feed.frames(Event())
    assert level_after(camera, 1.5) == level
    assert rig.camera.exposure_us == pytest.approx(exposure_us, rel=0.01)
    assert ["Add light" in advice.message for advice in feed.advice()] == [True] * (light < 0.1)


def test_a_lock_that_did_not_take_is_sent_again(rig):
    rig.ignore_controls = 1
    camera = frames()
    next(camera)
    rig.light = 0.8
    level_after(camera, 1.5)
    assert rig.camera.controls["ExposureTime"] == pytest.approx(6250, rel=0.01)


def test_frames_that_the_sensor_skipped_are_counted(rig):
    camera = frames()
    assert next(camera).dropped == 0
    rig.skip_frames = 3
    assert next(camera).dropped == 3


def test_a_reader_that_is_a_tenth_of_a_second_late_loses_no_frame(rig):
    camera = frames()
    next(camera)
    for _ in range(4):
        rig.camera.expose()
    assert [(round(frame.time_s * 41.85), frame.dropped) for frame in islice(camera, 4)] == [
        (n, 0) for n in (1, 2, 3, 4)
    ]


def test_small_views_come_from_the_small_stream(rig):
    frame = next(frames())
    frame.planes[0][:] = 0
    assert frame.small((408, 308))[0, 0].tolist() == pytest.approx([60, 69, 209], abs=2)
    assert frame.grey((204, 154)).min() > 90
    assert frame.grey(frame.size_px).max() == 0


@pytest.mark.skipif(sys.platform != "linux", reason="counts descriptors in /proc")
@pytest.mark.parametrize("version", [(0, 3, 36), (0, 3, 37)])
@pytest.mark.parametrize(("connected", "kind"), [(False, "absent"), (True, "busy")])
def test_a_missing_or_busy_camera_is_named_and_retries_leak_no_descriptor(rig, version, connected, kind):
    rig.version, rig.connected, rig.in_use = version, connected, True
    before = len(list(Path("/proc/self/fd").iterdir()))
    assert {fault(frames()).kind for _ in range(50)} == {kind}
    assert len(list(Path("/proc/self/fd").iterdir())) < before + 25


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
