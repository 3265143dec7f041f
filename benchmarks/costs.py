"""Fits the referee's costs to simulated and rendered crokinole, and shows how often its doubts come true.

Each observation is weighed as the referee met it. Its loss is -ln of the chance that the costs give to the truth. A
search moves one cost at a time, held back towards the values in `crokicam/referee/parameters.py`, and prints the new
ones. With `--passes 0` it only measures.
"""

import argparse
import json
import math
import pickle
import random
import tempfile
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from benchmarks import games, rounds
from benchmarks.judging import print_table
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.referee import Referee
from crokicam.referee.explain import Situation, weigh
from crokicam.referee.parameters import BELIEFS, COSTS, REBOUNDS, STRETCHES
from crokicam.referee.shots import situation_of
from crokicam.sources.recording import open_recording
from crokicam.watch.referee import Watcher
from tests.scenes.sliding import another_board
from tests.simulation.bodies import CONSTANTS
from tests.simulation.matches import played
from tests.simulation.table import Noise
from vision.observation import Observation

GAME = game_named("crokinole")
GROUPS = COSTS, REBOUNDS, STRETCHES
# These set how much work is done, and not what is believed.
NOT_FITTED = {"most_points", "deepest_mm", "farthest_mm", "surest_logit"}
# Where the truth leads or trails by more than this, no small change of a cost tells.
CLEAR_LOGIT = 6.5
STEP_FACTOR = 1.3
# The loss that it takes to move a cost by a factor of e. Made-up players say little of what real ones do.
PRIOR_WEIGHT = 4.0
BANDS = (0, 1, 2.3, 4.6, CLEAR_LOGIT, math.inf)


@dataclass
class Case:
    situation: Situation
    observation: Observation
    verdict: tuple | None  # None if nobody shot

    def logit(self):
        """The log odds of the truth against everything else."""
        weighing = weigh(self.situation, self.observation, BELIEFS.keep_within)
        least = {None: weighing.handling.cost} | {call.verdict: call.cost for call in reversed(weighing.calls)}
        unlisted = min(least.values()) + BELIEFS.keep_within
        return -least.pop(self.verdict, unlisted) - logsumexp([-cost for cost in least.values()] or [-unlisted])


def cases_in(observations, shots_by_round):
    """Referee some observations, and yield a case for each, apart from the close calls of lines."""
    truths = [each for shots in shots_by_round for each in _verdicts(shots)]
    match, referee = Match.start(GAME.match, {"preset": "tournament"}, play_on=True), Referee(GAME.referee)
    for seen in observations:
        during = [verdict for time_s, verdict in truths if seen.before.time_s <= time_s < seen.after.time_s]
        if len(during) < 2 and "close" not in during:
            yield Case(situation_of(GAME.referee, referee.memory, match.state), seen, next(iter(during), None))
        for event in referee.rule_on(seen, lambda: match.state):
            match.add(event)


def _verdicts(shots):
    """Each shot's time, and the verdict of its right call."""
    earlier = np.zeros(2, int)
    for shot in shots:
        points = tuple((shot["points"] - 20 * earlier).tolist())
        verdict = shot["team"], shot["foul"], shot["damage"], tuple(shot["twenties"]), points
        yield shot["time_s"], "close" if shot.get("close_calls") or shot.get("is_foul_close") else verdict
        earlier += shot["twenties"]


def rendered_cases(seed, folder):
    video = rounds.record(games.VIEWS[seed % 2], seed, folder, rounds=4, speeds_mm_s=games.SPEEDS_MM_S)
    if not (kept := video.with_suffix(".pickle")).exists():
        watcher = Watcher(GAME)
        with open_recording([video], 30) as recording:
            kept.write_bytes(pickle.dumps([seen for frame in recording for seen in watcher.observe(frame)]))
    answer = json.loads(video.with_suffix(".json").read_text())
    return cases_in(pickle.loads(kept.read_bytes()), [each["shots"] for each in answer["rounds"]])


def simulated_cases(seed):
    constants = another_board(CONSTANTS, random.Random(f"board {seed}").uniform)
    answers, refereeing = played("crokinole", seed, Noise().times(1 + seed % 2), constants=constants)
    return cases_in(refereeing.table.observations, [answers])


def loss(cases):
    return sum(np.logaddexp(0, -case.logit()) for case in cases)


def fit(cases, passes):
    """Move each cost up or down for as long as that lowers the loss."""
    first = [(group, each.name, each.default) for group in GROUPS for each in fields(group)]
    first = [(group, name, value) for group, name, value in first if name not in NOT_FITTED]

    def total():
        return loss(cases) + PRIOR_WEIGHT * sum(math.log(getattr(g, name) / value) ** 2 for g, name, value in first)

    best = total()
    for _ in range(passes):
        for group, name, _ in first:
            for factor in STEP_FACTOR, 1 / STEP_FACTOR:
                start = kept = getattr(group, name)
                while True:
                    object.__setattr__(group, name, float(f"{kept * factor:.2g}"))
                    if (tried := total()) >= best:
                        break
                    best, kept = tried, getattr(group, name)
                object.__setattr__(group, name, kept)
                if kept != start:
                    print(f"{type(group).__name__}.{name}: {start} -> {kept}, loss {best:.1f}", flush=True)
                    break


def print_calibration(logits):
    """For each band of the lead of the likeliest answer, how often it was wrong, and how often its lead says."""
    logits, rows = np.array(logits), []
    for low, high in pairwise(BANDS):
        band = logits[(np.abs(logits) >= low) & (np.abs(logits) < high)]
        rows.append(
            [f"{low} to {high}", len(band), int((band < 0).sum()), f"{(1 / (1 + np.exp(abs(band)))).sum():.1f}"]
        )
    print_table(["lead", "observations", "wrong", "expected to be"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="*", default=range(20), metavar="SEED", help="of `benchmarks.games`")
    parser.add_argument("--rounds", type=int, default=100, help="of simulated observations")
    parser.add_argument("--first-seed", type=int, default=1000, help="of those rounds")
    parser.add_argument("--passes", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="keep the videos and their observations here, and reuse them")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [case for seed in flags.games for case in rendered_cases(seed, flags.cache or Path(scratch))]
    cases += [case for seed in range(flags.rounds) for case in simulated_cases(flags.first_seed + seed)]
    logits = [case.logit() for case in cases]
    print_calibration(logits)
    if flags.passes:
        fit([case for case, logit in zip(cases, logits, strict=True) if abs(logit) < CLEAR_LOGIT], flags.passes)
        print_calibration([case.logit() for case in cases])


if __name__ == "__main__":
    main()
