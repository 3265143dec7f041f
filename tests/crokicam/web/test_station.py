"""What is chosen inside the app, with no restart."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.web import choices, links, power
from tests.crokicam.hall.evening import POOL, plan
from tests.crokicam.web.boards import TOKENS, next_state, refusal, serving
from tests.waiting import until

# Stands for a phone: it reaches the same loopback port, by the name that a phone would use.
AS_A_PHONE = {"Host": "board.local"}


@pytest.fixture
def app(tmp_path):
    with serving(tmp_path, is_app=True) as board:
        yield board


def choose(board, source):
    return board.api.put("/camera/source", json={"source": source})


def change(board, **changes):
    answer = board.api.patch("/app", json=changes)
    assert answer.is_success, answer.text
    return answer.json()


def listening_host(board):
    (listening,) = board.station.network._port.servers
    return listening.sockets[0].getsockname()[0]


def on_network(monkeypatch, **addresses):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)]) for name, ip in addresses.items()
    ]
    monkeypatch.setattr(links.ifaddr, "get_adapters", lambda: adapters)


def test_the_first_screen_is_asked_once_and_only_by_the_app(tmp_path):
    with serving(tmp_path) as served:
        assert not served.api.get("/app").json()["asks_way"]
    with serving(tmp_path, is_app=True) as app:
        assert app.api.get("/app").json()["asks_way"]
        change(app, way="hand")
    with serving(tmp_path, is_app=True) as app:
        again = app.api.get("/app").json()
    assert (again["way"], again["asks_way"]) == ("hand", False)


def test_it_stays_on_this_computer_until_phones_are_let_in_and_then_they_need_a_link(app):
    assert listening_host(app) == "127.0.0.1"
    with app.watch() as open_page:
        next_state(open_page)
        link = change(app, lets_phones_in=True)["console_link"]
        assert listening_host(app) == "0.0.0.0"
        assert refusal(app.api.post("/match", json={}, headers=AS_A_PHONE)) == (401, "token_needed")
        forwarded = {"X-Forwarded-For": "192.168.1.9"}
        assert refusal(app.api.post("/match", json={}, headers=forwarded)) == (401, "token_needed")
        assert app.api.post(f"/match?{urlsplit(link).query}", json={}, headers=AS_A_PHONE).is_success
        assert json.loads(open_page.recv())["role"] == "control"
    shutting_out = app.api.patch(f"/app?{urlsplit(link).query}", json={"lets_phones_in": False}, headers=AS_A_PHONE)
    assert refusal(shutting_out) == (409, "conflict")
    assert change(app, lets_phones_in=False)["console_link"] is None
    assert listening_host(app) == "127.0.0.1"
    assert app.with_token("").api.get("/app").is_success  # on a new connection


def test_the_app_lets_phones_in_again_after_a_restart_and_plain_serve_does_not(tmp_path):
    with serving(tmp_path, is_app=True) as app:
        assert choose(app, "phone").json() == {"source": "phone"}
    with serving(tmp_path) as served:
        assert (listening_host(served), served.state()["camera"]["state"]) == ("127.0.0.1", "none")
    with serving(tmp_path, is_app=True) as app:
        assert (listening_host(app), app.state()["camera"]["is_phone"]) == ("0.0.0.0", True)
        change(app, lets_phones_in=False)
        assert app.api.get("/camera/source").json() == {"source": "none"}
        assert app.station.network.addresses.https_port is None


def test_the_phones_code_has_the_address_that_the_computer_has_now(app, monkeypatch):
    choose(app, "phone")
    on_network(monkeypatch)
    assert not app.api.get("/app").json()["has_network"]
    on_network(monkeypatch, vboxnet0="192.168.56.1", wlan0="10.0.0.7")
    assert app.api.get("/phone/link").json()["camera"].startswith(f"http://10.0.0.7:{app.port}/camera?token=")
    on_network(monkeypatch, wlan0="192.168.4.2")
    assert urlsplit(app.api.get("/phone/link").json()["camera"]).hostname == "192.168.4.2"
    assert urlsplit(app.api.get("/app").json()["console_link"]).hostname == "192.168.4.2"


def test_choosing_a_camera_needs_the_consoles_link(board):
    assert refusal(choose(board.with_token(TOKENS.view), "sample")) == (403, "read_only")
    assert refusal(board.with_token(TOKENS.view).api.get("/camera/sources")) == (403, "read_only")
    assert board.api.get("/camera/source").json() == {"source": "none"}


@pytest.mark.parametrize(
    "source",
    [
        "{clip}",
        "file://{clip}",
        "file:{clip}",
        "concat:{clip}|{clip}",
        "{clip.parent}",
        "/dev/video0/../..{clip}",
        "/dev/v4l/by-id/../../..{clip}",
        "http://{clip}",
        "0",
        "",
    ],
)
def test_a_source_is_never_a_file(board, source):
    source = source.format(clip=Path("/", *SAMPLE_CLIP.parts[1:]))
    assert refusal(choose(board, source)) == (422, "bad_source")
    assert refusal(board.api.get("/camera/sources/picture.jpg", params={"source": source})) == (422, "bad_source")
    assert board.state()["camera"]["state"] == "none"


def test_a_streams_playlist_cannot_name_a_file_and_its_password_is_never_shown(app):
    class Playlist(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            text = f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{SAMPLE_CLIP.as_uri()}\n#EXT-X-ENDLIST\n"
            self.wfile.write(text.encode())

    with HTTPServer(("127.0.0.1", 0), Playlist) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        assert choose(app, f"http://ann:secret@{host}/list.m3u8").json() == {"source": f"http://{host}"}
        until(lambda: app.state()["camera"]["state"] != "starting")
        assert app.state()["camera"]["size_px"] is None
        assert "secret" not in app.api.get("/state").text + app.api.get("/app").text
        choose(app, "none")
        server.shutdown()


def test_changing_the_camera_keeps_the_match(app):
    app.record("totals", points=[35, 20])
    for source, state in ("phone", "absent"), ("none", "none"):
        choose(app, source)
        assert (app.state()["camera"]["state"], app.state()["match"]["rounds"][0]["points"]) == (state, [35, 20])
    assert refusal(app.api.get("/phone")) == (409, "no_phone")


def test_the_cameras_height_is_checked_and_remembered(tmp_path):
    with serving(tmp_path) as board:
        assert refusal(board.api.put("/camera/measures", json={"camera_height_mm": 90})) == (422, "bad_option")
        assert board.api.put("/camera/measures", json={"camera_height_mm": 900}).is_success
    with serving(tmp_path) as board:
        assert board.station.board.table.calibrations.hints.camera_height_mm == 900
        assert board.api.get("/camera/measures").json() == {"camera_height_mm": 900, "board_size_mm": None}


def test_the_sample_is_refereed_and_leaves_no_trace_in_the_familys_folder(app, tmp_path):
    own = app.post("/match", players=[["Ann"], ["Bo"]])["match"]
    with app.watch() as open_page:
        next_state(open_page)
        assert choose(app, "sample").json() == {"source": "sample"}
        with pytest.raises(ConnectionClosed, match="1012"):
            while True:
                next_state(open_page)
    until(lambda: any(played["shots"] for played in app.state()["match"]["rounds"]))
    app.post("/match", players=[["Cy"], ["Di"]])
    assert app.api.delete("/app/sample").json()["source"] == "none"
    assert app.state()["match"] == own
    assert [match["id"] for match in app.api.get("/matches").json()] == [own["id"]]
    assert not (tmp_path / "profiles").exists()
    assert not any(b"Cy" in path.read_bytes() for path in tmp_path.glob("*.json"))


def test_a_hall_starts_under_its_own_path_outlasts_a_restart_and_stops(tmp_path):
    with serving(tmp_path, is_app=True) as app:
        started = change(app, runs_hall=True)
        assert started["lets_phones_in"]
        hall, token = f"{app.origin}/hall/api/v1", urlsplit(started["organiser_link"]).query
        begin = {"json": plan(4, 2, POOL), "headers": AS_A_PHONE}
        assert refusal(app.api.post(f"{hall}/tournaments", **begin)) == (401, "token_needed")
        assert app.api.post(f"{hall}/tournaments?{token}", **begin).is_success
        assert refusal(app.api.post(f"/match?{token}", json={}, headers=AS_A_PHONE)) == (401, "token_needed")
        assert urlsplit(app.api.get(f"{hall}/links").json()["pages"]["screen"]).path == "/hall/screen"
        assert refusal(app.api.patch("/app", json={"lets_phones_in": False})) == (409, "conflict")
    with serving(tmp_path, is_app=True) as app:
        tournament = f"{app.origin}/hall/api/v1/tournament"
        assert len(app.api.get(tournament).json()["entrants"]) == 4
        assert change(app, runs_hall=False)["organiser_link"] is None
        assert refusal(app.api.get(tournament)) == (404, "no_club_night")
        assert app.state()["match"]["status"] == "practice"


def test_replacing_the_links_replaces_the_organisers_too(app):
    token = urlsplit(change(app, runs_hall=True)["organiser_link"]).query

    def role():
        return app.api.get(f"{app.origin}/hall/api/v1/access?{token}", headers=AS_A_PHONE).json()["role"]

    assert role() == "control"
    app.post("/links/renew")
    assert role() == "public"


def test_shutting_down_is_offered_only_where_the_installer_allows_it(board, monkeypatch):
    commands = []
    monkeypatch.setattr(power.subprocess, "run", lambda command, **_: commands.append(command))
    monkeypatch.delenv(power.PERMISSION, raising=False)
    assert refusal(board.api.post("/app/shut-down")) == (409, "conflict")
    monkeypatch.setenv(power.PERMISSION, "1")
    assert refusal(board.with_token(TOKENS.view).api.post("/app/shut-down")) == (403, "read_only")
    assert commands == []
    assert board.api.post("/app/shut-down").status_code == 204
    assert commands == [("systemctl", "--no-ask-password", "poweroff")]


def test_a_refusal_to_shut_down_gives_the_systems_reason(board, monkeypatch):
    def denied(command, **_):
        raise subprocess.CalledProcessError(1, command, stderr="Access denied\n")

    monkeypatch.setattr(power.subprocess, "run", denied)
    monkeypatch.setenv(power.PERMISSION, "1")
    assert "did not shut down: Access denied" in board.api.post("/app/shut-down").text


def test_version_1_of_the_choices_opens(tmp_path):
    stored = choices.load_choices(Path(__file__).parent / "version-1")
    assert (stored.way, stored.source, stored.lets_phones_in, stored.runs_hall) == ("camera", "usb:1", True, False)


@pytest.mark.parametrize("text", ["", '{"version": 2}', '{"way": "telepathy"}'])
def test_choices_that_cannot_be_read_are_set_aside_and_asked_again(tmp_path, text):
    (tmp_path / "app.json").write_text(text)
    with serving(tmp_path, is_app=True) as app:
        assert app.api.get("/app").json()["asks_way"]
    assert (tmp_path / "app.unread.json").read_text() == text
