"""What a scoreboard says of a match. The overlay, vMix and a published video all show this one model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import Field

from crokicam.match.rounds import Played, Round
from crokicam.match.state import MatchState, Status
from crokicam.match.views import Point, View
from rules.series import Pair

# A longer name takes two lines, so that the scoreboard stays a third of the picture wide.
NAME_LINE_LETTERS = 22
UNSEEN_RGB = ((203, 213, 218), (84, 101, 110))


class Look(View):
    """How a side's pieces are drawn. The notches tell two sides apart without colour."""

    rgb: tuple[int, int, int]
    name: str = ""
    notched: bool = False

    @classmethod
    def unseen(cls, team: int) -> Look:
        return cls(rgb=UNSEEN_RGB[team], notched=team == 1)


class ShownFigure(View):
    label: str
    value: int


class Badge(View):
    icon: Literal["hammer", "crown"]
    text: str


class SideFigures(View):
    """What a game has to say of one side in one round."""

    look: Look
    figures: tuple[ShownFigure, ...]
    left: int = Field(description="Discs still to shoot, or coins still to pocket.")
    pieces: int = Field(description="Of which `left` are left.")
    badge: Badge | None


class SideLine(SideFigures):
    name: str
    lines: tuple[str, ...] = Field(description="The name on one line or two.")
    score: int
    games_won: int
    is_up: bool
    is_winner: bool


class RoundLine(View):
    number: int
    points: Pair
    winner: int | None


class Scoreboard(View):
    board: str
    status: Literal["practice", "playing", "paused", "finished", "abandoned"]
    is_playing: bool = Field(description="The match is not over.")
    stage: str = Field(description='Such as "Game 2 · Round 3".')
    game: int
    round: int = Field(description="The round on show, counted within its game.")
    is_round_over: bool
    under_review: bool = Field(description="A question about the round on show is open.")
    sides: tuple[SideLine, SideLine]
    card_title: str
    rounds: tuple[RoundLine, ...] = Field(description="The finished rounds of this game.")


@dataclass(frozen=True)
class Merit:
    """Why a shot belongs in a reel. A plain good shot has a merit of 1, and one to talk about has 5 or more."""

    title: str
    merit: int


@dataclass(frozen=True)
class DrawnPiece:
    mm: Point
    radius_mm: float
    look: Look
    text: str = ""


@dataclass(frozen=True)
class Shape:
    """Part of the empty board. `size_mm` is a circle's radius, or half a square's side."""

    kind: Literal["disc", "ring", "square", "line"]
    paint: Literal["rail", "sunk", "surface", "inlay", "line", "red-print"]
    size_mm: float = 0.0
    points_mm: tuple[Point, ...] = ((0.0, 0.0),)


class BroadcastGame(ABC):
    """What a game gives to scoreboards and videos."""

    shot_word: ClassVar[str]
    fouls: ClassVar[Mapping[str, str]]  # in a banner's words
    empty_board: ClassVar[tuple[Shape, ...]]  # the outermost first

    @abstractmethod
    def side(self, state: MatchState, round_id: int, team: int) -> SideFigures: ...

    @abstractmethod
    def vmix_fields(self, side: SideLine) -> dict[str, str | int]: ...

    @abstractmethod
    def pieces(self, state: MatchState) -> Sequence[DrawnPiece]:
        """Those in play in the round on show."""

    @abstractmethod
    def trail_looks(self, state: MatchState, shot: Played) -> Sequence[Look]:
        """One for each of the trails of the last shot of the round on show."""

    @abstractmethod
    def ratings(self, state: MatchState) -> Mapping[int, Merit]:
        """The notable shots of a match, by id."""


def scoreboard_of(state: MatchState, game: BroadcastGame, looks_ahead: bool = False) -> Scoreboard:
    """Between rounds it shows the one just finished, or with `looks_ahead` the one to come."""
    shown = state.play if looks_ahead and not state.is_over else state.shown
    is_new_game = bool(state.rounds) and shown.game > state.rounds[-1].game
    finished = [each for each in state.rounds if each.game == shown.game and each.complete and each.counted]

    def side(team: int) -> SideLine:
        own = game.side(state, shown.id, team)
        games = (ShownFigure(label="Games", value=state.games_won[team]),) * (state.rules.format.best_of > 1)
        return SideLine(
            look=own.look,
            figures=(*games, *own.figures),
            left=own.left,
            pieces=own.pieces,
            badge=None if state.is_over else own.badge,
            name=state.name_of(team),
            lines=name_lines(state.name_of(team)),
            score=0 if is_new_game else state.score[team],
            games_won=state.games_won[team],
            is_up=not state.is_over and state.play.turn == team,
            is_winner=state.winner == team,
        )

    after = f"After {state.game.round_word} {finished[-1].number if finished else 0}"
    return Scoreboard(
        board=state.board,
        status="paused" if state.paused else state.status.value,
        is_playing=not state.is_over,
        stage=_stage(state, shown),
        game=shown.game,
        round=shown.number,
        is_round_over=shown.complete,
        under_review=any(asked.round == shown.id for asked in state.questions),
        sides=(side(0), side(1)),
        card_title=_in_game(state, shown, "Final" if state.is_over else after),
        rounds=tuple(RoundLine(number=each.number, points=each.points, winner=each.winner) for each in finished),
    )


def turning_shot(played: Round, leads: Sequence[int]) -> Played | None:
    """The shot with which a round's winner went ahead for good. `leads` are team 0's, after each shot."""
    if played.winner is None or not played.complete:
        return None
    is_ahead = [lead < 0 if played.winner else lead > 0 for lead in leads]
    behind = [index for index, ahead in enumerate(is_ahead) if not ahead]
    if not behind or not is_ahead[-1]:
        return None
    shot = played.shots[behind[-1] + 1]
    is_late = 2 * (behind[-1] + 1) >= len(leads)
    return shot if shot.team == played.winner and is_late else None


def _stage(state: MatchState, shown: Round) -> str:
    if state.paused:
        return "Paused"
    words = {Status.PRACTICE: "Warm-up", Status.FINISHED: "Final", Status.ABANDONED: "Abandoned"}
    return words.get(state.status) or _in_game(state, shown, f"{state.game.round_word.capitalize()} {shown.number}")


def _in_game(state: MatchState, shown: Round, text: str) -> str:
    has_games = state.rules.format.best_of > 1 or shown.game > 1
    return f"Game {shown.game} · {text}" if has_games and not state.is_over else text


def name_lines(name: str) -> tuple[str, ...]:
    """Partners get a line each. Another long name breaks at the space nearest its middle."""
    if len(name) <= NAME_LINE_LETTERS or " " not in name:
        return (name,)
    if " & " in name:
        first, _, second = name.partition(" & ")
        return f"{first} &", second
    at = min((index for index, letter in enumerate(name) if letter == " "), key=lambda at: abs(2 * at - len(name)))
    return name[:at], name[at + 1 :]
