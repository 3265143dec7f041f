from itertools import pairwise

import numpy as np
import pytest

from crokicam.games import CARROM
from crokicam.match import Match
from crokicam.watch import Watcher
from tests.scenes.carrom import Board, Coin, Scene, rosette
from tests.scenes.carrom_play import EAST, NORTH, SOUTH, Table
from tests.scenes.hands import Hand
from tests.scenes.view import View

BOARD = Board(white=(245, 240, 228))
NORTH_EAST_POCKET = np.array([348.0, 348.0])
# In line with that pocket from the middle of the south base lines.
EASY_MM = (232.0, 147.7)
OTHERS = [
    Coin((-120, 60), "white"),
    Coin((-180, -40), "white"),
    Coin((-60, 130), "black"),
    Coin((-200, 150), "black"),
    Coin((-110, -90), "queen"),
]


@pytest.fixture(scope="module")
def scene():
    return Scene(BOARD, View(size_px=(640, 640), span_mm=880))


def refereed(scene, table, match=None, players=2):
    match = match or Match.start(CARROM.match, {"players": players}, play_on=True)
    referee = Watcher(CARROM, scene.calibration())
    for frame in table.film(scene):
        for event in referee.watch(frame, lambda: match.state):
            match.add(event)
    for event in referee.finish(lambda: match.state):
        match.add(event)
    return match


def strokes(match):
    shots = [shot for board in match.state.as_json()["rounds"] for shot in board["shots"]]
    return [(shot["team"], shot["pocketed"], shot["foul"], shot["returned"]) for shot in shots]


def miss(table, seat, **running):
    """A soft stroke that touches nothing."""
    along_mm = 100 if seat in (SOUTH, EAST) else -100
    return table.strike(seat, along_mm, table.on_line(seat, along_mm) * 0.5, 450, **running)


def pocket_easy_coin(table, **running):
    return table.strike(SOUTH, 0, NORTH_EAST_POCKET, 1000, **running)


def test_pocketed_coin_is_counted_at_the_time_of_the_flick(scene):
    table = Table(BOARD, [*OTHERS, Coin(EASY_MM, "white")])
    assert pocket_easy_coin(table) == ["white"]
    match = refereed(scene, table)
    assert strokes(match) == [(0, ["white"], None, [])]
    assert match.state.shown.shots[0].time_s == pytest.approx(table.flicks_s[0], abs=0.1)
    assert not match.state.questions


def test_pocketed_striker_is_a_foul_and_returning_the_coin_is_handling(scene):
    table = Table(BOARD, [*OTHERS, Coin(EASY_MM, "black")])
    pocket_easy_coin(table)
    assert table.strike(SOUTH, 0, NORTH_EAST_POCKET, 1400) == ["striker"]
    table.put("black", NORTH, np.array([30.0, 20.0]))
    match = refereed(scene, table)
    assert strokes(match) == [(0, ["black"], None, []), (0, ["striker"], "striker_pocketed", ["black"])]
    assert not match.state.play.to_return
    assert not match.state.questions


@pytest.mark.parametrize(("players", "teams"), [(2, [0, 1]), (4, [0, 0])])
def test_opposite_seat_is_the_opponent_in_singles_and_the_partner_in_doubles(scene, players, teams):
    table = Table(BOARD, [*OTHERS, Coin((50, 60), "black")])
    miss(table, SOUTH)
    table.strike(NORTH, -50, (50, 60), 650)
    assert [stroke[0] for stroke in strokes(refereed(scene, table, players=players))] == teams


def test_seats_are_remembered_from_the_log_after_a_restart(scene):
    first = Table(BOARD, [*OTHERS, Coin(EASY_MM, "white")])
    miss(first, NORTH)
    second = Table(BOARD, [*OTHERS, Coin(EASY_MM, "white")])
    second.strike(NORTH, -100, EASY_MM, 500)
    assert [stroke[0] for stroke in strokes(refereed(scene, second, refereed(scene, first)))] == [0, 0]


def test_striker_caught_as_it_runs_is_not_pocketed(scene):
    table = Table(BOARD, OTHERS)
    table.strike(SOUTH, 100, (220, 100), 1000, caught_s=0.45)
    match = refereed(scene, table)
    assert strokes(match) == [(0, [], None, [])]
    assert not match.state.questions


def test_striker_off_the_board_is_a_foul_to_confirm(scene):
    table = Table(BOARD, OTHERS)
    table.strike(SOUTH, 100, (120, 300), 2000, jumps=True)
    match = refereed(scene, table)
    assert strokes(match)[0][1:3] == ([], "off_board")
    assert match.state.questions[0].question.kind == "lost_piece"


def test_sliding_the_striker_to_aim_is_no_stroke(scene):
    table = Table(BOARD, OTHERS)
    striker, hand = table.bring("striker", SOUTH, table.on_line(SOUTH, -150))
    hand = table.move(hand, striker.mm, table.on_line(SOUTH, -50), 0.3, striker)
    table.wait(0.3, [hand])
    table.flick(striker, hand, table.on_line(SOUTH, 200), 550)
    assert strokes(refereed(scene, table)) == []


