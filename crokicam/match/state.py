"""A match as it stands: an immutable snapshot, and its views."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, get_args

from typing_extensions import TypeVar

from crokicam.match.events import Event, Particulars, Title, Warn
from crokicam.match.game import MatchGame
from crokicam.match.header import JSON_VERSION
from crokicam.match.records import Record, Redoable
from crokicam.match.rounds import Played, Round, round_label
from crokicam.match.settings import settings_of
from crokicam.match.sheet import Asked
from crokicam.match.views import ChoiceView, GameView, MatchView, PlayView, QuestionView, TurnView, UndoView
from crokicam.match.wording import phrase_for
from rules.series import Pair
from rules.settings import BaseRules

# A bare `MatchState` is of any game, and shows what all have. `MatchGame.own` gives the rest.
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

    def name(self, team: int) -> str:
        """Return the side's players' names, or else its stand-in."""
        return " & ".join(self.players) or self.stand_in(team)

    def stand_in(self, team: int) -> str:
        """Return what the side is called while it has no players: its colour, or else its letter."""
        return (self.colour or "").capitalize() or f"Side {'AB'[team]}"


@dataclass(frozen=True, kw_only=True)
class MatchState(Generic[RulesT_co, RoundT_co]):
    """Two states are equal when their rounds, names and result are, whatever events led to them."""

    id: str
    game: MatchGame
    rules: RulesT_co
    started: str
    board: str
    title: Title | None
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
    open_games: tuple[int, ...]  # earlier games that a correction has left unfinished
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
    def final_score(self) -> Pair:
        """The games won, or the score if only one game was played."""
        return self.games_won if sum(self.games_won) > 1 else self.score

    @property
    def conceded_by(self) -> int | None:
        return int(not self.winner) if self.ended == "conceded" else None

    @property
    def shown(self) -> RoundT_co:
        """The open round, or the last finished one until the next begins."""
        return self.rounds[-1] if self.rounds and not self.play.is_begun else self.play

    @property
    def names(self) -> tuple[str, str]:
        return self.name_of(0), self.name_of(1)

    def name_of(self, team: int) -> str:
        return self.teams[team].name(team)

    def label_of(self, played: Round) -> str:
        return round_label(self.game.round_word, played.game, played.number)

    def round(self, id: int) -> RoundT_co | None:
        return next((each for each in (self.play, *self.rounds) if each.id == id), None)

    def round_of(self, shot: int) -> RoundT_co | None:
        return next((each for each in reversed(self.rounds) if any(one.id == shot for one in each.shots)), None)

    def all_shots(self) -> list[Played]:
        """Return the shots of every round, in order."""
        return [shot for played in self.rounds for shot in played.shots]

    def shot(self, id: int) -> Played | None:
        played = self.round_of(id)
        return next(shot for shot in played.shots if shot.id == id) if played else None

    def stats(self) -> list[dict[str, float | None]]:
        """Return each side's figures."""
        counts = [played.counts for played in self.rounds if played.counted]

        def sums(team: int) -> dict[str, int]:
            columns = zip(*[each[team].values() for each in counts], strict=True)
            return {name: sum(next(columns, ())) for name in self.play.counts[team]}

        return [dict(self.game.stats(sums(team))) for team in (0, 1)]

    def as_json(self) -> dict[str, Any]:
        return self.match_view().as_json()

    def match_view(self) -> MatchView:
        """Return what `replay --json` prints."""
        view = self.game.match_view
        round_view = get_args(view.model_fields["rounds"].annotation)[0]
        for played in self.rounds:
            if "view" not in played.memo:
                played.memo["view"] = round_view.model_validate(played)
        own = {
            "version": JSON_VERSION,
            "rounds": [played.memo["view"] for played in self.rounds],
            "game": self.game.name,
            "rules": settings_of(self.rules),
            "questions": [_question_view(asked) for asked in self.questions],
            "stats": self.stats(),
        }
        return view.model_validate({name: getattr(self, name) for name in view.model_fields.keys() - own} | own)

    def play_view(self) -> PlayView:
        """Return what a live display needs beside `match_view`."""
        shown, team, player = self.shown, self.play.turn, self.play.seat // 2
        players = self.teams[team].players
        turn = TurnView(team=team, seat=self.play.seat, player=players[player] if player < len(players) else None)
        own = {
            "version": self.version,
            "paused": self.paused,
            "undo": self.last_act and self._undo_view(self.last_act.seq, self.last_act.event),
            "redo": self.redoable and self._undo_view(self.redoable.undo, self.redoable.event),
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

    def _undo_view(self, number: int, event: Event) -> UndoView:
        return UndoView(event=number, type=event.type, what=phrase_for(event, self))


def _question_view(asked: Asked) -> QuestionView:
    if "view" not in asked.memo:
        choices = tuple(ChoiceView(id=id, label=choice.label) for id, choice in enumerate(asked.question.choices))
        place = {name: getattr(asked, name) for name in ("id", "round", "shot", "picture", "team")}
        asked.memo["view"] = QuestionView.model_validate(place | dict(asked.question) | {"choices": choices})
    view: QuestionView = asked.memo["view"]
    return view
