"""The hall's addresses that people open."""

from __future__ import annotations

from dataclasses import dataclass

from crokicam.web.hall.access import HallAccess
from crokicam.web.links import names_of


@dataclass(frozen=True)
class HallLinks:
    organiser: str
    screen: str
    players: str
    overlay: str

    @classmethod
    def at(cls, origin: str, access: HallAccess) -> HallLinks:
        token = f"?token={tokens.control}" if (tokens := access.tokens) else ""
        return cls(f"{origin}/organiser{token}", f"{origin}/screen", f"{origin}/", f"{origin}/overlay")


def table_link(origin: str, access: HallAccess, board: int) -> str:
    token = access.table_token(board)
    return f"{origin}/table?board={board}" + (f"&token={token}" if token else "")


def name_for_phones(host: str) -> str:
    """Return this machine's address, or failing that its .local name, which some phones cannot look up."""
    name, *addresses = names_of(host)
    return addresses[0] if addresses else name
