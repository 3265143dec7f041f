"""The short code by which a board joins a hall.

It holds the hall's address as well as a secret, so it works on guest Wi-Fi that passes no multicast.
"""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

from crokicam.errors import CrokicamError

USUAL_PORT = 8630
# Crockford's base 32, which has no letters that are mistaken for each other.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LOOKALIKES = str.maketrans("OIL", "011", " -")
BITS_PER_LETTER = 5
ADDRESS_BITS, SECRET_BITS, PORT_BITS, CHECK_BITS = 25, 25, 20, 10
SHORT_LETTERS = (ADDRESS_BITS + SECRET_BITS + CHECK_BITS) // BITS_PER_LETTER
LONG_LETTERS = SHORT_LETTERS + PORT_BITS // BITS_PER_LETTER
# A code can name no other address, so that none sends a board out to the internet.
LOCAL_NETWORKS = tuple(
    map(IPv4Network, ("192.168.0.0/16", "172.16.0.0/12", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/24"))
)


@dataclass(frozen=True)
class JoinCode:
    host: str
    port: int
    secret: int

    def text(self) -> str | None:
        """Write the code: twelve letters, or sixteen with an unusual port.

        None if the host is not on a local network.
        """
        if (address := _index_of(self.host)) is None:
            return None
        number = ((self.port ^ USUAL_PORT) << ADDRESS_BITS | address) << SECRET_BITS | self.secret
        number = number << CHECK_BITS | _check_of(number)
        places = range(SHORT_LETTERS if self.port == USUAL_PORT else LONG_LETTERS)
        letters = "".join(ALPHABET[(number >> BITS_PER_LETTER * place) % len(ALPHABET)] for place in places)
        return "-".join(letters[at : at + 4] for at in range(0, len(letters), 4))

    @classmethod
    def read(cls, text: str) -> JoinCode:
        letters = text.upper().translate(LOOKALIKES)
        mistyped = CrokicamError("bad_code", "That code is mistyped. Copy it from Boards on the organiser's page.")
        if len(letters) not in (SHORT_LETTERS, LONG_LETTERS) or not set(letters) <= set(ALPHABET):
            raise mistyped
        number = sum(ALPHABET.index(letter) << BITS_PER_LETTER * place for place, letter in enumerate(letters))
        number, check = divmod(number, 1 << CHECK_BITS)
        rest, secret = divmod(number, 1 << SECRET_BITS)
        port, address = divmod(rest, 1 << ADDRESS_BITS)
        if check != _check_of(number) or port > 65535 or (host := _host_at(address)) is None:
            raise mistyped
        return cls(host, port ^ USUAL_PORT, secret)


def _check_of(number: int) -> int:
    return zlib.crc32(str(number).encode()) % (1 << CHECK_BITS)


def _index_of(host: str) -> int | None:
    try:
        address, start = IPv4Address("127.0.0.1" if host == "localhost" else host), 0
    except ValueError:
        return None
    for network in LOCAL_NETWORKS:
        if address in network:
            return start + int(address) - int(network.network_address)
        start += network.num_addresses
    return None


def _host_at(index: int) -> str | None:
    for network in LOCAL_NETWORKS:
        if index < network.num_addresses:
            return str(network[index])
        index -= network.num_addresses
    return None
