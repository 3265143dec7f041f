"""Scoring one recording in a process of its own, so that it can be cancelled and never slows the live board."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from crokicam.games import DEFAULT_GAME, game_named
from crokicam.match import Match
from crokicam.workers import command_for, start_worker


class Instructions(BaseModel):
    """What is played in a recording."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    game: str = DEFAULT_GAME
    players: tuple[list[str], list[str]] = Field(default=([], []), description="Of the first match. First shot first.")
    rules: dict[str, bool | int | float | str] = {}
    start_s: float = Field(default=0.0, ge=0)
    end_s: float | None = None

    def new_match(self, id: str) -> Match:
        match = Match.start(game_named(self.game).match, self.rules, self.players, play_on=True)
        return Match(match.game, match.header.but(id=id))


class UploadTask(BaseModel):
    """What the worker reads from its standard input."""

    home: Path
    videos: list[Path]  # the chapters of one recording
    instructions: Instructions
    match_id: str
    instructed_s: float  # in Unix time


class WorkerReport(BaseModel):
    """A line of the worker's output. The last has a `match` or an `error`."""

    share_done: float | None = None
    seconds_left: float | None = None
    shots: int = 0
    match: str | None = None
    error: str | None = None


class ScoringJob:
    def __init__(self, task: UploadTask) -> None:
        message = task.model_dump_json().encode()
        self._process = start_worker(command_for("crokicam.review.worker"))
        assert self._process.stdin
        with self._process.stdin as stdin:
            stdin.write(message)

    def reports(self) -> Iterator[WorkerReport]:
        """Yield the worker's reports, until its process ends."""
        with self._process as process:
            for line in process.stdout or ():
                if line.endswith(b"\n"):  # or it was cut off by `stop`
                    yield WorkerReport.model_validate_json(line)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
