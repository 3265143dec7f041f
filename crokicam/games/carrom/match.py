"""Carrom in the match log."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from crokicam.errors import CrokicamError
from crokicam.games.carrom.match_events import CorrectStroke, Position, Sides, Stroke, Totals
from crokicam.games.carrom.match_photos import board_from_photo
from crokicam.games.carrom.match_play import play, ruled
from crokicam.games.carrom.match_round import Round, stats
from crokicam.match.events import RoundEvent
from crokicam.match.game import MatchGame
from crokicam.match.values import RoundSummary, checked
from rules.carrom import CASUAL, TOURNAMENT, Rules

if TYPE_CHECKING:
    from crokicam.games.carrom.photo import CarromScore  # noqa: F401


def _complete(event: RoundEvent, played: Round, rules: Rules, next_piece_id: int) -> RoundEvent:
    if isinstance(event, Stroke):
        # A missed stroke is ruled on where it belongs, when the board is played through.
        return event.but(ruling=ruled(event, played.board, rules) if event.before is None else None)
    if isinstance(event, Totals) and (event.points is None or all(event.points)):
        raise CrokicamError("bad_event", "Give the board's points: the winner's, and 0 for the loser.")
    return event


def _pieces_in(event: RoundEvent) -> list[int]:
    return [coin.id or 0 for coin in event.coins] if isinstance(event, Stroke | Position) else []


def _from_summary(data: dict[str, Any]) -> list[RoundEvent]:
    told = checked(RoundSummary, data, "Board")
    colours = data.get("colours")
    is_settled = isinstance(colours, list) and "white" in colours[:2]
    events: list[RoundEvent] = [Sides(white=int(data["colours"][0] != "white"))] if is_settled else []
    for stroke in told.shots:
        # The rules find the other fouls again, from what was pocketed.
        called = {"foul": "other" if stroke.get("foul") == "other" else None}
        events.append(checked(Stroke, Stroke.own_fields(stroke) | called, "Stroke"))
    return [*events, checked(Totals, {"points": data.get("points")}, "Board")] if told.complete else events


class CarromMatch(MatchGame[Rules, Round, "CarromScore"]):
    name = "carrom"
    round_word = "board"
    events = (Stroke, Position, CorrectStroke, Sides, Totals)
    presets = MappingProxyType({rules.preset: rules for rules in (CASUAL, TOURNAMENT)})

    play = staticmethod(play)
    complete = staticmethod(_complete)
    pieces_in = staticmethod(_pieces_in)
    stats = staticmethod(stats)
    events_from_summary = staticmethod(_from_summary)
    from_photo = staticmethod(board_from_photo)

    def photo_options(self, rules: Rules) -> dict[str, float | str]:
        return {"rules": rules.preset}


GAME = CarromMatch()
