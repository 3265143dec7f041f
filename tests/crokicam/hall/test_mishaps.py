"""What goes wrong on a club night, and what the organiser is offered."""

import time
from dataclasses import replace
from datetime import date

import pytest

from crokicam.errors import CrokicamError
from crokicam.games.hall import RoundScore
from crokicam.hall import drawing
from crokicam.hall.changes import Begin
from crokicam.hall.hall import Hall
from crokicam.hall.results import CardEntry, RoundsEntry
from crokicam.hall.results_page import results_page
from tests.crokicam.hall.evening import KNOCKOUT, POOL, SWISS, plan, restore_version_1

WON, TIED, LOST = (RoundScore(awarded=awarded, twenties=(2, 1)) for awarded in ((2, 0), (1, 1), (0, 2)))
TWO_POOLS = POOL | {"pools": 2}


def beat(evening, winner, loser, points):
    game = evening.game_between(winner, loser)
    evening.rule(game, points if game.names[0] == winner else points[::-1])


def save_rounds(evening, game, rounds):
    for number, played in enumerate(rounds, 1):
        evening.hall.score_round(game.board, game.id, number, played)


def test_a_pools_winner_meets_the_other_pools_runner_up(evening):
    evening.begin(8, 4, TWO_POOLS, KNOCKOUT | {"top": 4})
    evening.play_stage()
    # Pool A now has the better winner and the worse runner-up, who would be the first and fourth seeds.
    beat(evening, "Ann", "Di", (8, 0))
    evening.call_next()
    assert evening.pairings == ["Ann v Cy", "Bob v Di"]


@pytest.mark.parametrize(
    ("stage", "points"),
    [
        (KNOCKOUT | {"length": "race-to-9"}, (9, 9)),
        (KNOCKOUT | {"minutes": 10}, (3, 3)),
        (KNOCKOUT | {"length": "4-rounds", "minutes": 8}, (4, 4)),
        (KNOCKOUT | {"length": "best-of-3", "minutes": 30}, (1, 1)),
    ],
)
def test_a_level_knockout_game_says_to_play_on_or_takes_a_shoot_outs_winner(evening, stage, points):
    evening.begin(2, 1, stage)
    (game,) = evening.games
    with pytest.raises(CrokicamError, match=r"Play on.*or hold a shoot-out"):
        evening.report(game, points)
    evening.hall.report(1, game.id, "one", CardEntry(points=points, shoot_out=1))
    assert (evening.view.champion, evening.games[0].result.points) == ("Bob", points)


def test_a_knockout_that_is_level_at_time_is_sent_by_round_with_its_shoot_out(evening):
    evening.begin(2, 1, KNOCKOUT | {"minutes": 10})
    save_rounds(evening, evening.games[0], [WON, LOST])
    assert evening.games[0].needs_shoot_out
    entry = RoundsEntry(kind="rounds", rounds=(WON, LOST), time_up=True, shoot_out=0)
    evening.hall.report(1, evening.games[0].id, "one", entry)
    assert evening.view.champion == "Ann"


@pytest.mark.parametrize(("stage", "points"), [(KNOCKOUT, (5, 1)), (POOL, (4, 4))])
def test_a_shoot_out_cannot_overturn_a_game_that_needs_none(evening, stage, points):
    evening.begin(2, 1, stage)
    with pytest.raises(CrokicamError, match="only a knockout game that is level"):
        evening.hall.report(1, evening.games[0].id, "one", CardEntry(points=points, shoot_out=1))


def test_a_dead_tie_for_the_last_place_in_a_pool_says_who_would_go_out(evening):
    evening.begin(3, 1, POOL, KNOCKOUT | {"top": 2})
    evening.play_stage()
    beat(evening, "Bob", "Cy", (4, 4))
    (tie,) = evening.view.next.ties
    assert tie.text.startswith("Bob and Cy are level on everything, for the last place. Cy would go out")
    assert evening.change("next", after=evening.view.next.after, preview=True).notes == (tie.text,)
    evening.change("shoot_out", stage=0, scores={2: 4, 3: 6})
    assert evening.call_next().notes == ()
    assert evening.pairings == ["Ann v Cy"]


