from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.board import CalibrationError, Hints
from calibration.carrom.board import CORNERS
from calibration.carrom.find import calibrate, fits, refit
from tests.scenes import crokinole
from tests.scenes.carrom import Board, Coin, Scene, rosette
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.view import View

OVERHEAD = View(size_px=(800, 720), span_mm=880, roll_degrees=4)
PLACES_MM = np.array([(0, 0), (300, 0), (-340, 300), (100, -350)])


def error_mm(calibration, view):
    return np.abs(calibration.camera.to_mm(view.to_px(PLACES_MM)) - PLACES_MM).max()


@pytest.fixture(scope="module")
def scene():
    return Scene(view=OVERHEAD)


@pytest.fixture(scope="module")
def calibration(scene):
    return calibrate(develop(scene.picture(rosette(scene.board))))


@pytest.mark.parametrize(
    ("board", "view"),
    [
        pytest.param(Board(star_points=6), View((900, 700), 1000, 38, 25, span_mm=1000), id="tilted"),
        pytest.param(Board(), View((1000, 640), 1100, 60, 30, span_mm=850), id="sixty degrees of tilt"),
        pytest.param(Board(print_left=0), View((900, 640), 1300, 52, span_mm=850), id="frame and pockets alone"),
        pytest.param(Board(), replace(OVERHEAD, barrel=0.12), id="barrel lens"),
        pytest.param(Board(print_left=0.2, wear=0.6), OVERHEAD, id="worn"),
        pytest.param(Board(hand_drawn=True, base_lines_mm=(225, 253), clutter=20), OVERHEAD, id="hand-drawn"),
        pytest.param(Board(), View((600, 600), span_mm=715), id="no frame in view"),
    ],
)
def test_board_is_found_unaided(board, view):
    assert error_mm(calibrate(develop(Scene(board, view).picture(rosette(board)))), view) < 4


def test_grooved_coins_do_not_drown_worn_print():
    picture = develop(Scene(Board(print_left=0.12), OVERHEAD).picture())
    for x, y in OVERHEAD.to_px(np.random.default_rng(0).uniform(-300, 300, (14, 2))).astype(int).tolist():
        for radius in range(13, 0, -2):
            cv2.circle(picture, (x, y), radius, (40, 50, 60) if radius % 4 == 1 else (110, 130, 150), -1)
    assert error_mm(calibrate(picture), OVERHEAD) < 6


def test_base_lines_and_pockets_are_measured(calibration):
    assert calibration.base_lines_mm == pytest.approx((238, 268), abs=1.5)
    assert calibration.to_pocket_mm((348, -348)) < -15
    assert calibration.to_pocket_mm((354, 300)) > 15


def test_frame_on_the_cameras_side_hides_a_strip():
    view = View((900, 700), 1000, 42, span_mm=1000)
    right, top, left, bottom = calibrate(Scene(view=view).picture()).edges_mm
    assert (right, top, left, bottom) == pytest.approx((370, 370, 370, 361), abs=3)


def chessboard():
    cells = np.indices((8, 8)).sum(axis=0) % 2 * 180 + 40
    return cv2.cvtColor(np.pad(np.kron(cells, np.ones((70, 70))), 60, constant_values=120).astype(np.uint8), 8)


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param(lambda: crokinole.Scene(view=OVERHEAD).picture(), id="crokinole"),
        pytest.param(chessboard, id="chess"),
        pytest.param(lambda: Scene(Board(print_left=0, pocket_mm=0.1), OVERHEAD).picture(), id="a bare tray"),
        pytest.param(lambda: np.full((600, 800, 3), 140, np.uint8), id="blank"),
        pytest.param(lambda: np.zeros((1, 1, 3), np.uint8), id="one pixel"),
        pytest.param(lambda: np.zeros((130, 9000, 3), np.uint8), id="a strip"),
    ],
)
def test_other_things_are_refused(picture):
    with pytest.raises(CalibrationError) as refusal:
        calibrate(picture())
    assert refusal.value.kind == "no_board"


def test_calibration_fits_with_coins_and_a_hand_on_the_lines(scene, calibration):
    picture = scene.picture([Coin((0, -253), "striker"), Coin((253, 40), "black")], [Hand((0, -270))])
    assert fits(picture, calibration)
    assert fits(cv2.resize(picture, (600, 540), interpolation=cv2.INTER_AREA) // 2, calibration)


@pytest.mark.parametrize("shift_px", [4, 25, 60])
def test_calibration_does_not_fit_a_moved_board(scene, calibration, shift_px):
    assert not fits(np.roll(scene.picture(), shift_px, axis=1), calibration)


def test_a_board_with_no_print_is_followed_by_its_frame():
    picture = develop(Scene(Board(print_left=0), OVERHEAD).picture([Coin((0, -350))], [Hand((0, -270))]))
    bare = calibrate(picture)
    assert fits(picture // 2, bare)
    assert not fits(np.roll(picture, 6, axis=1), bare)


def test_refit_keeps_each_seat_on_its_axis(calibration):
    turned = replace(calibration, camera=calibration.camera.turned(np.pi / 2))
    bumped = replace(OVERHEAD, roll_degrees=12, aim_mm=(25, -15))
    camera = refit(Scene(view=bumped).picture(), turned).camera
    assert camera.to_mm(bumped.to_px((0, 300))) == pytest.approx((300, 0), abs=3)


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [0, 3, 2, 1]])
def test_given_corners_calibrate_a_board_with_no_print(order):
    hints = Hints(points_px=tuple(map(tuple, OVERHEAD.to_px(CORNERS[order] * 370))))
    assert error_mm(calibrate(Scene(Board(print_left=0), OVERHEAD).picture(), hints), OVERHEAD) < 0.5


@pytest.mark.parametrize(
    "points",
    [
        ((0, 0), (100, 100), (200, 200), (300, 300)),
        ((0, 0), (700, 700), (700, 0), (0, 700)),
        ((900, 900), (1500, 900), (1500, 1500), (900, 1500)),
    ],
)
def test_impossible_corners_are_refused(scene, points):
    with pytest.raises(CalibrationError) as refusal:
        calibrate(scene.picture(), Hints(points_px=points))
    assert refusal.value.kind == "bad_points"


def test_given_size_sets_the_scale(scene):
    small = calibrate(scene.picture(), Hints(size_mm=555))
    assert small.half_mm == 277.5
    assert small.base_lines_mm[1] == pytest.approx(201, abs=1.5)
