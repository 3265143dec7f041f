"""One player who practises, on a simulated table."""

import pytest

from crokicam.match.events import Practice
from tests.crokicam.referee.simulated import RED, TO_THE_HOLE, shoot
from tests.simulation.matches import Refereeing
from tests.simulation.table import Table


@pytest.fixture
def practising():
    """Two discs have been shot, and lie where they stopped."""
    refereeing = Refereeing(Table())
    refereeing.match.add(Practice(solo=True))
    for aim in 120, -120:
        shoot(refereeing.table, RED, aim)
    return refereeing


@pytest.mark.parametrize("start", [-305j, 300 + 0j])
def test_a_disc_that_is_slid_into_another_as_the_board_is_cleared_is_no_shot(practising, start):
    table = practising.table
    table.slide_across(RED, start, table.bodies[0].at, 1400)
    table.handle(take=list(table.bodies))
    shoot(table, RED, speed_mm_s=TO_THE_HOLE)
    assert [shot.twenties[0] for shot in practising.catch_up().play.shots] == [0, 0, 1]


def test_a_flick_under_the_hand_still_counts(practising):
    shoot(practising.table, RED, speed_mm_s=TO_THE_HOLE, is_hidden=True)
    assert len(practising.catch_up().play.shots) == 3