def test_a_dead_tie_between_pools_is_decided_by_a_shoot_out_that_both_took_part_in(evening):
    evening.begin(6, 2, TWO_POOLS, KNOCKOUT | {"top": 3})
    evening.play_stage()
    (tie,) = evening.view.next.ties
    assert "Di and Cy are level on everything, for the last place. Cy would go out" in tie.text
    evening.change("shoot_out", stage=0, scores={4: 5})
    assert evening.view.next.ties
    evening.change("shoot_out", stage=0, scores={3: 6})
    assert (evening.view.next.ties, drawing.qualifiers(evening.hall.current, 1)) == ((), [[1, 2, 3]])


def test_rounds_that_were_saved_and_never_sent_can_be_accepted_after_the_next_call(evening):
    evening.begin(4, 2, POOL)
    game = evening.games[0]
    save_rounds(evening, game, [WON, WON, TIED, LOST])
    assert "Board 1 has saved 5-3, with 20s 8-4, and not sent it." in evening.call_next().notes[1]
    unsent = evening.game_between(*game.names).unsent
    evening.rule(game, unsent.points)
    assert evening.game_between(*game.names).result == unsent
    assert (unsent.twenties, len(unsent.rounds)) == ((8, 4), 4)


def test_someone_who_leaves_without_pressing_send_keeps_the_game_that_they_played(evening):
    evening.begin(2, 1, POOL)
    save_rounds(evening, evening.games[0], [WON, WON, TIED, LOST])
    evening.change("withdraw", entrant=1)
    assert evening.table() == {"Ann": 5, "Bob": 3}


def test_a_phones_result_is_shown_before_the_organiser_replaces_it_and_keeps_its_20s_if_they_agree(evening):
    evening.begin(4, 2, POOL)
    game = evening.games[0]
    evening.report(game, (6, 2), twenties=(9, 7))
    assert evening.rule(game, (2, 6), preview=True).notes[0].startswith("The table has sent 6-2, with 20s 9-7")
    assert evening.rule(game, (6, 2)).notes == ()
    assert evening.games[0].result.twenties == (9, 7)


def test_with_changing_partners_someone_who_is_sitting_out_takes_the_leavers_seat(evening):
    evening.begin(5, 1, SWISS, teams="changing")
    (game,), (resting,) = evening.games, evening.hall.current.sitting.byes
    (leaver, partner), opponents = game.sides
    save_rounds(evening, game, [WON])
    assert "takes their seat at board 1" in evening.change("withdraw", entrant=leaver).notes[1]
    assert (evening.games[0].sides, evening.games[0].status) == (((resting, partner), opponents), "called")
    evening.undo()
    assert evening.games[0].sides == game.sides


def test_with_changing_partners_and_no_substitute_the_other_three_sit_the_game_out(evening):
    evening.begin(8, 2, SWISS | {"rounds": 2}, teams="changing")
    evening.play()
    evening.call_next()
    first, (left, other) = evening.table(), evening.games
    evening.report(other, (4, 4))
    leaver, *rest = left.sides[0] + left.sides[1]
    evening.change("withdraw", entrant=leaver)
    names = [evening.hall.current.name_of([each]) for each in rest]
    assert [evening.table()[name] for name in names] == [2 * first[name] for name in names]
    assert evening.view.is_over


def test_with_changing_partners_the_best_who_went_out_stands_in_for_the_rest_of_the_knockout(evening):
    evening.begin(9, 2, SWISS, KNOCKOUT | {"top": 8}, teams="changing")
    evening.play_stage()
    evening.call_next()
    (ninth,) = set(range(1, 10)) - evening.hall.current.stage.entrants
    (leaver, partner), _ = evening.games[0].sides
    for game in evening.games:
        evening.report(game, (5, 1))
    evening.change("withdraw", entrant=leaver)
    evening.call_next()
    assert evening.games[0].sides[0] == (ninth, partner)


