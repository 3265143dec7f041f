"""Opens the table, says where it can be reached, and serves it until told to stop."""

from __future__ import annotations

import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from crokicam.hall.demo import playing_demo
from crokicam.hall.mqtt.cameras import OwnBroker
from crokicam.hall.mqtt.connection import BrokerAddress
from crokicam.hall.mqtt.home_assistant import HomeAssistant
from crokicam.home import data_folder
from crokicam.live import Setup, Table
from crokicam.sources.cameras import is_phone
from crokicam.sources.cameras.phone import PhoneFeed
from crokicam.store import MatchStore
from crokicam.web.access import Access
from crokicam.web.addresses import Addresses
from crokicam.web.certificate import stored_certificate, tls_context
from crokicam.web.hall.access import HallAccess
from crokicam.web.hall.site import HallSite, open_hall
from crokicam.web.limits import Limits
from crokicam.web.links import names_of, origins
from crokicam.web.phone import PhoneInlet
from crokicam.web.server import Https, Server, listen
from crokicam.web.site import Site


def launch(
    setup: Setup,
    addresses: Addresses,
    access: Access,
    announce: Callable[[Addresses], None],
    hall_code: str | None = None,
    broker: BrokerAddress | None = None,
) -> None:
    """`announce` gets the addresses with the ports that the system has chosen."""
    _prepare_process()
    with ExitStack() as opened:
        listener = opened.enter_context(listen(addresses.host, addresses.port))
        addresses = replace(addresses, port=listener.getsockname()[1])
        https = _open_https(addresses, access, data_folder(setup.home), opened)
        if https:
            addresses = replace(addresses, https_port=https.listener.getsockname()[1])
        phone = PhoneFeed() if is_phone(setup.source) else None
        table = opened.enter_context(Table(setup, phone))
        store = opened.enter_context(MatchStore(table.home))
        site = Site(table, store, access, Limits(), origins(addresses.host, addresses.port)[0])
        if phone and addresses.https_port:
            site.phone = PhoneInlet(phone, site.limits, addresses.camera_origin(access), addresses.https_port)
        if hall_code:
            site.hall_link.join(hall_code)
        if broker:
            opened.enter_context(HomeAssistant(table, broker))
        server = Server(site, https)
        # All that is loaded stays. Searching it for garbage would now and then stall an answer for a tenth of a second.
        gc.freeze()
        announce(addresses)
        server.run([listener])


def launch_hall(
    folder: Path,
    addresses: Addresses,
    access: HallAccess,
    broker: BrokerAddress | OwnBroker | None,
    announce: Callable[[HallSite], None],
    is_demo: bool = False,
) -> None:
    """Serve a hall alone, at the root, until told to stop."""
    _prepare_process()
    with ExitStack() as opened:
        listener = opened.enter_context(listen(addresses.host, addresses.port))
        site = opened.enter_context(open_hall(folder, broker, access, addresses.host, listener.getsockname()[1]))
        if is_demo:
            opened.enter_context(playing_demo(site.hall))
        server = Server(site)
        announce(site)
        server.run([listener])


def _prepare_process() -> None:
    logging.basicConfig(format="%(message)s")
    # uvicorn passes the signal on once it has stopped, and by default that would leave the camera or broker running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _open_https(addresses: Addresses, access: Access, home: Path, opened: ExitStack) -> Https | None:
    if addresses.https_port is None:
        return None
    listener = opened.enter_context(listen(addresses.host, addresses.https_port, "--https-port"))
    names = [*names_of(addresses.host), *access.host_names, "localhost"]
    return Https(listener, tls_context(addresses.certificate or stored_certificate(home, names), addresses.key))
