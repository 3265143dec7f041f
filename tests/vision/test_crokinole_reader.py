import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.crokinole.board import directions
from tests.scenes.crokinole import Board, Disc, Scene, pegs_of
from tests.scenes.film import develop
from tests.scenes.hands import SKIN_TONES, Cue, Hand
from tests.scenes.stage import Light
from tests.scenes.view import View
from vision.colour_names import names_of
from vision.crokinole.discs import Place
from vision.crokinole.reader import Reader
from vision.empty_board import with_empty_board

NATURAL, BLACK, WHITE, RED, ORANGE = (226, 196, 148), (32, 30, 30), (238, 234, 222), (200, 40, 35), (235, 125, 35)
PLAIN, OVERHEAD, EVEN = Board(), View(), Light()
TRIPOD = View((1280, 720), distance_mm=1900, tilt_degrees=70, span_mm=600)
SPREAD = [
    Disc((radius * math.cos(turn), radius * math.sin(turn)), turn % 2)
    for turn, radius in enumerate((60, 150, 250, 285, 180, 140, 270, 230))
]


@cache
def table(board=PLAIN, view=OVERHEAD, light=EVEN):
    scene = Scene(board, view, light)
    return scene, Reader(scene.calibration())


def look(discs, hands=(), **setting):
    scene, reader = table(**setting)
    return reader.read(develop(scene.picture(discs, hands), jpeg_quality=90))


def nearest(detections, disc):
    return min(detections.pieces, key=lambda piece: math.dist(piece.mm, disc.mm))


def assert_found(detections, discs, within_mm=0.8):
    assert len(detections.pieces) == len(discs)
    for disc in discs:
        piece = nearest(detections, disc)
        assert math.dist(piece.mm, disc.mm) < within_mm
        assert piece.team == disc.team


@pytest.mark.parametrize("view", [View(distance_mm=600), View(tilt_degrees=45)], ids=["low", "tilted"])
def test_a_disc_is_placed_by_its_base_not_its_top(view):
    detections = look(SPREAD, view=view)
    assert_found(detections, SPREAD, within_mm=0.5)
    assert [piece.radius_mm for piece in detections.pieces] == pytest.approx([PLAIN.disc_radius_mm] * 8, abs=0.35)


@pytest.mark.parametrize(
    ("board", "light"),
    [
        (Board(colours=(NATURAL, BLACK), grain=0.1), EVEN),
        (Board(colours=(NATURAL, BLACK), wood=(25, 55, 90), ink=(230, 110, 70)), EVEN),
        (Board(colours=(WHITE, NATURAL)), Light(shade=0.45)),
        (Board(colours=(ORANGE, RED)), Light(glare=0.4, glare_mm=(80, 125))),
    ],
    ids=["wood on wood", "black on dark blue", "white and wood in shade", "red and orange in glare"],
)
def test_hard_colours_are_found_and_told_apart(board, light):
    assert_found(look(SPREAD, board=board, light=light), SPREAD)


def test_discs_that_touch_each_other_or_a_peg_are_separated():
    peg = np.array(pegs_of(PLAIN)[0])
    discs = [Disc((-150, 0)), Disc((-150, 31.8)), Disc((-177.6, 15.9)), Disc((-122.4, 15.9), 1)]
    discs.append(Disc(tuple(peg * (1 + 20 / 101.6)), 1))
    assert_found(look(discs), discs)


@pytest.mark.parametrize("hole", [None, (150, 30, 40), (20, 20, 20)])
def test_holes_numbers_pegs_artwork_and_glare_are_not_discs(hole):
    board = Board(hole=hole, numbers=True, artwork=0.6, peg_mm=5)
    assert look([], board=board, light=Light(glare=0.7, shade=0.3)).pieces == ()


@pytest.mark.parametrize(("mm", "place"), [((0.5, 0.5), "hole"), ((8, 3), "leaner")])
def test_a_twenty_is_told_from_a_leaner(mm, place):
    disc = Disc(mm, 0, place)
    found = nearest(look([*SPREAD, disc]), disc)
    assert (found.place, found.team) == (Place(place), 0)


def test_the_ditch_shows_a_colour_that_has_left_the_surface():
    detections = look([Disc((150, 20), 1), Disc((0, 355), 0, "ditch")])
    assert [colour.name for colour in detections.colours] == ["red", "black"]
    assert {(piece.place, piece.team) for piece in detections.pieces} == {(Place.SURFACE, 1), (Place.DITCH, 0)}


def test_one_colour_in_uneven_light_stays_one_team():
    detections = look([replace(disc, team=0) for disc in SPREAD], light=Light(shade=0.5, glare=0.3))
    assert len({piece.team for piece in detections.pieces}) == 1
    assert detections.colours.count(None) == 1


@pytest.mark.parametrize("skin", [SKIN_TONES[0], SKIN_TONES[2], SKIN_TONES[-1]])
def test_a_hand_over_the_board_is_pointed_at(skin):
    doubts = look(SPREAD[:3], [Hand((0, -90), skin=skin)]).doubts
    assert any(d.kind == "obstructed" and math.dist(d.mm, (25, -230)) < d.radius_mm for d in doubts)


