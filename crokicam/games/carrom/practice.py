"""Carrom's drill: clearing the board in the fewest strokes."""

from __future__ import annotations

from dataclasses import dataclass

from crokicam.drills.drill import Drill, Progress, Said, Set, last_start, plays_in
from crokicam.drills.views import PieceView
from crokicam.figures.figure import from_seat
from crokicam.games.carrom.match.events import Stroke
from crokicam.games.carrom.match.game import GAME
from crokicam.match import Match
from rules.carrom import Piece
from rules.carrom.board import COINS_EACH

FULL_BOARD = 2 * COINS_EACH + 1
# The camera may miss a coin in the packed rosette.
LEAST_FULL_BOARD = FULL_BOARD - 1
NOT_SET_UP = f"Set up all {FULL_BOARD} coins. Counting starts with the break."


@dataclass(frozen=True)
class Clearance(Drill):
    """Any coin may be pocketed in any order, and nothing comes back."""

    def progress(self, match: Match, said: Said) -> Progress:
        play, events = GAME.own(match.state).play, plays_in(match, Stroke)
        sets: list[Set] = []
        left, message = 0, ""
        for stroke in play.shots:
            is_seen = stroke.time_s is not None
            if not is_seen and stroke.id not in said:
                continue
            fallen = sum(piece != Piece.STRIKER for piece in stroke.pocketed)
            # The board is the truth, so a pocketing that was missed is made good at the next stroke.
            lying = sum(coin.kind != Piece.STRIKER for coin in events[stroke.id].coins)
            before = lying + fallen if is_seen else left or FULL_BOARD
            if left < LEAST_FULL_BOARD <= before:
                sets.append(Set())
            elif not left:
                message = NOT_SET_UP
                continue
            sets[-1].scores[stroke.id] = said.get(stroke.id, fallen)
            left, message = max(before - sets[-1].scores[stroke.id], 0), ""
            sets[-1].complete = not left
        seat_mm = last_start(match.state) or (0, -1)
        pieces = tuple(PieceView(kind=coin.kind.value, mm=from_seat(coin.mm, seat_mm)) for coin in play.coins)
        return Progress(sets, pieces, pieces_left=left if sets else FULL_BOARD, message=message)

    def score_of(self, played: Set) -> int:
        return len(played.scores)


DRILLS = (
    Clearance(
        "clearance",
        GAME.name,
        "Clear the board",
        f"Pocket all {FULL_BOARD} coins, in any order, in the fewest strokes.",
        size=None,
        lower_is_better=True,
        most=FULL_BOARD,
        left_label="Coins left",
    ),
)
