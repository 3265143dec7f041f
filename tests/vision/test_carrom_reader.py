import math

import cv2
import numpy as np
import pytest

from tests.scenes.carrom import Board, Coin, Scene, rosette, scatter
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.stage import Light
from tests.scenes.view import View
from vision.carrom.printing import base_circle_colours, cover_without_print
from vision.carrom.reader import Reader
from vision.empty_board import with_empty_board

OVERHEAD = View(size_px=(800, 800), span_mm=880)
FEW = [Coin((-120, 160), "white"), Coin((150, -40), "white"), Coin((-60, -170), "black"), Coin((190, 150), "black")]


@pytest.fixture(scope="module")
def scene():
    return Scene(Board(), OVERHEAD)


def read(scene, coins, hands=()):
    return Reader(scene.calibration()).read(develop(scene.picture(coins, hands)))


def assert_reads(scene, coins, within_mm=3.0):
    detections = read(scene, coins)
    assert sorted(piece.kind for piece in detections.pieces) == sorted(coin.kind for coin in coins)
    for coin in coins:
        assert any(piece.kind == coin.kind and math.dist(piece.mm, coin.mm) < within_mm for piece in detections.pieces)
    return detections


@pytest.mark.parametrize("board", [Board(), Board(star_points=8), Board(print_left=0.3), Board(hand_drawn=True)])
def test_print_and_pockets_are_not_coins(board):
    assert_reads(Scene(board, OVERHEAD), [])


@pytest.mark.parametrize("lines_mm", [(238, 268), (246, 274)])
def test_bare_centre_circle_is_no_queen_wherever_the_base_circles_lie(lines_mm):
    scene = Scene(Board(base_lines_mm=lines_mm), OVERHEAD)
    assert not assert_reads(scene, FEW).doubts
    printed, _ = base_circle_colours(scene.picture(), OVERHEAD.camera(), scene.calibration())
    assert printed == pytest.approx(np.log((np.add(scene.board.red, 16) / np.add(scene.board.wood, 16))[::-1]), abs=0.2)


def test_a_lone_red_spot_at_the_centre_of_a_bare_board_is_only_asked_about(scene):
    detections = read(scene, [Coin((2, 0), "queen", (230, 40, 120))])
    assert (detections.pieces, [doubt.kind for doubt in detections.doubts]) == ((), ["unsure_disc"])


def test_a_red_spot_at_the_centre_in_the_prints_own_colour_is_never_counted_as_the_queen(scene):
    detections = read(scene, [*FEW, Coin((1, 0), "queen", scene.board.red)])
    assert "queen" not in [piece.kind for piece in detections.pieces]


def test_a_round_thing_half_under_the_frame_is_no_coin(scene):
    assert len(read(scene, [*FEW, Coin((100, -366), "black")]).pieces) == len(FEW)


def test_packed_rosette(scene):
    assert not assert_reads(scene, [*rosette(scene.board), Coin((40, -253), "striker")]).doubts


def test_scattered_coins_in_dim_warm_light_from_the_side():
    tilted = Scene(Board(), View((1100, 850), 1000, 35, 15, span_mm=1000), Light(tint=(0.5, 0.42, 0.3)))
    kinds = ["white"] * 7 + ["black"] * 7 + ["queen", "striker"]
    assert_reads(tilted, scatter(tilted.board, np.random.default_rng(1), kinds))


def test_coins_partly_hidden_by_the_near_frame():
    tilted = Scene(Board(), View((1100, 850), 1000, 45, span_mm=1000))
    assert_reads(tilted, [*FEW, Coin((-100, -354.5), "white"), Coin((120, -354.5), "black")], within_mm=5)


def test_queen_on_a_base_circle(scene):
    assert_reads(scene, [*FEW, Coin((253, 216), "queen")])


def test_queen_on_the_centre_circle_is_found_or_asked_about(scene):
    detections = read(scene, [*FEW, Coin((0, 0), "queen")])
    places = [piece.mm for piece in detections.pieces if piece.kind == "queen"] + [
        doubt.mm for doubt in detections.doubts
    ]
    assert any(math.hypot(*mm) < 5 for mm in places)


@pytest.mark.parametrize("rgb", [(240, 236, 225), (30, 30, 30), (200, 40, 45), (50, 170, 90)])
def test_two_strikers_of_any_colour(scene, rgb):
    assert_reads(scene, [*FEW, Coin((0, -300), "striker", rgb), Coin((-180, 20), "striker")])


@pytest.mark.parametrize("pattern", ["lattice", "star"])
def test_striker_with_a_bold_pattern_is_not_print(scene, pattern):
    striker = Coin((-150, 30), "striker", (225, 215, 190))
    image, mask = develop(scene.picture([*FEW, striker])), np.zeros((800, 800), np.uint8)
    (x, y), radius_px = OVERHEAD.to_px(striker.mm, 8), 17.5
    if pattern == "lattice":
        down, across = np.indices(mask.shape)
        mask[(np.hypot(across - x, down - y) < radius_px) & ((down % 7 < 3) | (across % 7 < 3))] = 1
    else:
        tips = complex(x, y) + radius_px * np.exp(2j * np.pi * np.arange(8) * 3 / 8)
        cv2.polylines(mask, [np.column_stack([tips.real, tips.imag]).round().astype(np.int32)], True, 1, 2)
    image[mask > 0] = (30, 50, 15) if pattern == "lattice" else (30, 30, 180)
    pieces = Reader(scene.calibration()).read(cv2.GaussianBlur(image, (0, 0), 0.6)).pieces
    assert [piece.kind for piece in pieces if math.dist(piece.mm, striker.mm) < 5] == ["striker"]


