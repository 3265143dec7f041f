"""Who can reach the server: this computer alone, or phones on its network too."""

from __future__ import annotations

import socket
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from crokicam.web.access import Access
from crokicam.web.addresses import HTTPS_PORT_STEP, Addresses
from crokicam.web.certificate import stored_certificate, tls_context
from crokicam.web.links import names_of
from crokicam.web.server import Server, listen, listen_anywhere

EVERY_ADDRESS = "0.0.0.0"


class Network:
    """The server's ports. Nothing is answered until `open`."""

    def __init__(self, server: Server, listener: socket.socket, asked: Addresses, access: Access, home: Path) -> None:
        self.addresses = replace(asked, port=listener.getsockname()[1], https_port=None)
        # A server that was started on a network stays on it: there may be no other way to reach it.
        self.is_fixed = not access.trusts_this_computer
        self.lets_phones_in = self.is_fixed
        self._server, self._listener, self._asked, self._access, self._home = server, listener, asked, access, home
        self._plain, self._secure = ExitStack(), ExitStack()

    def open(self) -> None:
        if self._asked.https_port is not None:
            self.serve_https()
        self._port = self._plain.enter_context(self._server.port(self._listener))

    def close(self) -> None:
        self._stop_https()
        self._plain.close()

    def port_beside(self, step: int) -> int:
        """Return a port that stays the same from one start to the next, or 0 if the system chooses them."""
        return self._asked.port and self.addresses.port + step

    def let_phones_in(self) -> None:
        if not self.lets_phones_in:
            self._access.ask_for_tokens(self._home)
            self._move(EVERY_ADDRESS)
            self.lets_phones_in = True

    def keep_phones_out(self) -> None:
        if self.lets_phones_in:
            self._move(self._asked.host)
            self.lets_phones_in = False

    def serve_https(self) -> None:
        """Also answer over HTTPS, without which a phone's browser lets no page use the camera."""
        addresses = self.addresses
        if addresses.https_port is not None:
            return
        names = [*names_of(addresses.host), *self._access.host_names, "localhost"]
        tls = tls_context(addresses.certificate or stored_certificate(self._home, names), addresses.key)
        if self._asked.https_port is None:
            listener = listen_anywhere(addresses.host, self.port_beside(HTTPS_PORT_STEP))
        else:
            listener = listen(addresses.host, self._asked.https_port, "--https-port")
        self._secure.enter_context(self._server.port(listener, tls))
        self.addresses = replace(addresses, https_port=listener.getsockname()[1])

    def _stop_https(self) -> None:
        self._secure.close()
        self.addresses = replace(self.addresses, https_port=None)

    def _move(self, host: str) -> None:
        self._port.move(host)
        self._stop_https()
        self.addresses = replace(self.addresses, host=host)
        if self._asked.https_port is not None:
            self.serve_https()
