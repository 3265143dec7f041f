from functools import cache

import cv2
import numpy as np
import pytest

from calibration.board import CalibrationError, Hints
from calibration.crokinole import calibrate, fits, refit
from tests.scenes.crokinole import Board, Scene, scatter
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.view import View

SCENES = {
    "overhead": (Board(), View(roll_degrees=10)),
    "fifty degrees of tilt": (Board(clutter=8), View(tilt_degrees=50, azimuth_degrees=200, span_mm=900)),
    "light lines on an octagon": (
        Board(octagonal=True, wood=(30, 60, 110), ink=(240, 235, 220)),
        View(roll_degrees=30),
    ),
    "rings far from regulation": (Board(rings_mm=(92, 224, 304.8), line_mm=3.2, numbers=True), View(tilt_degrees=15)),
    "wide lens off centre": (Board(), View(distance_mm=620, barrel=0.12, aim_mm=(110, 40), span_mm=1000)),
}


@cache
def photo(name):
    scene = Scene(*SCENES[name])
    return scene, develop(scene.picture(scatter(scene.board, np.random.default_rng(1), 16)))


@cache
def overhead():
    return photo("overhead")[1], calibrate(photo("overhead")[1])


def moved(image, degrees=0.0, across_px=0.0):
    turn = cv2.getRotationMatrix2D((500, 500), degrees, 1)
    turn[0, 2] += across_px
    return cv2.warpAffine(image, turn, (1000, 1000), borderMode=cv2.BORDER_REPLICATE), turn


def refusal(image, **hints):
    with pytest.raises(CalibrationError) as caught:
        calibrate(image, Hints(**hints))
    return caught.value.kind


@pytest.mark.parametrize("name", SCENES)
def test_the_fit_follows_the_printed_lines_to_a_fraction_of_a_pixel(name):
    scene, image = photo(name)
    found = calibrate(image)
    for true_line, radius_mm in zip(scene.calibration().lines_mm(), found.rings_mm, strict=False):
        radii = np.linalg.norm(found.camera.to_mm(scene.view.to_px(true_line)), axis=1)
        assert np.abs(radii - radius_mm).max() < 0.35
    assert found.rings_mm == pytest.approx(scene.board.rings_mm, abs=1.2)
    assert found.line_widths_mm == pytest.approx([scene.board.line_mm] * 3, abs=0.5)
    assert found.surface_mm == pytest.approx(scene.board.surface_mm, abs=3)


def test_the_quadrant_lines_lie_on_the_diagonals():
    scene, _ = photo("overhead")
    _, found = overhead()
    true_px = scene.view.to_px(scene.calibration().handles_mm())
    assert found.camera.to_px(found.handles_mm()) == pytest.approx(true_px, abs=2)


def test_four_rough_points_in_any_order_are_refined_to_the_same_fit(monkeypatch):
    image, found = overhead()
    # Points are given when the search has failed, so they must do without it.
    monkeypatch.setattr("calibration.crokinole.from_lines.find_ellipses", lambda ridges: [])
    monkeypatch.setattr("calibration.crokinole.search.find_peg_rings", lambda image: [])
    points = found.camera.to_px(found.handles_mm())[[0, 2, 1, 3]] + [(18, -12), (-9, 20), (15, 13), (0, -22)]
    guided = calibrate(image, Hints(points_px=tuple(map(tuple, points))))
    assert guided.camera.to_px(guided.handles_mm()) == pytest.approx(found.camera.to_px(found.handles_mm()), abs=1.5)


@pytest.mark.parametrize(
    "points",
    [
        ((0, 0), (100, 100), (200, 200), (300, 300)),
        ((5, 5), (5, 5), (5, 5), (5, 5)),
        ((100, 100), (400, 100), (400, 400), (100, 400)),
        ((100, 100), (400, 100), (400, 400), (float("nan"), 400)),
    ],
)
def test_impossible_points_are_refused(points):
    assert refusal(overhead()[0], points_px=points) == "bad_points"


def test_a_board_of_another_size_scales_everything():
    image, regulation = overhead()
    small = calibrate(image, Hints(size_mm=500))
    assert small.rings_mm[2] == pytest.approx(250)
    assert small.camera.to_px(small.handles_mm()) == pytest.approx(regulation.camera.to_px(regulation.handles_mm()))


def test_a_fit_holds_under_a_hand_and_dimmer_light():
    scene, _ = photo("overhead")
    assert fits(develop(scene.picture(hands=[Hand((0, -120))]) // 2), overhead()[1])


def test_a_fit_does_not_hold_once_the_board_has_moved_by_a_pixel():
    image, found = overhead()
    assert not fits(moved(image, across_px=1)[0], found)


@pytest.mark.parametrize(("degrees", "across_px"), [(1, 5), (20, 60)])
def test_a_refit_keeps_the_axes_with_the_board(degrees, across_px):
    image, found = overhead()
    bumped, turn = moved(image, degrees, across_px)
    again = refit(bumped, found)
    expected = found.camera.to_px(found.handles_mm()) @ turn[:, :2].T + turn[:, 2]
    assert again.camera.to_px(again.handles_mm()) == pytest.approx(expected, abs=2)


def test_a_refit_keeps_a_known_camera_height():
    image, _ = overhead()
    known = calibrate(image, Hints(camera_height_mm=700))
    assert refit(moved(image, across_px=8)[0], known).camera.position_mm[2] == pytest.approx(700, rel=0.02)


def test_a_fraction_of_a_board_is_refused():
    assert refusal(overhead()[0][:, :620]) == "partial_board"


@pytest.mark.parametrize("shape", [(1, 1, 3), (40, 3000, 3), (300, 400, 3)])
def test_a_blank_picture_has_no_board(shape):
    assert refusal(np.full(shape, 128, np.uint8)) == "no_board"


def test_an_archery_target_is_not_a_board():
    target = np.full((600, 600, 3), 230, np.uint8)
    for radius in range(27, 280, 27):
        cv2.circle(target, (300, 300), radius, (30, 30, 30), 2, cv2.LINE_AA)
    assert refusal(target) == "no_board"
