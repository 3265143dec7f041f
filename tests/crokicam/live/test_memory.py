"""What a table keeps through a restart, a slip of the finger, and two phones at once."""

import sqlite3
from contextlib import closing

import pytest

from crokicam.live import Setup, Table
from tests.crokicam.web.boards import refusal, serving

NAMES = [["Ann"], ["Bob"]]


def seen(state):
    return {"seen": f"{state['match']['id']}:{state['play']['version']}"}


@pytest.mark.parametrize("rounds_before", [0, 2])
@pytest.mark.parametrize("names_its_round", [False, True])
def test_the_second_phone_to_count_a_round_is_told_that_it_has_been_scored(tmp_path, rounds_before, names_its_round):
    with serving(tmp_path) as board:
        for _ in range(rounds_before):
            board.record("totals", points=[5, 0])
        both = seen(board.state())
        count = {"type": "totals"} | ({"round": rounds_before + 1} if names_its_round else {})
        assert board.api.post("/match/events", params=both, json=count | {"points": [30, 0]}).is_success
        second = board.api.post("/match/events", params=both, json=count | {"points": [25, 0]})
        assert refusal(second) == (409, "conflict")
        assert f"Round {rounds_before + 1} has just been scored, as 30-0" in second.text
        assert len(board.state()["match"]["rounds"]) == rounds_before + 1


def test_a_match_that_was_called_practice_comes_back_after_another_and_a_restart(tmp_path):
    with serving(tmp_path) as board:
        board.post("/match", players=NAMES)
        id = board.record("totals", points=[30, 0])["match"]["id"]
        board.post("/match/practice")
        board.record("totals", points=[0, 100])
    with serving(tmp_path) as board:
        assert id not in board.api.get("/matches").text
        assert id in board.api.get("/matches", params={"set_aside": True}).text
        assert board.post(f"/matches/{id}/bring-back")["match"]["score"] == [30, 0]
    with serving(tmp_path) as board:
        assert board.record("totals", points=[5, 0])["match"]["score"] == [35, 0]


def test_a_restart_after_the_final_shows_the_result(tmp_path):
    with Table(Setup(home=tmp_path)) as table:
        table.new_match(players=NAMES)
        result = table.correct({"type": "totals", "points": [100, 0]}).state.match
    with Table(Setup(home=tmp_path)) as table:
        assert (table.snapshot.state.match, table.snapshot.state.events) == (result, ())
    with Table(Setup(home=tmp_path, game="carrom")) as table:
        assert table.snapshot.state.match.status == "practice"


def test_names_given_in_the_warm_up_outlast_a_restart(tmp_path):
    with Table(Setup(home=tmp_path)) as table:
        table.correct({"type": "names", "players": NAMES})
    with Table(Setup(home=tmp_path)) as table:
        assert table.snapshot.state.match.names == ("Ann", "Bob")


def test_a_match_with_one_colour_for_both_sides_does_not_start(tmp_path):
    with serving(tmp_path) as board:
        before = board.record("totals", points=[5, 0])
        assert refusal(board.api.post("/match", json={"colours": [{"name": "red"}] * 2})) == (422, "bad_event")
        assert board.state() == before


def test_a_damaged_match_is_named_and_the_rest_are_listed(tmp_path):
    with serving(tmp_path) as board:
        board.record("totals", points=[100, 0])
        board.post("/match", players=NAMES)
        board.record("totals", points=[5, 0])
    with closing(sqlite3.connect(tmp_path / "matches.db")) as log, log:
        log.execute("UPDATE events SET record = '{' WHERE match = 2")
    with serving(tmp_path) as board:
        damaged, whole = board.api.get("/matches").json()
        assert (damaged["status"], damaged["names"], whole["score"]) == ("damaged", ["Ann", "Bob"], [100, 0])
        assert damaged["id"] in damaged["error"] and damaged["id"] in board.state()["notice"]


def test_subscribers_hear_each_event_once_and_find_it_in_the_state(tmp_path):
    heard = []
    with Table(Setup(home=tmp_path)) as table:
        table.subscribe_to_events(heard.append)
        table.correct({"type": "totals", "points": [100, 0]})
        table.change_settings(hide_table=True)
        assert [each.name for each in heard] == ["match_started", "round_won", "match_won"]
        assert table.snapshot.state.events == tuple(heard)
