"""Carrom in the match log."""

from __future__ import annotations

from typing import Any

from crokicam.errors import CrokicamError
from crokicam.games.carrom.match_events import CorrectStroke, Position, Sides, Stroke, Totals
from crokicam.games.carrom.match_photos import board_from_photo
from crokicam.games.carrom.match_play import play, ruled
from crokicam.games.carrom.match_round import Round, stats
from crokicam.match.events import RoundEvent
from crokicam.match.game import MatchGame
from crokicam.match.values import Told, checked
from rules.carrom import CASUAL, TOURNAMENT, Rules


def _complete(event: RoundEvent, played: Round, rules: Rules, next_id: int) -> RoundEvent:
    if isinstance(event, Stroke):
        # A missed stroke is ruled on where it belongs, when the board is played through.
        return event.but(ruling=ruled(event, played.board, rules) if event.before is None else None)
    if isinstance(event, Totals) and (event.points is None or all(event.points)):
        raise CrokicamError("bad_event", "Give the board's points: the winner's, and 0 for the loser.")
    return event


def _pieces_in(event: RoundEvent) -> list[int]:
    return [coin.id or 0 for coin in event.coins] if isinstance(event, Stroke | Position) else []


def _retold(data: dict[str, Any]) -> list[RoundEvent]:
    told = checked(Told, data, "Board")
    colours = data.get("colours")
    is_settled = isinstance(colours, list) and "white" in colours[:2]
    events: list[RoundEvent] = [Sides(white=int(data["colours"][0] != "white"))] if is_settled else []
    for stroke in told.shots:
        # The rules find the other fouls again, from what was pocketed.
        called = {"foul": "other" if stroke.get("foul") == "other" else None}
        events.append(checked(Stroke, Stroke.own_fields(stroke) | called, "Stroke"))
    return [*events, checked(Totals, {"points": data.get("points")}, "Board")] if told.complete else events


GAME = MatchGame(
    name="carrom",
    round_word="board",
    presets={rules.preset: rules for rules in (CASUAL, TOURNAMENT)},
    events=(Stroke, Position, CorrectStroke, Sides, Totals),
    play=play,
    complete=_complete,
    pieces_in=_pieces_in,
    stats=stats,
    retold=_retold,
    photo_options=lambda rules: {"rules": rules.preset},
    from_photo=board_from_photo,
)
