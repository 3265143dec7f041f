"""A board's end of the link: it starts the matches that the hall asks for, and sends the hall their events."""

from __future__ import annotations

import json
import logging
import threading
import time
from collections import deque
from contextlib import ExitStack
from typing import Literal, Self

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.connection import ONLINE, Connection
from crokicam.hall.mqtt.joining import ask_to_join
from crokicam.hall.mqtt.messages import Assignment, Holding, Holdings, Membership, RecordsMessage, Topics, Wanted
from crokicam.hall.mqtt.private_files import read_private, write_private
from crokicam.live import Table
from crokicam.match.values import Value
from crokicam.match.views import View
from crokicam.store import MatchStore

FILE_NAME = "hall-link.json"
# Finds a message that was lost, and a correction to an earlier match, within this long.
RECOUNT_S = 5.0
# Some tens of kilobytes, so that a board that has been away does not hold up the others' shots.
RECORDS_PER_MESSAGE = 25
# The games of a long day on one board.
REMEMBERED_MATCHES = 100

log = logging.getLogger(__name__)


class _Stored(Value):
    version: Literal[1] = 1
    code: str = ""
    membership: Membership | None = None
    matches: tuple[Holding, ...] = ()  # oldest first


class LinkStatus(View):
    number: int | None = None  # None until it has joined
    is_connected: bool = False
    playing: str | None = None
    fault: str | None = None


