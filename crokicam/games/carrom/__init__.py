"""Carrom, as the product plays it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.games.game import Game

if TYPE_CHECKING:
    from calibration.carrom.board import CarromCalibration
    from crokicam.games.carrom.match import CarromMatch
    from crokicam.match.scoreboard import BroadcastGame
    from crokicam.photo.game import PhotoGame
    from crokicam.referee import RefereeGame
    from crokicam.watch.annotation import Annotator


class Carrom(Game):
    name = "carrom"

    @property
    def match(self) -> CarromMatch:
        from crokicam.games.carrom.match import GAME

        return GAME

    @property
    def referee(self) -> RefereeGame:
        from crokicam.games.carrom.referee import GAME

        return GAME

    @property
    def broadcast(self) -> BroadcastGame:
        from crokicam.games.carrom.broadcast import GAME

        return GAME

    @property
    def annotator(self) -> Annotator:
        from crokicam.games.carrom import annotation

        return annotation

    def _photo(self) -> PhotoGame[CarromCalibration]:
        from crokicam.games.carrom.photo import GAME

        return GAME
