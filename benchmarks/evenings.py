"""Whether simulated evenings are cut into their matches, as recordings and at a live table. Nothing is rendered.

Right means that each match is found once, with no shot of another or of a warm-up, and all but two of its own.

python -m benchmarks.evenings [--crokinole N] [--carrom N] [--first-seed N]
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.judging import print_table
from tests.crokicam.evening.simulated import owners, served, states_in
from tests.simulation.evenings import club_night, mixed_night

# The referee misses a shot now and then, which is no fault in the cutting.
MOST_MISSED = 2


def is_right(states, evening):
    found = [owners(state, evening) for state in states if state.status != "practice"]
    return len(found) == len(evening.matches) and all(
        set(own) == {number} and len(own) >= sum(map(len, played)) - MOST_MISSED
        for number, (own, played) in enumerate(zip(found, evening.matches, strict=True))
    )


def measure(game, night, seeds):
    right = Counter()
    for seed in seeds:
        evening = night(game, seed)
        with TemporaryDirectory() as home:
            ways = {"recorded": states_in(evening), "live": served(evening, Path(home))}
        for way, states in ways.items():
            if is_right(states, evening):
                right[way] += 1
            else:
                print(f"Wrong: {game} {night.__name__} {seed}, {way}")
    return [game, night.__name__, len(seeds), right["recorded"], right["live"]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crokinole", type=int, default=10, help="evenings of each kind")
    parser.add_argument("--carrom", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=70_000, help="the tests and tuning use lower seeds")
    chosen = parser.parse_args()
    rows = [
        measure(game, night, range(chosen.first_seed, chosen.first_seed + getattr(chosen, game)))
        for game in ("crokinole", "carrom")
        for night in (club_night, mixed_night)
    ]
    print_table(["Game", "Evening", "Played", "Right, recorded", "Right, live"], rows)