def test_black_coin_with_a_green_cast_is_no_striker(scene):
    assert_reads(scene, [*FEW, Coin((-180, 20), "black", (26, 40, 28))])


def test_striker_twice_a_coins_width():
    assert_reads(Scene(Board(striker_mm=33, striker=(245, 245, 245)), OVERHEAD), [*FEW, Coin((0, 310), "striker")])


def test_dark_brown_coins_are_black_and_old_wooden_ones_white():
    assert_reads(Scene(Board(white=(160, 135, 105), black=(62, 44, 34)), OVERHEAD), [*FEW, Coin((60, 120), "queen")])


@pytest.mark.parametrize(
    "colours",
    [
        {"white": (160, 115, 85), "black": (105, 105, 102), "queen": (130, 65, 75)},
        {"white": (125, 92, 70), "black": (30, 30, 36), "queen": (150, 40, 100)},
    ],
    ids=["tan against grey", "mid-brown against black"],
)
@pytest.mark.parametrize("whites", [1, 4, 8])
def test_sides_are_told_by_the_colours_of_the_set_in_view(colours, whites):
    scene = Scene(Board(**colours), OVERHEAD)
    kinds = ["white"] * whites + ["black"] * (9 - whites) + ["queen"]
    assert_reads(scene, scatter(scene.board, np.random.default_rng(whites), kinds))


@pytest.mark.parametrize("kind", ["white", "black"])
def test_the_coins_of_one_side_alone_are_not_split_in_two(scene, kind):
    assert_reads(scene, scatter(scene.board, np.random.default_rng(2), [kind] * 6))


def test_coin_that_overhangs_a_pocket_is_still_on_the_board(scene):
    assert_reads(scene, [*FEW, Coin((349, 325), "white")])


def test_print_and_bare_wood_are_not_cover_whatever_the_scanner_says_but_a_hand_is():
    scene = Scene(Board(star_points=8), OVERHEAD)
    image, places_mm = develop(scene.picture([], [Hand((60, -200))])), np.array([(0.0, 40), (-20, 170), (75, -255)])
    star, wood, hand = cover_without_print(image, OVERHEAD.camera(), scene.calibration(), places_mm, np.full(3, 5.0))
    assert max(star, wood) < 0 < hand


def test_bare_wood_beside_the_frame_is_not_cover_though_the_frame_shades_the_other_sides(scene):
    camera, board = OVERHEAD.camera(), scene.calibration()
    image = develop(scene.picture([], [Hand((60, -200), skin=(120, 80, 60))]))
    shadow_px = camera.to_px([(366, -370), (366, 366), (-366, 366), (-366, -370)]).round().astype(np.int32)
    cv2.polylines(image, [shadow_px], False, (20, 20, 20), 10)
    places_mm = np.array([(-130.0, -356), (85, -356)])
    wood, arm = cover_without_print(image, camera, board, places_mm, np.full(2, 5.0))
    assert wood < 0 < arm


def test_a_board_cut_off_all_round_is_one_doubt():
    doubts = read(Scene(Board(), View((800, 800), span_mm=660)), FEW).doubts
    assert [doubt.kind for doubt in doubts] == ["cut_off"]


def test_hand_over_the_board_is_a_doubt(scene):
    doubts = read(scene, FEW, [Hand((60, -120), skin=(190, 135, 100))]).doubts
    assert any(doubt.kind == "obstructed" and math.dist(doubt.mm, (85, -260)) < doubt.radius_mm for doubt in doubts)


def test_board_cut_off_by_the_picture_is_a_doubt():
    doubts = read(Scene(Board(), View((800, 800), span_mm=800, aim_mm=(120, 0))), FEW).doubts
    cut_off = [doubt for doubt in doubts if doubt.kind == "cut_off"]
    assert all(doubt.mm[0] < -280 for doubt in cut_off)
    assert all(any(math.dist(d.mm, (-340, y)) < d.radius_mm for d in cut_off) for y in range(-300, 301, 50))


def test_a_frame_that_could_hide_a_whole_coin_is_a_doubt():
    doubts = read(Scene(Board(), View((1280, 720), 2000, 60, span_mm=800)), FEW).doubts
    assert any(d.kind == "obstructed" and math.dist(d.mm, (0, -355)) < d.radius_mm for d in doubts)


def test_the_empty_board_settles_whether_the_queen_is_on_the_centre_circle():
    scene = Scene(Board(), OVERHEAD)
    reader = Reader(with_empty_board(scene.calibration(), develop(scene.picture())))
    for coins in (FEW, [*FEW, Coin((1, 1), "queen")]):
        detections = reader.read(develop(scene.picture(coins), seed=1))
        assert sorted(piece.kind for piece in detections.pieces) == sorted(coin.kind for coin in coins)
        assert not detections.doubts


def test_striker_darker_than_the_black_coins_leaves_them_black():
    assert_reads(Scene(Board(black=(70, 66, 64)), OVERHEAD), [*FEW, Coin((0, -300), "striker", (4, 60, 150))])
