from functools import reduce

import pytest

from rules.crokinole import CASUAL, TOURNAMENT
from rules.series import Series
from rules.settings import RulesError


def series(rules, *first_sides_points):
    """A match in round points, given as a score card gives the first side's."""
    return reduce(Series.after, [(points, 2 - points) for points in first_sides_points], Series(rules.format))


def test_a_casual_round_gives_the_difference_to_the_higher_side():
    assert CASUAL.award((35, 40)) == (0, 5)
    assert CASUAL.award((40, 40)) == (0, 0)


def test_a_tournament_round_gives_two_for_a_win_and_one_each_for_a_tie():
    assert TOURNAMENT.award((70, 80)) == (0, 2)
    assert TOURNAMENT.award((40, 40)) == (1, 1)


@pytest.mark.parametrize(("rules", "singles", "doubles"), [(CASUAL, 12, 12), (TOURNAMENT, 8, 12)])
def test_shots_for_each_side(rules, singles, doubles):
    assert (rules.shots_each, rules.changed(players=4).shots_each) == (singles, doubles)


def test_a_casual_game_ends_at_a_hundred_or_an_agreed_target():
    assert not Series(CASUAL.format).after((95, 0)).is_decided
    assert Series(CASUAL.format).after((95, 0)).after((5, 0)).winner == 0
    assert Series(CASUAL.changed(target=50).format).after((0, 50)).winner == 1


def test_a_tournament_game_is_four_rounds_even_when_decided_sooner():
    assert not series(TOURNAMENT, 2, 2, 2).is_decided
    assert series(TOURNAMENT, 2, 2, 2, 0).winner == 0


def test_four_all_stands():
    drawn = series(TOURNAMENT, 2, 0, 2, 0)
    assert (drawn.is_decided, drawn.winner, drawn.score) == (True, None, (4, 4))


def test_a_race_goes_past_four_rounds_and_plays_on_when_level_at_the_target():
    race = TOURNAMENT.changed(target=5)
    assert not series(race, 2, 0, 2, 0).is_decided
    assert not series(race, 2, 0, 2, 0, 1).is_decided
    assert series(race, 2, 0, 2, 0, 1, 0).winner == 1


def test_the_2009_world_final():
    final = TOURNAMENT.changed(best_of=3)
    first, second = (0, 2, 2, 0, 0), (2, 2, 0, 0, 2)
    assert not series(final, *first[:4]).is_game_over
    assert (series(final, *first).score, series(final, *first).games_won) == ((4, 6), (0, 1))
    assert (series(final, *first, *second).score, series(final, *first, *second).is_decided) == ((6, 4), False)
    end = series(final, *first, *second, 1, 0, 0)
    assert (end.score, end.games_won, end.winner) == ((1, 5), (1, 2), 1)


def test_best_of_three_ends_after_two_games_won():
    assert series(TOURNAMENT.changed(best_of=3), *[2] * 6).winner == 0


def test_changing_the_scoring_brings_a_length_that_suits_it():
    assert (CASUAL.changed(scoring="round_points").rounds, CASUAL.changed(scoring="round_points").target) == (4, 0)
    assert CASUAL.changed(scoring="round_points", target=9).format.target == 9


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"targit": 50}, "targit.*Did you mean target"),
        ({"target": -5}, "target.*-5"),
        ({"target": True}, "target"),
        ({"players": 3}, "players must be 2 or 4"),
        ({"edge_inset_mm": float("nan")}, "edge_inset_mm"),
        ({"target": 0}, "never end"),
    ],
)
def test_an_unknown_key_or_impossible_value_is_named(changes, named):
    with pytest.raises(RulesError, match=named):
        CASUAL.changed(**changes)
