"""Crokinole, as the product plays it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.games.game import Game

if TYPE_CHECKING:
    from calibration.crokinole.board import CrokinoleCalibration
    from crokicam.games.crokinole.match import CrokinoleMatch
    from crokicam.match.scoreboard import BroadcastGame
    from crokicam.photo.game import PhotoGame
    from crokicam.referee import RefereeGame
    from crokicam.watch.annotation import Annotator


class Crokinole(Game):
    name = "crokinole"

    @property
    def match(self) -> CrokinoleMatch:
        from crokicam.games.crokinole.match import GAME

        return GAME

    @property
    def referee(self) -> RefereeGame:
        from crokicam.games.crokinole.referee import GAME

        return GAME

    @property
    def broadcast(self) -> BroadcastGame:
        from crokicam.games.crokinole.broadcast import GAME

        return GAME

    @property
    def annotator(self) -> Annotator:
        from crokicam.games.crokinole import annotation

        return annotation

    def _photo(self) -> PhotoGame[CrokinoleCalibration]:
        from crokicam.games.crokinole.photo import GAME

        return GAME
