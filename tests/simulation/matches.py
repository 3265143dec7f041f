"""Seeded rounds of either game with their right answers, and how a referee does on them."""

import cmath
import math
from collections import Counter

from crokicam.games import game_named
from crokicam.match import Match
from crokicam.referee import Referee
from rules import carrom, crokinole
from rules.carrom.layout import HALF_MM, POCKET_MM
from tests.simulation.bodies import CONSTANTS
from tests.simulation.table import NO_NOISE, Table

# A shot is matched with the ruling that is timed within the first of these. A question within the second owns up to
# its being missed.
SAME_SHOT_S, NEARBY_S = 0.5, 5.0
MOST_STROKES = 60


class Refereeing:
    """A match and its referee, who is shown a table's observations as they come."""

    def __init__(self, table, rules=None):
        self.table, self.game = table, game_named(table.game)
        rules = rules or ("tournament" if self.game.name == "crokinole" else "casual")
        self.match, self.referee = Match.start(self.game.match, rules, play_on=True), Referee(self.game.referee)
        self._shown = 0

    def catch_up(self):
        observations, self._shown = self.table.observations[self._shown :], len(self.table.observations)
        for observation in observations:
            for event in self.referee.rule_on(observation, lambda: self.match.state):
                self.match.add(event)
        return self.match.state

    def finish(self):
        self.catch_up()
        for event in self.referee.finish(lambda: self.match.state):
            self.match.add(event)
        return self.match.state


def crokinole_round(table, rules):
    """Plays a round and clears it away. Yields each shot's right answer, once the shot has been tidied."""
    chance, twenties, first = table.random, [0, 0], 0
    for number in range(2 * rules.shots_each):
        team, seat = (first + number) % 2, 270 + number % rules.players * 360 / rules.players
        lying = [body for body in table.bodies if body.place == "surface"]
        starts = (table.on_the_line(seat + chance.uniform(-42, 42)) for _ in range(99))
        start = next(at for at in starts if all(abs(at - body.at) > 45 for body in lying))
        targets = [body.at for body in lying if body.kind != team]
        aim = (chance.choice(targets) if targets else 0) + cmath.rect(
            chance.uniform(0, 30 if targets else 12), chance.uniform(0, 7)
        )
        speed = chance.choice([(600, 1600), (600, 1600), (1600, 5000)]) if targets else (660, 820)
        rebound = chance.uniform(0.3, 0.7) * (chance.random() < 0.2)
        shooter = table.shoot(team, start, aim, chance.uniform(*speed), rebound=rebound)
        bodies = [*lying, shooter]
        values = [crokinole.disc_value(abs(body.at), in_hole=body.place == "hole") for body in bodies]
        discs = tuple(
            crokinole.Disc(
                id, body.kind, value, body is shooter or bool(body.touched), body.has_left, body.caused_damage
            )
            for id, (body, value) in enumerate(zip(bodies, values, strict=True))
        )
        is_direct = any(body.kind != team for body in shooter.touched)
        ruling = crokinole.rule_on(crokinole.Shot(team, len(lying), discs, is_direct), rules)
        made = [sum(bodies[id].kind == side for id in ruling.twenties) for side in (0, 1)]
        twenties = [had + more for had, more in zip(twenties, made, strict=True)]
        left = [disc for disc in discs if disc.id not in (*ruling.out, *ruling.twenties)]
        points = [20 * twenties[side] + sum(disc.value.points for disc in left if disc.team == side) for side in (0, 1)]
        if off := [bodies[id] for id in (*ruling.out, *ruling.twenties) if bodies[id].place != "ditch"]:
            table.handle(take=off)
        facts = {"team": team, "foul": ruling.foul, "damage": ruling.damage, "twenties": made, "points": points}
        yield {"time_s": table.flicks_s[-1], **facts}
    table.handle(take=table.bodies[::2])
    for _ in range(chance.randint(0, 3)):
        degrees = chance.uniform(0, 360)
        table.slide_across(
            chance.randint(0, 1), table.on_the_line(degrees), table.on_the_line(degrees + chance.uniform(110, 140))
        )
    table.handle(take=table.bodies)


def rosette():
    rings = [(32, 6, 0), (64, 6, 0), (55.5, 6, 0.5)]
    places = [cmath.rect(mm, math.tau * (n + turn) / count) for mm, count, turn in rings for n in range(count)]
    return [("queen", 0j), *((("white", "black")[n % 2], at) for n, at in enumerate(places))]


