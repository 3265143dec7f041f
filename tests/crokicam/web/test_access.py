import json
import re

import pytest
from websockets.exceptions import InvalidStatus

from crokicam.web.access import machine_name
from crokicam.web.limits import JSON_BYTES, PHOTO_BYTES
from tests.crokicam.web.boards import TOKENS, refusal, serving


def routes(board):
    for path, methods in board.api.get("/openapi.json").json()["paths"].items():
        for method in methods:
            yield method, re.sub(r"\{\w+\}", "0", path.removeprefix("/api/v1"))


def test_every_change_needs_the_consoles_token(board):
    changes = [(method, path) for method, path in routes(board) if method != "get"]
    assert len(changes) > 10
    before = board.state()
    for token, expected in ("", "token_needed"), ("wrong", "token_needed"), (TOKENS.view, "read_only"):
        caller = board.with_token(token)
        assert {refusal(caller.api.request(method, path, json={}))[1] for method, path in changes} == {expected}
    assert board.state() == before


def test_every_picture_needs_a_token(board):
    pictures = [
        path for method, path in routes(board) if method == "get" and re.search("camera|picture|/moment/", path)
    ]
    assert len(pictures) >= 9
    anyone = board.with_token("")
    assert {refusal(anyone.api.get(path)) for path in pictures} == {(401, "token_needed")}
    assert refusal(anyone.api.get("/camera/picture.jpg", params={"token": TOKENS.view})) == (404, "no_picture")


def test_with_no_token_only_the_live_score_can_be_read(board):
    anyone = board.with_token("")
    readable = {path for method, path in routes(board) if method == "get" and anyone.api.get(path).status_code != 401}
    assert readable == {"/state", "/match", "/vmix", "/overlay/recent", "/overlay/logo", "/games", "/access", "/phone"}
    viewer = board.with_token(TOKENS.view)
    assert {viewer.api.get(path).status_code for path in ("/matches", "/players")} == {200}


@pytest.mark.parametrize("path", ["/app", "/app/console.svg", "/links", "/links/console.svg", "/camera/bug-report.zip"])
def test_the_overlays_link_does_not_lead_to_the_consoles(board, path):
    assert refusal(board.with_token(TOKENS.view).api.get(path)) == (403, "read_only")
    assert board.api.get(path).status_code == 200


def test_only_the_consoles_link_holds_its_token(board):
    links = board.api.get("/links").json()
    assert [name for name, link in links.items() if TOKENS.control in link] == ["console"]
    local_file = board.api.get("/overlay.html", params={"token": TOKENS.control, "position": '"><b>'}).text
    assert TOKENS.view in local_file
    assert TOKENS.control not in local_file
    assert "<b>" not in local_file


def test_anyone_may_see_the_score(board):
    anyone = board.with_token("")
    assert anyone.api.get("/match").json()["score"] == [0, 0]
    for query, role in ("", "public"), (f"?token={TOKENS.view}", "view"), (f"?token={TOKENS.control}", "control"):
        with anyone.watch(query) as viewer:
            message = viewer.recv()
        assert json.loads(message)["role"] == role
        assert TOKENS.control not in message


def test_localhost_needs_no_token_but_other_sites_are_still_kept_out(tmp_path):
    with serving(tmp_path) as board:
        assert refusal(board.api.post("/match", json={}, headers={"Origin": "null"})) == (403, "foreign_origin")
        assert board.state()["match"]["status"] == "practice"
        as_a_picture = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}
        assert refusal(board.api.get("/backup/new.zip", headers=as_a_picture)) == (403, "foreign_origin")
        assert board.api.post("/match", json={}, headers={"Origin": board.origin}).is_success
        assert board.state()["match"]["status"] == "playing"


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://127.0.0.1:1", "null"])
def test_a_page_from_another_site_is_refused_even_with_the_token(board, origin):
    assert refusal(board.api.post("/match/rematch", headers={"Origin": origin})) == (403, "foreign_origin")
    with pytest.raises(InvalidStatus, match="403"), board.watch(origin=origin):
        pass


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8620", 200),
        ("192.168.1.20:8620", 200),
        ("[::1]:8620", 200),
        ("Board-3.local", 200),
        (f"{machine_name()}.lan:8620", 200),
        ("scores.example", 200),
        ("elsewhere.example", 400),
        (f"{machine_name()}.elsewhere.example", 400),
        ("localhost.elsewhere.example", 400),
        ("[", 400),
    ],
)
def test_only_local_names_are_answered(board, host, status):
    assert board.api.get("/match", headers={"Host": host}).status_code == status


def test_a_large_request_is_refused_with_the_limit(board):
    announced = board.api.post("/match/photo", content=bytes(PHOTO_BYTES + 1))
    assert refusal(announced) == (413, "too_large")
    assert "30 MB" in announced.text
    unannounced = board.api.post("/match/events", content=iter([b" " * JSON_BYTES, b"{}"]))
    assert refusal(unannounced) == (413, "too_large")
    assert "64 KB" in unannounced.text


def test_the_console_cannot_be_framed_and_runs_only_its_own_scripts(board):
    policy = board.api.get(f"{board.origin}/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
