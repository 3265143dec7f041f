"""Reading a drawn carrom board at rest, after a break has uncovered its bold centre."""

import cv2
import numpy as np
import pytest

from tests.scenes.carrom import Board, Scene, rosette
from tests.scenes.view import View
from vision.motion.backdrop import Backdrop
from vision.motion.overhead import Overhead
from vision.motion.resting import first_reading, next_reading
from vision.observation import RestingPiece, Track

WOOD, INK, BLACK = (150, 195, 225), (40, 40, 190), (35, 35, 35)


@pytest.fixture(scope="module")
def overhead():
    calibration = Scene(Board(), View(size_px=(800, 800), span_mm=880)).calibration()
    return Overhead(calibration)


def drawn(overhead, *circles):
    view = np.full((*overhead.surface.shape, 3), WOOD, np.uint8)
    for mm, radius_mm, colour in circles:
        centre = tuple(round(each) for each in overhead.plan.to_px(mm))
        cv2.circle(view, centre, round(radius_mm / overhead.mm_per_px), colour, cv2.FILLED)
    return view


def after_the_break(overhead, *circles, runs=(), changes=()):
    coins = [RestingPiece(coin.mm, 15.5, BLACK, "black", 5.0) for coin in rosette(Board())]
    view = drawn(overhead, *((coin.mm, 15.5, BLACK) for coin in coins))
    backdrop = Backdrop(overhead, 0, view, overhead.footprints((coin.mm, 15.5) for coin in coins))
    first = first_reading(overhead, 0, view, [*coins, *changes])
    return next_reading(backdrop.contrast(drawn(overhead, *circles)), 2, [], first, runs).board


def test_print_that_lay_under_the_rosette_is_no_hand_and_hides_no_coins(overhead):
    board = after_the_break(overhead, ((0, 0), 75, INK))
    assert not len(board.hidden.centres_mm)
    assert not any(piece.is_hidden for piece in board.pieces)


def test_hand_as_large_on_board_that_was_seen_bare_hides_it(overhead):
    assert after_the_break(overhead, ((200, 0), 75, INK)).hidden.gap_mm((200, 0)) < 0


def test_track_that_stays_on_the_uncovered_centre_circle_makes_no_coin_of_it(overhead):
    stayed = Track(tuple((0.1 * step, 0.0, 0.0) for step in range(8)), INK[::-1])
    (spot,) = after_the_break(overhead, ((0, 0), 15.5, INK), runs=[stayed]).pieces
    assert spot.logit < 0


@pytest.mark.parametrize(("x_mm", "count"), [(340, 1), (362, 0)])
def test_change_that_is_too_near_the_cushion_for_a_coin_is_none(overhead, x_mm, count):
    assert len(after_the_break(overhead, ((x_mm, 100), 15.5, BLACK)).pieces) == count


@pytest.mark.parametrize("was_there", [False, True])
def test_change_is_a_piece_if_a_track_ends_on_it_unless_it_was_there_before(overhead, was_there):
    run = Track(tuple((0.1 * step, 200.0, 20.0 * min(step - 5, 0)) for step in range(8)), BLACK)
    changes = [RestingPiece((200, 0), 15.5, BLACK, "", -1.5)] * was_there
    (spot,) = after_the_break(overhead, ((200, 0), 15.5, BLACK), runs=[run], changes=changes).pieces
    assert (spot.logit > 2) is not was_there


def test_a_place_is_bare_only_if_it_was_seen_so_and_nothing_has_come_near(overhead):
    backdrop = Backdrop(overhead, 0, drawn(overhead, ((0, 0), 15.5, BLACK)), overhead.footprints([((0, 0), 15.5)]))
    contrast = backdrop.contrast(drawn(overhead, ((200, 0), 15.5, BLACK)))
    places_mm = np.array([(0, 0), (200, 0), (225, 0), (100, 100)])
    assert contrast.is_bare(places_mm).tolist() == [False, False, False, True]
