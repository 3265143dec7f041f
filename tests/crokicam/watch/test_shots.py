"""Single shots, watched and ruled on. The first side to shoot is team 0."""

from dataclasses import replace

import pytest

from tests.crokicam.watch.refereeing import (
    BLUE,
    BOARD,
    SOUTH,
    TO_THE_FIFTEEN,
    TO_THE_HOLE,
    WHITE,
    Watch,
    refereed,
    shots_of,
    table_with,
    told,
)
from tests.scenes.crokinole import pegs_of
from tests.scenes.hands import Cue
from tests.scenes.play import Table


def test_shot_is_timed_from_the_flick_and_ruled_on_within_half_a_second_of_rest():
    table, watch = table_with(), Watch()
    table.flick(BLUE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    ruled_s = next(frame.time_s for frame in watch.frames(table) if watch.show([frame]).rounds)
    state, seen = watch.match.state, watch.referee.last_shot
    assert told(state) == [(0, None, (15, 0))]
    assert state.teams[0].colour == "blue"
    assert shots_of(state)[0].time_s == pytest.approx(table.flicks_s[0], abs=0.1)
    assert ruled_s - table.flicks_s[0] - TO_THE_FIFTEEN / 900 < 0.5
    assert seen.trails[0].points[0][1:] == pytest.approx((0, -305), abs=4)
    assert seen.trails[0].points[-1][1:] == pytest.approx((0, -45), abs=4)
    assert not state.questions


def test_blurred_take_out_leaves_the_shot_disc_and_removes_the_target():
    table = table_with((BLUE, (0, -150)))
    table.flick(WHITE, SOUTH + 25, (0, -150), 2400)
    assert told(refereed(table, exposure_s=0.012)) == [(0, None, table.points())]
    assert table.points()[1] == 0


def test_missing_the_opposing_disc_is_a_foul():
    table = table_with((BLUE, (150, 0)))
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    state = refereed(table)
    assert told(state) == [(0, "no_contact", (0, 10))]
    assert [removal.disc.team for removal in state.play.to_remove] == [0]


def test_touch_that_barely_moves_the_opposing_disc_is_fair():
    table = table_with((BLUE, (0, -160)))
    table.flick(WHITE, SOUTH, speed_mm_s=455)
    assert 0.6 < table.bodies[0].mm[1] + 160 < 3
    assert told(refereed(table)) == [(0, None, table.points())]


def test_shot_that_skims_an_opposing_disc_at_speed_and_leaves_it_unmoved_is_a_foul():
    table = table_with((BLUE, (32.2, -160)))
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    state = Watch().catch_up(table)
    assert (told(state), state.questions) == ([(0, "no_contact", (0, 10))], ())


def test_shot_that_stops_against_an_opposing_disc_is_a_question():
    table = table_with((BLUE, (0, -160)))
    table.flick(WHITE, SOUTH, speed_mm_s=450)
    watch = Watch()
    state = watch.catch_up(table)
    assert told(state) == [(0, "no_contact", (0, 10))]
    watch.match.add({"type": "answer", "question": state.questions[0].id, "choice": 1})
    assert told(watch.match.state) == [(0, None, (5, 10))]


@pytest.mark.parametrize(("rules", "foul"), [("tournament", None), ("casual", "no_contact")])
def test_combination_through_an_own_disc_is_fair_only_in_a_tournament(rules, foul):
    table = table_with((WHITE, (0, -220)), (BLUE, (0, -160)))
    table.flick(WHITE, SOUTH, speed_mm_s=640)
    assert [shot.foul for shot in shots_of(refereed(table, rules))] == [foul]


def test_disc_that_bounces_back_and_hits_its_own_colour_is_the_one_that_is_out():
    table = table_with((BLUE, (100, 173)), (WHITE, (-200, 0)))
    shooter = table.flick(BLUE, SOUTH, (200, 0), 1800, rebound=0.6)
    assert shooter.caused_damage
    state = refereed(table)
    assert [(shot.damage, shot.foul) for shot in shots_of(state)] == [(True, None)]
    assert state.play.points == table.points(out=[shooter])[::-1]


def test_disc_that_bounces_back_and_touches_nothing_is_out_without_damage():
    table = table_with()
    shooter = table.flick(BLUE, SOUTH, (200, 0), 1500, rebound=0.5)
    assert shooter.has_left and table.points()[1]
    (shot,) = shots_of(refereed(table, "casual"))
    assert (shot.damage, shot.points) == (False, (0, 0))


def test_twenty_counts_though_it_is_snatched_at_once():
    table = table_with()
    table.take(table.flick(BLUE, SOUTH, speed_mm_s=TO_THE_HOLE, rest_s=0), SOUTH, to_ditch=False)
    table.wait(0.5)
    assert [shot.twenties for shot in shots_of(refereed(table))] == [(1, 0)]


def test_disc_that_runs_over_the_hole_is_no_twenty():
    table = table_with()
    table.flick(BLUE, SOUTH, speed_mm_s=900)
    assert told(refereed(table, "casual")) == [(0, None, (10, 0))]


def test_opposing_disc_knocked_into_the_hole_counts_for_its_owner():
    table = table_with((BLUE, (0, -60)))
    table.flick(WHITE, SOUTH, speed_mm_s=730)
    assert [shot.twenties for shot in shots_of(refereed(table))] == [(0, 1)]


def test_black_hole_is_no_disc_until_a_black_disc_drops_in():
    board = replace(BOARD, hole=(32, 30, 30), colours=((236, 234, 226), (32, 30, 30)))
    table = table_with(board=board)
    table.flick(1, SOUTH, speed_mm_s=TO_THE_HOLE)
    assert told(refereed(table)) == [(0, None, (20, 0))]


def test_disc_of_the_boards_own_colour_is_followed():
    table = table_with((BLUE, (0, -150)), board=replace(BOARD, colours=(BOARD.wood, BOARD.colours[1])))
    table.flick(0, SOUTH, speed_mm_s=600)
    assert told(refereed(table)) == [(0, None, table.points())]


def test_shot_with_a_cue_counts():
    table = table_with()
    table.flick(BLUE, SOUTH, speed_mm_s=TO_THE_FIFTEEN, hand=Cue((0, 0)))
    assert told(refereed(table)) == [(0, None, (15, 0))]


def test_feeble_flick_counts():
    table = table_with()
    table.flick(BLUE, SOUTH, speed_mm_s=400)
    assert told(refereed(table)) == [(0, "short_of_centre", (0, 0))]


@pytest.mark.parametrize("aside_mm", [2, 6])
def test_hard_shot_that_comes_straight_back_off_a_peg_is_a_shot(aside_mm):
    table = table_with()
    peg_mm = pegs_of(table.board)[0]
    table.flick(WHITE, 22.5, (peg_mm[0], peg_mm[1] + aside_mm), 3200)
    assert [(team, points) for team, _, points in told(refereed(table))] == [(0, (0, 0))]


@pytest.mark.parametrize("lead_frames", range(4))
def test_disc_is_seen_to_stand_before_its_flick_though_frames_that_repeat_are_left_out(lead_frames):
    table, watch = Table(BOARD, fps=30), Watch()
    table.wait(0.5 + lead_frames / 30)
    table.flick(BLUE, SOUTH, speed_mm_s=2500)
    frames = [frame for at, frame in enumerate(watch.frames(table)) if at % 2 or frame.time_s >= table.flicks_s[0]]
    *_, shot = (seen for frame in frames for seen in watch.referee.observe(frame))
    (disc,) = shot.before.pieces
    assert disc.still_s == pytest.approx(0.3, abs=0.11)
