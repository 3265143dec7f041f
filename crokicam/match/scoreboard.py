"""What a scoreboard says of a match.

The console, the table display, the overlay, vMix, a published video and the annotated camera picture all paint this
one description. They choose no figure and no word of their own.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from crokicam.match.rounds import Played, Round
from crokicam.match.state import MatchState, Status
from crokicam.match.views import Point, View
from rules.series import Format, Pair

# A longer name takes two lines, so that the scoreboard stays a third of the picture wide.
NAME_LINE_LETTERS = 22
UNSEEN_RGB = ((203, 213, 218), (84, 101, 110))

DeedKind = Literal["plain", "cheer", "foul"]


class Look(View):
    """How a side's pieces are drawn. The notches tell two sides apart without colour."""

    rgb: tuple[int, int, int]
    name: str = ""
    notched: bool = False

    @classmethod
    def unseen(cls, team: int) -> Look:
        return cls(rgb=UNSEEN_RGB[team], notched=team == 1)


class ShownFigure(View):
    label: str = Field(description="Short, to head a column.")
    value: int
    caption: str = Field(default="", description='To follow the value where it is the big one, such as "this round".')


class Badge(View):
    icon: Literal["hammer", "crown"]
    text: str
    lasts_the_round: bool = Field(default=False, description="It is held from before a round's first shot.")


@dataclass(frozen=True)
class SideFigures:
    """What a game has to say of one side in one round."""

    running: ShownFigure  # the one that changes from shot to shot
    others: tuple[ShownFigure, ...]
    left: int
    pieces: int
    badge: Badge | None
    values: Mapping[str, str | int]


class SideLine(View):
    name: str
    lines: tuple[str, ...] = Field(description="The name on one line or two.")
    look: Look
    score: int
    games_won: int
    main: ShownFigure = Field(description="The big figure: the round's while it is under way, and otherwise the score.")
    figures: tuple[ShownFigure, ...] = Field(description="The small ones, in order.")
    left: int = Field(description="Pieces still to shoot, or still to pocket.")
    pieces: int = Field(description="Of which `left` are left.")
    badge: Badge | None
    values: dict[str, str | int] = Field(default={}, description="The game's own facts of the round on show, by name.")
    is_up: bool
    is_winner: bool

    @model_validator(mode="before")
    @classmethod
    def _main_defaults_to_the_score(cls, data: Any) -> Any:
        """Uses the score as the big figure for a board on release 0.1, which sends its hall no other."""
        if isinstance(data, dict) and "main" not in data and "score" in data:
            return data | {"main": {"label": "Score", "value": data["score"]}}
        return data


class RoundLine(View):
    number: int
    points: Pair
    winner: int | None


class ChanceBar(View):
    label: str = "Chance of the round · simulated"
    percents: Pair = Field(description="For each side, with a tie as a half.")


class Scoreboard(View):
    board: str
    status: Literal["practice", "playing", "paused", "finished", "abandoned"]
    is_playing: bool = Field(description="The match is not over.")
    stage: str = Field(description='Such as "Game 2 · Round 3".')
    goal: str = Field(default="", description='What wins the match, such as "First to 100 · best of 3".')
    game: int
    round: int = Field(description="The round on show, counted within its game.")
    is_round_over: bool
    is_under_way: bool = Field(default=False, description="A round has begun, so its figures are shown.")
    under_review: bool = Field(description="A question about the round on show is open.")
    sides: tuple[SideLine, SideLine]
    card_title: str
    rounds: tuple[RoundLine, ...] = Field(description="The finished rounds of this game.")
    chance: ChanceBar | None = Field(default=None, description="If it was asked for, while a round is under way.")


@dataclass(frozen=True)
class Deed:
    """What a shot did, in a game's words. It is to the credit or blame of `team`."""

    kind: DeedKind
    title: str
    team: int
    notes: Sequence[str] = ()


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
    is_out: bool = False  # it lies on the board, but is not in play
    is_close: bool = False  # it is all but worth something else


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
    piece_radius_mm: ClassVar[float]  # life size, which a diagram may exaggerate
    picture_reach_mm: ClassVar[float]  # from the centre to the edge of a regulation board's picture from above
    empty_board: ClassVar[tuple[Shape, ...]]  # the outermost first
    piece_kinds: ClassVar[Mapping[str, DrawnPiece]] = {}  # how each is drawn, where the game fixes their colours

    @abstractmethod
    def look(self, state: MatchState, played: Round, team: int) -> Look:
        """Returns how a side's pieces are drawn in that round."""

    @abstractmethod
    def side(self, state: MatchState, played: Round, team: int) -> SideFigures:
        """Returns a side's figures in that round."""

    @abstractmethod
    def deed(self, state: MatchState, played: Round, shot: Played) -> Deed:
        """Words what a shot of that round did."""

    @abstractmethod
    def pieces(self, state: MatchState) -> Sequence[DrawnPiece]:
        """Returns the pieces on the board in the round on show."""

    @abstractmethod
    def trail_looks(self, state: MatchState, shot: Played) -> Sequence[Look]:
        """Returns a look for each trail of the last shot of the round on show."""

    @abstractmethod
    def ratings(self, state: MatchState) -> Mapping[int, Merit]:
        """Returns the notable shots of a match, by id."""


