import json
import socket

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.errors import CrokicamError
from crokicam.web.access import machine_name
from crokicam.web.server import listen
from tests.crokicam.web.boards import command, disc, refusal, shoot
from tests.waiting import until


def links(home, *flags):
    result = CliRunner().invoke(app, ["serve", "--links", "--home", str(home), *flags])
    assert result.exit_code == 0
    return result.stdout


def test_localhost_is_the_default_and_its_links_have_no_token(tmp_path):
    assert json.loads(links(tmp_path, "--json"))["console"] == "http://127.0.0.1:8620/"
    assert "--host 0.0.0.0" in links(tmp_path)


def test_a_networks_links_come_with_a_qr_code_and_last_until_replaced(tmp_path):
    first = links(tmp_path, "--host", "0.0.0.0")
    assert f"http://{machine_name()}.local:8620/?token=" in first
    assert "█" in first
    assert links(tmp_path, "--host", "0.0.0.0") == first
    assert links(tmp_path, "--host", "0.0.0.0", "--new-links") != first


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CrokicamError, match=r"in use.*--port"):
        listen(*taken.getsockname())


def test_a_killed_server_comes_back_with_all_that_it_had_shown_and_the_same_links(tmp_path):
    flags = "--home", tmp_path, "--allow-host", "scores.example"
    with command("serve", *flags, "--port", 0, "--rules", "tournament", "--board", "Table 3") as board:
        assert refusal(board.with_token("").api.post("/match", json={})) == (401, "token_needed")
        shown = shoot(board, disc(1, 0, 15, [0, 50]))["match"]
        board.process.kill()
    assert (shown["board"], shown["rules"]["preset"], shown["status"]) == ("Table 3", "tournament", "playing")
    with command("serve", *flags, "--port", board.port, "--rules", "casual") as again:
        assert again.links == board.links
        assert again.state()["match"] == shown
    assert again.process.returncode == 0


def test_the_demo_plays_its_recording_and_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("CROKICAM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with command("demo", "--port", 0) as board:
        until(lambda: board.state()["fit"])
        assert board.api.get("/camera/picture.jpg").headers["content-type"] == "image/jpeg"
    assert not list(tmp_path.iterdir())
