"""A small board, and a referee to show it to."""

from functools import cache

from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.watch import Watcher
from tests.scenes.crokinole import Board, Scene
from tests.scenes.play import Table, film
from tests.scenes.view import View

WHITE, BLUE = 0, 1
BOARD = Board(colours=((236, 234, 226), (36, 80, 185)))
VIEW = View(size_px=(520, 520), span_mm=790)
FPS = 25
# The seats, in degrees. A shot along an axis passes between the pegs.
SOUTH, NORTH = 270, 90
# A disc shot from the line at this speed drops into the hole, or stops 45 mm short of it.
TO_THE_HOLE, TO_THE_FIFTEEN = 750, 684


@cache
def scene(board=BOARD, view=VIEW):
    return Scene(board, view)


def table_with(*discs, board=BOARD):
    """Each disc is (team, mm)."""
    table = Table(board, FPS)
    for team, mm in discs:
        table.lay(team, mm)
    table.wait(0.5)
    return table


class Watch:
    """A referee, its match, and the events between them."""

    def __init__(self, rules="tournament", board=BOARD, match=None):
        self.match = match or Match.start(CROKINOLE.match, rules, play_on=True)
        self.scene = scene(board)
        self.referee = Watcher(CROKINOLE, self.scene.calibration())
        self._shown = 0

    def frames(self, table, exposure_s=0.0, scene=None):
        """The table's frames that have not been asked for yet."""
        start, self._shown = self._shown, len(table.moments)
        return film(table, scene or self.scene, exposure_s, start)

    def show(self, frames):
        for frame in frames:
            for event in self.referee.watch(frame, lambda: self.match.state):
                self.match.add(event)
        return self.match.state

    def catch_up(self, table, **filming):
        return self.show(self.frames(table, **filming))


def refereed(table, rules="tournament", **filming):
    return Watch(rules, table.board).catch_up(table, **filming)


def shots_of(state):
    return [shot for played in state.rounds for shot in played.shots]


def told(state):
    """Each shot as (team, foul, points)."""
    return [(shot.team, shot.foul, shot.points) for shot in shots_of(state)]