def scoreboard_of(state: MatchState, game: BroadcastGame, looks_ahead: bool = False) -> Scoreboard:
    """Describes the match. Between rounds that is the score alone, or with `looks_ahead` the round to come."""
    shown = state.play if looks_ahead and not state.is_over else state.shown
    is_under_way = not state.is_over and not shown.complete and (shown.is_begun or looks_ahead)
    is_new_game = bool(state.rounds) and shown.game > state.rounds[-1].game
    finished = [each for each in state.rounds if each.game == shown.game and each.complete and each.counted]
    format = state.rules.format

    def side(team: int) -> SideLine:
        own = game.side(state, shown, team)
        score = _score_figure(0 if is_new_game else state.score[team], 0 if state.is_over else format.target)
        games = [ShownFigure(label="Games", value=state.games_won[team])] if format.best_of > 1 else []
        return SideLine(
            name=state.name_of(team),
            lines=name_lines(state.name_of(team)),
            look=game.look(state, shown, team),
            score=score.value,
            games_won=state.games_won[team],
            main=own.running if is_under_way else score,
            figures=(*games, score, *own.others) if is_under_way else tuple(games),
            left=own.left,
            pieces=own.pieces,
            badge=None if state.is_over else own.badge,
            values=dict(own.values),
            is_up=not state.is_over and state.play.turn == team,
            is_winner=state.winner == team,
        )

    after = f"After {state.game.round_word} {finished[-1].number if finished else 0}"
    return Scoreboard(
        board=state.board,
        status="paused" if state.paused else state.status.value,
        is_playing=not state.is_over,
        stage=_stage(state, shown),
        goal=_goal(format, state.game.round_word),
        game=shown.game,
        round=shown.number,
        is_round_over=shown.complete,
        is_under_way=is_under_way,
        under_review=any(asked.round == shown.id for asked in state.questions),
        sides=(side(0), side(1)),
        card_title=_in_game(state, shown, "Final" if state.is_over else after),
        rounds=tuple(map(_line_of, finished)),
    )


def with_chance(board: Scoreboard, chance: float | None) -> Scoreboard:
    """Adds the first side's chance of the round. It is an estimate, so it is never shown as a certainty."""
    if chance is None or not board.is_under_way:
        return board
    percent = min(max(round(100 * chance), 1), 99)
    return board.model_copy(update={"chance": ChanceBar(percents=(percent, 100 - percent))})


def _line_of(played: Round) -> RoundLine:
    """Returns a finished round's line, which is made once for as long as the round is unchanged."""
    if "line" not in played.memo:
        played.memo["line"] = RoundLine(number=played.number, points=played.points, winner=played.winner)
    line: RoundLine = played.memo["line"]
    return line


def _score_figure(score: int, target: int) -> ShownFigure:
    if target:
        return ShownFigure(label=f"To {target}", value=score, caption=f"of {target}")
    return ShownFigure(label="Score", value=score)


def _goal(format: Format, round_word: str) -> str:
    limits = [f"First to {format.target}"] if format.target else []
    if format.rounds:
        limits.append(f"{format.rounds} {round_word}{'s' if format.rounds > 1 else ''}")
    game = ", or ".join(limits)
    return f"{game} · best of {format.best_of}" if format.best_of > 1 else game


def turning_shot(played: Round, leads: Sequence[int]) -> Played | None:
    """Returns the shot with which a round's winner went ahead for good. `leads` are team 0's, after each shot."""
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
    this_round = f"{state.game.round_word} {shown.number}"
    playing = f"After {this_round}" if shown.complete else this_round.capitalize()
    return words.get(state.status) or _in_game(state, shown, playing)


def _in_game(state: MatchState, shown: Round, text: str) -> str:
    has_games = state.rules.format.best_of > 1 or shown.game > 1
    return f"Game {shown.game} · {text}" if has_games and not state.is_over else text


def name_lines(name: str) -> tuple[str, ...]:
    """Gives partners a line each, and breaks another long name at the space nearest its middle.

    A painter measures the lines, and shrinks those that are still too wide.
    """
    if len(name) <= NAME_LINE_LETTERS or " " not in name:
        return (name,)
    if " & " in name:
        first, _, second = name.partition(" & ")
        return f"{first} &", second
    at = min((index for index, letter in enumerate(name) if letter == " "), key=lambda at: abs(2 * at - len(name)))
    return name[:at], name[at + 1 :]
