"""The running app: its board, its hall and its network, with all that is chosen inside it."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from fastapi import FastAPI

from crokicam.errors import CrokicamError
from crokicam.hall.log import FOLDER as HALL_FOLDER
from crokicam.hall.mqtt.cameras import OwnBroker
from crokicam.hall.mqtt.connection import BrokerAddress
from crokicam.hall.mqtt.home_assistant import HomeAssistant
from crokicam.heap import share_one_heap
from crokicam.home import data_folder
from crokicam.live import Setup, Table
from crokicam.photo.boards import NO_HINTS, hints_for
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.cameras import feed_for, is_phone
from crokicam.sources.cameras.choosing import NO_CAMERA, PHONE, SAMPLE, checked_source, picture_from, shown_source
from crokicam.sources.cameras.feed import Feed
from crokicam.sources.cameras.phone import PhoneFeed
from crokicam.sources.cameras.playback import FileFeed
from crokicam.store import MatchStore
from crokicam.web.access import Access
from crokicam.web.addresses import Addresses
from crokicam.web.choices import Way, load_choices, save_choices
from crokicam.web.hall.access import HallAccess
from crokicam.web.hall.site import HallSite, open_hall
from crokicam.web.limits import Limits
from crokicam.web.links import origins
from crokicam.web.network import Network
from crokicam.web.parts import RunningPart
from crokicam.web.phone import PhoneInlet
from crokicam.web.server import open_server
from crokicam.web.site import Site
from crokicam.web.tokens import TokenFile

# From the app's usual port, this gives the broker the port that it has under `crokicam hall`.
BROKER_PORT_STEP = 11


@dataclass(frozen=True, kw_only=True)
class StartOptions:
    """How a station was asked to start."""

    setup: Setup
    addresses: Addresses
    access: Access
    limits: Limits = field(default_factory=Limits)
    feed: Feed | None = None  # stands in for the setup's source
    hall_code: str | None = None
    home_assistant: BrokerAddress | None = None
    is_app: bool = False  # it opens on the first screen, and lets phones in again if they were last time
    is_demo: bool = False  # its data folder is thrown away


class Station:
    """The running app.

    Use it in a `with` block, from any thread but the server's own. A change returns once it is in force.
    """

    def __init__(
        self, start: StartOptions, listener: socket.socket, create_app: Callable[[Site | HallSite], FastAPI]
    ) -> None:
        self.start = start
        self.home = data_folder(start.setup.home)
        self.hall: HallSite | None = None
        self.is_sample = False
        self.quitting = threading.Event()
        self._listener, self._create_app = listener, create_app
        self._source = NO_CAMERA
        self._board, self._sample, self._hall = ExitStack(), ExitStack(), ExitStack()
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        start = self.start
        share_one_heap()  # before the first thread takes one of its own
        with ExitStack() as opened:
            self._server = opened.enter_context(open_server())
            self.network = Network(self._server, self._listener, start.addresses, start.access, self.home)
            opened.callback(self.network.close)
            opened.callback(self._close_parts)
            self._open_board(replace(start.setup, source=None))
            if start.hall_code:
                self.board.hall_link.join(start.hall_code)
            self.choices = load_choices(self.home)
            with self._lock:
                self._take_up_choices()
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def source(self) -> str:
        """The camera in use, without any password."""
        return SAMPLE if self.is_sample or self._source == str(SAMPLE_CLIP) else shown_source(self._source)

    def choose_way(self, way: Way) -> None:
        """Remember how this board is scored. Only one of the ways needs the camera."""
        with self._lock:
            if way != "camera":
                self.choose_source(NO_CAMERA)
            self._remember(way=way)

    def choose_source(self, source: str) -> None:
        source = checked_source(source)
        with self._lock:
            if source == SAMPLE:
                self._show_sample()
                return
            if source == PHONE:
                self.let_phones_in()
            self._remember(source=source, way=self.choices.way if source == NO_CAMERA else "camera")
            if source != PHONE or self.board.phone is None:  # a filming phone need not start again
                self._use(source)
            self._hide_sample()

    def set_measures(self, camera_height_mm: float | None, board_size_mm: float | None) -> None:
        """Say what a camera cannot measure for itself, and find the board again with that."""
        hints = hints_for(camera_height_mm=camera_height_mm, board_size_mm=board_size_mm)
        with self._lock:
            self._remember(camera_height_mm=camera_height_mm, board_size_mm=board_size_mm)
            self._film(None)
            self.board.table.calibrations.hints = hints
            self.board.table.calibrations.find_afresh()
            if not self.is_sample:
                self._use(self._source)

    def end_sample(self) -> None:
        """Go back to this board's own matches, and to the camera that it had."""
        with self._lock:
            if self.is_sample:
                self._use(self._source)
                self._hide_sample()

    def picture_from(self, source: str) -> bytes:
        """Return a JPEG from one of this computer's cameras, whether or not it is in use."""
        with self._lock:
            return self.board.table.picture() if source == self.source else picture_from(source)

    def let_phones_in(self) -> None:
        with self._lock:
            self.network.let_phones_in()
            self._remember(lets_phones_in=not self.network.is_fixed or self.choices.lets_phones_in)

    def keep_phones_out(self) -> None:
        with self._lock:
            if self.network.is_fixed:
                raise CrokicamError("conflict", "This board was set up to be reached from phones.")
            if self.hall:
                raise CrokicamError("conflict", "The club night needs its phones. Stop it first.")
            self.network.keep_phones_out()
            if self._source == PHONE:
                self._use(NO_CAMERA)
            source = NO_CAMERA if self.choices.source == PHONE else self.choices.source
            self._remember(lets_phones_in=False, source=source)

    def start_hall(self) -> None:
        with self._lock:
            self.let_phones_in()
            self._open_hall()
            self._remember(runs_hall=True)

    def stop_hall(self) -> None:
        with self._lock:
            self._remember(runs_hall=False)
            self._close_hall()

    @contextmanager
    def closed(self) -> Iterator[None]:
        """Let go of the data folder for the block, and then read it afresh."""
        with self._lock:
            had_hall, hints = self.hall is not None, self.board.table.calibrations.hints
            self._close_parts()
            try:
                yield
            finally:
                self._open_board(Setup(home=self.home))
                self.board.table.calibrations.hints = hints
                self._use(self._source)
                if had_hall:
                    self._open_hall()

    def _take_up_choices(self) -> None:
        """Start the camera, the network and the hall as they were last time.

        Flags outrank what is remembered, and only the app goes back on a network without one.
        """
        start, choices = self.start, self.choices
        if start.setup.hints == NO_HINTS:
            self.board.table.calibrations.hints = choices.hints
        if start.feed:
            self.board.table.use_camera(start.feed)
        elif start.setup.source:
            self._use(PHONE if is_phone(start.setup.source) else start.setup.source)
        self.network.open()
        try:
            if start.is_app and choices.lets_phones_in:
                self.network.let_phones_in()
            can_film = choices.source != PHONE or self.network.lets_phones_in
            if can_film and not (start.feed or start.setup.source):
                self._use(checked_source(choices.source))
            if choices.runs_hall and self.network.lets_phones_in:
                self._open_hall()
        except CrokicamError as error:  # a board with no keyboard must still start
            self.board.table.notify("choices", f"Not everything is as it was last time. {error}")

    def _remember(self, **changes: Any) -> None:
        """Change the choices and save them. On a full disk they still hold, until the app stops."""
        if (choices := self.choices.but(**changes)) == self.choices:
            return
        self.choices = choices
        try:
            save_choices(self.home, choices)
        except CrokicamError as error:
            self.board.table.notify("choices", f"That choice will not be remembered. {error}")
        else:
            self.board.table.notify("choices", None)

    def _use(self, source: str) -> None:
        feed: Feed | None = None
        if source == PHONE:
            self.network.serve_https()
            feed = PhoneFeed()
        elif source != NO_CAMERA:
            feed = feed_for(source, self.start.setup.loop)
        self._film(feed)
        self._source = source

    def _film(self, feed: Feed | None) -> None:
        self.board.phone = PhoneInlet(feed, self.start.limits) if isinstance(feed, PhoneFeed) else None
        self.board.table.use_camera(feed)

    def _open_board(self, setup: Setup) -> None:
        self.board, self._own_part = self._board.enter_context(self._running_board(setup))
        if self.start.home_assistant:
            self._board.enter_context(HomeAssistant(self.board.table, self.start.home_assistant))
        self._server.show_board(self._own_part)

    @contextmanager
    def _running_board(self, setup: Setup) -> Iterator[tuple[Site, RunningPart]]:
        with Table(setup) as table, MatchStore(table.home) as store:
            site = Site(table, store, self.start.access, self.start.limits, self._origin)
            app = self._create_app(site)
            app.state.station = self
            with self._server.running(app) as part:
                yield site, part

    def _show_sample(self) -> None:
        """Play the sample on a board of its own in a scratch folder, so that it leaves no trace in this one."""
        with ExitStack() as opened:
            folder = Path(opened.enter_context(TemporaryDirectory(prefix="crokicam-sample-")))
            setup = Setup(rules={"preset": "tournament"}, board_name="Sample", home=folder)
            film = FileFeed(SAMPLE_CLIP, name="The sample")
            self._film(None)
            site, part = opened.enter_context(self._running_board(setup))
            site.table.new_match()
            site.table.use_camera(film)
            self.is_sample = True
            self._server.show_board(part)
            last, self._sample = self._sample, opened.pop_all()
        last.close()

    def _hide_sample(self) -> None:
        self.is_sample = False
        self._server.show_board(self._own_part)
        self._sample.close()

    def _open_hall(self) -> None:
        if self.hall:
            return
        folder, addresses = self.home / HALL_FOLDER, self.network.addresses
        access = HallAccess(TokenFile(folder), self.start.access.host_names, self.start.access.trusts_this_computer)
        broker = OwnBroker(addresses.host, self.network.port_beside(BROKER_PORT_STEP))
        site = self._hall.enter_context(open_hall(folder, broker, access, addresses.host, addresses.port))
        site.board = lambda: self.board
        self._server.parts.hall = self._hall.enter_context(self._server.running(self._create_app(site)))
        self.hall = site

    def _close_hall(self) -> None:
        self.hall = None
        self._hall.close()

    def _close_parts(self) -> None:
        with self._lock:
            self._close_hall()
            self.is_sample = False
            self._sample.close()
            self._board.close()

    def _origin(self) -> str:
        addresses = self.network.addresses
        return origins(addresses.host, addresses.port)[0]
