"""A carrom board, as it is drawn over video."""

from __future__ import annotations

from calibration.camera import Camera
from crokicam.games.carrom.match.round import Round
from crokicam.match import MatchState
from crokicam.photo.results import Mark
from rules.carrom import Piece, Queen
from vision.regions import to_point

COIN_RADIUS_MM = 15.5
RGB = {Piece.WHITE: (240, 232, 210), Piece.BLACK: (35, 33, 33), Piece.QUEEN: (205, 45, 50)}


def marks(shown: Round, state: MatchState, camera: Camera) -> list[Mark]:
    return [
        Mark(
            to_point(camera.to_px(coin.mm, COIN_RADIUS_MM / 4)),
            COIN_RADIUS_MM * float(camera.px_per_mm(coin.mm)),
            coin.kind.value[0].upper(),
            RGB[coin.kind],
        )
        for coin in shown.coins
        if coin.kind != Piece.STRIKER
    ]


def standing(shown: Round, team: int) -> str:
    board, colour = shown.board, shown.board.colour_of(team)
    words = [f"{colour} {board.left(colour)} left" if colour else "no colour yet"]
    if board.queen_team == team:
        words.append("queen" if board.queen is Queen.COVERED else "queen to cover")
    if board.dues[team]:
        words.append(f"owes {board.dues[team]}")
    return "   ".join(words)
