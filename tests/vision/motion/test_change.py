from dataclasses import replace

import cv2
import numpy as np
import pytest

from crokicam.games.crokinole.referee import GAME
from tests.crokicam.referee.refereeing import BOARD, scene
from tests.scenes.crokinole import Disc
from tests.scenes.film import develop
from vision.motion.change import patterns_differ
from vision.motion.field import Overhead


@pytest.mark.parametrize("mm", [(60, 140), (0, 224)], ids=["in the open", "beside a line"])
def test_disc_of_the_boards_own_colour_is_told_from_its_absence_but_not_from_itself_in_other_light(mm):
    wooden = scene(replace(BOARD, colours=(BOARD.wood, BOARD.wood)))
    overhead = Overhead(wooden.calibration(), GAME.field(wooden.calibration()))

    def view(discs, light, seed):
        image = develop(cv2.multiply(wooden.picture(discs), (light,) * 3), noise=1, seed=seed)
        return overhead.view(cv2.resize(image, overhead.frame_size_px))

    lying, dimmer, bare = view([Disc(mm, 0)], 0.4, 1), view([Disc(mm, 0)], 0.25, 2), view([], 0.4, 3)
    assert patterns_differ(overhead, lying, bare, np.array(mm))
    assert patterns_differ(overhead, bare, lying, np.array(mm))
    assert not patterns_differ(overhead, lying, dimmer, np.array(mm))
    assert not patterns_differ(overhead, bare, view([], 0.4, 4), np.array(mm))
