"""Fits the referee's costs to simulated and rendered games of crokinole, and shows how often its doubts come true.

Each observation is weighed as the referee met it. With `--passes 0` it only measures.
"""

import argparse
import json
import pickle
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from benchmarks import games, rounds
from benchmarks.search import fit_and_report
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.referee import Referee
from crokicam.referee.explain import Situation, weigh
from crokicam.referee.parameters import BELIEFS, COSTS
from crokicam.referee.shots import situation_of
from crokicam.sources.recording import open_recording
from crokicam.watch.referee import Watcher
from tests.scenes.sliding import another_board
from tests.simulation.bodies import CONSTANTS
from tests.simulation.matches import played
from tests.simulation.table import Noise
from vision.observation import Observation

GAME = game_named("crokinole")
# Made-up players say little of what real ones do, so the costs are held near to where they are.
PRIOR_WEIGHT = 4.0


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
    fit_and_report(cases, [COSTS], (), PRIOR_WEIGHT, flags.passes)


if __name__ == "__main__":
    main()
