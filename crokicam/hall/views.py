"""What the hall's pages and exports are told, as models."""

from __future__ import annotations

from datetime import date
from typing import Literal

from pydantic import Field

from crokicam.games.hall import RoundScore
from crokicam.hall.results import Result
from crokicam.hall.settings import EventSettings, StageKind
from crokicam.live.on_air import NumberedBanner
from crokicam.match.scoreboard import Scoreboard
from crokicam.match.views import View
from rules.series import Pair
from rules.standings import Criterion, Sides

FixtureStatus = Literal["later", "called", "disputed", "done", "forfeited", "struck_out"]


class ReportView(View):
    source: Literal["camera", "phone"]
    result: Result
    is_sure: bool = Field(description="False while a camera has an open question, when its report does not count.")


class FixtureView(View):
    id: str
    board: int
    sitting: str = Field(description='Such as "Rotation 3 of 14".')
    label: str = Field(description="Its pool, and its round of a knockout.")
    sides: Sides
    names: tuple[str, str]
    status: FixtureStatus
    result: Result | None
    is_settled: bool = Field(description="Only the organiser can now change it.")
    rounds: tuple[RoundScore, ...] = Field(description="As entered at the table so far.")
    score: Pair | None = Field(description="Its result, or the score after those rounds.")
    is_decided: bool = Field(description="Those rounds end the game.")
    needs_shoot_out: bool = Field(description="It is a knockout game, and those rounds leave it level.")
    unsent: Result | None = Field(description="What those rounds come to, if they end the game and nothing was sent.")
    reports: tuple[ReportView, ...]
    tally_label: str = Field(description="What the game calls the `twenties` of its results.")


class SittingView(View):
    title: str
    fixtures: tuple[FixtureView, ...]
    resting: tuple[str, ...]
    byes: tuple[str, ...] = Field(description="Those of `resting` who are credited with the game, once all is played.")


class ScoringView(View):
    length: str
    round_word: str
    has_twenties: bool = Field(description="The game has a tally beside the points, which `twenties` holds.")
    tally_label: str
    counts_games: bool = Field(description="A result is the games won, and not points.")
    shared_points: int | None = Field(description="What a card's points add up to, where that is fixed.")
    most_for_round: int
    has_fixed_rounds: bool = Field(description="A round gives `most_for_round` to its winner, or half to each side.")
    needs_winner: bool
    shoot_out: str = Field(description="How one is played and counted.")
    minutes: int


class StandingView(View):
    entrant: int
    name: str
    rank: int
    games: int
    byes: int
    figures: tuple[float, ...] = Field(description="One for each of the stage's `columns`.")
    decided_by: str | None
    is_level: bool
    has_withdrawn: bool
    goes_through: bool


class TieView(View):
    names: tuple[str | None, str | None] = Field(description="Null until it is known, and empty for a bye.")
    score: Pair | None
    winner: int | None
    is_by_shoot_out: bool
    board: int | None = Field(description="While it is being played.")


class BracketRound(View):
    name: str
    ties: tuple[TieView, ...]


class GroupView(View):
    name: str
    standings: tuple[StandingView, ...] = ()
    bracket: tuple[BracketRound, ...] = ()


class StageView(View):
    name: str
    kind: StageKind
    scoring: ScoringView
    columns: tuple[str, ...]
    groups: tuple[GroupView, ...]
    sittings: tuple[SittingView, ...] = Field(description="Less those in which everything is forfeited.")
    current: int = Field(description="The last of `sittings` that has been called.")


class EntrantPlayer(View):
    id: str | None = Field(description="Null for a guest, and for a player who has been deleted.")
    name: str


class EntrantView(View):
    id: int
    name: str
    players: tuple[EntrantPlayer, ...]
    has_withdrawn: bool


class CutTieView(View):
    """A dead tie for the last places in the next stage."""

    text: str
    entrants: tuple[int, ...]


class PlacingView(View):
    place: int
    entrant: int
    name: str


class NextView(View):
    label: str | None = Field(description="What the organiser does next. Null when nothing is left to call.")
    after: str = Field(description="To send with `next`.")
    awaited: int = Field(description="Results still to come.")
    must_wait: bool
    ties: tuple[CutTieView, ...]


class HallUndoView(View):
    entry: int
    label: str


class TournamentView(View):
    id: str
    revision: int
    day: date
    settings: EventSettings
    tie_breaks: tuple[Criterion, ...]
    entrants: tuple[EntrantView, ...]
    stages: tuple[StageView, ...] = Field(description="Those that have been drawn.")
    next: NextView
    undo: HallUndoView | None
    is_over: bool
    champion: str | None
    placings: tuple[PlacingView, ...] = Field(description="Best first, once it is over.")


class ClockView(View):
    ends_at: float | None = Field(description="By the hall's `/time`, while it runs.")
    left_s: float = Field(description="When it was last set.")
    is_started: bool
    rule: str = Field(description="What players do when it runs out.")


class LiveScore(View):
    """A camera's game in play, with its sides in the order of the draw."""

    stage: str
    score: Pair
    figures: dict[str, Pair]
    in_round: Pair | None = Field(description="How the round stands, while it is under way.")
    caption: str
    left: Pair
    turn: int | None
    under_review: bool


class BoardCameraView(View):
    is_online: bool
    live: LiveScore | None


class HallState(View):
    """For the organiser and the big screen, which fetch the tournament when `revision` changes."""

    revision: str | None
    clock: ClockView | None
    cameras: dict[int, BoardCameraView] = Field(description="By board number.")


class Heading(View):
    event: str
    stage: str
    sitting: str
    clock: ClockView | None
    champion: str | None


class TableView(View):
    heading: Heading
    board: int
    scoring: ScoringView
    fixture: FixtureView | None
    next: FixtureView | None
    camera: BoardCameraView | None


class PlayerView(View):
    heading: Heading
    tournament: str
    entrant: int
    name: str
    now: FixtureView | None
    next: FixtureView | None
    message: str | None = Field(description="Why there is no game now.")
    place: str | None
    games: tuple[FixtureView, ...]


class OverlayView(View):
    heading: Heading
    scoreboard: Scoreboard | None
    banners: tuple[NumberedBanner, ...] = ()


class LengthView(View):
    id: str
    label: str
    minutes: Pair = Field(description="The usual limit in singles and in doubles.")
    is_for_knockouts: bool


class GameChoices(View):
    """What can be chosen for an event of one game."""

    label: str
    lengths: tuple[LengthView, ...]
    knockout_length: str
    ranked_by: str
    tie_breaks: tuple[Criterion, ...]
    criteria: dict[Criterion, str]
    is_usually_swiss: bool
    can_share_rounds: bool = Field(description="Rounds that the clock cuts off can give points.")
    exports: dict[str, str] = Field(description="What each file is called on a button.")
