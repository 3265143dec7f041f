"""Which camera boards have joined the hall, with their names and passwords at the broker."""

from __future__ import annotations

import hmac
import secrets
from pathlib import Path
from typing import Literal

from pydantic import Field

from crokicam.hall.mqtt.codes import SECRET_BITS
from crokicam.hall.mqtt.private_files import read_private, write_private
from crokicam.match.values import Value

FILE_NAME = "cameras.json"
HALL_USER = "hall"


class _Stored(Value):
    version: Literal[1] = 1
    hall: str
    key: str  # every password and code follows from it
    names: dict[int, str] = Field(default_factory=dict)  # by board number
    # How often a board has joined at each number, so that each code works once.
    joins: dict[int, int] = Field(default_factory=dict)


class BoardRoster:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        if stored := read_private(self._path, _Stored):
            self._stored = stored
        else:
            self._save(_Stored(hall=secrets.token_hex(4), key=secrets.token_hex(32)))

    @property
    def hall(self) -> str:
        return self._stored.hall

    @property
    def names(self) -> dict[int, str]:
        return self._stored.names

    def password_of(self, name: str) -> str:
        return self._derived(f"password {name}")[:16].hex()

    def passwords(self) -> dict[str, str]:
        return {name: self.password_of(name) for name in (HALL_USER, *self.names.values())}

    def secret_for(self, number: int) -> int:
        """Return the secret in the code of the next board to join at this number."""
        return int.from_bytes(self._derived(f"code {number} {self._stored.joins.get(number, 0)}")) % (1 << SECRET_BITS)

    def add(self, number: int) -> str:
        """Name a board that joins at this number. One that was there before loses its name and password."""
        joins = self._stored.joins.get(number, 0) + 1
        name = f"board-{number}-{joins}"
        self._save(self._stored.but(names=self.names | {number: name}, joins=self._stored.joins | {number: joins}))
        return name

    def remove(self, number: int) -> None:
        self._save(self._stored.but(names={each: name for each, name in self.names.items() if each != number}))

    def _derived(self, purpose: str) -> bytes:
        return hmac.digest(self._stored.key.encode(), purpose.encode(), "sha256")

    def _save(self, stored: _Stored) -> None:
        write_private(self._path, stored.model_dump_json())
        self._stored = stored
