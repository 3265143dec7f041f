"""Seeded evenings of either game: warm-ups, matches, rematches and games that are given up."""

import cmath
from contextlib import nullcontext
from itertools import islice
from unittest.mock import patch

from crokicam.games import game_named
from crokicam.match.settings import rules_for
from tests.simulation.matches import carrom_board, crokinole_round, rosette
from tests.simulation.table import LOOKS, Noise, Table

RULES = {"crokinole": {"preset": "tournament", "rounds": 2}, "carrom": {"preset": "casual", "boards": 1}}
TWENTY_MM_S = 740
OTHER_DISCS = {0: ("white", (240, 236, 230)), 1: ("green", (30, 130, 60))}


class Evening:
    """`matches` holds, for each match, the times of each round's shots."""

    def __init__(self, game, seed, noise=Noise()):  # noqa: B008
        self.table, self.game, self.matches = Table(game, noise, seed), game_named(game), []
        self.rules = rules_for(self.game.match, RULES[game])
        self.chance = self.table.random
        self.is_carrom = game == "carrom"

    def rest(self, seconds):
        self.table.time_s += seconds
        self.table.handle()

    def other_discs(self):
        return patch.dict(LOOKS, OTHER_DISCS)

    def warm_up_alone(self):
        self.flick_about([(0, 270)] * self.chance.randint(4, 7))

    def flick_about(self, shooters, coins=None):
        """Each (side, seat in degrees) shoots at the middle, and nobody calls a foul. Then the board is cleared."""
        table, chance = self.table, self.chance
        if self.is_carrom:
            table.handle(put=coins or [(kind, at * 3) for kind, at in chance.sample(rosette(), 9)])
        for side, seat in shooters:
            along = (seat, chance.uniform(-150, 150)) if self.is_carrom else (seat + chance.uniform(-30, 30),)
            aim = cmath.rect(chance.uniform(0, 60), chance.uniform(0, 7))
            speed = chance.uniform(900, 2000) if self.is_carrom else chance.uniform(600, 800)
            shot = table.shoot("striker" if self.is_carrom else side, table.on_the_line(*along), aim, speed)
            sunk = [body for body in table.bodies if body.place in ("hole", "pocket") and body is not shot]
            if off := sunk + [shot] * (self.is_carrom or shot.place == "hole"):
                table.handle(take=[body for body in table.bodies if body in off])
        table.handle(take=table.bodies)

    def sink_twenties(self, shots):
        """The sides take turns to sink a 20, which leaves the board as they found it."""
        for number in range(shots):
            self.table.shoot(number % 2, self.table.on_the_line(270 + 180 * number), 0j, TWENTY_MM_S)
            self.table.handle(take=self.table.bodies)

    def warm_up_in_turn(self, shots=None):
        self._round(shots or self.chance.randint(4, 7))

    def warm_up_somehow(self):
        """Warms up in one of six ways."""
        count = self.chance.randint(3, 9)
        match self.chance.randrange(6):
            case 0:
                self.warm_up_alone()
            case 1:
                self.warm_up_in_turn(count)
            case 2:  # alone, with both colours or from the rosette
                self.flick_about([(number % 2, 270) for number in range(count + 1)], rosette())
            case 3:  # in turn, but by no rules
                self.flick_about([(number % 2, 270 + 180 * number) for number in range(count)])
            case 4:  # each has a few goes
                self.flick_about([(0, 270)] * 3 + [(1, 90)] * 3)
            case 5:
                self.flick_about([(0, 270)] * 3)
                self.rest(self.chance.uniform(0, 60))
                self.warm_up_in_turn(count)

    def match(self, rounds=None, given_up_after=0):
        """Plays a whole game, or else this many rounds and then this many shots of the next."""
        self.matches.append([self._round() for _ in range(rounds or self.rules.format.rounds)])
        if given_up_after:
            self.matches[-1].append(self._round(given_up_after))

    def abandoned_match(self):
        if self.is_carrom:
            self.matches.append([self._round(14)])
        else:
            self.match(rounds=1, given_up_after=6)

    def _round(self, shots=None):
        play = carrom_board if self.is_carrom else crokinole_round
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
        evening.abandoned_match()
        evening.rest(90)
        evening.warm_up_alone()
        evening.match()
    return evening


def mixed_night(game, seed, noise=Noise()):  # noqa: B008
    """Three matches, of which one may be given up, with warm-ups, breaks and changes of discs as they fall out."""
    evening = Evening(game, seed, noise)
    chance, has_other_discs = evening.chance, False
    abandoned = chance.randrange(3)
    for number in range(3):
        if number == abandoned + 1 or chance.random() < 0.4:
            evening.rest(chance.uniform(45, 300))
        has_other_discs ^= chance.random() < 0.4
        with evening.other_discs() if has_other_discs else nullcontext():
            if chance.random() < 0.8:
                evening.warm_up_somehow()
                evening.rest(chance.choice([0, 0, 10, 60]))
            if number == abandoned < 2:
                evening.abandoned_match()
            else:
                evening.match()
    if chance.random() < 0.3:
        evening.warm_up_alone()
    return evening
