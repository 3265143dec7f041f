"""A match's JSON, as models. Each game adds its own keys in subclasses."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from crokicam.match.rounds import Flag
from crokicam.match.values import Trail
from rules.series import Pair

Point = tuple[float, float]


class View(BaseModel):
    """Made from any object that has its attributes."""

    model_config = ConfigDict(
        frozen=True, from_attributes=True, populate_by_name=True, extra="forbid", defer_build=True
    )

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class ShotView(View):
    id: int
    time_s: float | None
    team: int
    seat: int
    foul: str | None
    reason: str
    flags: tuple[Flag, ...]
    speed_mm_s: float | None
    start_mm: Point | None
    stop_mm: Point | None


class RoundView(View):
    id: int
    game: int
    number: int = Field(description="Within its game.")
    points: Pair
    awarded: Pair
    winner: int | None
    complete: bool
    counted: bool
    why_not_counted: str | None
    starter: int | None
    picture: str | None
    shots: tuple[ShotView, ...]

    @cached_property
    def json_text(self) -> str:
        return self.model_dump_json()


class GameView(View):
    number: int
    score: Pair
    complete: bool
    winner: int | None


class TeamView(View):
    players: tuple[str, ...]
    colour: str | None
    rgb: tuple[int, int, int] | None


class ChoiceView(View):
    id: int
    label: str


class QuestionView(View):
    id: str
    round: int
    shot: int | None
    picture: str | None
    kind: str
    text: str
    applied: int = Field(description="The choice that the score rests on until it is answered.")
    disc: int | None
    team: int | None = Field(description="Whose piece or shot it is about.")
    mm: Point | None
    margin_mm: float | None
    time_s: float | None = Field(description="Of the frame that shows what is asked about.")
    choices: tuple[ChoiceView, ...]


class WarningView(View):
    kind: str
    message: str
    time_s: float | None


class TitleView(View):
    event: str
    stage: str


class MatchView(View):
    version: int
    id: str
    game: str
    rules: dict[str, bool | int | float | str]
    started: str
    board: str
    title: TitleView | None = Field(description="What it is called on air and in its videos.")
    teams: tuple[TeamView, ...]
    names: tuple[str, str]
    status: str
    ended: str | None
    conceded_by: int | None
    paused: bool
    score: Pair = Field(description="Of the current or last game.")
    winner: int | None
    games_won: Pair
    games: tuple[GameView, ...]
    open_games: tuple[int, ...] = Field(description="Earlier games that a correction has left unfinished.")
    questions: tuple[QuestionView, ...]
    warnings: tuple[WarningView, ...]
    rounds: tuple[RoundView, ...]
    stats: tuple[dict[str, int | float | None], ...]

    def json_text(self) -> str:
        """Encode the match, using again the text of each round that has been encoded before."""
        rounds = ",".join(each.json_text for each in self.rounds)
        return with_json(self.model_dump_json(exclude={"rounds"}), "rounds", f"[{rounds}]")


def with_json(text: str, key: str, value: str) -> str:
    """Add a key, whose value is JSON already, to the text of a JSON object that has other keys."""
    return f'{text[:-1]},"{key}":{value}}}'


class TurnView(View):
    team: int
    seat: int
    player: str | None


class UndoView(View):
    event: int = Field(description="The number to undo.")
    type: str = Field(description="Of the event that goes, or comes back.")
    what: str = Field(description='That event in words, to follow "Took back" or "Brought back".')


class PlayView(View):
    """The round on show. The keys that a game adds are attributes of its round."""

    version: int
    paused: bool
    undo: UndoView | None
    redo: UndoView | None
    can_bring_back: bool
    round: int
    next_round: int
    open: bool
    awaits_count: bool
    turn: TurnView | None
    names: tuple[str, str]
    last: ShotView | None
    trails: tuple[Trail, ...]
