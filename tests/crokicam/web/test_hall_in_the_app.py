"""Camera boards, with a club night that was started inside the app."""

import socket
from urllib.parse import urlsplit

import pytest

from crokicam.web.hall import organising
from crokicam.web.network import Network
from tests.crokicam.hall.evening import POOL, plan
from tests.crokicam.hall.halls import LOOPBACK, RunningHall, free_port, need_mosquitto
from tests.crokicam.web.boards import serving
from tests.waiting import until


def start_hall(app):
    link = app.api.patch("/app", json={"runs_hall": True}).json()["organiser_link"]
    hall = RunningHall(app.port, urlsplit(link).query.removeprefix("token="))
    hall.api.base_url = f"{app.origin}/hall/api/v1"
    hall.post("/tournaments", **plan(4, 2, POOL))
    return hall


def win(board, rounds):
    for _ in range(rounds):
        board.record("totals", points=[60, 20], twenties=[1, 0])


@pytest.fixture
def app(tmp_path, monkeypatch):
    need_mosquitto()
    broker_port = free_port()
    monkeypatch.setattr(Network, "port_beside", lambda *_: broker_port)
    # A code holds the address that phones would use. Here the network is loopback.
    monkeypatch.setattr(organising, "name_for_phones", lambda _: LOOPBACK)
    with serving(tmp_path / "app", is_app=True) as app:
        app.broker_port = broker_port
        yield app


def test_its_own_board_and_another_join_it_and_report_their_games(app, tmp_path):
    hall = start_hall(app)
    with serving(tmp_path / "other") as other:
        for number, board in enumerate((app, other), 1):
            assert board.api.put("/hall", json={"code": hall.board_links(number)["code"]}).is_success
            until(lambda board=board: board.state()["match"]["status"] == "playing")
            win(board, 4)
        until(lambda: all(game["result"] for game in hall.games()))
    assert [game["result"]["points"] for game in hall.games()] == [[8, 0], [8, 0]]


def test_the_sample_does_not_reach_it_and_a_restore_leaves_its_board_joined(app):
    hall = start_hall(app)
    app.api.put("/hall", json={"code": hall.board_links(1)["code"]})
    until(lambda: app.state()["match"]["status"] == "playing")
    win(app, 2)
    until(lambda: (hall.camera(1).get("live") or {}).get("score") == [4, 0])
    backup = app.api.get("/backup/new.zip").content

    app.api.put("/camera/source", json={"source": "sample"})
    win(app, 4)
    app.api.delete("/app/sample")
    app.record("totals", points=[5, 45], twenties=[0, 2])
    until(lambda: hall.camera(1)["live"]["score"] == [4, 2])

    restored = app.api.post("/backup/restore", content=backup)
    assert restored.is_success, restored.text
    win(app, 2)
    assert until(lambda: hall.games()[0]["result"])["points"] == [8, 0]


def test_a_busy_port_is_explained_without_a_flag(app):
    with socket.create_server((LOOPBACK, app.broker_port)):
        notice = start_hall(app).api.get("/links").json()["camera_notice"]
    assert f"port {app.broker_port}, which is not free" in notice
    assert "--" not in notice


def test_a_player_deleted_on_the_halls_pages_leaves_the_boards_drill_and_recent_states(app):
    hall = start_hall(app)
    app.record("names", players=[["Zelda"], ["Bo"]])
    app.record("totals", points=[5, 0])
    app.post("/practice", drill="shoot_out", player="Zelda")
    assert hall.api.delete(f"/players/{hall.post('/players', name='Zelda')['id']}").is_success
    assert app.state()["practice"] is None
    assert "Zelda" not in app.api.get("/overlay/recent?seconds=120").text
