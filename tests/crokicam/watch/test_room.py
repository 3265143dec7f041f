"""Bumps, light, cuts, lost frames and restarts."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.sources.pictures import ArrayFrame
from crokicam.watch import ObserverStatus, Watcher
from tests.crokicam.watch.refereeing import (
    BLUE,
    BOARD,
    SOUTH,
    TO_THE_FIFTEEN,
    VIEW,
    WHITE,
    Watch,
    scene,
    table_with,
    told,
)
from tests.scenes.shapes import heading

BUMPED = replace(VIEW, aim_mm=(7, -5), roll_degrees=1.5)
ROWS, COLUMNS = np.mgrid[: VIEW.size_px[1], : VIEW.size_px[0]].astype(np.float32)


def opened():
    """A round with a white disc in the 15."""
    table, watch = table_with(), Watch()
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    watch.catch_up(table)
    table.wait(0.3)
    return table, watch


def answer(table):
    """Blue nudges the white disc."""
    table.flick(BLUE, SOUTH, speed_mm_s=660)
    return [(0, None, (15, 0)), (1, None, table.points())]


def altered(frames, change):
    return (replace(frame, pixels=change(frame.pixels, frame.time_s)) for frame in frames)


def test_round_goes_on_after_the_camera_is_bumped_and_the_lights_dim():
    table, watch = opened()
    first, expected = watch.referee.calibration, answer(table)
    frames = watch.frames(table, scene=scene(BOARD, BUMPED))
    state = watch.show(altered(frames, lambda image, _: cv2.convertScaleAbs(image, alpha=0.55)))
    assert told(state) == expected
    assert watch.referee.calibration is not first
    assert not state.questions


@pytest.mark.parametrize("turns_a_second", [0, 2], ids=["bumped in mid-shot", "shaking throughout"])
def test_shot_is_ruled_on_while_the_camera_moves(turns_a_second):
    table, watch = opened()
    expected, bump_s = answer(table), table.flicks_s[1] + 0.2

    def moved(image, time_s):
        shift = 3 * np.exp(2j * np.pi * turns_a_second * time_s) if turns_a_second or time_s > bump_s else 0j
        return cv2.warpAffine(image, np.array([[1, 0, shift.real], [0, 1, shift.imag]]), VIEW.size_px)

    state = watch.show(altered(watch.frames(table), moved))
    assert told(state) == expected
    assert not state.questions


def test_shaking_camera_invents_no_shot_as_the_recording_ends():
    table, watch = opened()
    expected = answer(table)
    table.wait(0.65)

    def shaken(image, time_s):
        shift = 1.5 * np.exp(2j * np.pi * 7 * time_s)
        return cv2.warpAffine(image, np.array([[1, 0, shift.real], [0, 1, shift.imag]]), VIEW.size_px)

    watch.show(altered(watch.frames(table), shaken))
    for event in watch.referee.finish(lambda: watch.match.state):
        watch.match.add(event)
    last = watch.referee.records().shown[-1].observation
    assert told(watch.match.state) == expected
    assert all(min(math.dist(a.mm, b.mm) for b in last.before.pieces) < 0.5 for a in last.after.pieces)


def deep_shadow(time_s):
    """An onlooker's, which takes away 40% of the light, and crosses the board as the shot runs."""
    return 1 - 0.4 * np.clip(0.5 + (130 - np.hypot(COLUMNS - 150 * (time_s - 2), 0.6 * (ROWS - 300))) / 30, 0, 1)


def rolling_bands(time_s):
    return 1 + 0.12 * np.sin(2 * np.pi * (ROWS / 120 + 3 * time_s))


@pytest.mark.parametrize("light", [deep_shadow, rolling_bands])
def test_light_that_moves_over_the_board_is_no_hand(light):
    table, watch = opened()
    expected = answer(table)
    frames = altered(watch.frames(table), lambda im, t: cv2.multiply(im, cv2.merge([light(t)] * 3), dtype=cv2.CV_8U))
    assert (told(state := watch.show(frames)), state.questions) == (expected, ())
    assert all(cover.area.gap_mm((0, 0)) > 100 for cover in watch.referee.records().shown[-1].observation.covers)


