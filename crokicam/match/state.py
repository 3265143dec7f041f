"""A match as it stands: an immutable snapshot, and its JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic

from pydantic import Field
from typing_extensions import TypeVar

from crokicam.match.events import EndMatch, Warn
from crokicam.match.game import MatchGame
from crokicam.match.ledger import Ledger, Record
from crokicam.match.rounds import Flag, Played, Round
from crokicam.match.scoring import Standing
from crokicam.match.settings import settings_of
from crokicam.match.sheet import Asked
from crokicam.match.values import Moment, Name, Players, Value
from rules.series import Pair, Series, leader
from rules.settings import BaseRules

JSON_VERSION = 1

# A bare `MatchState` is of either game, and shows what both have. `MatchGame.own` gives the rest.
RulesT_co = TypeVar("RulesT_co", bound=BaseRules, default=BaseRules, covariant=True)
RoundT_co = TypeVar("RoundT_co", bound=Round, default=Round, covariant=True)


class Status(StrEnum):
    PRACTICE = "practice"
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"


class Header(Value):
    """What is fixed when a match starts."""

    version: int = Field(default=JSON_VERSION, ge=1, le=JSON_VERSION)
    id: str = Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
    game: Name
    rules: dict[str, Any]
    started: Moment
    players: tuple[Players, Players] = ((), ())
    board: Name = ""
    practice: bool = False
    play_on: bool = False


@dataclass(frozen=True)
class Team:
    players: tuple[str, ...]
    colour: str | None
    rgb: tuple[int, int, int] | None


@dataclass(frozen=True, kw_only=True)
class MatchState(Generic[RulesT_co, RoundT_co]):
    """Two states are equal when they tell the same story, by whatever events they came to it."""

    id: str
    game: MatchGame
    rules: RulesT_co
    started: str
    board: str
    teams: tuple[Team, ...]
    status: Status
    ended: str | None  # why, if it ended early
    paused: bool
    score: Pair
    games_won: Pair
    winner: int | None
    rounds: tuple[RoundT_co, ...]  # those with any play
    play: RoundT_co  # the open round, or the empty one to come
    questions: tuple[Asked, ...]
    warnings: tuple[Warn, ...]
    version: int = field(compare=False)  # the number of events
    last_act: Record | None = field(compare=False)  # what a bare undo would take back
    next_shot_id: int = field(compare=False)
    next_piece_id: int = field(compare=False)

    @property
    def undoable(self) -> int | None:
        return self.last_act.seq if self.last_act else None

    @property
    def is_over(self) -> bool:
        return self.status in (Status.FINISHED, Status.ABANDONED)

    @property
    def shown(self) -> RoundT_co:
        """The open round, or the last finished one until the next begins."""
        return self.rounds[-1] if self.rounds and not self.play.is_begun else self.play

    @property
    def opening_shot(self) -> int | None:
        """The last shot on a fresh board after which both sides have shot, all in turn. A match could begin there."""
        teams = set()
        for shot in reversed(self.play.shots):
            teams.add(shot.team)
            if shot.on_fresh_board and len(teams) == 2:
                return shot.id
            if Flag.OUT_OF_TURN in shot.flags:
                break
        return None

    def name_of(self, team: int) -> str:
        side = self.teams[team]
        return " & ".join(side.players) or (side.colour or "").capitalize() or f"Side {'AB'[team]}"

    def round_of(self, shot: int) -> RoundT_co | None:
        return next((each for each in reversed(self.rounds) if any(one.id == shot for one in each.shots)), None)

    def shot(self, id: int) -> Played | None:
        played = self.round_of(id)
        return next(shot for shot in played.shots if shot.id == id) if played else None

    def stats(self) -> list[dict[str, int | float | None]]:
        """Each side's figures."""
        counted = [played for played in self.rounds if played.counted]
        return [self.game.stats(counted, team) for team in (0, 1)]

    def as_json(self) -> dict[str, Any]:
        return {
            "version": JSON_VERSION,
            "id": self.id,
            "game": self.game.name,
            "rules": settings_of(self.rules),
            "started": self.started,
            "board": self.board,
            "teams": [
                {"players": list(team.players), "colour": team.colour, "rgb": team.rgb and list(team.rgb)}
                for team in self.teams
            ],
            "names": [self.name_of(0), self.name_of(1)],
            "status": self.status.value,
            "ended": self.ended,
            "paused": self.paused,
            "score": list(self.score),
            "winner": self.winner,
            "games_won": list(self.games_won),
            "questions": [_question_json(asked) for asked in self.questions],
            "warnings": [warning.model_dump(mode="json") for warning in self.warnings],
            "rounds": [played.as_json() for played in self.rounds],
            "stats": self.stats(),
        }

    def view(self) -> dict[str, Any]:
        """What a live display needs beside `as_json`."""
        shown, team, player = self.shown, self.play.turn, self.play.seat // 2
        players = self.teams[team].players
        turn = {"team": team, "seat": self.play.seat, "player": players[player] if player < len(players) else None}
        return {
            "version": self.version,
            "paused": self.paused,
            "undo": self.last_act and {"event": self.last_act.seq, "type": self.last_act.event.type},
            "round": shown.id,
            "next_round": self.play.id,
            "open": not shown.complete,
            "turn": None if self.is_over else turn,
            "names": [self.name_of(0), self.name_of(1)],
            "last": shown.shots[-1].as_json() if shown.shots else None,
            "trails": [trail.model_dump(mode="json") for trail in shown.trails],
            **shown.view(),
        }


def _question_json(asked: Asked) -> dict[str, Any]:
    return {
        "id": asked.id,
        "round": asked.round,
        "shot": asked.shot,
        "picture": asked.picture,
        **asked.question.model_dump(mode="json", exclude={"choices"}),
        "choices": [{"id": index, "label": choice.label} for index, choice in enumerate(asked.question.choices)],
    }


def state_of(
    game: MatchGame, header: Header, rules: BaseRules, ledger: Ledger, standings: tuple[Standing, ...], **counters: int
) -> MatchState:
    play = standings[-1].round
    played = standings if play.shots else standings[:-1]
    series = played[-1].series if played else Series(rules.format)
    status, winner, series = _outcome(series, ledger.ended)
    remarks = [Warn(kind="round", message=each.round.remark) for each in played if each.round.remark]
    return MatchState(
        id=header.id,
        game=game,
        rules=rules,
        started=header.started,
        board=ledger.board,
        teams=tuple(
            Team(players, colour.name if colour else None, colour.rgb if colour else None)
            for players, colour in zip(ledger.players, ledger.colours, strict=True)
        ),
        status=Status.PRACTICE if ledger.is_practice else status,
        ended=ledger.ended.reason if ledger.ended else None,
        paused=ledger.paused,
        score=series.score,
        games_won=series.games_won,
        winner=winner,
        rounds=tuple(each.round for each in played),
        play=play,
        questions=tuple(asked for each in standings for asked in each.questions),
        warnings=(*ledger.warnings, *remarks),
        last_act=ledger.undoable,
        version=counters["version"],
        next_shot_id=counters["next_shot_id"],
        next_piece_id=counters["next_piece_id"],
    )


def _outcome(series: Series, ended: EndMatch | None) -> tuple[Status, int | None, Series]:
    if ended is None:
        return Status.FINISHED if series.is_decided else Status.PLAYING, series.winner, series
    if ended.reason == "abandoned":
        return Status.ABANDONED, None, series
    if ended.reason == "time_up":
        return Status.FINISHED, leader(series.stopped().games_won), series.stopped()
    return Status.FINISHED, int(not ended.team) if ended.reason == "conceded" else ended.team, series
