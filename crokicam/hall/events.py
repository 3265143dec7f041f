"""What a tournament's log holds. Draws are kept as they were made, so that no change moves a played game."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from crokicam.hall.results import Result, Rounds
from crokicam.hall.settings import EventSettings
from crokicam.match.values import Value
from rules.standings import Side, Sides

CAMERA = "camera"  # as the source of a report


class Fixture(Value):
    """One game that is drawn."""

    id: str
    board: int
    sides: Sides
    group: int = 0
    tie: tuple[int, int] | None = None  # in a knockout: its round, and its place in that round from the top

    @property
    def entrants(self) -> Side:
        return *self.sides[0], *self.sides[1]


class Sitting(Value):
    """The games that are played at the same time. People see it called a rotation."""

    fixtures: tuple[Fixture, ...]
    byes: tuple[int, ...] = ()  # in Swiss. Those who wait in a pool miss no game
    opens_draw: bool = False  # it is the first sitting of a draw, which was made from the results before it


class Report(Value):
    """A result as a table gives it."""

    result: Result
    is_sure: bool = True  # false from a camera that has an open question


class Configured(Value):
    type: Literal["configured"] = "configured"
    settings: EventSettings


class Named(Value):
    """An entrant is entered, or other players take their place. Only version 1 stored their names."""

    type: Literal["named"] = "named"
    entrant: int
    players: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()  # of the players. A guest's is empty


class Withdrew(Value):
    type: Literal["withdrew"] = "withdrew"
    entrant: int
    strikes_out: bool  # their games in this stage's pool count for nobody


class Returned(Value):
    type: Literal["returned"] = "returned"
    entrant: int


class StageOpened(Value):
    type: Literal["stage_opened"] = "stage_opened"
    groups: tuple[tuple[Side, ...], ...]  # each pool or bracket, best seed first


class Joined(Value):
    """A late arrival joins the stage in play."""

    type: Literal["joined"] = "joined"
    entrant: int
    group: int
    misses: tuple[int, ...] = ()  # those of their pool whom there is no time to play


class Substituted(Value):
    """Where partners change, someone takes the seat of an entrant who has left."""

    type: Literal["substituted"] = "substituted"
    entrant: int
    by: int
    fixture: str | None  # the game that is drawn already. In a knockout they also play any later ones


class SatOut(Value):
    """Where partners change, a game is not played as one of its four has left. It is a bye for the others."""

    type: Literal["sat_out"] = "sat_out"
    fixture: str


class Scheduled(Value):
    """These take the place of every sitting after the current one."""

    type: Literal["scheduled"] = "scheduled"
    sittings: tuple[Sitting, ...]


class Called(Value):
    """Players are called to this sitting of the stage. The results before it can no longer be changed by a table."""

    type: Literal["called"] = "called"
    sitting: int


class DrawTakenBack(Value):
    """The current sitting and all after it go, and so does a stage that they began."""

    type: Literal["draw_taken_back"] = "draw_taken_back"


class Scored(Value):
    """A game is under way, with these rounds entered at its table."""

    type: Literal["scored"] = "scored"
    fixture: str
    rounds: Rounds | None = None  # None from a camera, which keeps its own


class Reported(Value):
    type: Literal["reported"] = "reported"
    fixture: str
    source: str  # the camera, or one phone
    report: Report | None  # None takes it back
    seen: str = ""  # a camera's match and its number of events, as `<id>:<version>`


class Ruled(Value):
    """The organiser's result, which sets aside every report so far."""

    type: Literal["ruled"] = "ruled"
    fixture: str
    result: Result | None


class ShotOut(Value):
    type: Literal["shot_out"] = "shot_out"
    stage: int
    scores: dict[int, int]  # by entrant


class ClockSet(Value):
    type: Literal["clock_set"] = "clock_set"
    sitting: str  # its key
    ends_at: float | None = None  # in `steady_time`, while it runs
    left_s: float | None = None  # when it was set


class Undone(Value):
    type: Literal["undone"] = "undone"
    entry: int


Event = Annotated[
    Configured
    | Named
    | Withdrew
    | Returned
    | StageOpened
    | Joined
    | Substituted
    | SatOut
    | Scheduled
    | Called
    | DrawTakenBack
    | Scored
    | Reported
    | Ruled
    | ShotOut
    | ClockSet
    | Undone,
    Field(discriminator="type"),
]


class HallEntry(Value):
    """Events that are stored together or not at all."""

    at: str  # UTC
    events: tuple[Event, ...]
    label: str | None = None  # the kind of change that the organiser made, if it can be undone. It is never shown
