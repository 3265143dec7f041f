from dataclasses import replace

import numpy as np
import pytest

from calibration.board import Hints
from calibration.plan import Plan
from calibration.pose import locate
from tests.scenes.view import View

POINTS_MM = np.array([(0, 0), (300, 10), (-210, 190), (40, -305)], float)
TILTED = View(tilt_degrees=35, azimuth_degrees=50, roll_degrees=20, barrel=0.1)


def lost(view):
    return replace(view.camera(), position_mm=(0.0, 0.0, 900.0))


@pytest.mark.parametrize("height_mm", [0, 9.5, -13])
def test_points_above_the_surface_appear_where_a_pinhole_puts_them(height_mm):
    camera, pixels = TILTED.camera(), TILTED.to_px(POINTS_MM, height_mm)
    assert camera.to_px(POINTS_MM, height_mm) == pytest.approx(pixels, abs=0.01)
    assert camera.to_mm(pixels, height_mm) == pytest.approx(POINTS_MM, abs=0.01)


@pytest.mark.parametrize("distortion", [-0.1, -1e-9, 0.0, 1e-9, 0.3])
def test_any_lens_is_undone_exactly(distortion):
    camera = replace(TILTED.camera(), distortion=distortion)
    pixels = np.array([camera.centre_px, (0, 0), (120, 700), (999, 480)])
    assert camera.to_px(camera.to_mm(pixels)) == pytest.approx(pixels, abs=1e-6)


def test_a_pincushion_lens_does_not_fold_far_places_into_view():
    camera = replace(View().camera(), distortion=-0.1)
    assert not camera.sees(camera.to_px([(x, 0) for x in range(900, 9000, 100)])).any()


def test_turning_the_axes_moves_nothing_in_the_picture():
    camera = TILTED.camera()
    assert camera.turned(np.pi / 2).to_px((100, 0), 9.5) == pytest.approx(camera.to_px((0, 100), 9.5))


def test_a_picture_at_half_size_keeps_its_pixel_centres():
    camera = TILTED.camera()
    assert camera.resized((500, 500)).to_px(POINTS_MM) == pytest.approx((camera.to_px(POINTS_MM) + 0.5) / 2 - 0.5)


def test_a_plan_samples_the_picture_where_the_camera_says():
    camera = TILTED.camera()
    plan = Plan(camera, 330, 2.0, height_mm=5)
    assert plan.source_px[40, 301] == pytest.approx(camera.to_px(plan.to_mm((301, 40)), 5), abs=0.1)


def test_tilt_alone_gives_the_camera_position():
    camera = locate(lost(TILTED), Hints())
    assert camera.position_mm == pytest.approx(TILTED.position_mm, abs=5)
    assert camera.height_error < 0.03


def test_a_stretched_picture_from_above_is_not_taken_for_a_side_view():
    stretched = lost(View()).resized((1080, 1000))
    assert locate(stretched, Hints()).tilt_degrees < 10


def test_a_long_lens_on_a_tripod_is_placed_from_the_tilt():
    view = View((1280, 720), distance_mm=3000, tilt_degrees=73, span_mm=600)
    assert locate(lost(view), Hints(), fit_mm=0.7).position_mm == pytest.approx(view.position_mm, abs=30)


def test_face_on_the_height_is_a_guess_until_the_lens_or_the_user_gives_it():
    view = View(distance_mm=620)
    assert locate(lost(view), Hints()).height_error > 0.2
    for hints in (Hints(focal_px=view.focal_px), Hints(camera_height_mm=620)):
        camera = locate(lost(view), hints)
        assert camera.position_mm[2] == pytest.approx(620, rel=0.01)
        assert camera.height_error < 0.03


def test_from_the_side_a_pixel_is_deeper_than_it_is_wide():
    camera = View(tilt_degrees=70).camera()
    across_mm, deep_mm = camera.mm_per_px_along([(0, 0), (0, 0)], [(1, 0), (0, 1)])
    assert across_mm == pytest.approx(0.8, rel=0.01)
    assert deep_mm == pytest.approx(0.8 / np.cos(np.radians(70)), rel=0.01)
