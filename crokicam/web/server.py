"""The one server. Its parts and its ports are switched on and off from any thread, while it runs."""

from __future__ import annotations

import asyncio
import errno
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager

import uvicorn
from anyio.from_thread import BlockingPortal, start_blocking_portal
from fastapi import FastAPI

from crokicam.errors import CrokicamError
from crokicam.web.access import is_loopback
from crokicam.web.limits import KB
from crokicam.web.parts import GOODBYE_S, Parts, RunningPart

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


def listen_anywhere(host: str, port: int) -> socket.socket:
    """Claim the port, or a free one if it cannot be had."""
    try:
        return listen(host, port)
    except CrokicamError:
        return listen(host, 0)


class Server:
    def __init__(self, portal: BlockingPortal, parts: Parts) -> None:
        self.parts = parts
        self._portal = portal

    @contextmanager
    def running(self, app: FastAPI) -> Iterator[RunningPart]:
        """Run a site's app. It gets requests while it is `parts.board` or `parts.hall`."""
        part = RunningPart(app)
        with self._portal.wrap_async_context_manager(part.running()):
            try:
                yield part
            finally:
                self.parts.remove(part)
                self._portal.call(part.finish, RunningPart.callers_request())

    def show_board(self, part: RunningPart) -> None:
        """Serve this board in place of the present one, whose pages then connect to it by themselves."""
        last, self.parts.board = self.parts.board, part
        if last and last is not part:
            self._portal.call(last.dismiss_viewers)

    def port(self, listener: socket.socket, tls: ssl.SSLContext | None = None) -> AbstractContextManager[Port]:
        """Answer on a port until the block ends."""
        return self._portal.wrap_async_context_manager(Port(self._portal, self.parts, tls).answering(listener))


@contextmanager
def open_server(is_hall_at_root: bool = False) -> Iterator[Server]:
    """Start a server with no part and no port yet. Its event loop has a thread of its own."""
    with start_blocking_portal() as portal:
        yield Server(portal, Parts(is_hall_at_root))


class Port(uvicorn.Server):
    def __init__(self, portal: BlockingPortal, parts: Parts, tls: ssl.SSLContext | None) -> None:
        super().__init__(_config_for(parts))
        self.config.load()
        self.config.ssl = tls
        self._portal = portal

    @asynccontextmanager
    async def answering(self, listener: socket.socket) -> AsyncIterator[Port]:
        serving = asyncio.create_task(self.serve([listener]))
        while not self.started and not serving.done():
            await asyncio.sleep(0)
        try:
            yield self
        finally:
            # A browser does not answer TLS's goodbye on an idle connection, which would hold up the exit.
            for connection in list(self.server_state.connections) if self.config.ssl else ():
                connection.transport.abort()
            self.should_exit = True
            await serving

    def move(self, host: str) -> None:
        """Listen on another host, on the same port. Only the connections from this computer stay open."""
        self._portal.call(self._move, host)

    async def _move(self, host: str) -> None:
        (listening,) = self.servers
        last_host, port = listening.sockets[0].getsockname()[:2]
        listening.close()
        try:
            await self.startup([listen(host, port)])
        except CrokicamError:
            await self.startup([listen(last_host, port)])
            raise
        for connection in list(self.server_state.connections):
            if not is_loopback(connection.transport.get_extra_info("sockname")[0]):
                connection.transport.abort()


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