def test_passing_the_striker_across_is_no_stroke(scene):
    table = Table(BOARD, OTHERS)
    miss(table, SOUTH)
    table.strike(SOUTH, 100, (100, 250), 880, fetch=False)
    assert strokes(refereed(scene, table)) == [(0, [], None, [])]


def test_coin_slid_to_the_centre_is_no_stroke(scene):
    table = Table(BOARD, OTHERS)
    coin, hand = table.bring("black", SOUTH, table.on_line(SOUTH, 60))
    table.wait(0.3, [hand])
    table.flick(coin, hand, (30, 0), 640)
    assert strokes(refereed(scene, table)) == []


def test_powdering_and_emptying_a_pocket_are_no_strokes(scene):
    table = Table(BOARD, OTHERS)
    path = [(0, -520), (0, 0), (200, 100), (-150, 120), (150, -150), (340, -345), (340, -520)]
    for start, end in pairwise(path):
        table.move(Hand((0, 0), SOUTH), start, end, 0.2)
    table.wait(0.5)
    assert strokes(refereed(scene, table)) == []


def test_coin_that_rolls_under_the_shooters_hand_is_not_pocketed(scene):
    table = Table(BOARD, [*OTHERS, Coin((0, -120), "black")])
    striker, hand = table.bring("striker", SOUTH, table.on_line(SOUTH, 0))
    table.wait(0.3, [hand])
    table.bodies[-2].velocity = np.array([15.0, -600.0])  # as if it had rebounded
    table.flick(striker, hand, (200, -100), 600, hand_stays=True)
    table.move(hand, hand.tip_mm, (0, -520), 0.2)
    table.wait(0.6)
    match = refereed(scene, table)
    assert strokes(match) == [(0, [], None, [])]
    assert not match.state.questions


def test_coin_that_ends_on_top_of_another_is_a_question(scene):
    table = Table(BOARD, [*OTHERS, Coin((60, -150), "black")])
    table.strike(SOUTH, 60, (60, 0), 550, fetch=False)
    below = Coin(tuple(table.bodies[-2].mm + 1), "black")
    table.moments = [((below, *coins), hands) for coins, hands in table.moments]
    match = refereed(scene, table)
    assert strokes(match) == [(0, [], None, [])]
    assert [question["kind"] for question in match.state.as_json()["questions"]] == ["lost_piece"]


@pytest.mark.parametrize("is_put_back", [True, False])
def test_queen_put_back_on_the_centre_circle_is_told_from_the_bare_circle(scene, is_put_back):
    table = Table(BOARD, [*OTHERS[:-1], Coin(EASY_MM, "queen")])
    assert pocket_easy_coin(table) == ["queen"]
    if is_put_back:
        table.put("queen", NORTH, np.zeros(2))
    miss(table, NORTH)
    first, _ = refereed(scene, table).state.shown.shots
    assert (first.returned, first.board.left("queen")) == (("queen",), is_put_back)


def test_other_players_striker_may_lie_on_the_board(scene):
    table = Table(BOARD, [*OTHERS, Coin((-250, 300), "striker")])
    table.strike(SOUTH, 0, NORTH_EAST_POCKET, 1400)
    assert strokes(refereed(scene, table))[0][1] == ["striker"]


def test_coin_that_went_unseen_is_a_question(scene):
    table = Table(BOARD, [*OTHERS, Coin(EASY_MM, "white")])
    miss(table, SOUTH)
    table.wait(0.5)
    del table.bodies[-1]
    table.wait(0.5)
    miss(table, NORTH)
    match = refereed(scene, table)
    assert strokes(match) == [(0, [], None, []), (1, [], None, [])]
    assert match.state.play.board.left("white") == 2
    assert [asked.question.kind for asked in match.state.questions] == ["board_differs"]


def test_break_on_a_new_rosette_begins_the_next_board(scene):
    table = Table(BOARD, OTHERS)
    miss(table, SOUTH)
    table.bodies = Table(BOARD, rosette(BOARD)[:-1]).bodies
    table.put("black", NORTH, np.array(rosette(BOARD)[-1].mm))
    fallen = table.strike(NORTH, 40, (0, 0), 1100, fetch=False)
    boards = refereed(scene, table).state.rounds
    assert [[shot.team for shot in board.shots] for board in boards] == [[0], [1]]
    assert list(boards[1].shots[0].pocketed) == fallen


@pytest.mark.parametrize(("along_mm", "speed_mm_s"), [(-60, 2200), (20, 2600), (120, 3000)])
def test_hard_break_is_timed_and_seated_by_its_striker(along_mm, speed_mm_s):
    board = Board(white=BOARD.white, star_points=16)
    table = Table(board, rosette(board))
    fallen = table.strike(SOUTH, along_mm, (4, 0), speed_mm_s)
    table.strike(SOUTH, 0, min((body.mm for body in table.bodies), key=np.linalg.norm), 1200)
    match = refereed(Scene(board, View(size_px=(800, 800), span_mm=880)), table)
    assert [stroke[:2] for stroke in strokes(match)] == [(0, sorted(fallen)), (0, sorted(table.fallen))]
    assert match.state.shown.shots[0].time_s == pytest.approx(table.flicks_s[0], abs=0.05)
