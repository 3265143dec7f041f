"""One ordinary crokinole round, drawn once for every test that needs just some photo."""

from functools import cache

from tests.scenes.crokinole import Board, Disc, Scene, beside_line
from tests.scenes.film import develop
from tests.scenes.view import View

BOARD = Board(colours=((205, 45, 40), (32, 30, 30)))
DISCS = (
    Disc((-40, 45), 0),
    Disc((150, 20), 0),
    beside_line(BOARD, 1, -3, 200, team=0),
    beside_line(BOARD, 1, 3, 100, team=1),
    Disc((20, -250), 1),
    beside_line(BOARD, 2, -8, 160, team=1),
    Disc((0, 355), 0, "ditch"),
    Disc((355, 10), 1, "ditch"),
)
POINTS = [15 + 10 + 5, 10 + 5]  # red, black


@cache
def scene(roll_degrees=4.0):
    return Scene(BOARD, View((960, 800), tilt_degrees=14, azimuth_degrees=10, roll_degrees=roll_degrees))


@cache
def photo(discs=DISCS, roll_degrees=4.0):
    image = develop(scene(roll_degrees).picture(discs))
    image.flags.writeable = False
    return image


def points_of(score):
    return [team.points for team in score.teams]
