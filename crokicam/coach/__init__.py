"""The coach: the chance of a round, the shot to play, and where a match was won. Every figure is simulated."""

from crokicam.coach.advising import advise
from crokicam.coach.analysis import Analysis, KindCost, analyse, chance_of_round, chances_in

__all__ = ["Analysis", "KindCost", "advise", "analyse", "chance_of_round", "chances_in"]
