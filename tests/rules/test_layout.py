import math

import pytest

from rules.carrom import layout as carrom
from rules.crokinole import layout as crokinole


def test_depth_is_negative_beyond_the_surface():
    assert crokinole.REGULATION.depth_mm((240, 320)) == pytest.approx(330.2 - 400)
    assert carrom.REGULATION.depth_mm((240, -320)) == pytest.approx(50)


def test_a_disc_may_be_shot_from_anywhere_on_the_outer_line():
    for degrees in range(0, 360, 7):
        mm = 310 * math.cos(math.radians(degrees)), 310 * math.sin(math.radians(degrees))
        assert crokinole.REGULATION.launch_gap_mm(mm) == pytest.approx(5.2)


def test_base_lines_stop_short_of_the_corners():
    assert carrom.REGULATION.launch_gap_mm((100, -254)) == pytest.approx(0)
    assert carrom.REGULATION.launch_gap_mm((254, -254)) == pytest.approx(254 - 229.5)


@pytest.mark.parametrize("board", [crokinole.REGULATION, carrom.REGULATION])
def test_a_launch_line_runs_towards_the_shooters_right(board):
    south = board.launch_lines[3]
    x, y = south.point(100)
    assert x > 95 and y < -250
    assert south.along_mm((x, y)) == pytest.approx(100)


def test_a_smaller_board_has_smaller_pieces_and_its_own_sinks():
    toy = crokinole.layout((80.0, 170.0, 243.84), surface_mm=270)
    assert toy.radius_mm == pytest.approx(12.7)
    assert toy.sink_gap_mm((0, 0)) == pytest.approx(-13.96)
    assert math.hypot(*toy.fixtures[0].mm) == pytest.approx(80)
    assert carrom.layout(300, pocket_mm=20).sink_gap_mm((-280, 280)) == pytest.approx(-20)


def test_the_striker_is_shot_and_is_larger_than_a_coin():
    board = carrom.REGULATION
    assert board.shot_piece == board.piece("striker")
    assert board.shot_radius_mm > board.radius_mm == board.piece("queen").radius_mm
