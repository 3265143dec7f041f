"""What the hall and a camera board say to each other. Payloads are JSON, and may gain keys.

The topics are under `crokicam/v1/hall/HALL/`:

    status, BOARD/from/status   "online" or "offline". Retained.
    BOARD/to/assignment         An `Assignment`, or empty. Retained.
    BOARD/from/holdings         `Holdings`, every 5 seconds.
    BOARD/from/records          A `RecordsMessage` of up to 25 events.
    BOARD/to/wanted             `Wanted`.

The hall asks for any event that it lacks, so messages may be lost, repeated or reordered.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, JsonValue

from crokicam.hall.mqtt.connection import ROOT, BrokerAddress
from crokicam.match.values import Id, Loose, Name, Players

TopicPart = Annotated[str, Field(pattern=r"^[0-9a-z-]{1,40}$")]


@dataclass(frozen=True)
class Topics:
    hall: str
    board: str = "+"  # the name that a board is given when it joins

    @property
    def hall_status(self) -> str:
        return f"{ROOT}/hall/{self.hall}/status"

    def to_board(self, subject: str) -> str:
        return f"{ROOT}/hall/{self.hall}/{self.board}/to/{subject}"

    def from_board(self, subject: str) -> str:
        return f"{ROOT}/hall/{self.hall}/{self.board}/from/{subject}"


class Membership(Loose):
    """The hall's answer to a board that joins."""

    hall: TopicPart
    board: TopicPart
    number: int
    broker: BrokerAddress


class Assignment(Loose):
    """The game to be played on a board now. Retained."""

    tournament: Name
    fixture: Name
    title: str
    game: Name
    players: tuple[Players, Players]
    rules: dict[str, bool | int | float | str]


class Holding(Loose):
    """The match that a board has played for a fixture, and how many events its log holds."""

    tournament: Name
    fixture: Name
    attempt: Id = 1  # counts up when a match is set aside as practice, and another takes its place
    match: Name
    version: Id = 0


class Holdings(Loose):
    matches: Annotated[tuple[Holding, ...], Field(max_length=1000)]


class Wanted(Loose):
    """The hall has this many of a match's events, and asks for the rest."""

    match: Name
    after: Id


class RecordsMessage(Loose):
    """A run of a match's events, as its log holds them."""

    of: Holding
    header: dict[str, JsonValue] | None  # sent with the first
    after: Id
    records: tuple[dict[str, JsonValue], ...]
