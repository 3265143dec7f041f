"""The referee on thousands of simulated shots, as the noise grows. Nothing is rendered.

Each round is played on another board, with its own friction, bounce, grip and warp.

python -m benchmarks.simulated [--shots N] [--first-seed N] [--levels 0 1 2 4]
"""

import argparse
import random
import time
from collections import Counter
from itertools import count

from benchmarks.judging import print_table
from tests.scenes.sliding import another_board
from tests.simulation.bodies import CONSTANTS
from tests.simulation.matches import judged, played
from tests.simulation.table import Noise


def measure(game, level, shots, first_seed):
    total, started_s = Counter(), time.process_time()
    for seed in count(first_seed):
        constants = another_board(CONSTANTS, random.Random(f"board {seed}").uniform)
        answers, refereeing = played(game, seed, Noise().times(level), constants=constants)
        total.update(judged(answers, refereeing.match.state))
        if total["shots"] >= shots:
            break
    shares = [f"{total[key] / total['shots']:.1%}" for key in ("right", "asked", "silent", "questions")]
    cost_ms = 1000 * (time.process_time() - started_s) / total["shots"]
    return [game, f"{level:g}", total["shots"], *shares, total["invented"], f"{cost_ms:.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=2000, help="for each game and level")
    parser.add_argument("--first-seed", type=int, default=20_000, help="the tests and tuning use lower seeds")
    parser.add_argument("--levels", type=float, nargs="+", default=[0, 1, 2, 4], help="1 is a fair webcam")
    parser.add_argument("--games", nargs="+", default=["crokinole", "carrom"])
    chosen = parser.parse_args()
    print_table(
        ["game", "noise", "shots", "right", "wrong, asked", "wrong, silent", "questions", "invented", "ms a shot"],
        [measure(game, level, chosen.shots, chosen.first_seed) for game in chosen.games for level in chosen.levels],
    )
