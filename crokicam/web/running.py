"""Where the server of a data folder is answering, so that a second start can open it."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.web.links import PageLinks
from crokicam.web.tokens import stored_tokens

FILE_NAME = "running.json"
# After a double click, the first start may hold the folder and not be answering yet.
STARTING_S = 15.0
LOOK_EVERY_S = 0.1


class Running(BaseModel):
    version: Literal[1] = 1
    origin: str  # as this computer reaches it
    needs_token: bool

    def console_link(self, home: Path) -> str:
        return PageLinks.at(self.origin, stored_tokens(home) if self.needs_token else None).console


@contextmanager
def noted(home: Path, running: Running) -> Iterator[None]:
    """Write down where the server runs, until the block ends. The caller holds the folder's lock.

    A full disk does not stop the server.
    """
    path = home / FILE_NAME
    with suppress(CrokicamError):
        write_whole(path, running.model_dump_json().encode())
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()


def find_running(home: Path) -> Running | None:
    """Call it only while another process holds the folder's lock: a killed server leaves its note behind."""
    deadline_s = time.monotonic() + STARTING_S
    while time.monotonic() < deadline_s:
        with suppress(OSError, ValueError):
            return Running.model_validate_json((home / FILE_NAME).read_bytes())
        time.sleep(LOOK_EVERY_S)
    return None
