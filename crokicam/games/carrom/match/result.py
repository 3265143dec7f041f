"""One result for a carrom board, from its strokes and whatever was typed or photographed."""

from __future__ import annotations

from crokicam.games.carrom.match.events import FinalPosition, Totals
from rules.carrom import Board, Piece, Rules
from rules.carrom.board import COINS_EACH
from rules.carrom.stroke import LEAST_POINTS
from rules.series import Pair, leader, pair


def worth(board: Board, rules: Rules) -> Pair:
    """Return what the board would give each side, if that side won it now."""

    def to(team: int) -> int:
        return rules.board_points(COINS_EACH - board.down(1 - team), board.covered_by == team, board.score[team])

    return to(0), to(1)


def points_in(photo: FinalPosition, white: int, board: Board, rules: Rules) -> Pair:
    """Score a photo of a finished board. `board` is as its strokes left it, if any are known."""
    winner = white if photo.winner == Piece.WHITE else 1 - white
    covered = photo.covered or (photo.queen_unknown and board.covered_by == winner)
    return pair(winner, rules.board_points(photo.coins_left, covered, board.score[winner]))


def board_result(totals: Totals | None, board: Board, by_strokes: Pair | None, rules: Rules) -> Pair | None:
    """Return a board's points, or None while it has no result.

    Typed points stand, and move by as much as later corrections of the strokes have changed the board's worth.
    """
    if totals is None:
        return by_strokes
    if totals.photo:
        return points_in(totals.photo, board.white_team or 0, board, rules)
    winner = leader(totals.points or (0, 0))
    if totals.points is None or totals.seen_points is None or winner is None:
        return totals.points
    if by_strokes and leader(by_strokes) not in (winner, totals.seen_winner):
        return by_strokes
    change = worth(board, rules)[winner] - totals.seen_points[winner]
    return pair(winner, max(totals.points[winner] + change, LEAST_POINTS))
