"""The benchmark of whole games must neither excuse a wrong call nor count one twice."""

import numpy as np

from benchmarks import rounds
from benchmarks.replays import tally
from tests.scenes.crokinole import Board
from tests.scenes.play import Table

FAIR = {"team": 0, "foul": None, "damage": False, "twenties": [0, 0]}


def judged(true_points, seen_points, close_calls=((), (), ()), questions=()):
    """Right, wrong and silent shots of a round of three."""
    true = [
        FAIR | {"time_s": 10 * n, "points": [points, 0], "close_calls": close, "is_foul_close": False}
        for n, (points, close) in enumerate(zip(true_points, close_calls, strict=True))
    ]
    seen = [FAIR | {"id": n, "time_s": 10 * n, "points": [points, 0]} for n, points in enumerate(seen_points)]
    match = {"rounds": [{"shots": seen}], "questions": [{"shot": shot, "kind": kind} for shot, kind in questions]}
    counts = tally({"rounds": [{"shots": true}]}, match, rounds.FIELDS)
    return counts["right"], counts["wrong"], counts["silent"]


def test_a_wrong_running_total_counts_once():
    assert judged([10, 20, 30], [15, 25, 35]) == (2, 1, 1)
    assert judged([10, 20, 30], [15, 25, 35], questions=[(0, "lost_piece")]) == (2, 1, 0)


def test_a_close_call_that_counts_may_go_either_way_only_if_it_is_asked():
    close = [[(0, 5)]] * 3
    assert judged([10, 20, 30], [15, 25, 35], close, [(0, "close_line")]) == (3, 0, 0)
    assert judged([10, 20, 30], [15, 25, 35], close) == (2, 1, 1)
    assert judged([10, 20, 30], [20, 30, 40], close, [(0, "close_line")]) == (2, 1, 0)


def test_a_close_call_on_a_disc_that_is_then_knocked_away_needs_no_question():
    assert judged([10, 0, 10], [15, 0, 10], [[(0, 5)], [], []]) == (3, 0, 0)


def test_missed_and_invented_shots_are_silent():
    assert judged([10, 20, 30], [10, 20]) == (2, 0, 1)
    assert judged([10, 20, 30], [10, 20, 30, 40]) == (3, 0, 1)


def test_every_flick_of_a_game_is_filmed_and_the_start_alternates():
    table = Table(Board())
    played = rounds.play(table, np.random.default_rng(0), 4, rounds.USUAL_WAY)
    assert [shot["time_s"] for shots in played for shot in shots] == table.flicks_s
    assert [shots[0]["team"] for shots in played] == [0, 1, 0, 1]
    assert any(shot["close_calls"] for shots in played for shot in shots)
