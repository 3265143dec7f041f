"""`crokicam app`, with a stand-in for the browser."""

import json
import socket
from urllib.parse import urlsplit

from tests.crokicam.web.boards import PATIENCE_S, Board, command, refusal
from tests.crokicam.web.opening import opened


def test_no_command_opens_the_app_a_second_run_opens_the_same_one_and_quit_ends_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CROKICAM_HOME", str(tmp_path))
    (tmp_path / "running.json").write_text(json.dumps({"origin": "left by a killed app", "needs_token": False}))
    with opened() as (first, link):
        app = Board(urlsplit(link).port)
        assert link == f"{app.origin}/"
        assert app.api.get("/app").json()["asks_way"]
        with opened("app", "--port", 0) as (second, same_link):
            assert (same_link, second.wait(PATIENCE_S)) == (link, 0)
        assert refusal(app.api.post("/app/quit", headers={"Host": "board.local"})) == (409, "conflict")
        assert app.api.post("/app/quit").status_code == 204
        assert first.wait(PATIENCE_S) == 0
    assert not (tmp_path / "running.json").exists()


def test_a_busy_port_is_left_for_a_free_one(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with opened("app", "--port", busy, "--home", tmp_path) as (_, link):
            assert urlsplit(link).port != busy
            assert Board(urlsplit(link).port).state()["camera"]["state"] == "none"


def test_a_server_that_asks_for_tokens_is_opened_with_its_consoles_link(tmp_path):
    with (
        command("serve", "--port", 0, "--allow-host", "localhost", "--home", tmp_path) as served,
        opened("app", "--port", 0, "--home", tmp_path) as (_, link),
    ):
        assert link == served.links["console"]
