"""Observations and the match -> events. It weighs what could have happened, for either game, and sees no pixel."""

from crokicam.referee.game import RefereeGame
from crokicam.referee.steps import CurrentMatch, Referee

__all__ = ["CurrentMatch", "Referee", "RefereeGame"]
