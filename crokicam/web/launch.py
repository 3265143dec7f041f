"""Opens the table, says where it can be reached, and serves it until told to stop."""

from __future__ import annotations

import logging
import signal
import sys
from collections.abc import Callable

from crokicam.live import Setup, Table
from crokicam.store import MatchStore
from crokicam.web.access import Access
from crokicam.web.limits import Limits
from crokicam.web.links import origins
from crokicam.web.server import Server, listen
from crokicam.web.site import Site


def launch(setup: Setup, host: str, port: int, access: Access, announce: Callable[[int], None]) -> None:
    """`announce` gets the port, which the system chooses when `port` is 0."""
    logging.basicConfig(format="%(message)s")
    # uvicorn passes the signal on once it has stopped, and by default that would end the process with the camera open.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listen(host, port) as listener, Table(setup) as table, MatchStore(table.home) as store:
        port = listener.getsockname()[1]
        server = Server(Site(table, store, access, Limits(), origins(host, port)[0]))
        announce(port)
        server.run([listener])
