"""Seeded evenings of either game: warm-ups, matches, rematches and games that are given up."""

import cmath
from itertools import islice
from unittest.mock import patch

from crokicam.games import game_named
from crokicam.match.settings import rules_for
from tests.simulation.matches import carrom_board, crokinole_round, rosette
from tests.simulation.table import LOOKS, Noise, Table

RULES = {"crokinole": {"preset": "tournament", "rounds": 2}, "carrom": {"preset": "casual", "boards": 1}}
OTHER_DISCS = {0: ("white", (240, 236, 230)), 1: ("green", (30, 130, 60))}


class Evening:
    """`matches` holds, for each match, the times of each round's shots."""

    def __init__(self, game, seed, noise=Noise()):  # noqa: B008
        self.table, self.game, self.matches = Table(game, noise, seed), game_named(game), []
        self.rules = rules_for(self.game.match, RULES[game])
        self.chance = self.table.random

    def rest(self, seconds):
        self.table.time_s += seconds
        self.table.handle()

    def other_discs(self):
        return patch.dict(LOOKS, OTHER_DISCS)

    def warm_up_alone(self):
        table, chance = self.table, self.chance
        is_carrom = self.game.name == "carrom"
        if is_carrom:
            table.handle(put=[(kind, at * 3) for kind, at in chance.sample(rosette(), 9)])
        for _ in range(chance.randint(4, 7)):
            along = (270, chance.uniform(-150, 150)) if is_carrom else (270 + chance.uniform(-30, 30),)
            aim = cmath.rect(chance.uniform(0, 60), chance.uniform(0, 7))
            speed = chance.uniform(900, 2000) if is_carrom else chance.uniform(600, 800)
            shot = table.shoot("striker" if is_carrom else 0, table.on_the_line(*along), aim, speed)
            if off := [
                body for body in table.bodies if body.place in ("hole", "pocket") or (is_carrom and body is shot)
            ]:
                table.handle(take=off)
        table.handle(take=table.bodies)

    def warm_up_in_turn(self):
        self._round(self.chance.randint(4, 7))

    def match(self, rounds=None, given_up_after=0):
        """Plays a whole game, or else this many rounds and then this many shots of the next."""
        self.matches.append([self._round() for _ in range(rounds or self.rules.format.rounds)])
        if given_up_after:
            self.matches[-1].append(self._round(given_up_after))

    def _round(self, shots=None):
        play = crokinole_round if self.game.name == "crokinole" else carrom_board
        with patch("tests.simulation.matches.MOST_STROKES", 300):
            times_s = [answer["time_s"] for answer in islice(play(self.table, self.rules), shots)]
        self.table.handle(take=self.table.bodies)
        return times_s


def club_night(game, seed, noise=Noise()):  # noqa: B008
    """A pair warm up, play and have a rematch. Two more give up their game, and then a third pair play."""
    evening = Evening(game, seed, noise)
    evening.warm_up_alone()
    evening.warm_up_in_turn()
    evening.match()
    evening.match()
    evening.rest(20)
    with evening.other_discs():
        evening.warm_up_in_turn()
        if game == "crokinole":
            evening.match(rounds=1, given_up_after=6)
        else:
            evening.matches.append([evening._round(14)])
        evening.rest(90)
        evening.warm_up_alone()
        evening.match()
    return evening
