"""A made-up evening that plays itself, to try the hall with."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from random import Random

from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, game_named
from crokicam.games.hall import RoundScore
from crokicam.hall import changes, drawing
from crokicam.hall.events import Fixture
from crokicam.hall.hall import Hall
from crokicam.hall.results import RoundsEntry
from crokicam.hall.settings import EventSettings, StagePlan
from crokicam.workers import in_background

NAMES = "Ada, Bashir, Chloé, Dmitri, Esi, Finn, Greta, Hiro, Inés, Jonah, Kavya, Liam"
_GAME = game_named(DEFAULT_GAME).hall
SETTINGS = EventSettings(
    name="Demo club night",
    boards=5,
    stages=(
        StagePlan(kind="pools", pools=2, length=next(iter(_GAME.lengths)), minutes=8),
        StagePlan(kind="knockout", top=4, length=_GAME.knockout_length),
    ),
)
GAMES_ALREADY_PLAYED = 3
# Between two rounds anywhere in the hall.
PACE_S = 4.0


@contextmanager
def playing_demo(hall: Hall) -> Iterator[None]:
    """Start an evening whose tables go on entering rounds. Calling the next games is left to whoever tries it."""
    random = Random()
    hall.begin(changes.Begin(settings=SETTINGS, names=NAMES))
    for _ in range(GAMES_ALREADY_PLAYED):
        while awaited := drawing.awaited(hall.current):
            _play_round(hall, awaited[0], random)
        hall.change(changes.Next(type="next", after=hall.current.sitting_key))
    hall.change(changes.Clock(type="clock", action="start"))
    for fixture in drawing.awaited(hall.current):
        _play_round(hall, fixture, random)

    def play_on(stopping: threading.Event) -> None:
        while not stopping.wait(PACE_S):
            with suppress(CrokicamError):  # a person has got there first
                if awaited := drawing.awaited(hall.current):
                    _play_round(hall, random.choice(awaited), random)

    with in_background("demo", play_on):
        yield


def _play_round(hall: Hall, fixture: Fixture, random: Random) -> None:
    tournament = hall.current
    rounds = tournament.progress_of(fixture).rounds
    scoring = tournament.scoring(tournament.stage)
    if scoring.series(rounds).is_decided:
        hall.report(fixture.board, fixture.id, "demo", RoundsEntry(kind="rounds", rounds=rounds))
        return
    points = range(scoring.game.most_for_round(scoring.rules) + 1)
    possible = [each for each in product(points, points) if not scoring.game.round_fault(scoring.rules, each, (0, 0))]
    awarded = random.choice(possible)
    tally = random.randint(0, 1 + awarded[0]), random.randint(0, 1 + awarded[1])
    score = RoundScore(awarded=awarded, twenties=tally if scoring.game.tally_label else None)
    hall.score_round(fixture.board, fixture.id, len(rounds) + 1, score)
