"""A recording's observations on the disk: gzipped lines of JSON, of which the first gives the version."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from crokicam.errors import CrokicamError
from crokicam.recordings.footage import FilmedShot
from vision.observation import Observation

# It packs to within a tenth of the best, in a fifth of the time.
COMPRESSION = 3


class _Heading(BaseModel):
    version: Literal[1] = 1


class Filmed(BaseModel):
    """An observation, with how the camera saw the board at its end."""

    observation: Observation
    view: FilmedShot | None


class ObservationWriter:
    def __init__(self, path: Path) -> None:
        self._file = gzip.open(path, "wb", COMPRESSION)  # noqa: SIM115 (it stays open until `close`)
        self._write(_Heading())

    def add(self, filmed: Filmed) -> None:
        self._write(filmed)

    def close(self) -> None:
        self._file.close()

    def _write(self, line: BaseModel) -> None:
        self._file.write(line.model_dump_json().encode() + b"\n")


def read_observations(path: Path) -> Iterator[Filmed]:
    """Yield them one at a time, so that a long recording is never in memory whole."""
    try:
        with gzip.open(path) as file:
            _Heading.model_validate_json(file.readline())
            yield from map(Filmed.model_validate_json, file)
    except (OSError, EOFError, ValueError, zlib.error):
        message = "What the camera saw of this video is lost, damaged or from a newer crokicam. Score the video again."
        raise CrokicamError("damaged_log", message) from None
