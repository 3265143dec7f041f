import io
import json
import socket
import zipfile
from base64 import b64decode
from contextlib import ExitStack

import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed

from crokicam.web import feed
from crokicam.web.limits import Limits
from tests.crokicam.live.film import TOURNAMENT, Film, after_shot
from tests.crokicam.web.boards import TOKENS, disc, next_state, refusal, serving, shoot
from tests.waiting import until


def is_let_in(board):
    with board.watch() as viewer:
        try:
            return bool(next_state(viewer))
        except ConnectionClosed:
            return False


def test_a_viewer_gets_the_whole_state_first_and_then_each_change(board):
    shoot(board, disc(1, 0, 15, [0, 50]))
    with board.watch() as viewer:
        assert next_state(viewer) == board.state()
        assert shoot(board, disc(2, 1, 10, [0, 150]), disc(1, 0, 5, [0, 250])) == next_state(viewer)


def test_a_quiet_board_still_speaks(board, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT_S", 0.01)
    with board.watch() as viewer:
        assert [json.loads(viewer.recv())["type"] for _ in range(2)] == ["snapshot", "heartbeat"]


def test_a_crowd_is_told_of_the_limit_and_does_not_lock_out_the_players(tmp_path):
    with serving(tmp_path, TOKENS, Limits(viewers=2)) as board:
        with ExitStack() as crowd:
            for _ in range(2):
                next_state(crowd.enter_context(board.watch()))
            with board.watch() as third, pytest.raises(ConnectionClosed, match=r"1013.*2 screens at a time"):
                next_state(third)
            for token in TOKENS.view, TOKENS.control:
                assert next_state(crowd.enter_context(board.watch(f"?token={token}")))
        until(lambda: is_let_in(board))


def test_a_stalled_viewer_holds_up_nobody_and_loses_its_place(tmp_path):
    with serving(tmp_path, TOKENS, Limits(viewers=1, stall_s=1)) as board, socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", board.port))
        stalled.sendall(
            b"GET /api/v1/live HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        assert b" 101 " in stalled.recv(20)
        assert not is_let_in(board)
        # Long trails make large snapshots, which soon fill the buffers on the way to it.
        shoot(board, disc(1, 0, 15, [0, 50]), trails=[{"points": [[0.125, -100.25, -100.25]] * 200}] * 12)

        def others_keep_up_and_the_place_is_free():
            paused = not board.state()["paused"]
            with board.watch(f"?token={TOKENS.view}") as viewer:
                next_state(viewer)
                board.api.put("/match/paused", json={"paused": paused})
                assert next_state(viewer)["paused"] == paused
            return is_let_in(board)

        until(others_keep_up_and_the_place_is_free)


def test_the_cameras_pictures_stream_replay_and_go_into_a_bug_report(tmp_path):
    film = Film(end_s=10, hold_s=after_shot(1))
    with serving(tmp_path, limits=Limits(streams=1), feed=film, rules=TOURNAMENT) as board:
        until(lambda: (board.state()["last_shot"] or {}).get("replay"))
        with board.api.stream("GET", "/camera/stream.mjpeg") as stream:
            assert stream.headers["content-type"] == "multipart/x-mixed-replace; boundary=frame"
            chunks, received = stream.iter_raw(), b""
            while received.count(b"--frame\r\n") < 2:
                received += next(chunks)
            assert refusal(board.api.get("/camera/stream.mjpeg")) == (503, "too_many_viewers")
        heading, _, jpeg = received.partition(b"\r\n\r\n")
        assert Image.open(io.BytesIO(jpeg[: int(heading.split()[-1])])).convert("L").size == (1280, 960)

        frames = board.api.get("/camera/last-shot").json()
        assert len(frames) > 5
        assert Image.open(io.BytesIO(b64decode(frames[0]["jpeg"]))).format == "JPEG"
        assert "profile.json" in zipfile.ZipFile(io.BytesIO(board.api.get("/camera/bug-report.zip").content)).namelist()
