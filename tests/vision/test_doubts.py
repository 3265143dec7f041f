import math

import numpy as np

from crokicam import score_image
from tests.scenes import example
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.view import View
from vision.detections import Doubt
from vision.doubts import one_for_each_place
from vision.regions import circles_round

CAMERA = View().camera()


def about(mm, message="Something at 3 o'clock may be a disc.", radius_mm=24):
    return Doubt("unsure_disc", message, mm, radius_mm)


def test_an_arm_across_the_board_is_told_of_once_and_each_part_is_pointed_at():
    score = score_image(develop(example.scene().picture([], [Hand((30, 0), 0)])))
    assert len({warning.message for warning in score.warnings}) == len(score.warnings) > 1
    assert {warning["summary"] for warning in score.to_json()["warnings"]} == set(score.cautions())
    assert sum("covers" in caution for caution in score.cautions()) == 1


def test_one_place_gets_one_warning():
    first = about((200, 0))
    assert one_for_each_place([first, about((204, 3), "It may be red."), about((198, 0))], CAMERA) == (first,)


def test_a_doubtful_piece_inside_a_covered_patch_keeps_its_own_warning():
    doubts = about((200, 0), "Something covers the board.", 100), about((205, 0))
    assert one_for_each_place(doubts, CAMERA) == doubts


def test_two_places_at_the_same_hour_are_told_apart():
    assert [doubt.message for doubt in one_for_each_place([about((250, 0)), about((120, 0))], CAMERA)] == [
        "Something at 3 o'clock (the outer one) may be a disc.",
        "Something at 3 o'clock (the inner one) may be a disc.",
    ]


def test_a_strip_is_pointed_at_with_as_few_circles_as_hold_it():
    strip_mm = np.linspace((-190, -190), (190, 190), 60)
    circles = circles_round(CAMERA, strip_mm, 100)
    assert len(circles) == 3
    assert all(any(math.dist(mm, centre) < radius + 0.1 for centre, radius in circles) for mm in strip_mm)
