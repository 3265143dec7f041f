"""Real servers on loopback: in a thread for speed, or as the command that users run."""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from websockets.sync.client import connect

from crokicam.live import Setup
from crokicam.web.access import Access
from crokicam.web.addresses import Addresses
from crokicam.web.app import create_app
from crokicam.web.limits import Limits
from crokicam.web.server import listen
from crokicam.web.station import StartOptions, Station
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
def serving(home, tokens=None, limits=None, port=0, host_names=(), feed=None, is_app=False, **setup):
    """The board gets its `station`."""
    access = Access(tokens, host_names)
    start = StartOptions(
        setup=Setup(home=home, **setup),
        addresses=Addresses("127.0.0.1", port),
        access=access,
        limits=limits or Limits(),
        feed=feed,
        is_app=is_app,
    )
    with listen("127.0.0.1", port) as listener, Station(start, listener, create_app) as station:
        board = Board(station.network.addresses.port, access.tokens.control if tokens else "")
        board.station = station
        with board.api:
            yield board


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
