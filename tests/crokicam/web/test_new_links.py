import json

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.web.tokens import TokenFile
from tests.crokicam.live.film import Film
from tests.crokicam.web.boards import PATIENCE_S, refusal, serving


@pytest.fixture
def stored(tmp_path):
    return TokenFile(tmp_path)


def role(board, token):
    return board.with_token(token).api.get("/access").json()["role"]


def test_new_links_beside_a_running_server_take_effect_at_once(tmp_path, stored):
    old = stored.tokens
    with serving(tmp_path, stored) as board:
        assert [role(board, token) for token in (old.control, old.view, old.camera)] == ["control", "view", "camera"]
        flags = "--new-links", "--json", "--home", tmp_path, "--host", "127.0.0.1", "--allow-host", "localhost"
        printed = CliRunner().invoke(app, ["serve", *map(str, flags), "--port", str(board.port)])
        assert role(board, json.loads(printed.stdout)["console"].partition("token=")[2]) == "control"
        assert {role(board, token) for token in (old.control, old.view, old.camera)} == {"public"}
        refused = board.api.post("/match", json={})
    assert refusal(refused) == (401, "token_needed")
    assert "an old one" in refused.text


def test_the_console_replaces_the_links_and_what_was_open_loses_its_rights(tmp_path, stored):
    old = stored.tokens
    with (
        serving(tmp_path, stored, feed=Film(0.1)) as board,
        board.watch(f"?token={old.control}") as viewer,
        board.with_token(old.view).api.stream("GET", "/camera/stream.mjpeg") as stream,
    ):
        assert json.loads(viewer.recv(PATIENCE_S))["role"] == "control"
        console = board.with_token(board.post("/links/renew")["token"])
        stream.read()  # which returns only once the server has ended it
        console.post("/match")
        while json.loads(viewer.recv(PATIENCE_S)).get("role") != "public":
            pass
    assert TokenFile(tmp_path).tokens == stored.tokens != old


def test_a_token_file_that_is_damaged_in_mid_match_changes_nothing(tmp_path, stored):
    before = stored.tokens
    (tmp_path / "access.json").write_text("")
    assert stored.tokens == before
