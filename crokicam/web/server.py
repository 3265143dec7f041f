"""Runs the site on a port, and over HTTPS on another."""

from __future__ import annotations

import asyncio
import errno
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import uvicorn
from fastapi import FastAPI

from crokicam.errors import CrokicamError
from crokicam.web.app import create_app
from crokicam.web.limits import KB
from crokicam.web.site import Site

# A stalled viewer never closes its end, so stopping waits no longer than this.
GOODBYE_S = 2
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
    def __init__(self, site: Site, https: Https | None = None) -> None:
        app = create_app(site)
        super().__init__(config_for(app, has_lifespan=True))
        self._site = site
        self._secure = _SecureServer(app, https) if https else None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._secure:
            self._secure.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.stopping.set()
        if self._secure:
            await self._secure.stop()
        await super().shutdown(sockets)


class _SecureServer(uvicorn.Server):
    """Serves the same app on the same loop. The plain server starts and stops it."""

    def __init__(self, app: FastAPI, https: Https) -> None:
        super().__init__(config_for(app, has_lifespan=False))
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


def config_for(app: FastAPI, has_lifespan: bool) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan="auto" if has_lifespan else "off",
        log_level="error",
        access_log=False,  # addresses hold tokens
        server_header=False,
        ws_max_size=KB,  # viewers have nothing to say
        ws_per_message_deflate=False,  # it would compress each snapshot once per viewer
        timeout_graceful_shutdown=GOODBYE_S,
    )
