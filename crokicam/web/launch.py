"""Runs a station, or a hall alone, until told to stop."""

from __future__ import annotations

import gc
import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from crokicam.hall.demo import playing_demo
from crokicam.hall.mqtt.cameras import OwnBroker
from crokicam.hall.mqtt.connection import BrokerAddress
from crokicam.web.addresses import Addresses
from crokicam.web.app import create_app
from crokicam.web.hall.access import HallAccess
from crokicam.web.hall.site import HallSite, open_hall
from crokicam.web.running import Running, noted
from crokicam.web.server import listen, listen_anywhere, open_server
from crokicam.web.station import StartOptions, Station

# On Windows, Ctrl-C does not interrupt a wait, and is noticed when the wait ends.
WAKE_EVERY_S = 1.0


def launch(start: StartOptions, announce: Callable[[Station], None]) -> None:
    """Run a station until it stops. `announce` is called once the server answers."""
    _prepare_process()
    claim = listen_anywhere if start.is_app else listen
    with claim(start.addresses.host, start.addresses.port) as listener, Station(start, listener, create_app) as station:
        running = Running(origin=station.network.addresses.own_origin(), needs_token=station.network.is_fixed)
        with noted(station.home, running):
            _spare_loaded_objects()
            announce(station)
            _wait_for(station.quitting)


def launch_hall(
    folder: Path,
    addresses: Addresses,
    access: HallAccess,
    broker: BrokerAddress | OwnBroker | None,
    announce: Callable[[HallSite], None],
    is_demo: bool = False,
) -> None:
    """Serve a hall alone, at the root."""
    _prepare_process()
    with ExitStack() as opened:
        listener = opened.enter_context(listen(addresses.host, addresses.port))
        site = opened.enter_context(open_hall(folder, broker, access, addresses.host, listener.getsockname()[1]))
        if is_demo:
            opened.enter_context(playing_demo(site.hall))
        server = opened.enter_context(open_server(is_hall_at_root=True))
        server.parts.hall = opened.enter_context(server.running(create_app(site)))
        opened.enter_context(server.port(listener))
        _spare_loaded_objects()
        announce(site)
        _wait_for(threading.Event())


def _prepare_process() -> None:
    logging.basicConfig(format="%(message)s")
    # By default the signal would end the process with the camera or the broker still running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _spare_loaded_objects() -> None:
    """Exempt all loaded objects from garbage collection, which would now and then stall an answer for 0.1 s."""
    gc.freeze()


def _wait_for(quitting: threading.Event) -> None:
    while not quitting.wait(WAKE_EVERY_S):
        pass
