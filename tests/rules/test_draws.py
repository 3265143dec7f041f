from collections import Counter
from itertools import combinations
from math import ceil
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from crokicam.hall.matching import cheapest_pairs
from rules.draws import bracket, even_pools, graded_pools, pool_meetings, pools_apart, round_robin, sittings
from rules.swiss import History, changing_partners, swiss

FIELDS = st.integers(3, 128)
BOARDS = st.integers(1, 64)


def seated_in(games):
    return [entrant for sides in games for side in sides for entrant in side]


@settings(max_examples=30)
@given(FIELDS, st.integers(1, 16), BOARDS)
@example(128, 1, 64)
@example(3, 1, 1)
def test_everyone_meets_once_in_a_pool_and_nobody_sits_at_two_boards(count, pool_count, boards):
    pools = even_pools(range(count), min(pool_count, count // 2))
    schedule = sittings(pool_meetings(pools), boards)
    played = Counter(frozenset(meeting) for sitting in schedule for meeting in sitting)
    assert played == Counter(frozenset(pair) for pool in pools for pair in combinations(pool, 2))
    for sitting in schedule:
        assert len(sitting) <= boards
        assert len({entrant for meeting in sitting for entrant in meeting}) == 2 * len(sitting)


@settings(max_examples=40)
@given(st.integers(3, 32), st.integers(1, 16))
@example(11, 4)
def test_a_pool_on_few_boards_keeps_them_busy_and_shares_out_the_waiting(count, boards):
    schedule = sittings(pool_meetings([range(count)]), boards)
    assert len(schedule) <= ceil(count * (count - 1) / 2 / min(boards, count // 2)) + 1
    games = Counter()
    for sitting in schedule:
        games.update(entrant for meeting in sitting for entrant in meeting)
        so_far = [games[entrant] for entrant in range(count)]
        assert max(so_far) - min(so_far) <= 2


@pytest.mark.parametrize("count", [3, 8, 11])
def test_everyone_shoots_first_in_half_of_a_pools_games(count):
    first = Counter(meeting[0] for meetings in round_robin(range(count)) for meeting in meetings)
    assert {first[entrant] for entrant in range(count)} <= {(count - 1) // 2, count // 2}


def test_pools_are_dealt_to_and_fro_or_graded_by_rank():
    assert even_pools(range(7), 3) == [[0, 5, 6], [1, 4], [2, 3]]
    assert graded_pools(range(7), 3) == [[0, 1, 2], [3, 4], [5, 6]]


@given(FIELDS)
def test_a_bracket_gives_byes_to_the_best_seeds_and_keeps_them_apart(count):
    places = bracket(range(count))
    assert sorted(seed for seed in places if seed is not None) == list(range(count))
    with_byes = sorted(first for first, second in zip(places[::2], places[1::2], strict=True) if second is None)
    assert with_byes == list(range(len(places) - count))
    while len(places) > 1:
        places = [min(seed for seed in places[at : at + 2] if seed is not None) for at in range(0, len(places), 2)]
        assert sorted(places) == list(range(len(places)))


def play_swiss(count, boards, rounds, random):
    """Each round's draw, with the history that it was made from. Ranks are shuffled between rounds."""
    history, ranked = History(), list(range(count))
    for _ in range(rounds):
        draw = swiss(ranked, history, boards, rounds, cheapest_pairs)
        assert sorted(seated_in(draw.games) + draw.byes) == list(range(count))
        assert len(draw.games) == min(boards, count // 2)
        yield draw, history
        history.add_round(draw.games, draw.byes)
        byes = [history.byes[entrant] for entrant in ranked]
        assert max(byes) - min(byes) <= 1
        random.shuffle(ranked)


def rematches(draw, history):
    return sum(history.meetings(first, second) for (first,), (second,) in draw.games)


def fewest_rematches(entrants, history):
    """By trying every pairing."""
    if not entrants:
        return 0
    first, *rest = entrants
    return min(
        history.meetings(first, other) + fewest_rematches([each for each in rest if each != other], history)
        for other in rest
    )


@settings(max_examples=12)
@given(FIELDS, st.integers(0, 999))
@example(128, 0)
def test_swiss_has_no_rematch_in_a_field_of_any_size(count, seed):
    rounds = min(count - 1, 5)
    assert not any(rematches(*drawn) for drawn in play_swiss(count, 64, rounds, Random(seed)))


@pytest.mark.parametrize("count", range(3, 11))
def test_swiss_has_no_rematch_until_everyone_has_met(count):
    rounds = count - 1 + count % 2
    assert not any(rematches(*drawn) for drawn in play_swiss(count, 64, rounds, Random(count)))


@settings(max_examples=40)
@given(st.integers(3, 8), st.integers(1, 4), st.integers(1, 12), st.integers(0, 999))
def test_swiss_repeats_no_game_that_another_fair_draw_would_avoid(count, boards, rounds, seed):
    for draw, history in play_swiss(count, boards, rounds, Random(seed)):
        least_byes = sum(sorted(history.byes[entrant] for entrant in range(count))[: len(draw.byes)])
        assert rematches(draw, history) == min(
            fewest_rematches([entrant for entrant in range(count) if entrant not in byes], history)
            for byes in combinations(range(count), len(draw.byes))
            if sum(history.byes[entrant] for entrant in byes) == least_byes
        )


def test_swiss_pairs_neighbours_and_gives_the_bye_to_the_lowest():
    history = History()
    history.add_round([((0,), (1,))], [6])
    draw = swiss(range(7), history, 9, 3, cheapest_pairs)
    assert (draw.games, draw.byes) == ([((0,), (2,)), ((1,), (3,)), ((4,), (6,))], [5])


@settings(max_examples=12)
@given(st.integers(8, 60), BOARDS, st.integers(0, 999))
def test_partners_change_every_game_and_byes_go_round(count, boards, seed):
    history, entrants, random = History(), list(range(count)), Random(seed)
    for _ in range(4):
        random.shuffle(entrants)
        draw = changing_partners(entrants, history, boards + 1, cheapest_pairs)
        assert sorted(seated_in(draw.games) + draw.byes) == list(range(count))
        history.add_round(draw.games, draw.byes)
    byes = [history.byes[entrant] for entrant in entrants]
    assert (max(history.partnered.values()), max(byes) - min(byes) <= 1) == (1, True)


@pytest.mark.parametrize(("count", "rounds"), [(6, 5), (8, 3), (8, 7)])
def test_a_first_swiss_round_is_the_top_half_against_the_bottom(count, rounds):
    draw = swiss(range(count), History(), 64, rounds, cheapest_pairs)
    assert draw.games == [((seed,), (seed + count // 2,)) for seed in range(count // 2)]


@pytest.mark.parametrize("count", [6, 8, 12, 16])
@pytest.mark.parametrize("seed", range(5))
def test_swiss_has_no_rematch_after_one_leaves(count, seed):
    history, ranked, random = History(), list(range(count)), Random(seed)
    for played in range(count - 1):
        if played == 2:
            ranked.pop()
        draw = swiss(ranked, history, 64, count - 1, cheapest_pairs)
        assert not rematches(draw, history)
        history.add_round(draw.games, draw.byes)
        random.shuffle(ranked)


@given(st.integers(2, 6), st.integers(2, 4), st.integers(0, 999))
def test_those_from_one_pool_do_not_meet_in_a_knockouts_first_round(pools, places, seed):
    random = Random(seed)
    seeded = [100 * place + pool for place in range(places) for pool in random.sample(range(pools), pools)]
    reordered = pools_apart(seeded, {each: each % 100 for each in seeded}, cheapest_pairs)
    first_round = bracket(reordered)
    games = [game for game in zip(first_round[::2], first_round[1::2], strict=True) if None not in game]
    assert (sorted(reordered), reordered[:pools]) == (sorted(seeded), seeded[:pools])
    assert all(upper % 100 != lower % 100 for upper, lower in games)
