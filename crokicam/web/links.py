"""The addresses that people open, with their tokens."""

from __future__ import annotations

import ipaddress
import socket
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass

from crokicam.web.access import machine_name
from crokicam.web.tokens import Tokens

API = "/api/v1"
EVERY_INTERFACE = ("0.0.0.0", "::")
SIOCGIFADDR = 0x8915  # Linux: ask for an interface's IPv4 address


@dataclass(frozen=True)
class Links:
    console: str
    table: str
    overlay: str
    stream: str
    vmix: str

    @classmethod
    def at(cls, origin: str, tokens: Tokens | None) -> Links:
        control, view = (f"?token={tokens.control}", f"?token={tokens.view}") if tokens else ("", "")
        return cls(
            console=f"{origin}/{control}",
            table=f"{origin}/table{view}",
            overlay=f"{origin}/overlay{view}",
            stream=f"{origin}{API}/camera/stream.mjpeg{view}",
            vmix=f"{origin}{API}/vmix",
        )


def origins(host: str, port: int) -> list[str]:
    """Where a server that listens on `host` is reached, the most lasting address first."""
    names = [f"{machine_name()}.local", *_network_addresses()] if host in EVERY_INTERFACE else [host]
    return [f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}" for name in names]


def _network_addresses() -> list[str]:
    """For phones that cannot look up a .local name."""
    found = []
    if sys.platform == "linux":
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as handle:
            for _, interface in socket.if_nameindex():
                with suppress(OSError):  # the interface has no address
                    answer = fcntl.ioctl(handle, SIOCGIFADDR, struct.pack("256s", interface.encode()))
                    found.append(ipaddress.IPv4Address(answer[20:24]))
    return [str(address) for address in found if not address.is_loopback]
