import cv2

from crokicam.games.crokinole.referee import GAME
from tests.crokicam.referee.refereeing import scene
from tests.scenes.hands import Hand
from vision.motion.cover import Cover
from vision.motion.field import Overhead


def test_arm_over_a_half_shaded_board_leaves_no_ghost():
    calibration = scene().calibration()
    overhead = Overhead(calibration, GAME.field(calibration))

    def view(*hands):
        image = scene().picture([], hands)
        image[:250] //= 2
        return overhead.view(cv2.resize(image, overhead.frame_size_px))

    cover = Cover(view())
    assert cover.hands(overhead, 1, view(Hand((0, -20), 270, skin=(90, 55, 40)))).share_of_surface() > 0.03
    assert not cover.hands(overhead, 2, view()).outlines_px
