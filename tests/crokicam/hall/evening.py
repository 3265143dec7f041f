"""An organiser and the tables, acting on a `Hall` directly."""

import sqlite3
from contextlib import closing
from pathlib import Path

from pydantic import TypeAdapter

from crokicam.hall import drawing
from crokicam.hall.changes import Begin, Change
from crokicam.hall.results import CardEntry
from crokicam.hall.viewing import Viewer

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lee", "Mo", "Nia", "Oz", "Pat"]
POOL = {"kind": "pools", "length": "4-rounds", "minutes": 8}
SWISS = {"kind": "swiss", "length": "4-rounds", "rounds": 3}
KNOCKOUT = {"kind": "knockout", "length": "race-to-5"}
CHANGES = TypeAdapter(Change)
STORED = Path(__file__).parent / "evenings"


def plan(count, boards, *stages, **settings):
    """The body that begins an event. Entrants are numbered from 1, in seeding order."""
    settings = {"boards": boards, "stages": stages, "seeded": True, **settings}
    return {"settings": settings, "names": "\n".join(NAMES[:count])}


def restore_version_1(folder):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "hall.db")) as log:
        log.executescript((STORED / "version-1.sql").read_text(encoding="utf-8"))
    return folder


def line(*cells):
    return " | ".join(map(str, cells))


def summary(view):
    games, standings = [], []
    for index, stage in enumerate(view.stages):
        for at, sitting in enumerate(stage.sittings):
            for game in sitting.fixtures:
                scores = (game.result.points, game.result.twenties) if game.result else (None, None)
                games.append(line(index, at, game.board, " v ".join(game.names), game.status, *scores))
        for group in stage.groups:
            standings += [line(index, group.name, r.rank, r.name, r.games, r.figures) for r in group.standings]
    return {"name": view.settings.name, "champion": view.champion, "games": games, "standings": standings}


class Evening:
    def __init__(self, hall):
        self.hall = hall

    def begin(self, *arguments, **settings):
        return self.hall.begin(Begin(**plan(*arguments, **settings)))

    @property
    def view(self):
        return Viewer(self.hall.current).whole

    @property
    def games(self):
        """Those of the current sitting."""
        stage = self.view.stages[-1]
        return stage.sittings[stage.current].fixtures

    @property
    def pairings(self):
        return [" v ".join(game.names) for game in self.games]

    def game_between(self, *names):
        games = (each for stage in self.view.stages for sitting in stage.sittings for each in sitting.fixtures)
        return next(game for game in games if set(game.names) == set(names))

    def table(self, stage=0, group=0):
        return {row.name: row.figures[0] for row in self.view.stages[stage].groups[group].standings}

    def change(self, type, preview=False, redraw=True, **fields):
        return self.hall.change(CHANGES.validate_python({"type": type, **fields}), preview, redraw)

    def call_next(self):
        return self.change("next", after=self.hall.current.sitting_key)

    def undo(self, **options):
        return self.change("undo", entry=self.view.undo.entry, **options)

    def report(self, game, points, twenties=None, phone="one"):
        self.hall.report(game.board, game.id, phone, CardEntry(points=points, twenties=twenties))

    def rule(self, game, points, **options):
        return self.change("rule", fixture=game.id, result={"kind": "card", "points": points}, **options)

    def play(self):
        """The better seed wins each game that is called."""
        tournament = self.hall.current
        won = (
            (25, 3)
            if tournament.settings.game == "carrom"
            else (5, 1)
            if tournament.sitting.fixtures[0].tie
            else (6, 2)
        )
        for fixture in drawing.awaited(tournament):
            self.report(fixture, won if min(fixture.sides[0]) < min(fixture.sides[1]) else won[::-1])

    def play_stage(self):
        self.play()
        while drawing.upcoming(self.hall.current) in ("sitting", "round"):
            self.call_next()
            self.play()

    def play_out(self):
        self.play_stage()
        while drawing.upcoming(self.hall.current) != "end":
            self.call_next()
            self.play_stage()
