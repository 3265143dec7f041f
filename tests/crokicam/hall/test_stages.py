from collections import Counter

import pytest

from crokicam.errors import CrokicamError
from crokicam.hall.changes import Begin
from crokicam.hall.viewing import Viewer
from tests.crokicam.hall.evening import KNOCKOUT, NAMES, POOL, SWISS, plan


def test_eleven_on_four_boards_each_play_ten_games_and_then_a_playoff(evening):
    outline = evening.begin(11, 4, POOL, KNOCKOUT | {"top": 4})
    assert outline.notes[:2] == (
        "11 players on 4 boards, with 3 sitting out at a time.",
        "Each plays 10 games, in about 2 h 20 min.",
    )
    evening.play_stage()
    assert evening.table() == {name: 60 - 4 * place for place, name in enumerate(NAMES[:11])}
    assert set(Counter(name for each in evening.view.stages[0].sittings for name in each.resting).values()) == {4}
    evening.call_next()
    assert evening.pairings == ["Ann v Di", "Bob v Cy"]
    evening.play_out()
    assert evening.view.champion == "Ann"


def test_pools_are_regrouped_by_rank_and_each_has_its_own_playoff(evening):
    regroup, playoffs = POOL | {"kind": "regroup", "pools": 2}, KNOCKOUT | {"top": 2, "each_pool": True}
    evening.begin(8, 4, POOL | {"pools": 2}, regroup, playoffs)
    evening.play_out()
    assert list(evening.table(0, 0)) == ["Ann", "Di", "Ed", "Hal"]
    assert [list(evening.table(1, group)) for group in (0, 1)] == [NAMES[:4], NAMES[4:8]]
    assert (evening.pairings, evening.view.champion) == (["Ann v Bob", "Ed v Flo"], "Ann")


def test_a_knockout_gives_byes_to_top_seeds_and_takes_turns_on_too_few_boards(evening):
    evening.begin(6, 1, KNOCKOUT)
    evening.play_out()
    played = [(each.title, " v ".join(each.fixtures[0].names)) for each in evening.view.stages[0].sittings]
    assert played == [
        ("Quarter-finals", "Di v Ed"),
        ("Quarter-finals", "Cy v Flo"),
        ("Semi-finals", "Ann v Di"),
        ("Semi-finals", "Bob v Cy"),
        ("Final", "Ann v Bob"),
    ]


def test_swiss_is_not_drawn_until_every_result_is_in(evening):
    evening.begin(8, 4, SWISS)
    evening.report(evening.games[0], (6, 2))
    with pytest.raises(CrokicamError, match="Still to come: Bob v Flo, Cy v Gus and Di v Hal"):
        evening.call_next()


def test_a_pool_goes_on_while_a_card_is_late_but_the_next_stage_waits_for_it(evening):
    evening.begin(3, 1, POOL, KNOCKOUT)
    (late,) = evening.games
    assert "no result yet" in evening.call_next().notes[0]
    for _ in range(2):
        evening.report(evening.games[0], (4, 4))
        if not evening.view.next.must_wait:
            evening.call_next()
    assert evening.view.next.must_wait
    evening.rule(late, (8, 0))
    assert not evening.view.next.must_wait


def test_a_second_tap_on_next_calls_nothing_more(evening):
    evening.begin(4, 2, POOL)
    after = evening.view.next.after
    evening.change("next", after=after)
    with pytest.raises(CrokicamError, match="already been called"):
        evening.change("next", after=after)


def test_the_odd_one_out_wins_the_bye_in_carrom_and_gets_their_average_in_crokinole(evening):
    evening.begin(5, 2, SWISS | {"length": "4-boards"}, game="carrom")
    evening.play()
    assert evening.table() == {"Ann": 2, "Bob": 2, "Ed": 2, "Cy": 0, "Di": 0}
    evening.begin(3, 1, SWISS)
    evening.play_stage()
    assert evening.table() == {"Ann": 18, "Bob": 12, "Cy": 6}


def test_partners_change_individuals_are_ranked_and_the_best_four_play_a_final(evening):
    evening.begin(9, 2, SWISS, KNOCKOUT | {"top": 4}, teams="changing")
    evening.play_stage()
    pairs = [side for each in evening.view.stages[0].sittings for game in each.fixtures for side in game.sides]
    assert len(set(map(frozenset, pairs))) == 12
    first, second, third, fourth, *_ = evening.table()
    evening.call_next()
    assert evening.pairings == [f"{first} & {fourth} v {second} & {third}"]


