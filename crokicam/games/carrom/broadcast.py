"""Carrom on a scoreboard and in a published video."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from crokicam.games.carrom.match.game import GAME as MATCH
from crokicam.games.carrom.match.round import Played, Round
from crokicam.match import MatchState, rounds
from crokicam.match.scoreboard import (
    Badge,
    BroadcastGame,
    DrawnPiece,
    Look,
    Merit,
    Shape,
    ShownFigure,
    SideFigures,
    SideLine,
    turning_shot,
)
from rules.carrom import Board, Piece, Queen
from rules.carrom.board import COINS_EACH

LOOKS = {
    Piece.WHITE: Look(rgb=(250, 244, 228), name="white"),
    Piece.BLACK: Look(rgb=(34, 30, 30), name="black", notched=True),
    Piece.QUEEN: Look(rgb=(200, 36, 36), name="queen"),
    Piece.STRIKER: Look(rgb=(84, 150, 214), name="striker"),
}
LETTERS = {Piece.QUEEN: "Q", Piece.STRIKER: "S"}
# A stroke's trails do not say which coin made each.
ANY_COIN = Look(rgb=(255, 194, 75))
QUEEN_BADGES = {Queen.COVERED: "Queen", Queen.PENDING: "Cover her"}
COIN_MM, STRIKER_MM = 16, 20.5


def _side_print(turn: complex) -> Iterator[Shape]:
    def turned(*points: complex) -> tuple[tuple[float, float], ...]:
        return tuple(((point * turn).real, (point * turn).imag) for point in points)

    for ends in (-219 + 270j, 219 + 270j), (-219 + 238j, 219 + 238j), (120 + 120j, 300 + 300j):
        yield Shape("line", "line", 0, turned(*ends))
    yield from (Shape("ring", "red-print", COIN_MM, turned(x + 254j)) for x in (-219, 219))
    yield Shape("disc", "sunk", 24, turned(346 + 346j))


class CarromBroadcast(BroadcastGame):
    shot_word = "stroke"
    fouls: ClassVar = {
        "striker_pocketed": "Striker pocketed",
        "opponent_coin": "Opponent's coin",
        "off_board": "Off the board",
        "last_coin": "Last coin before the queen",
    }
    empty_board = (
        Shape("square", "rail", 396),
        Shape("square", "surface", 370),
        Shape("disc", "inlay", 85),
        Shape("ring", "line", 85),
        Shape("ring", "red-print", COIN_MM),
        *(shape for turn in (1, 1j, -1, -1j) for shape in _side_print(turn)),
    )

    def side(self, state: MatchState, round_id: int, team: int) -> SideFigures:
        own = MATCH.own(state)
        board = (own.round(round_id) or own.shown).board
        colour, left = board.colour_of(team), _left(board, team)
        has_queen = board.queen_team == team and board.queen in QUEEN_BADGES
        return SideFigures(
            look=LOOKS[colour] if colour else Look.unseen(team),
            figures=(ShownFigure(label="Dues", value=board.dues[team]), ShownFigure(label="Coins", value=left)),
            left=left,
            pieces=max(COINS_EACH, left),
            badge=Badge(icon="crown", text=QUEEN_BADGES[board.queen]) if has_queen else None,
        )

    def vmix_fields(self, side: SideLine) -> dict[str, str | int]:
        queen = next(
            (state.value for state, text in QUEEN_BADGES.items() if side.badge and side.badge.text == text), ""
        )
        return {"coins_left": side.left, "dues": side.figures[-2].value, "queen": queen}

    def pieces(self, state: MatchState) -> Sequence[DrawnPiece]:
        return [
            DrawnPiece(
                coin.mm,
                STRIKER_MM if coin.kind is Piece.STRIKER else COIN_MM,
                LOOKS[coin.kind],
                LETTERS.get(coin.kind, ""),
            )
            for coin in MATCH.own(state).shown.coins
        ]

    def trail_looks(self, state: MatchState, shot: rounds.Played) -> Sequence[Look]:
        return [ANY_COIN if index else LOOKS[Piece.STRIKER] for index in range(len(shot.trails))]

    def ratings(self, state: MatchState) -> Mapping[int, Merit]:
        return {id: rating for played in MATCH.own(state).rounds for id, rating in _ratings_in(played)}


def _left(board: Board, team: int) -> int:
    """Until the colours are settled nothing has fallen."""
    colour = board.colour_of(team)
    return board.left(colour) if colour else COINS_EACH


def _ratings_in(played: Round) -> Iterator[tuple[int, Merit]]:
    turning = turning_shot(played, [_left(each.board, 1) - _left(each.board, 0) for each in played.shots])
    before = Board()
    for stroke in played.shots:
        wins = played.complete and stroke is played.shots[-1] and played.winner == stroke.team
        reasons = sorted(_merits(stroke, before, wins, stroke is turning), key=lambda each: -each.merit)
        if reasons and not stroke.foul:
            yield stroke.id, Merit(reasons[0].title, sum(each.merit for each in reasons))
        before = stroke.board


def _merits(stroke: Played, before: Board, wins: bool, turns: bool) -> Iterator[Merit]:
    own_coins = stroke.pocketed.count(stroke.colour) if stroke.colour else 0
    is_covered = stroke.board.queen is Queen.COVERED and before.queen is not Queen.COVERED
    if Piece.QUEEN in stroke.pocketed and Piece.QUEEN not in stroke.returned:
        yield Merit("Queen and cover", 6) if is_covered and own_coins else Merit("The queen", 4)
    elif is_covered:
        yield Merit("Queen covered", 3)
    if wins:
        yield Merit("Wins the board", 4)
    elif turns:
        yield Merit("Turns the board", 2)
    if own_coins:
        yield Merit(f"{own_coins} coins at once", 2 * own_coins - 1) if own_coins > 1 else Merit("Pocketed", 1)


GAME = CarromBroadcast()