def test_question_that_arises_at_the_next_shot_has_the_frame_from_before_that_shot():
    table, watch = opened()
    table.take(table.bodies[0], SOUTH, to_ditch=False)
    table.flick(BLUE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    frames = []
    for frame in watch.frames(table):
        for event in watch.referee.watch(frame, lambda: watch.match.state):
            watch.match.add(event)
            frames += [watch.referee.frame_at(question.time_s) for question in getattr(event, "questions", ())]
    (frame,) = frames
    assert table.flicks_s[0] + 1 < frame.time_s < table.flicks_s[1]


def test_drifting_exposure_is_no_motion():
    table, watch = opened()
    expected = answer(table)
    frames = altered(watch.frames(table), lambda im, t: cv2.convertScaleAbs(im, alpha=0.85 + 0.15 * np.cos(4 * t - 8)))
    assert told(watch.show(frames)) == expected


def test_round_goes_on_after_a_cut_away_from_the_board():
    table, watch = opened()
    table.wait(0.3)
    watch.show(altered(watch.frames(table), lambda image, _: np.full_like(image, 90)))
    assert watch.referee.status == ObserverStatus.NO_BOARD
    assert "No crokinole board" in watch.referee.message
    table.wait(0.2)
    expected = answer(table)
    assert told(watch.catch_up(table)) == expected


def test_cut_to_a_later_round_ends_this_one_and_invents_no_shot():
    table, watch = table_with(), Watch()
    for degrees in (20, 60, 120, 200):
        table.lay(BLUE, 355 * heading(degrees), "ditch")
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    table.bodies.clear()
    table.lay(BLUE, (0, -150))
    table.wait(0.6)
    table.flick(WHITE, SOUTH, speed_mm_s=600)
    state = watch.catch_up(table)
    assert told(state) == [(0, None, (15, 0)), (0, None, table.points())]
    assert [played.complete for played in state.rounds] == [True, False]


def test_frames_lost_during_a_shot_raise_a_question():
    table, watch = opened()
    expected, frames = answer(table), list(watch.frames(table))
    at = next(index for index, frame in enumerate(frames) if frame.time_s > table.flicks_s[1] + 0.3)
    state = watch.show([*frames[:at], replace(frames[at + 4], dropped=4), *frames[at + 5 :]])
    assert told(state) == expected
    assert [asked.question.kind for asked in state.questions] == ["unseen"]


def test_stalled_recorder_gives_a_warning_with_its_time_and_the_lost_shot_a_question():
    table, watch = opened()
    expected, flick_s = answer(table), table.flicks_s[1]
    table.wait(0.3)
    state = watch.show(frame for frame in watch.frames(table) if not flick_s - 0.05 < frame.time_s < flick_s + 1.1)
    assert told(state) == expected
    assert [(warning.kind, round(warning.time_s - flick_s, 1)) for warning in state.warnings] == [("lost_frames", -0.1)]
    assert [asked.shot for asked in state.questions] == [2]


def test_light_that_flickers_by_adding_levels_is_no_motion():
    table, watch = opened()
    expected = answer(table)
    frames = altered(
        watch.frames(table), lambda image, t: cv2.add(image, (10 * np.sin(63 * t) + 15 * np.sin(3 * t),) * 3)
    )
    assert (told(state := watch.show(frames)), state.questions) == (expected, ())


def test_frames_shown_twice_change_nothing():
    table, watch = opened()
    expected = answer(table)
    twice = (ArrayFrame(frame.pixels, frame.time_s + lag) for frame in watch.frames(table) for lag in (0, 0.02))
    assert told(watch.show(twice)) == expected


def test_new_referee_takes_up_the_round_from_the_log():
    table, watch = opened()
    watch.referee = Watcher(CROKINOLE)
    expected = answer(table)
    state = watch.catch_up(table)
    assert told(state) == expected
    assert [disc.id for disc in state.play.discs] == [1, 2]


def test_correction_holds_until_its_disc_moves():
    table, watch = opened()
    watch.match.add({"type": "correct_disc", "disc": 1, "points": 10})
    table.flick(BLUE, SOUTH + 30, (200, 0), 500)
    assert watch.catch_up(table).play.points == (10, 0)


def test_shot_is_ruled_on_at_half_the_frame_rate():
    table, watch = table_with(), Watch()
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    assert told(watch.show(list(watch.frames(table))[::2])) == [(0, None, (15, 0))]


def test_recording_that_ends_as_the_discs_stop_still_has_its_shot():
    table, watch = table_with(), Watch()
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN, rest_s=0)
    assert not watch.catch_up(table).rounds
    for event in watch.referee.finish(lambda: watch.match.state):
        watch.match.add(event)
    assert told(watch.match.state) == [(0, None, (15, 0))]


def test_new_match_learns_its_colours_anew():
    table, watch = opened()
    watch.match = Match.start(watch.match.game, "tournament")
    watch.referee.new_match()
    table.sweep()
    table.flick(BLUE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    assert [team.colour for team in watch.catch_up(table).teams] == ["blue", None]


def test_patchy_noise_is_no_motion():
    """A codec smooths noise away in some blocks and keeps it in others."""
    table, watch = opened()
    expected, rng = answer(table), np.random.default_rng(0)

    def noisy(image, _):
        strength = cv2.resize(rng.choice([2.5, 9], (26, 26), p=[0.6, 0.4]), VIEW.size_px, interpolation=0)
        noise = cv2.resize(rng.normal(size=(260, 260, 3)), VIEW.size_px) * strength[..., None]
        return cv2.add(image, noise, dtype=cv2.CV_8U)

    assert told(watch.show(altered(watch.frames(table), noisy))) == expected


def test_two_dull_colours_already_in_play_are_two_sides():
    board = replace(BOARD, colours=((132, 92, 84), (100, 96, 92)))
    table = table_with((0, (140, 60)), (1, (0, -45)), board=board)
    table.flick(0, SOUTH, speed_mm_s=660)
    assert told(Watch(board=board).catch_up(table)) == [(0, None, table.points())]