def test_fixed_pairs_play_by_the_doubles_rules(evening):
    evening.hall.begin(Begin(**plan(0, 1, POOL, teams="doubles") | {"names": "Ann & Bob\nCy and Di"}))
    assert evening.pairings == ["Ann & Bob v Cy & Di"]
    evening.report(evening.games[0], (4, 4), twenties=(48, 0))


def test_a_late_arrival_plays_everyone_in_the_pool_and_results_so_far_stand(evening):
    evening.begin(5, 2, POOL)
    evening.play()
    evening.call_next()
    evening.play()
    evening.change("enter", names="Flo")
    evening.play_stage()
    assert evening.table() == {name: 30 - 4 * place for place, name in enumerate(NAMES[:6])}


def test_an_arrival_before_play_begins_is_offered_a_new_draw(evening):
    evening.begin(5, 3, SWISS)
    assert "new draw for rotation 1 of 3" in evening.change("enter", names="Flo").redraw
    assert evening.pairings == ["Ann v Di", "Bob v Ed", "Cy v Flo"]


def test_someone_who_leaves_early_counts_for_nobody_and_later_forfeits_the_rest(evening):
    evening.begin(6, 3, POOL)
    evening.play()
    assert "played 1 of 5" in evening.change("withdraw", entrant=6).notes[0]
    for _ in range(3):
        evening.call_next()
        evening.play()
    evening.change("withdraw", entrant=1)
    evening.play_stage()
    games = [each for sitting in evening.view.stages[0].sittings for each in sitting.fixtures]
    (forfeit,) = [each for each in games if each.status == "forfeited"]
    assert forfeit.result.points[forfeit.names.index("Ann")] == 0
    assert "Flo" not in evening.table()
    assert sum(evening.table().values()) == 10 * 8


def test_a_withdrawn_leader_does_not_go_through_and_a_semi_finalists_opponent_walks_over(evening):
    evening.begin(5, 2, POOL, KNOCKOUT | {"top": 4})
    evening.play_stage()
    evening.change("withdraw", entrant=1)
    evening.call_next()
    assert evening.pairings == ["Bob v Ed", "Cy v Di"]
    evening.change("withdraw", entrant=2, redraw=False)
    evening.play()
    evening.call_next()
    assert evening.pairings == ["Ed v Cy"]


def test_someone_who_comes_back_plays_their_remaining_games(evening):
    evening.begin(4, 2, POOL)
    evening.play()
    evening.change("withdraw", entrant=4)
    evening.change("bring_back", entrant=4)
    evening.play_stage()
    assert evening.table() == {"Ann": 18, "Bob": 14, "Cy": 10, "Di": 6}


def test_losing_a_board_moves_later_games_off_it(evening):
    evening.begin(6, 3, POOL)
    evening.play()
    evening.change("configure", settings=evening.view.settings.but(boards=2))
    evening.play_stage()
    later = evening.view.stages[0].sittings[1:]
    assert {game.board for sitting in later for game in sitting.fixtures} == {1, 2}
    assert sum(evening.table().values()) == 15 * 8


def test_a_tie_for_first_has_no_champion_until_a_shoot_out(evening):
    evening.begin(2, 1, POOL)
    evening.report(evening.games[0], (4, 4))
    assert (evening.view.is_over, evening.view.champion) == (True, None)
    evening.change("shoot_out", stage=0, scores={1: 5, 2: 8})
    assert (evening.view.champion, evening.view.stages[0].groups[0].standings[0].decided_by) == ("Bob", "Shoot-out")


def test_a_player_is_told_where_to_go_or_why_not(evening):
    evening.begin(3, 1, POOL, KNOCKOUT | {"top": 2})
    cy, bob = (Viewer(evening.hall.current).player(entrant) for entrant in (3, 2))
    assert (cy.message, cy.next.sitting, bob.now.board) == ("You sit this one out.", "Rotation 2 of 3", 1)
    evening.play_stage()
    evening.call_next()
    assert Viewer(evening.hall.current).player(3).message == "You have no more games."
    evening.play()
    assert Viewer(evening.hall.current).player(1).message == "You are the champion!"
