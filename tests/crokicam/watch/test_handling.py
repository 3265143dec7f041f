"""What hands do between shots and during them."""

from dataclasses import replace

import numpy as np

from crokicam.watch import ObserverStatus
from tests.crokicam.watch.refereeing import (
    BLUE,
    BOARD,
    NORTH,
    SOUTH,
    TO_THE_FIFTEEN,
    WHITE,
    Watch,
    refereed,
    shots_of,
    table_with,
    told,
)
from tests.scenes.hands import Hand

TWO_EACH = {"preset": "casual", "discs_singles": 2}


def test_placing_aiming_pointing_and_carrying_are_not_shots():
    table = table_with((BLUE, (100, 150)))
    disc, hand = table.place(WHITE, SOUTH)
    table.wait(0.4, [hand])
    table.move(hand, disc.mm, (90, -291), 0.3, disc)
    table.wait(0.5)
    table.take(disc, SOUTH, to_ditch=False)
    table.point_at((0, 0), NORTH)
    table.take(table.bodies[0], NORTH)
    table.wait(0.5)
    assert not refereed(table).rounds


def test_disc_pushed_off_the_board_is_not_a_shot_even_if_it_bounces_back():
    table = table_with((BLUE, (0, -200)))
    table.bodies[0].velocity = np.array([0.0, -1000])
    table.run(rebound=0.6)
    table.wait(0.5)
    assert not refereed(table).rounds


def test_disc_under_a_hand_is_not_gone():
    table = table_with((BLUE, (0, -150)), (BLUE, (60, 200)))
    table.flick(WHITE, SOUTH, speed_mm_s=600)
    palm = Hand((50, 60), NORTH)
    table.moments[10:] = [(discs, (*hands, palm)) for discs, hands in table.moments[10:]]
    watch = Watch()
    watch.match.add({"type": "colours", "colours": [{"name": "white", "rgb": (236, 234, 226)}, None]})
    watch.match.add({"type": "add_disc", "team": 1, "mm": (60, 200)})
    assert told(watch.catch_up(table)) == [(0, None, table.points())]
    assert watch.referee.status == ObserverStatus.HANDS


def foul_then(tidy):
    """White misses a blue disc, and then blue shoots at where the white one stopped."""
    table = table_with((BLUE, (150, 60)))
    fouled = table.flick(WHITE, SOUTH, speed_mm_s=520)
    tidy(table, fouled)
    return refereed(table)


def test_fouled_disc_taken_to_the_ditch_stays_out():
    def tidy(table, fouled):
        table.take(fouled, SOUTH)
        table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN)

    state = foul_then(tidy)
    assert told(state) == [(0, "no_contact", (0, 10)), (1, None, (0, 25))]
    assert not any(shot.flags for shot in shots_of(state))


def test_fouled_disc_that_the_players_leave_is_back_in_play_and_flagged():
    state = foul_then(lambda table, fouled: table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN))
    assert told(state) == [(0, None, (10, 10)), (1, "no_contact", (10, 10))]
    assert shots_of(state)[0].flags == ("overruled",)


def test_next_shot_may_come_before_the_tidying_is_finished():
    def tidy(table, fouled):
        start, place = len(table.moments), fouled.mm.tolist()
        table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN)
        for step, (discs, hands) in enumerate(table.moments[start + 14 :]):
            # A hand reaches the disc just after the flick, and draws it off the board.
            y_mm = place[1] - 25 * abs(step - 8)
            held = [(replace(d, mm=(0, y_mm)) if list(d.mm) == place and step > 8 else d, v) for d, v in discs]
            table.moments[start + 14 + step] = (tuple(held), (*hands, Hand((0, y_mm - 14), SOUTH)))

    state = foul_then(tidy)
    assert told(state) == [(0, "no_contact", (0, 10)), (1, None, (0, 25))]


def test_legal_disc_that_the_players_take_off_is_out_and_flagged():
    table = table_with()
    table.take(table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN), SOUTH)
    table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN)
    state = refereed(table)
    assert told(state) == [(0, "other", (0, 0)), (1, None, (0, 15))]
    assert shots_of(state)[0].flags == ("overruled",)


def test_shot_out_of_turn_is_flagged_and_counts_for_its_colour():
    table = table_with()
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    table.flick(WHITE, NORTH, speed_mm_s=TO_THE_FIFTEEN)
    state = refereed(table)
    assert told(state) == [(0, None, (15, 0)), (0, None, (30, 0))]
    assert shots_of(state)[1].flags == ("out_of_turn",)


def test_flick_too_slight_to_be_seen_running_counts_once_the_other_side_plays():
    table, watch = table_with(), Watch()
    watch.match.add({"type": "colours", "colours": [{"name": "white", "rgb": BOARD.colours[0]}, None]})
    table.take(table.flick(WHITE, SOUTH, speed_mm_s=200, rest_s=0.6), SOUTH)
    assert not watch.catch_up(table).rounds
    table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN)
    state = watch.catch_up(table)
    assert told(state) == [(0, "short_of_centre", (0, 0)), (1, None, (0, 15))]
    assert abs(shots_of(state)[0].time_s - table.flicks_s[0]) < 0.5
    assert [asked.question.kind for asked in state.questions] == ["missed_shot"]


def test_disc_put_down_on_the_board_and_then_shot_is_one_shot():
    table = table_with()
    disc, hand = table.place(WHITE, SOUTH)
    table.move(hand, disc.mm, (0, -250), 0.1, disc)
    table.wait(0.6)
    table.take(disc, SOUTH, to_ditch=False)
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    assert told(refereed(table)) == [(0, None, (15, 0))]


def test_round_is_frozen_at_its_last_shot_and_an_idle_flick_does_not_reopen_it():
    table = table_with()
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    table.flick(BLUE, SOUTH, speed_mm_s=660)
    final = table.points()
    table.flick(WHITE, NORTH, speed_mm_s=400)
    table.sweep()
    table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN)
    state = refereed(table, {"preset": "casual", "discs_singles": 1})
    assert [(played.points, played.complete) for played in state.rounds] == [(final, True), ((0, 15), False)]
    assert [warning.kind for warning in state.warnings] == ["after_round"]


def test_board_cleared_early_ends_the_round_at_its_last_position_and_spoils_no_other():
    table = table_with((BLUE, (0, -150)))
    table.flick(WHITE, SOUTH, speed_mm_s=600)
    final = table.points()
    table.sweep()
    table.flick(BLUE, NORTH, speed_mm_s=TO_THE_FIFTEEN)
    state = refereed(table, TWO_EACH)
    assert [(played.points, played.complete) for played in state.rounds] == [(final, True), ((0, 15), False)]
    assert state.warnings[0].kind == "joined_late"
