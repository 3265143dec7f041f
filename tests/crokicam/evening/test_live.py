from dataclasses import replace

import pytest

from tests.crokicam.evening.simulated import (
    Camera,
    carrom_night,
    night,
    owners,
    part_of,
    served,
    states_in,
    table_for,
    times_in,
)
from tests.simulation.evenings import TWENTY_MM_S, Evening, club_night, mixed_night
from tests.simulation.table import LOOKS, NO_NOISE

NAMES = (("Player 1",), ("Player 2",))


def names_in(state):
    return tuple(team.players for team in state.teams)


def test_a_club_night_that_is_served_live_is_cut_into_its_matches(tmp_path):
    evening = night("crokinole", 20005)  # other discs follow a flick among the last match's
    states = [state for state in served(evening, tmp_path, NAMES) if state.status != "practice"]
    assert [set(owners(state, evening)) for state in states] == [{0}, {1}, {2}, {3}]
    assert [state.status for state in states] == ["finished", "finished", "abandoned", "finished"]
    assert [names_in(state) for state in states] == [NAMES, *[((), ())] * 3]


def test_carrom_that_is_served_live_is_cut_into_its_matches(tmp_path):
    evening = carrom_night()
    states = [state for state in served(evening, tmp_path) if state.status != "practice"]
    assert [(state.status, set(owners(state, evening))) for state in states] == [("abandoned", {0}), ("playing", {1})]


@pytest.mark.parametrize("has_other_discs", [True, False])
def test_a_second_pairs_shots_are_not_left_with_a_pair_who_walked_away(has_other_discs, tmp_path):
    evening = Evening("crokinole", 2, NO_NOISE)
    evening.match(rounds=1)
    if has_other_discs:
        with evening.other_discs():
            evening.match()
    else:
        evening.rest(120)
        evening.warm_up_alone()
        evening.match()
    first, second = (state for state in served(evening, tmp_path, NAMES) if state.status != "practice")
    assert (names_in(first), first.status, owners(first, evening)) == (NAMES, "abandoned", [0] * 16)
    assert (names_in(second), second.status, owners(second, evening)) == (((), ()), "finished", [1] * 32)


