"""Carrom, as the product plays it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.games.carrom.flags import PHOTO_FLAGS
from crokicam.games.game import Game

if TYPE_CHECKING:
    from calibration.carrom.board import CarromCalibration
    from crokicam.drills.drill import Drill
    from crokicam.figures.figure import GameStatistics
    from crokicam.games.carrom.match.game import CarromMatch
    from crokicam.games.hall import HallGame
    from crokicam.match.scoreboard import BroadcastGame
    from crokicam.photo.game import PhotoGame
    from crokicam.referee import RefereeGame


class Carrom(Game):
    name = "carrom"
    photo_flags = PHOTO_FLAGS

    @property
    def match(self) -> CarromMatch:
        from crokicam.games.carrom.match.game import GAME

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
    def statistics(self) -> GameStatistics:
        from crokicam.games.carrom.stats import GAME

        return GAME

    @property
    def drills(self) -> tuple[Drill, ...]:
        from crokicam.games.carrom.practice import DRILLS

        return DRILLS

    @property
    def hall(self) -> HallGame:
        from crokicam.games.carrom.hall import GAME

        return GAME

    def _photo(self) -> PhotoGame[CarromCalibration]:
        from crokicam.games.carrom.photo import GAME

        return GAME
