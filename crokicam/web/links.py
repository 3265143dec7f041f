"""The addresses that people open, with their tokens."""

from __future__ import annotations

import ipaddress
import re
from dataclasses import dataclass

import ifaddr

from crokicam.web.access import machine_name
from crokicam.web.tokens import Tokens

API = "/api/v1"
HALL_PATH = "/hall"
EVERY_INTERFACE = ("0.0.0.0", "::")
# Home routers hand out these. Other private addresses are more often a VPN's or a container's.
_HOME_NETWORK = ipaddress.IPv4Network("192.168.0.0/16")
# No phone is on the networks of virtual machines, containers and VPNs, even where they have such an address.
_VIRTUAL_ADAPTER = re.compile(r"virtual|vmware|vpn|^(docker|br-|bridge|virbr|vboxnet|vmnet|u?tun|tailscale|wg)", re.I)


@dataclass(frozen=True)
class PageLinks:
    console: str
    table: str
    overlay: str
    stream: str
    vmix: str
    replay: str

    @classmethod
    def at(cls, origin: str, tokens: Tokens | None) -> PageLinks:
        control, view = (f"?token={tokens.control}", f"?token={tokens.view}") if tokens else ("", "")
        return cls(
            console=f"{origin}/{control}",
            table=f"{origin}/table{view}",
            overlay=f"{origin}/overlay{view}",
            stream=f"{origin}{API}/camera/stream.mjpeg{view}",
            vmix=f"{origin}{API}/vmix",
            replay=f"{origin}/replay{view}",
        )


def camera_link(origin: str, tokens: Tokens | None) -> str:
    return f"{origin}/camera?token={tokens.camera}" if tokens else f"{origin}/camera"


def origins(host: str, port: int) -> list[str]:
    """Return where a server that listens on `host` is reached, the most lasting address first."""
    return [origin_at(name, port) for name in names_of(host)]


def origin_at(name: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://[{name}]:{port}" if ":" in name else f"{scheme}://{name}:{port}"


def names_of(host: str) -> list[str]:
    """Return this machine's .local name, and then its addresses for phones that cannot look that up."""
    if host not in EVERY_INTERFACE:
        return [host]
    found = [
        (bool(_VIRTUAL_ADAPTER.search(adapter.nice_name)), ipaddress.IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    found.sort(key=lambda each: (each[0], each[1] not in _HOME_NETWORK))
    usable = [address for _, address in found if not address.is_loopback and not address.is_link_local]
    return [f"{machine_name()}.local", *map(str, usable)]
