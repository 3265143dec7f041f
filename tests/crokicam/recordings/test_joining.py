"""When one watcher may take over from another."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from crokicam.errors import CrokicamError
from crokicam.recordings.joining import Strand
from crokicam.recordings.moments import Moment
from crokicam.watch import ObserverStatus
from tests.crokicam.watch.refereeing import scene
from vision.observation import Gap, Observation, RestingBoard, RestingPiece

DISC = RestingPiece((50.0, 80.0), 15.9, (36, 80, 185), "blue", logit=5)
HANDS = ObserverStatus.HANDS
QUARTER_TURN = np.array([(0, -1, 0), (1, 0, 0), (0, 0, 1)])


def strand(
    pieces=(DISC,), earlier=(), read_s=(0.0, 4.0, 9.0), now_s=10.0, status=HANDS, is_turned=False, gaps=(), tints=()
):
    """A watcher that has read these pieces twice, and any `earlier` ones before. It reads them again two seconds on."""
    calibration = scene().calibration()
    if is_turned:
        camera = replace(calibration.camera, homography=calibration.camera.homography @ QUARTER_TURN)
        calibration = replace(calibration, camera=camera)
    boards = [RestingBoard(-1.0, ()), RestingBoard(read_s[0], tuple(earlier))]
    boards += [RestingBoard(time_s, tuple(pieces)) for time_s in (*read_s[1:], now_s + 2)]
    *past, coming = (Observation(calibration.layout, *pair, gaps=gaps) for pair in pairwise(boards))
    told = (now_s, tuple(past)), (now_s + 2, (coming,))
    return Strand(Moment(time_s, status, "", calibration, tints, seen, (), None) for time_s, seen in told)


def takes_over(later, **earlier_as):
    earlier = strand(**earlier_as)
    assert next(earlier.until(math.inf))
    return later.take_over(earlier)


def test_the_later_watcher_carries_on_from_the_earlier_ones_last_reading():
    in_ditch, unlikely = replace(DISC, mm=(0, 350), place="ditch"), replace(DISC, mm=(0, 100), logit=-1)
    later = strand([replace(DISC, mm=(50.3, 80.0)), in_ditch, unlikely], read_s=(0.0, 4.0, 9.1))
    assert takes_over(later)
    (moment,) = later.until(20)
    assert [(seen.before.time_s, seen.after.time_s) for seen in moment.observations] == [(9.0, 12.0)]


@pytest.mark.parametrize(
    "difference",
    [
        {"pieces": []},
        {"pieces": [DISC, replace(DISC, mm=(0, 100))]},
        {"pieces": [replace(DISC, mm=(53.0, 80.0))]},
        {"pieces": [replace(DISC, label="white")]},
        {"pieces": [replace(DISC, is_hidden=True)]},
        {"read_s": (0.0, 4.0, 8.9)},
        {"read_s": (0.0, 4.0, 9.5)},
        {"gaps": (Gap(0.0, 8.8),)},
        {"status": ObserverStatus.AT_REST},
        {"is_turned": True},
    ],
    ids=str,
)
def test_a_watcher_that_sees_the_board_differently_does_not_take_over(difference):
    assert not takes_over(strand(**difference))


@pytest.mark.parametrize("status", [ObserverStatus.SHOT, ObserverStatus.NO_BOARD])
def test_none_takes_over_during_a_shot_or_with_the_board_out_of_sight(status):
    assert not takes_over(strand(status=status), status=status)


def test_a_watcher_takes_over_only_when_it_has_learnt_the_colours_in_play():
    knocked_off = [replace(DISC, mm=(0, 100), label="black")]
    assert not takes_over(strand(), earlier=knocked_off)
    assert takes_over(strand(earlier=knocked_off), earlier=knocked_off)


@pytest.mark.parametrize(
    ("pieces", "now_s", "does"), [([DISC], 20.0, False), ([DISC], 40.0, True), ([], 11.0, False), ([], 20.0, True)]
)
def test_in_a_break_it_need_not_have_seen_any_play(pieces, now_s, does):
    later = strand(pieces, read_s=(now_s - 1, now_s - 0.5), now_s=now_s)
    assert takes_over(later, pieces=pieces, now_s=now_s) == does


def test_it_must_also_have_learnt_each_look_of_a_piece_that_is_nearly_the_boards_colour():
    in_glare, in_shade, black = (22, -7, 1), (8, -7, -7), (-55, -3, -35)
    assert not takes_over(strand(tints=[in_glare]), tints=[in_glare, in_shade])
    assert takes_over(strand(tints=[(9, -6, -7)]), tints=[in_shade, black])
    assert not takes_over(strand([], now_s=20.0), pieces=[], now_s=20.0, tints=[in_shade])


def test_a_watcher_that_cannot_begin_leaves_the_earlier_to_go_on():
    def unreadable():
        raise CrokicamError("bad_option", "It has no frame from there on.")
        yield

    assert not takes_over(Strand(unreadable()))
