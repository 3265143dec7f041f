"""Runs the site on a port."""

from __future__ import annotations

import errno
import socket

import uvicorn

from crokicam.errors import CrokicamError
from crokicam.web.app import create_app
from crokicam.web.limits import KB
from crokicam.web.site import Site

# A stalled viewer never closes its end, so stopping waits no longer than this.
GOODBYE_S = 2
# The system would queue megabytes, which for a viewer on poor Wi-Fi is a minute of old scores before the new one.
SEND_BUFFER_BYTES = 64 * KB


def listen(host: str, port: int) -> socket.socket:
    """Claim the port before the camera is opened, so that a clash is reported at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is in use, perhaps by another crokicam. Stop that, or choose another with --port."
        else:
            message = f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', None) or error}."
        raise CrokicamError("cannot_listen", message) from error
    # Connections inherit these. Without the first, a small message can wait 40 ms for company.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return listener


class Server(uvicorn.Server):
    def __init__(self, site: Site) -> None:
        self._site = site
        super().__init__(
            uvicorn.Config(
                create_app(site),
                log_level="error",
                access_log=False,  # addresses hold tokens
                server_header=False,
                ws_max_size=KB,  # viewers have nothing to say
                ws_per_message_deflate=False,  # it would compress each snapshot once per viewer
                timeout_graceful_shutdown=GOODBYE_S,
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.stopping.set()
        await super().shutdown(sockets)
