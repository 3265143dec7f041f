"""The hall's end of the link: it tells camera boards who plays, follows their matches and takes their results."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Self

from crokicam.errors import CrokicamError
from crokicam.hall import words
from crokicam.hall.events import Fixture
from crokicam.hall.hall import Hall
from crokicam.hall.mqtt.connection import ONLINE, BrokerAddress, Connection
from crokicam.hall.mqtt.match_copy import MatchCopy, report_of
from crokicam.hall.mqtt.messages import Assignment, Holding, Holdings, Membership, RecordsMessage, Topics, Wanted
from crokicam.hall.mqtt.mosquitto import Mosquitto
from crokicam.hall.mqtt.roster import HALL_USER, BoardRoster
from crokicam.hall.settings import BOARD_LIMIT
from crokicam.hall.tournament import Tournament
from crokicam.live.on_air import NumberedBanner, OnAir
from crokicam.live.snapshots import Subscribers
from crokicam.match import MatchState
from crokicam.match.announcements import Announcer
from crokicam.match.scoreboard import Scoreboard
from crokicam.match.settings import settings_of

# At this rate, guessing one of a hundred boards' codes would take weeks.
WRONG_CODES_PER_MINUTE = 10
BROKER_FOLDER = ".broker"  # hidden, which keeps it out of backups


@dataclass(frozen=True)
class OwnBroker:
    host: str
    port: int


@dataclass(frozen=True, eq=False)
class Watched:
    """A camera board's match, as the screens show it."""

    tournament: str
    fixture: str
    is_reversed: bool
    scoreboard: Scoreboard
    banners: tuple[NumberedBanner, ...]


@dataclass(frozen=True)
class CameraBoard:
    is_online: bool = False
    watched: Watched | None = None


class _Follower:
    """One fixture's match, and what has been announced of it."""

    def __init__(self, holding: Holding) -> None:
        self.copy = MatchCopy(holding)
        self._announcer: Announcer | None = None
        self._on_air = OnAir()

    def watched(self, state: MatchState, number: int, is_reversed: bool) -> Watched:
        self._announcer = self._announcer or Announcer(state)
        shown = self._on_air.sections(state, self._announcer.news(state), f"Board {number}")
        of = self.copy.holding
        return Watched(of.tournament, of.fixture, is_reversed, shown["scoreboard"], shown["banners"])


