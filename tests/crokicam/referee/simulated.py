"""A simulated crokinole table, with red to shoot first from the south."""

from tests.simulation.matches import Refereeing
from tests.simulation.table import NORTH, SOUTH, Table

RED, BLUE = 0, 1
# A disc shot straight from the line at these speeds stops 41 mm short of the hole, or drops in.
TO_THE_FIFTEEN, TO_THE_HOLE = 665, 730


def shoot(table, team, aim=0j, speed_mm_s=TO_THE_FIFTEEN, degrees=None, **seen):
    start = table.on_the_line((SOUTH, NORTH)[team] if degrees is None else degrees)
    return table.shoot(team, start, aim, speed_mm_s, **seen)


def opened(rules=None):
    """A table and its refereeing, after red has shot a 15."""
    table = Table()
    shoot(table, RED)
    refereeing = Refereeing(table, rules)
    refereeing.catch_up()
    return table, refereeing


def told(state):
    """Each shot as (team, foul, points)."""
    return [(shot.team, shot.foul, shot.points) for played in state.rounds for shot in played.shots]


def asked(state):
    return [each.question.kind for each in state.questions]
