"""The one server. It runs its parts on a port, and over HTTPS on another."""

from __future__ import annotations

import asyncio
import errno
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import uvicorn

from crokicam.errors import CrokicamError
from crokicam.web.hall.site import HallSite
from crokicam.web.limits import KB
from crokicam.web.parts import GOODBYE_S, Part, Parts
from crokicam.web.site import Site

# The system would queue megabytes, which for a viewer on poor Wi-Fi is a minute of old scores before the new one.
SEND_BUFFER_BYTES = 64 * KB


def listen(host: str, port: int, flag: str = "--port") -> socket.socket:
    """Claim the port before the camera is opened, so that a clash is reported at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is in use, perhaps by another crokicam. Stop that, or choose another with {flag}."
        else:
            message = f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', None) or error}."
        raise CrokicamError("cannot_listen", message) from error
    # Connections inherit these. Without the first, a small message can wait 40 ms for company.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return listener


@dataclass(frozen=True)
class Https:
    listener: socket.socket
    context: ssl.SSLContext


class Server(uvicorn.Server):
    def __init__(self, site: Site | HallSite, https: Https | None = None) -> None:
        """Serve `site` at the root. Other parts may be put in `parts` while it runs."""
        self.parts = Parts(is_hall_at_root=isinstance(site, HallSite))
        super().__init__(_config_for(self.parts))
        if isinstance(site, HallSite):
            self.parts.hall = Part(site)
        else:
            self.parts.board = Part(site)
        self._secure = _SecureServer(self.parts, https) if https else None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        for part in filter(None, (self.parts.board, self.parts.hall)):
            await part.start()
        await super().startup(sockets)
        if self._secure:
            self._secure.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        parts = list(filter(None, (self.parts.board, self.parts.hall)))
        for part in parts:
            part.site.dismiss_viewers()
        if self._secure:
            await self._secure.stop()
        await super().shutdown(sockets)
        for part in parts:
            await part.stop()


class _SecureServer(uvicorn.Server):
    """Serves the same app on the same loop. The plain server starts and stops it."""

    def __init__(self, parts: Parts, https: Https) -> None:
        super().__init__(_config_for(parts))
        self.config.load()
        self.config.ssl = https.context
        self._listener = https.listener

    def start(self) -> None:
        self._serving = asyncio.create_task(self.serve([self._listener]))

    async def stop(self) -> None:
        self.should_exit = True
        await self._serving

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A browser does not answer TLS's goodbye on an idle connection, which would hold up the exit.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def _config_for(parts: Parts) -> uvicorn.Config:
    return uvicorn.Config(
        parts,
        lifespan="off",  # each part has its own
        log_level="error",
        access_log=False,  # addresses hold tokens
        server_header=False,
        ws_max_size=KB,  # viewers have nothing to say
        ws_per_message_deflate=False,  # it would compress each snapshot once per viewer
        timeout_graceful_shutdown=GOODBYE_S,
    )
