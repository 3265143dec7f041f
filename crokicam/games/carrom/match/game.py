"""Carrom in the match log."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from crokicam.errors import CrokicamError
from crokicam.games.carrom.match.events import (
    CorrectStroke,
    Position,
    QueenCovered,
    Sides,
    Stroke,
    TechnicalFoul,
    Totals,
)
from crokicam.games.carrom.match.photos import board_from_photo
from crokicam.games.carrom.match.play import play, ruled
from crokicam.games.carrom.match.result import points_in, worth
from crokicam.games.carrom.match.round import Round
from crokicam.games.carrom.match.views import CarromMatchView, CarromPlayView
from crokicam.match import MatchState
from crokicam.match.events import Event, Play, RoundEvent, Sighted
from crokicam.match.game import MatchGame, PhotoQuery
from crokicam.match.values import Choice, Question, RoundSummary, checked
from rules.carrom import CASUAL, TOURNAMENT, Board, Piece, Rules
from rules.carrom.board import COINS_EACH, COLOURS
from rules.carrom.card import most_for_a_board
from rules.carrom.stroke import LEAST_POINTS

if TYPE_CHECKING:
    from crokicam.games.carrom.photo import CarromScore


class CarromMatch(MatchGame[Rules, Round, "CarromScore"]):
    name = "carrom"
    round_word = "board"
    events = (Stroke, Position, CorrectStroke, TechnicalFoul, Sides, QueenCovered, Totals)
    highlights = ("queen",)
    match_view, play_view = CarromMatchView, CarromPlayView
    presets = MappingProxyType({rules.preset: rules for rules in (CASUAL, TOURNAMENT)})
    photo_queries = (PhotoQuery("queen", "`white` or `black`, whichever covered the queen."),)

    play = staticmethod(play)
    from_photo = staticmethod(board_from_photo)

    def sides_in(self, scores: Sequence[CarromScore]) -> list[Event]:
        """Make the first side white on the first board."""
        return [Sides(white=0)] if scores else []

    def photo_options(self, rules: Rules) -> dict[str, float | str]:
        return {"rules": rules.preset}

    def complete(self, event: RoundEvent, played: Round, rules: Rules, next_piece_id: int) -> RoundEvent:
        if isinstance(event, Stroke):
            # A missed stroke is ruled on where it belongs, when the board is played through.
            return event.but(ruling=ruled(event, played.board, rules) if event.before is None else None)
        if isinstance(event, Totals) and event.photo:
            white = next(
                each for each in (played.board.white_team, event.photo.white, played.starter) if each is not None
            )
            return event.but(points=points_in(event.photo, white, played.board, rules))
        if not isinstance(event, Totals):
            return event
        if event.points is None or all(event.points):
            raise CrokicamError("bad_event", "Give the board's points: the winner's, and 0 for the loser.")
        return event.but(seen_points=worth(played.board, rules), seen_winner=played.seen_winner)

    def refusal(self, event: Event, played: Round, rules: Rules) -> str | None:
        if isinstance(event, Totals) and event.points and not event.photo:
            most = most_for_a_board(rules)
            if not LEAST_POINTS <= max(event.points) <= most:
                return f"A board gives its winner {LEAST_POINTS} to {most} points, not {max(event.points)}."
        if isinstance(event, Stroke | CorrectStroke):
            at = event.before if isinstance(event, Stroke) else event.shot
            earlier = list(takewhile(lambda stroke: stroke.id != at, played.shots))
            board = played.board if at is None else earlier[-1].board if earlier else Board()
            for piece, count in Counter((*(event.pocketed or ()), *(event.off_board or ()))).items():
                if piece is Piece.QUEEN and not board.left(piece):
                    return "The queen is down already."
                if count > board.left(piece):
                    return f"That takes {count} {piece}, and the board has {board.left(piece)}."
        return None

    def meant(self, event: Event, state: MatchState[Rules, Round]) -> Event:
        """Take a foul that is called just after a board's winning stroke as a correction of that stroke."""
        if isinstance(event, Stroke) and event.foul and event == Stroke(team=event.team, foul=event.foul):
            shown = state.shown
            if shown.complete and shown.seen_winner is not None and event.team in (None, shown.shots[-1].team):
                return CorrectStroke(shot=shown.shots[-1].id, foul=event.foul)
        return event

    def as_correction(self, tap: Play) -> CorrectStroke | None:
        """Return what a tap says fell or was a foul. A tap that names neither leaves the camera's call standing."""
        if not isinstance(tap, Stroke) or not (tap.pocketed or tap.off_board or tap.foul or not tap.touched):
            return None
        return CorrectStroke(
            shot=tap.id or 0,
            pocketed=tap.pocketed or None,
            off_board=tap.off_board or None,
            foul=tap.foul,
            touched=None if tap.touched else False,
        )

    def doubt_about(self, tap: Play, seen: Play) -> Question | None:
        if not (isinstance(tap, Stroke) and isinstance(seen, Stroke) and tap.pocketed):
            return None
        if Counter(tap.pocketed) == Counter(seen.pocketed):
            return None
        tapped, fallen = (", ".join(each.pocketed).capitalize() or "Nothing" for each in (tap, seen))
        choices = Choice(tapped), Choice(fallen, fix=CorrectStroke(shot=seen.id or 0, pocketed=seen.pocketed).as_json())
        return Question(kind="tap_differs", text="The camera saw this stroke otherwise. What fell?", choices=choices)

    def follows_on(self, report: Sighted, seen: Round, entered: Round) -> bool | None:
        """Compare the coins that the report began with against those that the camera left, and those entered since."""
        if not isinstance(report, Stroke | Position) or not report.coins:
            return None
        gone = (*report.pocketed, *report.off_board) if isinstance(report, Stroke) else ()
        counts = Counter((*(coin.kind for coin in report.coins), *gone))
        left = {colour.value: counts[colour] for colour in COLOURS}
        if left == seen.left:
            return True
        is_set_up = all(count == COINS_EACH for count in left.values())
        return False if left == entered.left or is_set_up else None

    def pieces_in(self, event: RoundEvent) -> list[int]:
        return [coin.id or 0 for coin in event.coins] if isinstance(event, Stroke | Position) else []

    def events_from_summary(self, data: dict[str, Any]) -> list[RoundEvent]:
        told = checked(RoundSummary, data, "Board")
        colours = data.get("colours")
        is_settled = isinstance(colours, list) and "white" in colours[:2]
        events: list[RoundEvent] = [Sides(white=int(data["colours"][0] != "white"))] if is_settled else []
        for stroke in told.shots:
            # The rules find the other fouls again, from what was pocketed.
            called = {"foul": "other" if stroke.get("foul") == "other" or stroke.get("foul_called") else None}
            events.append(checked(Stroke, Stroke.own_fields(stroke) | called, "Stroke"))
        return [*events, checked(Totals, {"points": data.get("points")}, "Board")] if told.complete else events


GAME = CarromMatch()
