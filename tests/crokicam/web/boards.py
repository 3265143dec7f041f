"""Real servers on loopback: in a thread for speed, or as the command that users run."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from websockets.sync.client import connect

from crokicam.live import Setup, Table
from crokicam.store import MatchStore
from crokicam.web.access import Access
from crokicam.web.limits import Limits
from crokicam.web.server import Server, listen
from crokicam.web.site import Site
from crokicam.web.tokens import Tokens

TOKENS = Tokens(control="control-token", view="view-token")
# Only a broken run waits this long.
PATIENCE_S = 90


class Board:
    def __init__(self, port, token=""):
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # There is no TLS here, and loading the certificates to verify it would cost more than most tests.
        options = {"headers": headers, "timeout": PATIENCE_S, "trust_env": False, "verify": False}
        self.api = httpx.Client(base_url=f"{self.origin}/api/v1", **options)

    def with_token(self, token):
        return Board(self.port, token)

    def post(self, path, **body):
        answer = self.api.post(path, json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def record(self, type, **fields):
        return self.post("/match/events", type=type, **fields)

    def state(self):
        return self.api.get("/state").json()

    def watch(self, query="", **options):
        sock = socket.create_connection(("127.0.0.1", self.port))  # or a proxy from the environment would be used
        return connect(f"ws://127.0.0.1:{self.port}/api/v1/live{query}", sock=sock, **options)


def disc(id, team, points, mm, **facts):
    return {"id": id, "team": team, "points": points, "mm": mm, "moved": True, **facts}


def shoot(board, shooter, *others, **facts):
    """A shot as the camera would report it."""
    return board.record("shot", team=shooter["team"], shooter=shooter["id"], discs=[shooter, *others], **facts)


def next_state(viewer):
    while (message := json.loads(viewer.recv(PATIENCE_S)))["type"] != "snapshot":
        pass
    return message["state"]


def refusal(answer):
    return answer.status_code, answer.json()["error"]["kind"]


@contextmanager
def serving(home, tokens=None, limits=None, port=0, host_names=(), feed=None, **setup):
    with (
        listen("127.0.0.1", port) as listener,
        Table(Setup(home=home, **setup), feed) as table,
        MatchStore(home) as store,
    ):
        access = Access(tokens, host_names)
        board = Board(listener.getsockname()[1], access.tokens.control if tokens else "")
        server = Server(Site(table, store, access, limits or Limits(), board.origin))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield board
        finally:
            board.api.close()
            server.should_exit = True
            thread.join()


@contextmanager
def command(*words):
    """`crokicam serve` or `crokicam demo`. The board gets its `process` and the `links` that it printed."""
    line = [sys.executable, "-m", "crokicam", *map(str, words), "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = json.loads(process.stdout.readline())
            address = urlsplit(links["console"])
            board = Board(address.port, address.query.removeprefix("token="))
            board.process, board.links = process, links
            yield board
        finally:
            process.terminate()
