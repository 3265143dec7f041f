from dataclasses import replace

import pytest

from crokicam.evening.finder import Finder
from crokicam.evening.refereeing import Refereeing
from crokicam.match import Match
from crokicam.recordings.telling import Teller
from tests.crokicam.evening.simulated import (
    carrom_night,
    found_in,
    night,
    owners,
    part_of,
    states_in,
    times_in,
    two_matches,
)
from tests.simulation.evenings import Evening, club_night, mixed_night
from tests.simulation.table import NO_NOISE, Noise


def as_one_match(evening, rules=None):
    match = Match.start(evening.game.match, rules or evening.rules, play_on=True)
    return Refereeing(evening.game.referee, match).finish(evening.table.observations).state


def test_a_club_night_is_cut_into_its_matches_and_no_warm_up_is_counted():
    evening = night("crokinole", 20005)
    states = states_in(evening)
    assert [set(owners(state, evening)) for state in states] == [{0}, {1}, {2}, {3}]
    assert [state.status for state in states] == ["finished", "finished", "abandoned", "finished"]
    for state, played in zip(states, evening.matches, strict=True):
        assert len(times_in(state)) >= sum(map(len, played)) - 1


def test_carrom_is_cut_into_a_board_that_was_given_up_and_the_match_after_a_warm_up():
    evening = carrom_night()
    states = states_in(evening)
    assert [(state.status, set(owners(state, evening))) for state in states] == [("abandoned", {0}), ("playing", {1})]


def test_a_warm_up_is_set_aside_with_its_shots():
    warm_up, *_ = found_in(evening := two_matches())
    assert warm_up.is_warm_up
    assert owners(warm_up.match.state, evening) == [None] * (len(evening.table.flicks_s) - 64)


@pytest.mark.parametrize("seed", range(6))
def test_one_match_is_ruled_as_if_nothing_were_looked_for_however_badly_it_is_seen(seed):
    evening = Evening("crokinole", seed, Noise().times(4))
    evening.match()
    (state,) = states_in(evening)
    assert state.rounds == as_one_match(evening).rounds


@pytest.mark.parametrize(("rounds", "shots"), [(3, 0), (2, 4)])
def test_play_that_goes_straight_on_past_the_end_of_the_only_match_stays_in_it(rounds, shots):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.match(rounds, given_up_after=shots)
    (state,) = states_in(evening)
    assert len(times_in(state)) == 16 * rounds + shots


@pytest.mark.parametrize(("played", "told"), [(8, 12), (12, 8)])
def test_rules_with_the_wrong_number_of_discs_turn_no_play_into_warm_up(played, told):
    evening = Evening("crokinole", 2, NO_NOISE)
    evening.rules = replace(evening.rules, discs_singles=played)
    evening.match()
    rules = replace(evening.rules, discs_singles=told, rounds=8)
    assert [stretch.match.state.rounds for stretch in found_in(evening, rules)] == [as_one_match(evening, rules).rounds]


def test_a_warm_up_is_found_under_rules_that_its_shots_would_make_up_the_count_of():
    evening = Evening("crokinole", 5, NO_NOISE)
    evening.flick_about([(0, 270)] * 3)
    evening.flick_about([(1, 90), (0, 270)] * 2 + [(1, 90)])
    evening.match()
    (state,) = states_in(evening, "casual")  # which has 24 shots a round
    assert set(owners(state, evening)) == {0}


@pytest.mark.parametrize("shots", [3, 10])
def test_a_warm_up_in_turn_is_found_by_the_count_when_it_leaves_nothing_to_clear(shots):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.sink_twenties(shots)
    evening.match()
    assert [owners(state, evening) for state in states_in(evening)] == [[0] * 32]


def test_a_first_round_that_only_seemed_to_be_cleared_is_given_back_to_its_match():
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.flick_about([(0, 270), (1, 90)] * 2)
    evening.rest(0)
    evening.warm_up_in_turn(12)
    evening.match(rounds=1)
    assert [len(times_in(state)) for state in states_in(evening)] == [32]


def test_a_recording_of_nothing_but_a_warm_up_counts_as_it_is():
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.warm_up_alone()
    evening.warm_up_in_turn(5)
    assert [state.rounds for state in states_in(evening)] == [as_one_match(evening).rounds]


def test_a_long_break_between_rounds_ends_no_match():
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.match(rounds=1)
    evening.rest(600)
    evening.match(rounds=1)
    assert [state.status for state in states_in(evening)] == ["finished"]


def test_flicks_after_the_last_match_are_set_aside():
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.match()
    evening.warm_up_alone()
    evening.warm_up_alone()
    assert [(each.is_warm_up, set(owners(each.match.state, evening))) for each in found_in(evening)] == [
        (False, {0}),
        (True, {None}),
    ]


def test_each_record_is_told_once_and_before_the_recording_ends():
    evening = night("crokinole", 20005)
    finder = Finder(evening.game.referee, lambda _: Match.start(evening.game.match, evening.rules, play_on=True))
    teller, found, told = Teller(finder), [], []
    for seen in evening.table.observations:
        found += (new := list(finder.see(seen)))
        told += teller.all_of(new)
    found += (new := list(finder.finish()))
    late = list(teller.all_of(new))
    records = [record for each in found if not each.is_warm_up for record in each.match.records]
    assert [each.record for each in (*told, *late)] == records
    assert {each.state.shown.id for each in late} == {2}


def test_a_warm_up_with_one_colour_hides_none_of_the_other_colours_shots():
    evening = Evening("crokinole", 1)
    evening.flick_about([(0, 270)] * 6)
    evening.match(rounds=1)
    assert [owners(state, evening) for state in states_in(evening)] == [[0] * 16]


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        pytest.param(club_night, 50000, id="only the pace shows the end of a round of 20s before one that is given up"),
        pytest.param(mixed_night, 60008, id="a warm-up after a break would nearly fill a round that was given up"),
        pytest.param(club_night, 50009, id="a warm-up and a round would make a longer round than any so far"),
        pytest.param(club_night, 51021, id="the referee takes back the first flick after a break"),
        pytest.param(club_night, 52032, id="a warm-up leaves nothing to clear, and the round's last shot is missed"),
        pytest.param(mixed_night, 50001, id="other discs begin with 20s"),
        pytest.param(mixed_night, 54032, id="a rematch is given up before other discs come"),
    ],
)
def test_each_match_has_its_own_shots_and_no_other_when(kind, seed):
    evening = kind("crokinole", seed)
    found = [owners(state, evening) for state in states_in(evening)]
    assert [set(own) for own in found] == [{number} for number in range(len(evening.matches))]
    for own, played in zip(found, evening.matches, strict=True):
        assert len(own) >= sum(map(len, played)) - 1


def test_a_match_is_finished_though_its_last_shot_was_missed_and_left_nothing_to_clear():
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.match(rounds=1)
    evening.sink_twenties(15)
    evening.rest(60)
    with evening.other_discs():
        evening.match(rounds=1)
    first, _ = states_in(evening)
    assert (first.status, [asked.question.kind for asked in first.questions][-1]) == ("finished", "cut_short")


def test_a_warm_up_among_scattered_coins_does_not_reopen_a_finished_carrom_match():
    evening = part_of(mixed_night("carrom", 52001), 215, 420)  # a board, and three flicks after it
    (state,) = states_in(evening)
    assert (state.status, set(owners(state, evening))) == ("finished", {0})