def test_a_warm_up_after_pressing_start_is_set_aside_and_can_be_brought_back(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.warm_up_alone()
    evening.match()
    warm_up, match = served(evening, tmp_path, NAMES)
    assert (warm_up.can_bring_back, names_in(match), len(times_in(match))) == (True, NAMES, 32)


def test_a_result_and_its_names_stay_through_a_few_flicks_but_not_through_real_play(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    with table_for(evening, tmp_path) as table:
        camera = Camera(table, evening)
        table.new_match(players=NAMES)
        for _ in range(2):
            result = table.correct({"type": "totals", "points": [20, 0]}).data["match"]
        evening.sink_twenties(5)
        camera.catch_up()
        assert (table.snapshot.data["match"], table.snapshot.state.settings.players) == (result, NAMES)
        evening.table.shoot(1, evening.table.on_the_line(90), 0j, TWENTY_MM_S)
        camera.catch_up()
        state = table.session.match.state
        assert (state.status, state.play.points, names_in(state)) == ("playing", (60, 60), ((), ()))


def test_a_match_starts_with_the_first_two_shots_in_turn_on_an_empty_board(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    with table_for(evening, tmp_path) as table:
        camera = Camera(table, evening)
        for _ in range(4):
            evening.sink_twenties(1)
        camera.catch_up()
        assert table.session.match.state.status == "practice"
        evening.table.shoot(1, evening.table.on_the_line(90), 0j, TWENTY_MM_S)
        camera.catch_up()
        state = table.session.match.state
        assert (state.status, state.play.points) == ("playing", (20, 20))


def test_shots_among_left_over_discs_start_no_match(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.table.lay(0, 150)
    evening.table.lay(1, -150)
    for side in 0, 1, 0:
        evening.table.shoot(side, evening.table.on_the_line(270 + 180 * side + 10), 0j, 500)
    assert served(evening, tmp_path) == []


def test_names_keep_their_colours_and_corrections_their_shots_when_practice_becomes_a_match(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    with table_for(evening, tmp_path) as table:
        camera = Camera(table, evening)
        table.new_match(players=NAMES, colours=[{"name": name, "rgb": rgb} for name, rgb in (LOOKS[1], LOOKS[0])])
        table.practise()
        evening.sink_twenties(1)
        camera.catch_up()
        table.correct({"type": "correct_shot", "shot": 1, "foul": "other"})
        evening.table.shoot(1, evening.table.on_the_line(90), 0j, TWENTY_MM_S)
        camera.catch_up()
        state = table.session.match.state
        assert (state.status, names_in(state), state.teams[0].colour) == ("playing", NAMES, "blue")
        assert state.play.points == (20, 0)


def test_a_round_that_somebody_has_scored_by_hand_is_no_warm_up(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    with table_for(evening, tmp_path) as table:
        camera = Camera(table, evening)
        started = table.new_match().data["match"]["id"]
        evening.sink_twenties(4)
        camera.catch_up()
        table.correct({"type": "totals", "points": [45, 40]})
        evening.match(rounds=1)
        camera.catch_up()
        assert (table.session.match.state.id, table.session.match.state.status) == (started, "finished")


def test_a_match_that_new_players_shots_would_finish_is_left_abandoned(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.match(rounds=1)
    evening.sink_twenties(6)
    evening.rest(90)
    evening.warm_up_alone()
    evening.match(rounds=1)
    first, second = (state for state in served(evening, tmp_path) if state.status != "practice")
    assert (first.status, len(times_in(first)), owners(second, evening)) == ("abandoned", 22, [1] * 16)


def test_a_long_warm_up_in_turn_is_set_aside_by_the_time_of_the_result(tmp_path):
    evening = mixed_night("crokinole", 40004)  # nine shots, which the referee takes for the first of two rounds
    states = [state for state in served(evening, tmp_path) if state.status != "practice"]
    assert [set(owners(state, evening)) for state in states] == [{0}, {1}, {2}]


def test_a_last_round_that_is_cleared_unfinished_abandons_its_match_live_as_in_a_recording(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.warm_up_alone()
    evening.match(rounds=1)
    evening.flick_about([(0, 270), (1, 90)] * 3)
    said = []
    with table_for(evening, tmp_path) as table:
        table.subscribe_to_events(lambda announcement: said.append(announcement.name))
        Camera(table, evening).catch_up()
        live = table.session.match.state
    for state in live, *states_in(evening):
        assert (state.status, state.winner) == ("abandoned", None)
        assert [(len(played.shots), played.complete) for played in state.rounds] == [(16, True), (6, False)]
    assert [name for name in said if name.startswith("match_")][-1:] == ["match_abandoned"]
    assert not {"match_won", "match_drawn"} & set(said)


def test_players_with_fewer_discs_than_the_rules_say_still_finish_their_match(tmp_path):
    evening = Evening("crokinole", 2, NO_NOISE)
    evening.rules = replace(evening.rules, discs_singles=6)
    evening.match()
    assert [(state.status, len(times_in(state))) for state in served(evening, tmp_path)] == [("finished", 24)]


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(50007, id="the referee missed its first shot after a warm-up"),
        pytest.param(54033, id="it ends among the shots that are ruled again"),
    ],
)
def test_a_live_match_has_its_own_shots_and_no_other_when(seed, tmp_path):
    evening = club_night("crokinole", seed)
    states = [state for state in served(evening, tmp_path) if state.status != "practice"]
    assert [owners(state, evening) for state in states] == [[0] * 32, [1] * 32, [2] * 22, [3] * 32]


def test_a_carrom_match_starts_though_its_warm_up_gave_the_sides_the_wrong_colours(tmp_path):
    evening = part_of(mixed_night("carrom", 53001), 0, 63)  # a warm-up, and six strokes
    assert [owners(state, evening) for state in served(evening, tmp_path)] == [[0] * 6]
