import cv2
import numpy as np
import pytest

from crokicam.live.advice import advice_on
from crokicam.sources.pictures import ArrayFrame
from tests.scenes.crokinole import Board, Disc, Scene
from tests.scenes.view import View


@pytest.fixture(scope="module")
def scene():
    return Scene(Board(), View())


def advice(scene, spoil=np.asarray):
    image = spoil(scene.picture([Disc((120, 40))]))
    return [(each.kind, each.message) for each in advice_on(ArrayFrame(image, 0), scene.calibration())]


def test_a_good_picture_needs_no_advice(scene):
    assert advice(scene) == []


@pytest.mark.parametrize(
    ("spoil", "kind", "words"),
    [
        (lambda image: cv2.GaussianBlur(image, (0, 0), 2.5), "focus", "blurred"),
        (lambda image: image // 5, "light", "dark"),
        (lambda image: cv2.circle(image, (600, 350), 70, (255, 255, 255), -1), "light", "Glare"),
        (lambda image: (image * np.linspace(0.1, 1, 1000)[:, None]).astype(np.uint8), "light", "One side"),
    ],
)
def test_each_fault_of_the_picture_gets_its_own_advice(scene, spoil, kind, words):
    [(given, message)] = advice(scene, spoil)
    assert (given, words in message) == (kind, True)


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ({"aim_mm": (150, 0)}, "cut off at the left"),
        ({}, "few pixels"),
        ({"tilt_degrees": 60}, "60 degrees off overhead"),
    ],
)
def test_poor_framing_is_named(view, words):
    given = advice(Scene(Board(), View(size_px=(400, 400), **view)))
    assert any(kind == "framing" and words in message for kind, message in given)


def test_a_covered_lens_is_named_before_any_board_is_found():
    assert "lens cap" in advice_on(ArrayFrame(np.zeros((480, 640, 3), np.uint8), 0), None)[0].message
