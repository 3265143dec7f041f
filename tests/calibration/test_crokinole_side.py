from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks import finding
from calibration.board import CalibrationError
from calibration.crokinole import calibrate, fits, refit
from calibration.crokinole.board import directions
from tests.scenes.crokinole import Board, Scene, scatter
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.stage import Light
from tests.scenes.view import View

TRIPOD = View((1000, 480), distance_mm=1900, tilt_degrees=73, azimuth_degrees=25, span_mm=450)
WOOD = (236, 214, 150)
PLAIN = Board(wood=WOOD, peg=(30, 28, 25), line_mm=1.6)
BOARDS = {
    "bold lines": PLAIN,
    "faint lines": replace(PLAIN, ink=(205, 185, 130)),
    "no lines": replace(PLAIN, ink=WOOD),
    "faint lines and no pegs": replace(PLAIN, ink=(195, 175, 120), peg_mm=0),
}


@cache
def photo(name):
    """With glare, a hand on the far side, and a cup and a graphic over the near rail."""
    scene = Scene(BOARDS[name], TRIPOD, Light(glare=0.6))
    image = scene.picture(scatter(scene.board, np.random.default_rng(2), 6), [Hand((-60, 300), 100)])
    cv2.rectangle(image, (60, 320), (380, 440), (20, 20, 20), -1)
    cv2.rectangle(image, (720, 280), (770, 370), (225, 225, 230), -1)
    return scene, develop(image, noise=1.5, jpeg_quality=85)


@cache
def found(name):
    return calibrate(photo(name)[1])


def line_misses_mm(scene, calibration):
    """How far each true line is from the fitted one, and where it is on the fitted board."""
    points_mm = calibration.camera.to_mm(scene.view.to_px(np.multiply.outer(scene.board.rings_mm, directions(36))))
    return np.linalg.norm(points_mm, axis=-1) - np.array(calibration.rings_mm)[:, None], points_mm


@pytest.mark.parametrize(
    ("name", "worst_mm"),
    [("bold lines", 1.0), ("faint lines", 2.0), ("no lines", 7.0), ("faint lines and no pegs", 2.0)],
)
def test_a_board_is_found_from_a_tripod_and_says_how_well(name, worst_mm):
    misses_mm, points_mm = line_misses_mm(photo(name)[0], found(name))
    assert np.abs(misses_mm).max() < worst_mm
    assert np.mean(np.abs(misses_mm) < 2 * found(name).line_error_mm(np.arange(3)[:, None], points_mm)) > 0.9


def test_the_top_of_a_disc_is_placed_over_its_base():
    camera = found("faint lines").camera
    assert camera.tilt_degrees == pytest.approx(73, abs=0.5)
    bases_mm = 180 * directions(8)
    tops_mm = camera.to_mm(TRIPOD.to_px(bases_mm, 9.5), 9.5)
    assert tops_mm == pytest.approx(camera.to_mm(TRIPOD.to_px(bases_mm)), abs=0.7)


def test_a_line_is_less_certain_in_depth_and_where_it_does_not_show():
    def error_mm(name, toward_camera_degrees):
        x, y, _ = found(name).camera.position_mm
        angle = np.arctan2(y, x) + np.radians(toward_camera_degrees)
        return found(name).line_error_mm(1, 203 * np.array([np.cos(angle), np.sin(angle)]))

    assert error_mm("bold lines", 180) > 1.5 * error_mm("bold lines", 90)
    assert error_mm("no lines", 180) > 2 * error_mm("bold lines", 180)


@pytest.mark.parametrize("name", ["faint lines", "no lines"])
def test_a_fit_from_the_side_holds_until_the_camera_moves(name):
    scene, _ = photo(name)
    later = develop(scene.picture(hands=[Hand((200, -200), 310)]), seed=5)
    assert fits(later, found(name))
    for shift in ((2, 0), (0, 2), (9, 14)):
        assert not fits(np.roll(later, shift, axis=(0, 1)), found(name))


def test_a_refit_without_lines_keeps_the_seats():
    before = found("no lines")
    after = refit(np.roll(photo("no lines")[1], 4, axis=1), before)
    assert after.camera.to_px(after.handles_mm()) == pytest.approx(
        before.camera.to_px(before.handles_mm()) + np.array([4, 0]), abs=5
    )


def test_a_disc_beside_the_hole_is_not_taken_for_the_centre():
    # This scene has no lines, a red disc in front of the hole, and pegs that only show once the rim is known.
    misses_mm = finding.outcome(finding.crokinole_case, np.random.default_rng([2, 1011]), (0, 0)).misses_mm
    assert misses_mm.max() < 8


def test_of_two_boards_in_a_hall_the_nearer_is_taken():
    near = cv2.resize(photo("faint lines")[1], None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)
    far = cv2.resize(photo("bold lines")[1], None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    hall = np.full((720, 1280, 3), 140, np.uint8)
    hall[20:308, 340:940], hall[320:704, 240:1040] = far, near
    assert calibrate(hall).camera.to_px((0, 0)) == pytest.approx((640, 512), abs=4)


def test_a_view_from_table_height_is_refused():
    with pytest.raises(CalibrationError, match="too low"):
        calibrate(Scene(PLAIN, replace(TRIPOD, tilt_degrees=75.5, distance_mm=650, span_mm=520)).picture())


def test_a_board_of_painted_zones_is_found():
    image = np.full((700, 700, 3), 235, np.uint8)
    for radius, colour in ((335, (30, 30, 30)), (270, (60, 110, 190)), (180, (35, 50, 70)), (90, (120, 110, 40))):
        cv2.circle(image, (350, 350), radius, colour, -1, cv2.LINE_AA)
    cv2.circle(image, (350, 350), 15, (20, 20, 20), -1, cv2.LINE_AA)
    for x, y in np.round(350 + 88 * directions(8)).astype(int).tolist():
        cv2.circle(image, (x, y), 4, (210, 220, 230), -1, cv2.LINE_AA)
    painted = calibrate(develop(image))
    assert painted.painted
    edges_mm = painted.camera.to_mm([(350, 350 + radius) for radius in (90, 180, 270)])
    assert np.linalg.norm(edges_mm, axis=1) == pytest.approx(painted.rings_mm, abs=1.5)
    assert fits(develop(image, seed=1), painted)


def plate(spots):
    image = np.full((600, 800, 3), 90, np.uint8)
    cv2.ellipse(image, (400, 300), (330, 150), 0, 0, 360, (225, 230, 235), -1, cv2.LINE_AA)
    for x, y in np.round((400, 300) + spots * (330, 150)).astype(int).tolist():
        cv2.circle(image, (x, y), 4, (40, 40, 40), -1, cv2.LINE_AA)
    return develop(image)


@pytest.mark.parametrize(
    "spots",
    [np.zeros((0, 2)), 0.85 * directions(12), np.random.default_rng(0).uniform(-0.6, 0.6, (40, 2))],
    ids=["a plate", "a clock", "a plate of crumbs"],
)
def test_other_round_things_seen_from_the_side_are_refused(spots):
    with pytest.raises(CalibrationError, match="No crokinole board"):
        calibrate(plate(spots))
