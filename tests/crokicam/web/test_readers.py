import socket
import threading

import pytest

from crokicam.web.readers import RECORDS_AT_ONCE
from tests.crokicam.web.boards import PATIENCE_S, serving
from tests.waiting import until

CALLERS = 45  # more than the server has threads


class StuckStore:
    """Each stored match takes until `free` is set to load."""

    def __init__(self, store):
        self.started, self.free, self._load = [], threading.Event(), store.load
        store.load = self.load

    def load(self, match_id):
        self.started.append(match_id)
        self.free.wait(PATIENCE_S)
        return self._load(match_id)


def ask_for(board, match_id):
    caller = socket.create_connection(("127.0.0.1", board.port), PATIENCE_S)
    caller.sendall(f"GET /api/v1/matches/{match_id} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
    return caller


@pytest.fixture
def crowded(tmp_path):
    with serving(tmp_path) as board:
        match_id = board.post("/match")["match"]["id"]
        store = StuckStore(board.station.board.store)
        callers = [ask_for(board, match_id) for _ in range(CALLERS)]
        until(lambda: len(store.started) >= RECORDS_AT_ONCE)
        yield board, store, callers, match_id
        store.free.set()
        for caller in callers:
            caller.close()


def test_scoring_goes_on_while_slow_readers_wait_their_turn(crowded):
    board, store, callers, _ = crowded
    assert board.record("totals", points=[35, 20])["match"]["rounds"][0]["points"] == [35, 20]
    assert board.api.get("/links").is_success
    assert len(store.started) == RECORDS_AT_ONCE
    store.free.set()
    assert {caller.recv(12) for caller in callers} == {b"HTTP/1.1 200"}


def test_a_read_whose_caller_has_gone_is_never_started(crowded):
    board, store, callers, match_id = crowded
    for caller in callers:
        caller.close()
    board.state()  # by its answer, the server has seen them go
    store.free.set()
    assert board.api.get(f"/matches/{match_id}").is_success
    assert len(store.started) == RECORDS_AT_ONCE + 1
