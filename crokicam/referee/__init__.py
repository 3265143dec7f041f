"""Turns observations and the match into events, by weighing what could have happened. It sees no pixel."""

from crokicam.referee.game import RefereeGame
from crokicam.referee.steps import CurrentMatch, Referee

__all__ = ["CurrentMatch", "Referee", "RefereeGame"]