class Cameras:
    """The camera boards. Use it in a `with` block. With no broker, `notice` says why, and phones still work."""

    def __init__(self, hall: Hall, broker: BrokerAddress | OwnBroker | None) -> None:
        self.boards: Mapping[int, CameraBoard] = {}  # replaced at each change, so any thread may read it
        self.subscribers: Subscribers[None] = Subscribers()
        self._hall, self._wanted_broker = hall, broker
        self._no_broker = "Camera boards are switched off."
        self._mosquitto: Mosquitto | None = None
        self._connection: Connection | None = None
        self._assigned: dict[str, tuple[str, ...]] = {}  # by board name, the game that it was last given
        self._followers: dict[tuple[str, str], _Follower] = {}  # by tournament and fixture
        self._taken: dict[tuple[str, str], Holding] = {}  # as far as each earlier fixture's match was followed
        self._wrong_codes: deque[float] = deque(maxlen=WRONG_CODES_PER_MINUTE)
        self._lock = threading.RLock()  # never held while the hall is changed, as the hall calls back into this

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            try:
                self._connect(opened)
            except CrokicamError as error:
                self._no_broker = error.message
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def _connect(self, opened: ExitStack) -> None:
        if (broker := self._wanted_broker) is None:
            return
        self._roster = roster = BoardRoster(self._hall.folder)
        if isinstance(broker, OwnBroker):
            self._mosquitto = own = Mosquitto(self._hall.folder / BROKER_FOLDER, broker.host, broker.port, roster.hall)
            own.start(roster.passwords())
            opened.callback(own.stop)
            password = roster.password_of(HALL_USER)
            broker = BrokerAddress(host=own.local_host, port=own.port, username=HALL_USER, password=password)
        self._broker, topics = broker, Topics(roster.hall)
        self.boards = dict.fromkeys(roster.names, CameraBoard())
        self._connection = Connection(broker, topics.hall_status, [topics.from_board("+")], self._greet, self._receive)
        self._connection.start()
        opened.callback(self._connection.stop)
        opened.callback(self._hall.subscribe(lambda _: self._assign()))

    @property
    def notice(self) -> str | None:
        return self._connection.fault if self._connection else self._no_broker

    def secret_for(self, number: int) -> int | None:
        return self._roster.secret_for(number) if self._connection else None

    def join(self, secret: int) -> Membership:
        """Give the board that has this code's secret a name and a password of its own."""
        if self._connection is None:
            raise CrokicamError("no_broker", self._no_broker)
        with self._lock:
            tries, now = self._wrong_codes, time.monotonic()
            if len(tries) == tries.maxlen and now - tries[0] < 60:
                raise CrokicamError("too_fast", "Too many wrong codes have been tried. Wait a minute.")
            number = next((each for each in range(1, BOARD_LIMIT + 1) if self.secret_for(each) == secret), None)
            if number is None:
                tries.append(now)
                raise CrokicamError("bad_code", "That code has been used, or is another hall's. Get a new one.")
            self._unassign(number)
            name, broker = self._roster.add(number), self._broker
            if self._mosquitto:
                self._mosquitto.set_passwords(self._roster.passwords())
                broker = broker.but(username=name, password=self._roster.password_of(name))
            self._show(number, CameraBoard())
            self._assign()
            return Membership(hall=self._roster.hall, board=name, number=number, broker=broker)

    def remove(self, number: int) -> None:
        with self._lock:
            if number in self.boards:
                self._unassign(number)
                self._roster.remove(number)
                if self._mosquitto:
                    self._mosquitto.set_passwords(self._roster.passwords())
                self.boards = {each: board for each, board in self.boards.items() if each != number}
                self.subscribers.tell(None)

    def _greet(self) -> None:
        """Start again on a new connection, as a restarted broker has forgotten the assignments and who is there."""
        with self._lock:
            self._assigned.clear()
            for number, board in self.boards.items():
                self._show(number, replace(board, is_online=False))
            self._assign()

    def _assign(self) -> None:
        """Tell each board its game, if that has changed."""
        with self._lock:
            tournament = self._hall.tournament
            if tournament is None or not self._roster.names:
                return
            stage = tournament.stage
            title = words.sitting_titles(tournament, stage)[stage.current]
            to_play = {each.board: each for each in tournament.unfinished(stage, [tournament.sitting])}
            for number, name in self._roster.names.items():
                fixture = to_play.get(number)
                game = (tournament.id, fixture.id, tournament.name_of(fixture.entrants)) if fixture else ()
                if self._assigned.get(name) != game:
                    self._assigned[name] = game
                    self._send(
                        name, "assignment", _assignment(tournament, fixture, title) if fixture else "", retain=True
                    )

    def _unassign(self, number: int) -> None:
        if name := self._roster.names.get(number):
            self._send(name, "assignment", "", retain=True)

    def _send(self, name: str, subject: str, payload: str, retain: bool = False) -> None:
        if self._connection:
            self._connection.publish(Topics(self._roster.hall, name).to_board(subject), payload, retain)

    def _show(self, number: int, board: CameraBoard) -> None:
        with self._lock:
            if number in self._roster.names and self.boards.get(number) != board:
                self.boards = {**self.boards, number: board}
                self.subscribers.tell(None)

    def _receive(self, topic: str, payload: bytes) -> None:
        *_, name, _, subject = topic.split("/")
        number = next((each for each, own in self._roster.names.items() if own == name), None)
        if number is None:
            return
        if subject == "status":
            self._show(number, replace(self.boards.get(number, CameraBoard()), is_online=payload == ONLINE.encode()))
        elif subject == "holdings":
            for holding in Holdings.model_validate_json(payload).matches:
                self._catch_up(number, name, holding, None)
        elif subject == "records":
            run = RecordsMessage.model_validate_json(payload)
            self._catch_up(number, name, run.of, run)

    def _catch_up(self, number: int, name: str, holding: Holding, run: RecordsMessage | None) -> None:
        """Take a board's news of a match, ask for any records that are missing, and report its result."""
        tournament = self._hall.tournament
        fixture = _own_fixture(tournament, holding, number) if tournament else None
        if tournament is None or fixture is None:
            return
        is_current = tournament.stage.sitting_of.get(fixture.id) == tournament.stage.current
        follower = self._follower_of(tournament, holding, is_current)
        if follower is None:
            return
        copy = follower.copy
        copy.hear_of(holding.version)
        if run:
            copy.take(run)
        if copy.match is None or not copy.is_complete:
            self._send(name, "wanted", Wanted(match=holding.match, after=copy.version).model_dump_json())
            return
        state, key = copy.match.state, (tournament.id, fixture.id)
        sides = tuple(map(tournament.players_of, fixture.sides))
        is_reversed = any(team.players == side for team, side in zip(state.teams, sides[::-1], strict=True))
        if is_current:
            watched = follower.watched(state, number, is_reversed)
            self._show(number, replace(self.boards.get(number, CameraBoard()), watched=watched))
        if state.rounds or state.is_over or fixture.id in tournament.progress:
            report = report_of(state, tournament.scoring(tournament.find(fixture.id)[0]), is_reversed)
            self._hall.camera_saw(tournament.id, fixture.id, report, f"{state.id}:{state.version}")
        if not is_current:
            self._taken[key] = self._followers.pop(key).copy.holding

    def _follower_of(self, tournament: Tournament, holding: Holding, is_current: bool) -> _Follower | None:
        """Return the follower of a board's match, or None if the hall already has all that the board holds."""
        key = tournament.id, holding.fixture
        progress = tournament.progress.get(holding.fixture)
        match, _, version = (progress.camera.seen if progress and progress.camera else "").partition(":")
        logged_version = int(version) if match == holding.match else -1
        follower = self._followers.get(key)
        known = follower.copy.holding if follower else self._taken.get(key)
        if known and known.attempt > holding.attempt:
            return None
        is_same_match = known is not None and known.match == holding.match
        if follower and is_same_match:
            return follower
        heard_of = max(logged_version, known.version if known and is_same_match else -1)
        if holding.version <= heard_of and not is_current:
            return None
        self._followers[key] = follower = _Follower(holding)
        # An old message that comes again must not pass for the whole match.
        follower.copy.hear_of(heard_of)
        return follower


def _own_fixture(tournament: Tournament, holding: Holding, number: int) -> Fixture | None:
    """Return the fixture that a board says it holds, if that has been called to that board."""
    if holding.tournament != tournament.id:
        return None
    for stage in tournament.stages:
        if (fixture := stage.fixtures.get(holding.fixture)) and stage.sitting_of[fixture.id] <= stage.current:
            return fixture if fixture.board == number else None
    return None


def _assignment(tournament: Tournament, fixture: Fixture, title: str) -> str:
    first, second = map(tournament.players_of, fixture.sides)
    return Assignment(
        tournament=tournament.id,
        fixture=fixture.id,
        title=f"{tournament.settings.name}, {title}",
        game=tournament.settings.game,
        players=(first, second),
        rules=settings_of(tournament.scoring(tournament.stage).rules),
    ).model_dump_json()