def test_replacing_a_running_event_and_resetting_its_clock_are_said_first(evening):
    evening.begin(2, 1, POOL, name="March")
    assert evening.hall.begin(Begin(**plan(2, 1, POOL)), preview=True).replaces.startswith("March is still being")
    evening.change("clock", action="add_minute")
    assert evening.change("clock", action="reset", preview=True).notes[0].startswith("The clock has 9:00 left")
    evening.play()
    assert evening.hall.begin(Begin(**plan(2, 1, POOL)), preview=True).replaces is None


@pytest.mark.parametrize("leaver", range(1, 7))
def test_swiss_of_six_over_five_rotations_has_no_rematch_when_one_leaves_after_the_second(evening, leaver):
    evening.begin(6, 3, SWISS | {"rounds": 5})
    assert evening.pairings == ["Ann v Di", "Bob v Ed", "Cy v Flo"]
    evening.play()
    evening.call_next()
    evening.play()
    evening.change("withdraw", entrant=leaver)
    evening.play_stage()
    assert len({frozenset(each.entrants) for each in evening.hall.current.stage.fixtures.values()}) == 12


def test_a_late_arrivals_cost_is_said_first_with_the_choice_of_fewer_games(evening):
    evening.begin(12, 5, TWO_POOLS)
    for _ in range(3):
        evening.play()
        evening.call_next()
    evening.play()
    whole = evening.change("enter", names="Oz", preview=True)
    assert whole.notes[:2] == ("Oz joins Pool A, and plays 6 games.", "It takes 4 more rotations, about 40 min.")
    (briefer,) = whole.alternatives
    assert briefer.label == "Only 3 games for them: it takes 1 more rotation, about 10 min"
    evening.change("enter", names="Oz", **briefer.fields)
    evening.play_stage()
    games = {row.name: row.games for group in evening.view.stages[0].groups for row in group.standings}
    assert (len(evening.view.stages[0].sittings), games.pop("Oz"), min(games.values())) == (7, 3, 5)


def test_forty_on_two_boards_are_told_who_gets_no_game_and_offered_more_rotations(evening):
    body = plan(0, 2, SWISS | {"rounds": 6, "minutes": 8}) | {"names": "\n".join(f"P {n}" for n in range(40))}
    cost = evening.hall.begin(Begin(**body), preview=True)
    assert cost.notes[1:] == ("16 get no game at all, in about 1 h.", "For all to play at once, it takes 20 boards.")
    assert cost.alternatives[1].label == "2 games each, 20 rotations, about 3 h 20 min"
    assert "Each plays 2 games" in evening.hall.begin(Begin(**body | cost.alternatives[1].fields)).notes[1]


def test_an_event_bears_the_day_on_the_organisers_calendar(evening):
    evening.begin(2, 1, POOL, day="2026-03-05")
    assert "2026-03-05" in results_page(evening.view)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a program's time zone")
def test_an_evening_in_vancouver_that_was_stored_with_no_day_bears_the_local_one(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, Hall(restore_version_1(tmp_path / "hall")) as hall:
        patch.setenv("TZ", "PST8")
        time.tzset()
        day = replace(hall.current, started="2026-03-06T03:30:00Z").day
    time.tzset()
    assert day == date(2026, 3, 5)


def test_the_clock_keeps_its_time_when_the_computers_jumps(evening, monkeypatch):
    evening.begin(2, 1, POOL)
    monkeypatch.setattr(time, "monotonic", lambda: 1000.0)
    evening.change("clock", action="start")
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    monkeypatch.setattr(time, "monotonic", lambda: 1030.0)
    evening.change("clock", action="pause")
    assert evening.hall.current.clock.left_s == pytest.approx(450)
