"""Practice's JSON."""

from __future__ import annotations

from pydantic import Field

from crokicam.match.views import Point, View


class DrillView(View):
    key: str
    game: str
    title: str
    help: str
    size: int | None = Field(description="Shots in a set. Null if the set runs until the board is clear.")
    lower_is_better: bool
    left_label: str = Field(description="In a set that runs until the board is clear, the heading of `coins_left`.")


class Bests(View):
    """What a player has done in one drill."""

    drill: DrillView
    sets: int = Field(description="Those that were finished.")
    best: int | None
    best_streak: int | None
    scores: tuple[int, ...] = Field(description="Of the latest finished sets, the oldest first.")


class AttemptView(View):
    id: int
    score: int = Field(description="1 or 0, or the pieces pocketed.")
    unsure: bool


class PieceView(View):
    kind: str
    mm: Point = Field(description="With the player's seat at negative y, as are the targets.")


class TargetView(View):
    mm: Point
    within_mm: float
    words: str
    placed: bool = Field(description="The camera sees a piece there.")
    is_own: bool | None = Field(default=None, description="In a position, whether it is for the player's own piece.")


class PracticeView(View):
    """The set in play, or the last finished one until the next begins."""

    id: str
    drill: DrillView
    player: str | None
    number: int = Field(description="Of the set, in this session.")
    attempts: tuple[AttemptView, ...]
    score: int
    complete: bool
    streak: int
    best: int | None = Field(description="The player's, before this set.")
    best_streak: int | None
    is_personal_best: bool
    earlier_scores: tuple[int, ...] = Field(description="Of this session's other finished sets.")
    coins_left: int | None
    target: TargetView | None
    targets: tuple[TargetView, ...] = Field(description="Of a position, which needs a piece on each.")
    path: tuple[Point, ...] = Field(description="In a position, the simulated line of the shot to play.")
    pieces: tuple[PieceView, ...]
    last_stop_mm: Point | None
    message: str = Field(description="Why the last shot was not counted, or the results are not being saved.")