def test_a_disc_under_a_cue_is_found_or_pointed_at():
    detections = look(SPREAD, [Cue(tuple(np.add(SPREAD[1].mm, (-60, 0))), 0)])
    found = nearest(detections, SPREAD[1])
    is_pointed_at = any(math.dist(doubt.mm, SPREAD[1].mm) < doubt.radius_mm for doubt in detections.doubts)
    assert is_pointed_at or (math.dist(found.mm, SPREAD[1].mm) < 1 and found.team == SPREAD[1].team)


@pytest.mark.parametrize("colours", [(RED, BLACK), (NATURAL, BLACK)])
def test_from_a_tripod_discs_are_placed_within_a_wider_uncertainty(colours):
    detections = look(SPREAD, board=Board(colours=colours), view=TRIPOD)
    assert_found(detections, SPREAD, within_mm=3.0)
    far, overhead = (nearest(each, SPREAD[2]) for each in (detections, look(SPREAD)))
    assert far.uncertainty_mm > 2 * overhead.uncertainty_mm


def test_from_a_tripod_a_twenty_is_told_from_the_empty_hole():
    twenty = Disc((0.5, 0.5), 1, "hole")
    assert nearest(look([*SPREAD, twenty], view=TRIPOD), twenty).place == Place.HOLE
    assert Place.HOLE not in {disc.place for disc in look(SPREAD, view=TRIPOD).pieces}


def test_a_twenty_in_a_hole_of_its_own_colour_is_found_or_asked_about():
    detections = look([*SPREAD, Disc((0.5, 0.5), 1, "hole")], board=Board(hole=PLAIN.colours[1]))
    assert any(math.hypot(*each.mm) < 5 for each in (*detections.pieces, *detections.doubts))


def test_a_plain_disc_has_a_high_confidence():
    assert all(0.95 < disc.confidence <= 1 for disc in look(SPREAD).pieces)


def test_a_disc_that_is_in_the_picture_of_the_empty_board_is_print():
    scene, _ = table()
    board = with_empty_board(scene.calibration(), develop(scene.picture(SPREAD[:1])))
    dimmer = (scene.picture(SPREAD) * 0.8).astype(np.uint8)
    assert_found(Reader(board).read(develop(dimmer, seed=1)), SPREAD[1:])


def test_a_plain_picture_raises_no_doubt():
    assert look(SPREAD).doubts == ()


def test_a_sliver_cut_off_is_scored_with_a_doubt():
    detections = look(SPREAD[:3], view=View(aim_mm=(130, 0)))
    assert {doubt.kind for doubt in detections.doubts} == {"cut_off"}
    assert_found(detections, SPREAD[:3])


def test_an_unknown_camera_height_widens_the_uncertainty_at_the_rim():
    scene, reader = table()
    known, image = scene.calibration(), develop(scene.picture(SPREAD))
    guessed = Reader(replace(known, camera=replace(known.camera, height_error=0.3))).read(image)
    assert nearest(guessed, SPREAD[3]).uncertainty_mm > nearest(reader.read(image), SPREAD[3]).uncertainty_mm + 0.4


def test_a_large_picture_gives_pixels_at_its_own_size():
    scene, _ = table()
    board = scene.calibration()
    large = Reader(replace(board, camera=board.camera.resized((3000, 3000))))
    piece = nearest(large.read(cv2.resize(develop(scene.picture(SPREAD)), (3000, 3000))), SPREAD[2])
    assert piece.px == pytest.approx(np.array(scene.answer(SPREAD[2]).px) * 3 + 1, abs=2)


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        (NATURAL, "natural"),
        (BLACK, "black"),
        (WHITE, "white"),
        (RED, "red"),
        (ORANGE, "orange"),
        ((110, 65, 45), "brown"),
        ((240, 215, 50), "yellow"),
        ((35, 140, 75), "green"),
        ((20, 25, 70), "blue"),
        ((125, 60, 165), "purple"),
        ((235, 180, 215), "pink"),
        ((233, 196, 212), "pink"),
        ((190, 125, 60), "natural"),
        ((164, 124, 112), "brown"),
        ((178, 92, 76), "red"),
        ((120, 107, 96), "black"),
    ],
)
def test_colours_are_named_as_players_name_them(rgb, name):
    assert names_of([rgb]) == [name]


@pytest.mark.parametrize("radius_mm", [16, 17])
def test_printed_ring_of_a_discs_size_is_no_disc_even_on_an_empty_board(radius_mm):
    scene, reader = table()
    image = scene.picture([])
    outline_px = scene.view.to_px(np.array([50, 40]) + radius_mm * directions(60), 0)
    cv2.polylines(image, [np.rint(outline_px * 16).astype(np.int32)], True, (110, 30, 50), 3, cv2.LINE_AA, 4)
    assert not reader.read(develop(image)).pieces


@pytest.mark.parametrize(("colours", "may_be_faint"), [((WHITE, RED), False), ((NATURAL, BLACK), True)])
def test_reading_the_discs_alone_finds_what_a_whole_reading_finds(colours, may_be_faint):
    scene, reader = table(Board(colours=colours))
    image = develop(scene.picture(SPREAD), jpeg_quality=90)
    all_bare = None if may_be_faint else lambda places_mm: np.ones(len(places_mm), bool)
    alone, whole = reader.pieces_in(image, all_bare), reader.read(image)
    assert len(alone.pieces) == len(SPREAD)
    assert np.array([piece.mm for piece in alone.pieces]) == pytest.approx(
        np.array([piece.mm for piece in whole.pieces]), abs=0.01
    )
