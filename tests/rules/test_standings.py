from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import carrom, crokinole
from rules.carrom import card as carrom_card
from rules.crokinole import card as crokinole_card
from rules.standings import Card, Criterion, across_pools, standings

POINTS, TWENTIES, HEAD_TO_HEAD = Criterion.POINTS, Criterion.TALLY, Criterion.HEAD_TO_HEAD
ANN, BOB, CY, DI = range(4)


def card(first, second, points, twenties=(0, 0)):
    return Card(((first,), (second,)), points, twenties)


def order(table):
    return [standing.entrant for standing in table]


# Ann and Bob both have 9. Ann beat him, and he has more 20s.
TIED_PAIR = [card(ANN, BOB, (5, 3)), card(ANN, CY, (4, 4)), card(BOB, CY, (6, 2), (9, 0))]


@pytest.mark.parametrize(
    ("tie_breaks", "expected"), [([TWENTIES, HEAD_TO_HEAD], [BOB, ANN, CY]), ([HEAD_TO_HEAD, TWENTIES], [ANN, BOB, CY])]
)
def test_the_first_tie_break_that_separates_decides_and_is_named(tie_breaks, expected):
    table = standings([ANN, BOB, CY], TIED_PAIR, [POINTS, *tie_breaks])
    assert order(table) == expected
    assert [standing.decided_by for standing in table] == [tie_breaks[0], tie_breaks[0], None]


def test_head_to_head_among_three_counts_only_their_games_with_each_other():
    among = [card(ANN, BOB, (2, 6)), card(ANN, CY, (4, 4)), card(BOB, CY, (4, 4))]
    others = [card(ANN, DI, (8, 0)), card(BOB, DI, (4, 4)), card(CY, DI, (6, 2))]
    table = standings([ANN, BOB, CY, DI], among + others, [POINTS, HEAD_TO_HEAD])
    assert [standing.totals[POINTS] for standing in table] == [14, 14, 14, 6]
    assert order(table) == [BOB, CY, ANN, DI]


def test_those_whom_nothing_separates_share_a_rank_until_a_shoot_out():
    cards = [card(ANN, BOB, (4, 4)), card(ANN, CY, (8, 0)), card(BOB, CY, (8, 0))]
    criteria = [POINTS, TWENTIES, HEAD_TO_HEAD, Criterion.SHOOT_OUT]
    level = standings([ANN, BOB, CY], cards, criteria)
    assert [(each.rank, each.is_level) for each in level] == [(1, True), (1, True), (3, False)]
    settled = standings([ANN, BOB, CY], cards, criteria, shoot_out={ANN: 7, BOB: 9})
    assert (order(settled), settled[0].decided_by) == ([BOB, ANN, CY], Criterion.SHOOT_OUT)


def test_carrom_goes_by_match_points_then_the_strength_of_opponents():
    cards = [card(ANN, BOB, (25, 0)), card(CY, DI, (14, 13)), card(ANN, CY, (10, 11)), card(BOB, DI, (25, 0))]
    table = standings([BOB, ANN, CY, DI], cards, [Criterion.MATCH_POINTS, Criterion.BUCHHOLZ, Criterion.NET_SCORE])
    assert order(table) == [CY, ANN, BOB, DI]
    assert [each.totals[Criterion.BUCHHOLZ] for each in table[1:3]] == [6, 2]


def test_a_bye_is_worth_the_entrants_average_game():
    cards = [card(ANN, BOB, (5, 3)), card(ANN, CY, (6, 2))]
    (ann,) = standings([ANN], cards, [POINTS], byes={ANN: 1})
    assert ann.totals[POINTS] == Fraction(33, 2)


def test_partners_each_get_their_sides_points():
    table = standings([ANN, BOB, CY, DI], [Card(((ANN, DI), (BOB, CY)), (6, 2), (3, 1))], [POINTS])
    assert [(each.entrant, each.totals[POINTS]) for each in table] == [(ANN, 6), (DI, 6), (BOB, 2), (CY, 2)]


def test_pools_of_unequal_size_are_compared_by_the_average_game():
    small = standings([10, 11], [card(10, 11, (7, 1))], [POINTS])
    large = standings([ANN, BOB, CY], TIED_PAIR, [POINTS, HEAD_TO_HEAD])
    assert order(across_pools([large, small], [POINTS], by_place=False)) == [10, ANN, BOB, CY, 11]
    assert order(across_pools([large, small], [POINTS], by_place=True)) == [10, ANN, BOB, 11, CY]


@given(st.integers(3, 9), st.randoms(use_true_random=False))
def test_ranks_follow_points_whatever_the_order_of_cards_and_sides(count, random):
    cards = [
        card(*pair, (points := random.randint(2, 6), 8 - points), (random.randint(0, 2), random.randint(0, 2)))
        for pair in combinations(range(count), 2)
    ]
    turned = [Card(each.sides[::-1], each.points[::-1], each.tally[::-1]) for each in reversed(cards)]
    table, other = (standings(range(count), given, [POINTS, HEAD_TO_HEAD, TWENTIES]) for given in (cards, turned))
    assert table == other
    points = [each.totals[POINTS] for each in table]
    assert (points, sum(points)) == (sorted(points, reverse=True), 8 * len(cards))


@pytest.mark.parametrize(
    ("changes", "possible", "impossible"),
    [
        ({}, [(8, 0), (4, 4), (3, 5)], [(6, 3), (4, 2), (0, 0), (5, 5)]),
        ({"extra_rounds": True}, [(5, 3), (6, 4), (7, 5)], [(4, 4), (5, 5), (7, 3)]),
        ({"target": 9}, [(9, 1), (10, 0), (9, 7), (10, 8), (11, 9)], [(9, 0), (8, 6), (12, 2), (9, 9), (11, 7)]),
    ],
)
def test_a_crokinole_card_holds_only_a_score_on_which_the_game_ends(changes, possible, impossible):
    rules = crokinole.TOURNAMENT.changed(**changes)
    faults = {score: crokinole_card.card_fault(rules, score, (0, 0)) for score in possible + impossible}
    assert [score for score, fault in faults.items() if fault] == impossible


def test_a_card_holds_no_more_twenties_than_shots():
    assert crokinole_card.card_fault(crokinole.TOURNAMENT, (4, 4), (32, 32)) is None
    assert "32 shots" in crokinole_card.card_fault(crokinole.TOURNAMENT, (4, 4), (33, 0))


def test_a_carrom_game_stops_at_its_target():
    faults = [carrom_card.card_fault(carrom.TOURNAMENT, score) for score in [(25, 24), (7, 7), (25, 25), (40, 0)]]
    assert [bool(fault) for fault in faults] == [False, False, True, True]
