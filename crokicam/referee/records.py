"""Saves what the referee was shown, so that a bug report replays to the same rulings."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from crokicam.match import Match
from crokicam.referee.game import RefereeGame
from crokicam.referee.steps import Referee
from vision.observation import Observation


@dataclass(frozen=True)
class Shown:
    """An observation, and how many events the log held before and after the referee ruled on it."""

    observation: Observation
    first_version: int
    last_version: int


@dataclass(frozen=True)
class ShotRecords:
    shown: tuple[Shown, ...]
    version: Literal[2] = 2

    @classmethod
    def from_json(cls, data: bytes) -> ShotRecords:
        return TypeAdapter(cls).validate_json(data)

    def to_json(self) -> bytes:
        return TypeAdapter(ShotRecords).dump_json(self)


def replayed(game: RefereeGame, reported: Match, records: ShotRecords) -> Match:
    """Rule on saved observations with a new referee. Events from before or between them are copied over."""
    match, referee, copied = Match(reported.game, reported.header), Referee(game), 0
    for shown in records.shown:
        for record in reported.records[copied : shown.first_version]:
            match.add(record.event)
        for event in referee.rule_on(shown.observation, lambda: match.state):
            match.add(event)
        copied = shown.last_version
    for record in reported.records[copied:]:
        match.add(record.event)
    return match
