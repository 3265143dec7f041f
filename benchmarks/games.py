"""Whole four-round games of crokinole, rendered and replayed: half from above, and half from a tripod at the side."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import rounds
from benchmarks.judging import print_table
from benchmarks.replays import COLUMNS, judge

VIEWS = ("ordinary", "side")
SPEEDS_MM_S = (600, 5000)


def measure(seed, folder):
    """One game's view, its counts by outcome, and the processor time that it took to render and to replay."""
    view, started_s = VIEWS[seed % 2], time.process_time()
    video = rounds.record(view, seed, folder, rounds=4, speeds_mm_s=SPEEDS_MM_S)
    rendered_s = time.process_time()
    counts = judge(video, rounds.FIELDS)
    return view, counts, rendered_s - started_s, time.process_time() - rendered_s


def summary(name, games):
    faultless = sum(counts["right"] == counts["shots"] and not counts["invented"] for counts in games)
    silent = sum(counts["silent"] > 0 for counts in games)
    return [name, len(games), faultless, silent, statistics.median(counts["questions"] for counts in games)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="of the first game; odd seeds are from the side")
    parser.add_argument("--cache", type=Path, help="keep the videos in this folder, and reuse those that it holds")
    flags, by_view = parser.parse_args(), {}
    heads = ["seed", "view", *COLUMNS, "render, CPU s", "replay, CPU s"]
    print(f"| {' | '.join(heads)} |\n|{' --- |' * len(heads)}")
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(flags.seed, flags.seed + flags.games):
            view, counts, *seconds = measure(seed, flags.cache or Path(scratch))
            by_view.setdefault(view, []).append(counts)
            cells = [seed, view, *(int(counts[column]) for column in COLUMNS), *map(round, seconds)]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    by_view["all"] = [counts for games in by_view.values() for counts in games]
    print_table(
        ["view", "games", "with no wrong call", "with a silent one", "median questions"],
        [summary(view, games) for view, games in by_view.items()],
    )


if __name__ == "__main__":
    main()
