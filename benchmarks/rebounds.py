"""Fits the judging of damage to rendered shots in which a disc comes back from the ditch, and measures it.

Each seed is another board and camera, with odd ones from the side. With `--passes 0` it only measures.
"""

import argparse
import copy
import math
import pickle
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import games, rounds
from benchmarks.search import fit_and_report
from benchmarks.variations import somewhere
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.referee.evidence import Evidence
from crokicam.referee.explain import Situation, weigh
from crokicam.referee.explanation import Explanation
from crokicam.referee.parameters import REBOUNDS, STRETCHES
from crokicam.referee.rebounds import Rebounds
from crokicam.referee.sides import Palette
from crokicam.watch.referee import Watcher
from tests.scenes.hands import Hand
from tests.scenes.play import film

GAME = game_named("crokinole")
SHOTS = 20
# These set how much work is done, and not what is believed.
FIXED = {"most_points", "deepest_mm", "farthest_mm", "surest_logit"}
PRIOR_WEIGHT = 2.0


@dataclass
class Case:
    evidence: Evidence
    shot: Explanation
    is_damage: bool

    def logit(self):
        hit = max(each.hit for each in Rebounds(self.evidence).of(self.shot))
        return hit if self.is_damage else -hit


def observed(seed):
    """Film a board's shots, and return its friction, and each shot's observation with whether it did damage."""
    rng = np.random.default_rng(seed)
    _, scene, table = rounds.set_up(games.VIEWS[seed % 2], rng, fps=30)
    table.wait(0.4)
    is_damage = [_play_a_rebound(table, rng) for _ in range(SHOTS)]
    watcher = Watcher(GAME)
    observations = [seen for frame in film(table, scene, exposure_s=1 / 60) for seen in watcher.observe(frame)]
    shots = zip(table.flicks_s, is_damage, strict=True)
    found = [
        (seen, is_so)
        for at_s, is_so in shots
        for seen in observations
        if seen.before.time_s <= at_s < seen.after.time_s
    ]
    return table.constants.friction_mm_s2, found


def _play_a_rebound(table, rng):
    """Lay out discs and shoot at one, until a disc comes back while another has moved. Returns if it did damage."""
    way = rounds.USUAL_WAY | {"speeds_mm_s": (1500, 5000), "rebounding_share": 1, "rest_s": 0.4}
    while True:
        trial = copy.copy(table)
        trial.bodies, trial.moments, trial.flicks_s = [], list(table.moments), list(table.flicks_s)
        for mm in (somewhere(rng, 20, rng.choice([110, 280])) for _ in range(rng.integers(1, 5))):
            if all(math.dist(mm, body.mm) > 33 for body in trial.bodies) and abs(math.hypot(*mm) - 101.6) > 21:
                trial.lay(int(rng.integers(2)), mm)
        if not trial.bodies:
            continue
        trial.wait(0.7)
        rounds.shoot(trial, rng, 0, 90 * rng.integers(4), list(trial.bodies), Hand((0, 0)), way)
        has_returned = any(body.has_left and body.place != "ditch" for body in trial.bodies)
        is_damage = any(body.caused_damage for body in trial.bodies)
        if is_damage or (has_returned and any(body.touched for body in trial.bodies)):
            vars(table).update(vars(trial))
            return is_damage


def cases_of(seed, folder):
    if not (kept := folder / f"rebounds-{seed}.pickle").exists():
        kept.write_bytes(pickle.dumps(observed(seed)))
    friction_mm_s2, shots = pickle.loads(kept.read_bytes())
    state = Match.start(GAME.match, {"preset": "tournament"}).state
    for seen, is_damage in shots:
        weighing = weigh(Situation(GAME.referee, state, Palette(), (), friction_mm_s2=friction_mm_s2), seen)
        if weighing.calls:
            yield Case(weighing.evidence, weighing.calls[0].explanation, is_damage)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=30, help=f"each has {SHOTS} shots")
    parser.add_argument("--seed", type=int, default=0, help="of the first board")
    parser.add_argument("--passes", type=int, default=2)
    parser.add_argument("--cache", type=Path, help="keep the observations here, and reuse them")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seeds = range(flags.seed, flags.seed + flags.boards)
        cases = [case for seed in seeds for case in cases_of(seed, flags.cache or Path(scratch))]
    print(f"{sum(case.is_damage for case in cases)} of {len(cases)} shots did damage.")
    fit_and_report(cases, (REBOUNDS, STRETCHES), FIXED, PRIOR_WEIGHT, flags.passes)


if __name__ == "__main__":
    main()
