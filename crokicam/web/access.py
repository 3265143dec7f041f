"""Who may do what."""

from __future__ import annotations

import ipaddress
import secrets
import socket
from enum import IntEnum
from pathlib import Path
from urllib.parse import urlsplit

from crokicam.errors import CrokicamError
from crokicam.web.tokens import TOKEN_BYTES, TokenFile, Tokens

# Endings that home routers give to a machine's name. Nobody can register them on the internet.
HOME_DOMAINS = ("", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")


class Role(IntEnum):
    PUBLIC = 0  # sees the score
    VIEW = 1  # also the camera's picture
    CONTROL = 2  # also changes things


class Access:
    """Gives each caller a role.

    Without tokens everyone is in control, which suits only a server that listens on localhost.
    """

    def __init__(
        self,
        source: TokenFile | Tokens | None = None,
        host_names: tuple[str, ...] = (),
        trusts_this_computer: bool = False,
    ) -> None:
        """`host_names` are those that it answers to besides this machine's own."""
        self.source = source
        self.host_names = host_names
        self.trusts_this_computer = trusts_this_computer or source is None
        self._own_token = secrets.token_urlsafe(TOKEN_BYTES)  # never leaves this process

    @property
    def tokens(self) -> Tokens | None:
        return self.source.tokens if isinstance(self.source, TokenFile) else self.source

    def ask_for_tokens(self, folder: Path) -> None:
        """Start asking callers on other machines for the tokens that are kept in this folder."""
        self.source = self.source or TokenFile(folder)

    def token_of(self, given: str, is_this_computer: bool) -> str:
        """Return the token that a caller is judged by.

        On a trusted computer, one who has no valid token is in control.
        """
        if not (is_this_computer and self.trusts_this_computer):
            return given
        return given if self.role_of(given) is Role.VIEW or self.is_camera(given) else self._own_token

    def role_of(self, token: str) -> Role:
        tokens = self.tokens
        if tokens is None or is_same_secret(token, tokens.control) or is_same_secret(token, self._own_token):
            return Role.CONTROL
        return Role.VIEW if is_same_secret(token, tokens.view) else Role.PUBLIC

    def is_camera(self, token: str) -> bool:
        tokens = self.tokens
        return tokens is not None and is_same_secret(token, tokens.camera)

    def lets_change(self, path: str, token: str) -> bool:
        """Whether a token below the control token may make the changes at this path, as a hall's tables do."""
        return False

    def renew(self) -> None:
        """Replace every link at once."""
        if not isinstance(self.source, TokenFile):
            raise CrokicamError("conflict", "This board's links hold no stored tokens, so there are none to replace.")
        self.source.renew()

    def knows_host(self, host_header: str) -> bool:
        """Whether the Host header is a local name, as a page on the internet can point its own name at this machine."""
        try:
            name = (urlsplit(f"//{host_header}").hostname or "").removesuffix(".")
        except ValueError:
            return False
        own = [machine_name() + domain for domain in HOME_DOMAINS] + [given.lower() for given in self.host_names]
        return name == "localhost" or name.endswith(".local") or name in own or _address(name) is not None


def is_same_origin(origin: str | None, host_header: str) -> bool:
    """Whether a request comes from one of this server's own pages, or from a program, which sends no Origin."""
    return origin is None or origin.lower() in (f"{scheme}://{host_header.lower()}" for scheme in ("http", "https"))


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host.lower() == "localhost" or (address is not None and address.is_loopback)


def machine_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_same_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
