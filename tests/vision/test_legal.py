import numpy as np
import pytest

from vision.legal import LEGAL, best_reading

WHITE, QUEEN = 0, 1


def reading(logits, clashing=(), most=(9, 1)):
    clashes = np.zeros((len(logits),) * 2, bool)
    for first, second in clashing:
        clashes[first, second] = clashes[second, first] = True
    return best_reading(np.array(logits, float), clashes, most)


def test_a_legal_board_is_read_as_it_looks():
    choices = reading([(6, -1), (-3, 4), (-2, -9)])
    assert [(each.kind, each.logit) for each in choices] == [(WHITE, 6), (QUEEN, 4), (WHITE, -2)]
    assert choices[0].kind_logit == 7


def test_two_fair_pieces_outweigh_a_better_one_that_overlaps_both():
    choices = reading([(4, -9), (6, -9), (4, -9)], clashing=[(0, 1), (1, 2)])
    assert [each.logit for each in choices] == pytest.approx([2, -2, 2])


def test_a_second_queen_that_could_be_a_coin_is_one():
    first, second = reading([(-1, 8), (5, 6)])
    assert (first.kind, second.kind, second.rival) == (QUEEN, WHITE, QUEEN)
    assert second.kind_logit == pytest.approx(LEGAL.surplus_logit - 1)


def test_of_two_faint_queens_the_likelier_stays_and_is_only_as_sure_as_her_lead():
    assert [each.logit for each in reading([(-9, 3), (-9, 2)])] == pytest.approx([1, -1])


def test_a_piece_too_many_is_counted_when_it_is_plainly_there():
    assert all(each.logit > 0 for each in reading([(9, -9)] * 10))
