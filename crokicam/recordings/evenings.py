"""The note that says which stored matches came from one recording, and from which parts of it."""

from __future__ import annotations

import json
import math
import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.match.events import Warn
from crokicam.recordings.footage import Footage

FOLDER = "evenings"

Span = tuple[float, float | None]  # seconds of the recording; None is its end


class FilmedMatch(BaseModel):
    """One stored match. Its log holds the camera's records, then those carried over, then people's corrections."""

    match: str
    spans: list[Span]  # several, if matches have been joined
    is_warm_up: bool = False  # as it was made; people may have said otherwise since
    is_abandoned: bool = False
    camera_version: int = 0
    made_version: int = 0

    def holds(self, time_s: float) -> bool:
        return any(start_s <= time_s < (math.inf if end_s is None else end_s) for start_s, end_s in self.spans)


class Suggestion(BaseModel):
    """Rules that the play fits better than those in use."""

    rules: dict[str, Any]
    reason: str


class Arrangement(BaseModel):
    rules: dict[str, Any]
    parts: list[FilmedMatch]
    is_by_hand: bool = False  # somebody has chosen the parts, so other rules do not find them anew
    suggestion: Suggestion | None = None


class Change(BaseModel):
    """What an undo needs."""

    what: str
    before: Arrangement
    replaced: dict[str, int]  # the matches that it took off the list, each with the length of its log until then


class Evening(BaseModel):
    """The stored note of a recording's matches. It holds no names, which are in the matches' logs alone."""

    version: Literal[1] = 1
    id: str
    game: str
    started: str
    footage: Footage
    warnings: list[Warn] = []
    now: Arrangement
    changes: list[Change] = []

    @classmethod
    def load(cls, home: Path, id: str) -> Self:
        try:
            if not re.fullmatch("[0-9a-f]{32}", id):
                raise FileNotFoundError
            return cls.model_validate(json.loads(note_path(home, id).read_bytes()))
        except FileNotFoundError:
            raise CrokicamError("no_match", "That video's matches have been erased.") from None
        except (OSError, ValueError):
            message = f"{note_path(home, id)} is damaged, or was saved by a newer crokicam. Its matches are unharmed."
            raise CrokicamError("damaged_log", message) from None

    def save(self, home: Path) -> None:
        # A file's name need not be Unicode, and only the standard encoder can escape one that is not.
        write_whole(note_path(home, self.id), json.dumps(self.model_dump()).encode())

    def part(self, match_id: str) -> FilmedMatch:
        for part in self.now.parts:
            if part.match == match_id:
                return part
        raise CrokicamError("conflict", "That match has just been split, joined or scored again.")


def note_path(home: Path, id: str) -> Path:
    return home / FOLDER / f"{id}.json"


def observations_path(home: Path, id: str) -> Path:
    return home / FOLDER / f"{id}.jsonl.gz"
