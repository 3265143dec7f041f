"""The statistics' JSON. A figure that rests on nothing is null, never zero."""

from __future__ import annotations

from typing import Literal

from pydantic import ConfigDict, Field

from crokicam.figures.views import FigureKind, Finding, Usual
from crokicam.match.views import Point, View
from rules.series import Pair

# A match is `waiting` while it is not known who played which colour. Until then nothing in it is credited.
Outcome = Literal["won", "lost", "drawn", "unfinished", "waiting"]


class Measure(View):
    key: str
    label: str
    kind: FigureKind
    unit: str
    basis: str = Field(description="What `count` counts.")
    lower_is_better: bool
    value: float | None = Field(description="A rate is from 0 to 1.")
    count: int
    total: float


class PlayerFigure(Measure):
    usual: Usual | None
    others: float | None = Field(description="Everybody else's, in the latest matches here.")
    trend: Literal["up", "down", "steady"] | None = Field(description="Null until there is enough to tell.")
    recent: float | None = Field(description="Over the matches that the trend takes as recent.")
    series: tuple[tuple[int, float], ...] = Field(description="A match's number, and the value since the last point.")


class ShotMap(View):
    key: str
    label: str
    help: str
    made: tuple[Point, ...]
    missed: tuple[Point, ...]
    finding: Finding | None
    hole_reach_mm: float | None = Field(description="For shots at a central hole: how far round it to draw.")


class Rating(View):
    value: int
    uncertainty: int = Field(description="One standard deviation.")
    matches: int
    provisional: bool


class Results(View):
    won: int = 0
    lost: int = 0
    drawn: int = 0


class GameRecord(Results):
    game: str
    rating: Rating | None


class PlayerSummary(View):
    id: str
    name: str
    last_played: str | None
    games: tuple[GameRecord, ...] = Field(description="The game played last comes first.")


class HeadToHead(Results):
    id: str
    name: str


class EventName(View):
    id: str
    name: str


class ClubNight(EventName):
    day: str
    entrants: int
    is_over: bool
    place: int | None
    points: float = Field(description="In the tables of its pools and Swiss.")
    tally: int | None


class ClubRecord(View):
    """A player's games at a hall's events, less forfeits. In doubles the points and the tally are the side's."""

    nights: int
    nights_won: int
    games: int
    points: int
    points_a_game: float | None
    tally: int | None
    tally_a_game: float | None
    latest: tuple[ClubNight, ...]


class MatchLine(View):
    id: str
    game: str
    started: str
    names: tuple[str, str]
    team: int | None = Field(default=None, description="The player's.")
    outcome: Outcome | None = None
    score: Pair | None = Field(description="Null until it is over.")
    ended: str | None = Field(default=None, description="Why, if it ended early, as in a match's `ended`.")
    tally: Pair | None = Field(default=None, description="Of a hall's game.")
    event: EventName | None = Field(default=None, description="The hall's event that it was a game of.")
    has_report: bool = Field(default=True, description="`id` is a stored match's. A hall's card has none.")


class PlayerPage(PlayerSummary):
    game: str = Field(description="The one that the rest is about.")
    figures: tuple[PlayerFigure, ...]
    ratings: tuple[tuple[int, int], ...] = Field(description="A rated match's number, and the rating after it.")
    maps: tuple[ShotMap, ...]
    head_to_head: tuple[HeadToHead, ...]
    recent: tuple[MatchLine, ...]
    waiting: tuple[MatchLine, ...]
    club: ClubRecord | None
    tally_label: str = Field(description="What the game calls each `tally`, which a hall counts beside the points.")
    pending: int = Field(description="Matches still to be read. Ask again until it is 0.")


class PlayersUndo(View):
    change: int
    label: str = Field(description="What was done. It never holds a deleted player's name.")


class PlayerList(View):
    players: tuple[PlayerSummary, ...]
    unnamed: tuple[MatchLine, ...] = Field(description="The latest matches in which a side has no name.")
    duplicates: tuple[tuple[str, str], ...] = Field(description="The ids of two who may be one person.")
    undo: PlayersUndo | None = Field(description="The last rename, merge or delete, which can be taken back.")
    pending: int = Field(description="Matches still to be read. Ask again until it is 0.")


class ShotRow(View):
    """With the fields of its game's `ShotFacts` besides."""

    model_config = ConfigDict(extra="allow")

    match: str
    started: str
    game: str
    player_id: str | None
    player: str | None
    side: str
    opponent: str
    game_number: int
    round: int
    shot: int = Field(description="Within its round.")
    seat: int
    time_s: float | None
    foul: str | None
    speed_mm_s: float | None
    start_x_mm: float | None
    start_y_mm: float | None
    stop_x_mm: float | None
    stop_y_mm: float | None
