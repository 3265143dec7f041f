"""All that the screens show: the state that the server sends."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, SkipValidation

from crokicam.drills.views import PracticeView
from crokicam.games import GAMES, game_named
from crokicam.live.on_air import NumberedBanner
from crokicam.live.settings import BoardSettings
from crokicam.match.announcements import Announcement
from crokicam.match.calls import ShotCall
from crokicam.match.scoreboard import Look, Scoreboard
from crokicam.match.values import Text
from crokicam.match.views import MatchView, PlayView, Point, View

if TYPE_CHECKING:
    EitherMatchView = MatchView
    EitherPlayView = PlayView
else:
    _PARTS = [game_named(name).match for name in GAMES]
    EitherMatchView = Annotated[reduce(or_, (game.match_view for game in _PARTS)), Field(discriminator="game")]
    EitherPlayView = reduce(or_, (game.play_view for game in _PARTS))


class CameraView(View):
    state: str = "none"
    name: Text | None = None
    message: Text = ""
    size_px: tuple[int, int] | None = None
    fps: int | None = None
    activity: str | None = None
    shed: str | None = Field(default=None, description="What a slow computer is leaving undone, or how late it is.")
    is_late: bool = Field(default=False, description="Rulings come several seconds after their shots.")
    is_phone: bool = False
    awaits_retry: bool = Field(default=False, description="It will not be tried again until `POST /camera/retry`.")


class FitView(View):
    size_px: tuple[int, int]
    lines_px: tuple[tuple[Point, ...], ...]
    handles_px: tuple[Point, ...]
    fit_mm: float
    by_hand: bool


class AdviceView(View):
    kind: str
    message: str


class TrailView(View):
    piece_id: int | None
    points: tuple[tuple[float, float, float], ...] = Field(description="Each is time_s, x_mm and y_mm.")


class LastShotView(View):
    id: int | None
    serial: int
    replay: bool = Field(description="Its frames are kept.")
    crop_px: tuple[int, int, int, int] | None = Field(
        description="The left, top, width and height of the part of the camera's picture that those frames show."
    )
    flick_s: float
    rest_s: float
    trails: tuple[TrailView, ...]
    trails_px: tuple[tuple[tuple[float, float, float], ...], ...] = Field(
        description="The same, as time_s, x and y in the camera's full picture."
    )


class ServerState(View):
    version: int = 0
    board: str
    game: str
    match: EitherMatchView
    play: EitherPlayView
    paused: bool
    can_undo: bool
    events: tuple[Announcement, ...] = Field(description="The latest, oldest first. Take each `serial` once.")
    scoreboard: Scoreboard
    banners: tuple[NumberedBanner, ...] = Field(description="The words on air for `events`, numbered likewise.")
    calls: dict[int, ShotCall] = Field(description="The words for each shot of the round on show, by its id.")
    trail_looks: tuple[Look, ...] = Field(description="One for each of `play.trails`.")
    replays: int = Field(default=0, description="Counts the instant replays that have been asked for.")
    pictures: tuple[int, ...] = Field(description="The places in `match.rounds` whose final picture is kept.")
    settings: SkipValidation[BoardSettings]  # checking the rules again would be most of the cost of a snapshot
    notice: Text | None = Field(default=None, description="A fault that everyone should see.")
    camera: CameraView = Field(default_factory=CameraView)
    fit: FitView | None = None
    advice: tuple[AdviceView, ...] = ()
    last_shot: LastShotView | None = None
    practice: PracticeView | None = Field(default=None, description="The drill that the camera is counting.")
