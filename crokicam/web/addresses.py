"""Where a server listens, and so where it is reached."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from crokicam.web.access import Access
from crokicam.web.links import EVERY_INTERFACE, names_of, origin_at

# Not 1, which would take the port that a second board is likely to be given.
HTTPS_PORT_STEP = 100


@dataclass(frozen=True)
class Addresses:
    """A port of 0 is chosen by the system."""

    host: str
    port: int
    https_port: int | None = None  # None for no HTTPS
    certificate: Path | None = None  # the user's own; otherwise one is made
    key: Path | None = None

    def own_origin(self) -> str:
        """Return where this computer reaches the server."""
        return origin_at("127.0.0.1" if self.host in EVERY_INTERFACE else self.host, self.port)

    def phones_origin(self, used: str | None = None) -> str:
        """Return where a phone reaches the server now. `used` is the name by which the caller did."""
        return origin_at(self._address(used), self.port)

    def secure_origin(self, access: Access, used: str | None = None) -> str | None:
        if self.https_port is None:
            return None
        name = access.host_names[0] if self.certificate and access.host_names else self._address(used)
        return origin_at(name, self.https_port, "https")

    def camera_origin(self, access: Access, used: str | None = None) -> str:
        """Return where the camera's QR code leads.

        With a made certificate that is plain HTTP, to explain the warning.
        """
        secure_origin = self.secure_origin(access, used) if self.certificate else None
        return secure_origin or self.phones_origin(used)

    def has_network(self) -> bool:
        return self.host not in EVERY_INTERFACE or len(names_of(self.host)) > 1

    def _address(self, used: str | None) -> str:
        # An address works on every phone and network, and a .local name does not.
        name, *addresses = names_of(self.host)
        if used and used in addresses:
            return used
        return addresses[0] if addresses else name
