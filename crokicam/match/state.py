"""A match as it stands: an immutable snapshot, and its views."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import Any, Generic

from typing_extensions import TypeVar

from crokicam.match.events import EndMatch, Particulars, Warn
from crokicam.match.game import MatchGame
from crokicam.match.header import JSON_VERSION, Header
from crokicam.match.ledger import Ledger
from crokicam.match.records import Record, Redoable
from crokicam.match.rounds import Flag, Played, Round, round_label
from crokicam.match.scoring import MatchScorer, ScoredRound
from crokicam.match.settings import settings_of
from crokicam.match.sheet import Asked
from crokicam.match.values import Choice, Question
from crokicam.match.views import ChoiceView, GameView, MatchView, PlayView, QuestionView, TurnView, UndoView
from rules.series import Pair, Series, leader
from rules.settings import BaseRules

# A bare `MatchState` is of either game, and shows what both have. `MatchGame.own` gives the rest.
RulesT_co = TypeVar("RulesT_co", bound=BaseRules, default=BaseRules, covariant=True)
RoundT_co = TypeVar("RoundT_co", bound=Round, default=Round, covariant=True)


class Status(StrEnum):
    PRACTICE = "practice"
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"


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
    particulars: Particulars
    status: Status
    is_solo: bool  # it is practice by one player
    can_bring_back: bool  # it is practice now, but was a match
    ended: str | None  # why, if it ended early
    paused: bool
    score: Pair
    games_won: Pair
    games: tuple[GameView, ...]
    winner: int | None
    rounds: tuple[RoundT_co, ...]  # those with any play
    play: RoundT_co  # the open round, or the empty one to come
    questions: tuple[Asked, ...]
    warnings: tuple[Warn, ...]
    version: int = field(compare=False)  # the number of events
    last_act: Record | None = field(compare=False)  # what a bare undo would take back
    redoable: Redoable | None = field(compare=False)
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

    @property
    def names(self) -> tuple[str, str]:
        return self.name_of(0), self.name_of(1)

    def name_of(self, team: int) -> str:
        side = self.teams[team]
        return " & ".join(side.players) or (side.colour or "").capitalize() or f"Side {'AB'[team]}"

    def label_of(self, played: Round) -> str:
        return round_label(self.game.round_word, played.game, played.number)

    def round(self, id: int) -> RoundT_co | None:
        return next((each for each in (self.play, *self.rounds) if each.id == id), None)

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
        return self.match_view().as_json()

    def match_view(self) -> MatchView:
        """What `replay --json` prints."""
        own = {
            "version": JSON_VERSION,
            "game": self.game.name,
            "rules": settings_of(self.rules),
            "questions": [_question_view(asked) for asked in self.questions],
            "stats": self.stats(),
        }
        view = self.game.match_view
        return view.model_validate({name: getattr(self, name) for name in view.model_fields.keys() - own} | own)

    def play_view(self) -> PlayView:
        """What a live display needs beside `match_view`."""
        shown, team, player = self.shown, self.play.turn, self.play.seat // 2
        players = self.teams[team].players
        turn = TurnView(team=team, seat=self.play.seat, player=players[player] if player < len(players) else None)
        own = {
            "version": self.version,
            "paused": self.paused,
            "undo": self.last_act and UndoView(event=self.last_act.seq, type=self.last_act.event.type),
            "redo": self.redoable and UndoView(event=self.redoable.undo, type=self.redoable.event.type),
            "can_bring_back": self.can_bring_back,
            "round": shown.id,
            "next_round": self.play.id,
            "open": not shown.complete,
            "turn": None if self.is_over else turn,
            "names": self.names,
            "last": shown.shots[-1] if shown.shots else None,
        }
        view = self.game.play_view
        return view.model_validate({name: getattr(shown, name) for name in view.model_fields.keys() - own} | own)


def _question_view(asked: Asked) -> QuestionView:
    choices = tuple(ChoiceView(id=id, label=choice.label) for id, choice in enumerate(asked.question.choices))
    place = {name: value for name, value in vars(asked).items() if name != "question"}
    return QuestionView.model_validate(place | dict(asked.question) | {"choices": choices})


@dataclass(frozen=True)
class Counters:
    """What is counted over all of a log's records, those that were undone too, so that no id is ever used twice."""

    version: int = 0
    next_shot_id: int = 1
    next_piece_id: int = 1
    redoable: Redoable | None = None


def state_of(
    scorer: MatchScorer, header: Header, ledger: Ledger, scored: tuple[ScoredRound, ...], counters: Counters
) -> MatchState:
    play = scored[-1].round
    played = scored if play.shots else scored[:-1]
    series = played[-1].series if played else Series(scorer.rules.format)
    status, winner, series = _outcome(series, ledger.ended)
    remarks = [Warn(kind="round", message=remark) for each in played for remark in each.remarks]
    rounds = tuple(each.round for each in played)
    teams = tuple(
        Team(players, colour.name if colour else None, colour.rgb if colour else None)
        for players, colour in zip(ledger.players, ledger.colours, strict=True)
    )
    whose_colour = _colour_question(ledger, teams, (rounds[-1] if rounds else play).id)
    return MatchState(
        id=header.id,
        game=scorer.game,
        rules=scorer.rules,
        started=header.started,
        board=ledger.board,
        teams=teams,
        particulars=ledger.particulars,
        status=Status.PRACTICE if ledger.is_practice else status,
        is_solo=ledger.is_solo,
        can_bring_back=ledger.set_aside is not None,
        ended=ledger.ended.reason if ledger.ended else None,
        paused=ledger.paused,
        score=series.score,
        games_won=series.games_won,
        games=_games(rounds, series),
        winner=winner,
        rounds=rounds,
        play=play,
        questions=(*whose_colour, *(asked for each in scored for asked in each.questions)),
        warnings=(*ledger.warnings, *remarks),
        last_act=ledger.undoable,
        **vars(counters),
    )


def _colour_question(ledger: Ledger, teams: tuple[Team, ...], round_id: int) -> tuple[Asked, ...]:
    guess = ledger.colour_guess
    if guess is None or guess.is_settled:
        return ()
    choices = tuple(Choice(" & ".join(team.players) or "The other side") for team in teams)
    question = Question(kind="colours", text=f"Who is {teams[guess.side].colour}?", choices=choices, applied=guess.side)
    return (Asked(guess.question, question, round_id, None, None),)


def _games(rounds: tuple[Round, ...], series: Series) -> tuple[GameView, ...]:
    games = []
    for number, own in groupby((each for each in rounds if each.counted), key=lambda each: each.game):
        first, second = map(sum, zip(*(each.awarded for each in own), strict=True))
        complete = number < series.game or series.is_game_over
        winner = leader((first, second)) if complete else None
        games.append(GameView(number=number, score=(first, second), complete=complete, winner=winner))
    return tuple(games)


def _outcome(series: Series, ended: EndMatch | None) -> tuple[Status, int | None, Series]:
    if ended is None:
        return Status.FINISHED if series.is_decided else Status.PLAYING, series.winner, series
    if ended.reason == "abandoned":
        return Status.ABANDONED, None, series
    if ended.reason == "time_up":
        return Status.FINISHED, leader(series.stopped().games_won), series.stopped()
    return Status.FINISHED, int(not ended.team) if ended.reason == "conceded" else ended.team, series
