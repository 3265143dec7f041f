import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.crokinole import Line, Rings, base_radius_mm, disc_value

# Lines 2 mm wide and a 14 mm base: a disc is inside while its centre is nearer than 85, 185 and 285 mm.
RINGS = Rings((100, 200, 300), (2, 2, 2))


def value(distance_mm, **place):
    return disc_value(distance_mm, RINGS, 14, **place)


def test_a_disc_flat_in_the_hole_is_a_twenty_with_no_margin():
    assert (value(1, in_hole=True).points, value(1, in_hole=True).margin_mm) == (20, None)


def test_a_leaner_is_worth_fifteen():
    assert value(6, leaner=True).points == 15


@pytest.mark.parametrize(
    ("distance_mm", "points"), [(40, 15), (84.9, 15), (150, 10), (184.9, 10), (250, 5), (284.9, 5)]
)
def test_a_disc_wholly_inside_a_line_scores_its_ring(distance_mm, points):
    assert (value(distance_mm).points, value(distance_mm).touching) == (points, None)


@pytest.mark.parametrize(
    ("distance_mm", "points", "line"), [(85, 10, Line.INNER), (115, 10, Line.INNER), (185, 5, Line.MIDDLE)]
)
def test_disc_touching_a_line_scores_lower(distance_mm, points, line):
    assert (value(distance_mm).points, value(distance_mm).touching) == (points, line)


def test_a_disc_touching_or_beyond_the_outer_line_is_out():
    assert (value(285).points, value(285).touching) == (0, Line.OUTER)
    assert (value(320).points, value(320).touching) == (0, None)


def test_touching_is_judged_by_the_bottom_edge_not_the_outline():
    assert disc_value(86, base_mm=base_radius_mm(15.875, 1.5)).points == 15
    assert disc_value(86, base_mm=base_radius_mm(15.875, 0)).points == 10


def test_a_wider_line_is_touched_sooner():
    assert disc_value(84.5, Rings((100, 200, 300), (3.2, 2, 2)), 14).points == 10


@given(st.floats(0, 330), st.floats(0, 330))
def test_moving_a_disc_outward_never_raises_its_value(distance_mm, farther_mm):
    assert value(distance_mm + farther_mm).points <= value(distance_mm).points


@given(st.floats(0, 330))
def test_the_margin_is_the_least_move_that_changes_the_value(distance_mm):
    here = value(distance_mm)
    short, past = max(here.margin_mm - 0.01, 0), here.margin_mm + 0.01
    assert {value(distance_mm + short).points, value(distance_mm - short).points} == {here.points}
    assert here.other_points in {value(distance_mm + past).points, value(distance_mm - past).points} - {here.points}
