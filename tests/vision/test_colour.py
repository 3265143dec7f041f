import math

import numpy as np
import pytest
from skimage.color import rgb2lab

from vision.colour import appearance, appearance_of, blur_match, side_logit, tint, to_lab, two_typical
from vision.colour_names import names_of

WOOD, RED, BLUE = np.array([(130, 180, 215), (35, 40, 200), (200, 96, 45)])


def test_cielab_equals_scikit_images():
    bgr = np.random.default_rng(0).integers(0, 256, (40, 50, 3), np.uint8)
    assert to_lab(bgr) == pytest.approx(rgb2lab(bgr[..., ::-1]), abs=1e-6)


def test_a_piece_looks_the_same_when_the_light_dims_and_yellows():
    dimmed = appearance_of((160, 28, 17), board=(172, 126, 65), usual_board=(215, 180, 130))
    assert math.dist(dimmed, appearance_of((200, 40, 35))) < 1


def test_a_streak_matches_its_own_piece_and_not_the_other_sides():
    streak = tint(0.4 * RED + 0.6 * WOOD, WOOD)
    shares, gaps = blur_match(tint([RED, BLUE], WOOD), streak)
    assert shares[0] == pytest.approx(0.4, abs=0.08)
    assert gaps[0] < gaps[1] / 3


def test_an_empty_board_has_no_colours_to_name():
    assert names_of([]) == []


def test_a_stray_colour_is_not_taken_for_a_side():
    seen = appearance([RED, RED + 5, RED - 5, BLUE, BLUE + 5, BLUE - 5, (40, 220, 40)])
    assert two_typical(np.linalg.norm(seen[:, None] - seen, axis=-1)) == (0, 3)


def test_a_colour_midway_between_the_sides_could_be_either():
    red, blue = appearance([RED, BLUE])
    assert side_logit([red, (red + blue) / 2, blue], red, blue) == pytest.approx([8, 0, -8], abs=0.01)
