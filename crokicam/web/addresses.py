"""Where a server listens, and so where it is reached."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from crokicam.web.access import Access
from crokicam.web.links import names_of, origin_at


@dataclass(frozen=True)
class Addresses:
    """A port of 0 is chosen by the system."""

    host: str
    port: int
    https_port: int | None = None  # None for no HTTPS
    certificate: Path | None = None  # the user's own; otherwise one is made
    key: Path | None = None

    def secure_origin(self, access: Access) -> str | None:
        if self.https_port is None:
            return None
        return origin_at(self._name_for_phones(access), self.https_port, "https")

    def camera_origin(self, access: Access) -> str:
        """Where the camera's QR code leads. With a made certificate that is plain HTTP, to explain the warning."""
        secure_origin = self.secure_origin(access) if self.certificate else None
        return secure_origin or origin_at(self._name_for_phones(access), self.port)

    def _name_for_phones(self, access: Access) -> str:
        if self.certificate and access.host_names:
            return access.host_names[0]
        # An address works on every phone and network, and a .local name does not.
        name, *addresses = names_of(self.host)
        return addresses[0] if addresses else name
