"""Crokinole, as the product plays it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.games.crokinole.flags import PHOTO_FLAGS
from crokicam.games.game import Game

if TYPE_CHECKING:
    from calibration.crokinole.board import CrokinoleCalibration
    from crokicam.drills.drill import Drill
    from crokicam.figures.figure import GameStatistics
    from crokicam.games.coach import CoachGame
    from crokicam.games.crokinole.match.game import CrokinoleMatch
    from crokicam.games.hall import HallGame
    from crokicam.match.scoreboard import BroadcastGame
    from crokicam.photo.game import PhotoGame
    from crokicam.referee import RefereeGame


class Crokinole(Game):
    name = "crokinole"
    photo_flags = PHOTO_FLAGS

    @property
    def match(self) -> CrokinoleMatch:
        from crokicam.games.crokinole.match.game import GAME

        return GAME

    @property
    def referee(self) -> RefereeGame:
        from crokicam.games.crokinole.referee.game import GAME

        return GAME

    @property
    def broadcast(self) -> BroadcastGame:
        from crokicam.games.crokinole.broadcast import GAME

        return GAME

    @property
    def statistics(self) -> GameStatistics:
        from crokicam.games.crokinole.stats import GAME

        return GAME

    @property
    def drills(self) -> tuple[Drill, ...]:
        from crokicam.games.crokinole.practice import DRILLS

        return DRILLS

    @property
    def hall(self) -> HallGame:
        from crokicam.games.crokinole.hall import GAME

        return GAME

    @property
    def coach(self) -> CoachGame:
        from crokicam.games.crokinole.coach.game import GAME

        return GAME

    def _photo(self) -> PhotoGame[CrokinoleCalibration]:
        from crokicam.games.crokinole.photo import GAME

        return GAME