class HallLink:
    """A board's link to its hall, idle until it has joined one. Use it in a `with` block."""

    def __init__(self, table: Table, store: MatchStore) -> None:
        self._table, self._store, self._path = table, store, table.home / FILE_NAME
        self._connection: Connection | None = None
        self._assignment: Assignment | None = None
        self._is_hall_online = False
        self._fault: str | None = None
        self._sent: dict[str, int] = {}  # by match, how many of its events have been sent
        self._wanted: deque[Wanted] = deque(maxlen=REMEMBERED_MATCHES)
        self._next_recount = 0.0
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._lock = threading.RLock()
        self._is_open = False
        try:
            self._stored = read_private(self._path, _Stored) or _Stored()
        except CrokicamError as error:  # a board with no keyboard must still start
            self._stored, self._fault = _Stored(), error.message

    def __enter__(self) -> Self:
        self._is_open = True
        with ExitStack() as opened:
            self._connect()
            opened.callback(self._disconnect)
            worker = threading.Thread(target=self._work, name="hall link", daemon=True)
            worker.start()
            for undo in worker.join, self._wake.set, self._stopping.set:
                opened.callback(undo)
            opened.callback(self._table.subscribe(lambda _: self._wake.set()))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def status(self) -> LinkStatus:
        membership, connection, assignment = self._stored.membership, self._connection, self._assignment
        return LinkStatus(
            number=membership.number if membership else None,
            is_connected=bool(connection and connection.is_connected and self._is_hall_online),
            playing=assignment.title if assignment else None,
            fault=(connection and connection.fault) or self._fault,
        )

    def join(self, code: str) -> None:
        """Join the hall that a code names.

        The last code does nothing again, so it may stay in a service's command line.
        """
        with self._lock:
            if self._stored.membership is None or code != self._stored.code:
                self._change_hall(code, ask_to_join(code))

    def leave(self) -> None:
        with self._lock:
            self._change_hall("", None)

    def _change_hall(self, code: str, membership: Membership | None) -> None:
        self._save(self._stored.but(code=code, membership=membership))
        self._disconnect()
        self._assignment, self._fault = None, None
        self._connect()

    def _connect(self) -> None:
        if self._is_open and (membership := self._stored.membership):
            self._topics = topics = Topics(membership.hall, membership.board)
            subscriptions = [topics.to_board("+"), topics.hall_status]
            status_topic = topics.from_board("status")
            self._connection = Connection(membership.broker, status_topic, subscriptions, self._recount, self._receive)
            self._connection.start()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.stop()
        self._connection = None

    def _recount(self) -> None:
        self._next_recount = 0.0
        self._wake.set()

    def _receive(self, topic: str, payload: bytes) -> None:
        if topic == self._topics.hall_status:
            self._is_hall_online = payload == ONLINE.encode()
            self._next_recount = 0.0
        elif topic == self._topics.to_board("assignment"):
            self._assignment = Assignment.model_validate_json(payload) if payload else None
            self._next_recount = 0.0
        elif topic == self._topics.to_board("wanted"):
            self._wanted.append(Wanted.model_validate_json(payload))
        self._wake.set()

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._wake.wait(RECOUNT_S)
            self._wake.clear()
            with self._lock:
                if self._connection is None:
                    continue
                try:
                    self._follow_assignment()
                    self._send_news(self._connection)
                    self._fault = None
                except CrokicamError as error:
                    if error.message != self._fault:
                        log.warning("The hall's game cannot be followed. %s", error)
                    self._fault = error.message

    def _follow_assignment(self) -> None:
        """Start the match that the hall has assigned, and note which match is being played for it."""
        if (assigned := self._assignment) is None:
            return
        key = assigned.tournament, assigned.fixture
        held = next((each for each in self._stored.matches if (each.tournament, each.fixture) == key), None)
        shown = self._table.snapshot.state.match
        if held and shown.id == held.match:
            return
        # It is on another of the hall's games if the organiser has called that and then undone it.
        is_new_game = held is None or any(each.match == shown.id for each in self._stored.matches)
        # A warm-up that was set aside is followed by another match of the same players. A rematch for fun is not.
        has_same_players = {team.players for team in shown.teams} == set(assigned.players)
        is_restart = has_same_players and shown.status == "playing" and shown.rules == assigned.rules
        if not (is_new_game or is_restart) or (held and self._is_finished(held)):
            return
        if is_new_game:
            shown = self._table.new_match(assigned.game, assigned.players, assigned.rules).state.match
        attempt = held.attempt + 1 if held else 1
        holding = Holding(tournament=assigned.tournament, fixture=assigned.fixture, attempt=attempt, match=shown.id)
        others = tuple(each for each in self._stored.matches if each is not held)
        self._save(self._stored.but(matches=(*others, holding)[-REMEMBERED_MATCHES:]))
        self._next_recount = 0.0

    def _is_finished(self, held: Holding) -> bool:
        return self._store.has(held.match) and self._store.load(held.match).state.status == "finished"

    def _send_news(self, connection: Connection) -> None:
        holdings = {each.match: each for each in self._stored.matches}
        while self._wanted:
            wanted = self._wanted.popleft()
            if wanted.match in holdings:
                self._send_records(connection, holdings[wanted.match], wanted.after)
        shown = self._table.snapshot.state
        if shown.match.id in holdings and shown.play.version > (sent := self._sent.get(shown.match.id, 0)):
            self._send_records(connection, holdings[shown.match.id], sent)
        if time.monotonic() >= self._next_recount:
            self._next_recount = time.monotonic() + RECOUNT_S
            counted = tuple(
                each.model_copy(update={"version": tail.version})
                for each in holdings.values()
                if (tail := self._store.tail(each.match, after=0, limit=0))
            )
            connection.publish(self._topics.from_board("holdings"), Holdings(matches=counted).model_dump_json())

    def _send_records(self, connection: Connection, holding: Holding, after: int) -> None:
        """Send one message of a match's records. It says how many there are in all, so the hall asks for the rest."""
        if tail := self._store.tail(holding.match, after, RECORDS_PER_MESSAGE):
            run = RecordsMessage(
                of=holding.model_copy(update={"version": tail.version}),
                header=None if after else json.loads(tail.header),
                after=after,
                records=tuple(map(json.loads, tail.records)),
            )
            connection.publish(self._topics.from_board("records"), run.model_dump_json())
            self._sent[holding.match] = tail.version

    def _save(self, stored: _Stored) -> None:
        write_private(self._path, stored.model_dump_json())
        self._stored = stored
