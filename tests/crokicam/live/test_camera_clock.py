"""Rounds that are entered wholly by hand while the camera's video is on its way."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.games import CARROM
from crokicam.live.camera_clock import CameraClock
from crokicam.match import Match
from tests.crokicam.match.playing import totals
from tests.crokicam.match.test_one_record import camera, short, story, tap


def delay(match, delay_s, waited_s=0.0):
    """Shows the match a prompt frame, and then one that arrives just now, that much late."""
    now_s = time.time()
    clock = CameraClock(iter([now_s - 9000, now_s]).__next__)
    clock.follow(match, 0.0, 0.0)
    clock.follow(match, 9000 - delay_s, waited_s)


@pytest.mark.parametrize("taps", [0, 2, 4])
def test_shots_filmed_before_a_round_was_typed_are_of_that_round(taps):
    match = short()
    for _ in range(taps):
        tap(match)
    totals(match, (20, 30))
    delay(match, 600, waited_s=600)
    assert match.camera_state.play.id == 1
    for points in 15, 20, 5, 10, 15:
        camera(match, points)
    assert story(match) == [([0, 1, 0, 1], (20, 30), True), ([1], (0, 15), False)]


def test_they_are_so_when_no_disc_was_left_on_the_board_to_show_it():
    camera(match := short(), 20)
    totals(match, (25, 30))
    delay(match, 20)
    for points in 20, 5, 10:
        camera(match, points)
    assert story(match) == [([0, 1, 0, 1], (25, 30), True)]


def test_a_camera_that_is_two_rounds_behind_reports_each_in_its_place():
    match = totals(totals(short(), (20, 30)), (10, 10))
    delay(match, 600, waited_s=600)
    for points in 15, 20, 5, 10, 5, 5, 5, 5:
        camera(match, points)
    assert story(match) == [([0, 1, 0, 1], (20, 30), True), ([1, 0, 1, 0], (10, 10), True)]


def test_shots_filmed_after_a_round_was_typed_are_of_the_next():
    match = totals(short(), (20, 30))
    delay(match, 600, waited_s=600)
    delay(match, 0)
    camera(match, 15)
    assert story(match) == [([], (20, 30), True), ([1], (0, 15), False)]


def test_a_computer_that_has_slept_does_not_take_its_camera_to_be_hours_behind():
    match = totals(short(), (20, 30))
    now_s = time.time()
    clock = CameraClock(iter([now_s - 7200, now_s + 60]).__next__)
    clock.follow(match, 0.0, 0.0)
    clock.follow(match, 0.1, 0.0)
    assert match.lag is None


POCKETED = st.sampled_from([[], [], ["white"], ["black"], ["queen"], ["white", "black"]])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(POCKETED, max_size=7), st.lists(st.booleans(), max_size=14), st.booleans())
def test_carrom_strokes_count_once_however_taps_and_the_camera_interleave(strokes, turns, is_typed):
    prompt, late = (Match.start(CARROM.match, "casual") for _ in range(2))
    reports = []
    for at, pocketed in enumerate(strokes):
        reports.append({"type": "stroke", "team": prompt.state.play.turn, "time_s": at, "pocketed": pocketed})
        prompt.add(reports[-1])
    reported = tapped = 0
    for is_tap in turns:
        if is_tap and (at := max(reported, tapped)) < len(reports):
            late.enter({"type": "stroke", "pocketed": strokes[at]})
            tapped = at + 1
        elif reported < len(reports):
            late.add(reports[reported])
            reported += 1
    if is_typed:
        totals(late, (4, 0))
        delay(late, 600, waited_s=600)
    for report in reports[reported:]:
        late.add(report)
    if is_typed:
        totals(prompt, (4, 0))
    assert (story(late), late.state.questions) == (story(prompt), ())
    assert [each.left for each in late.state.rounds] == [each.left for each in prompt.state.rounds]