def carrom_board(table, rules):
    """Plays a board, up to `MOST_STROKES`. Yields each stroke's right answer, once the stroke has been tidied."""
    chance, board, team = table.random, carrom.Board(), 0
    table.handle(put=rosette())
    pockets = [(HALF_MM - POCKET_MM) * corner for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)]
    for _ in range(MOST_STROKES):
        starts = [table.on_the_line(270 + 180 * team, chance.uniform(-200, 200)) for _ in range(12)]
        starts = [at for at in starts if all(abs(at - body.at) > 40 for body in table.bodies)] or starts
        own = [body.at for body in table.bodies if body.kind in (board.colour_of(team) or "white", "queen")]
        # The straightest pot there is, with the striker aimed at where it must touch the coin.
        start, aim = min(
            (
                (start, coin + 36 * (coin - pocket) / abs(coin - pocket), pocket)
                for start in starts
                for coin in own
                for pocket in pockets
            ),
            key=lambda pot: abs(cmath.phase((pot[2] - pot[1]) / (pot[1] - pot[0]))) + chance.uniform(0, 0.4),
        )[:2]
        striker = table.shoot(
            "striker", start, aim + cmath.rect(chance.uniform(0, 2), chance.uniform(0, 7)), chance.uniform(900, 2600)
        )
        fallen = sorted((body for body in table.bodies if body.place == "pocket"), key=lambda body: body.fall_number)
        ruling = carrom.rule_on(carrom.Stroke(team, tuple(carrom.Piece(body.kind) for body in fallen)), board, rules)
        free = (cmath.rect(4 * n, 2.4 * n) for n in range(99))
        put = []
        for kind in () if ruling.awarded else ruling.returned:
            taken = [*(body.at for body in table.bodies), *(at for _, at in put)]
            put.append((str(kind), next(at for at in free if all(abs(at - other) > 38 for other in taken))))
        table.handle(take=[*fallen, striker], put=put)
        facts = {"team": team, "pocketed": sorted(body.kind for body in fallen), "foul": ruling.foul}
        yield {"time_s": table.flicks_s[-1], **facts, "returned": sorted(ruling.returned)}
        if ruling.awarded:
            return
        board, team = ruling.board, team if ruling.turn_goes_on else 1 - team


def played(game, seed, noise=NO_NOISE, rules=None, constants=CONSTANTS):
    """A round's right answers, and its refereeing."""
    refereeing = Refereeing(Table(game, noise, seed, constants=constants), rules)
    play = crokinole_round if game == "crokinole" else carrom_board
    answers = list(play(refereeing.table, refereeing.match.state.rules))
    refereeing.finish()
    return answers, refereeing


def judged(answers, state, report=None):
    """Counts shots that are right, wrong with a question, and silently wrong. A wrong running total counts once."""
    told = state.as_json()
    spare = [shot for each in told["rounds"] for shot in each["shots"]]
    asked = {question["shot"] for question in told["questions"]}
    doubts_s = [shot["time_s"] for shot in spare if shot["id"] in asked]
    tally, drift = Counter(shots=len(answers), questions=len(told["questions"])), [0, 0]
    for answer in answers:
        shot = next((each for each in spare if abs(each["time_s"] - answer["time_s"]) < SAME_SHOT_S), None)
        if shot is None:
            is_right, is_asked, drift = (
                False,
                any(abs(time_s - answer["time_s"]) < NEARBY_S for time_s in doubts_s),
                None,
            )
        else:
            spare.remove(shot)
            was, drift = drift, [a - b for a, b in zip(shot.get("points", ()), answer.get("points", ()), strict=True)]
            is_right = all(shot[key] == value for key, value in answer.items() if key not in ("time_s", "points"))
            is_right, is_asked = is_right and (was is None or not any(drift) or drift == was), shot["id"] in asked
        tally["right" if is_right else "asked" if is_asked else "silent"] += 1
        if not is_right and report:
            report(answer["time_s"], is_asked)
    tally["invented"] = len(spare)
    return tally


def tap(state, chance):
    """A correction that a player might make, rightly or not."""
    shot = chance.choice(state.shown.shots).id if state.shown.shots else 1
    taps = [
        {"type": "undo"},
        {"type": "remove_shot", "shot": shot},
        {"type": "swap_colours"},
        {"type": "correct_shot", "shot": shot, "foul": chance.choice(["none", "other"])},
        {"type": "correct_shot", "shot": shot, "team": chance.randint(0, 1)},
        {"type": "add_disc", "team": chance.randint(0, 1), "points": 10},
        *({"type": "correct_disc", "disc": disc.id, "remove": True} for disc in state.shown.discs[:1]),
    ]
    return chance.choice(taps)
