"""Whether the match log stays quick as it fills: `python -m benchmarks.match_log`."""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from functools import partial

from crokicam.games import CROKINOLE
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.match import Match
from crokicam.store import MatchStore

REPEATS = 15


def shoot(match: Match, dice: random.Random) -> None:
    """A shot that moves about a third of the discs in play."""
    state = match.state
    struck = [(disc.id, disc.team) for disc in state.play.discs if dice.random() < 0.3]
    discs = [
        Disc(id=id, team=team, points=dice.choice((0, 5, 10, 15, 20)), mm=(dice.uniform(0, 200), 0), moved=True)
        for id, team in [(state.next_piece_id, state.play.turn), *struck]
    ]
    match.add(Shot(time_s=4.0 * state.next_shot_id, shooter=discs[0].id, discs=tuple(discs)))


def played(shots: int, dice: random.Random) -> Match:
    match = Match.start(CROKINOLE.match, "tournament", play_on=True)
    for _ in range(shots):
        shoot(match, dice)
    return match


def timed(work: Callable[[], object], repeats: int = REPEATS) -> str:
    """The median in ms, of CPU time and (with the wait for the disk) by the clock."""
    cpu_ms, clock_ms = [], []
    for _ in range(repeats):
        cpu_s, clock_s = time.process_time(), time.perf_counter()
        work()
        cpu_ms.append(1000 * (time.process_time() - cpu_s))
        clock_ms.append(1000 * (time.perf_counter() - clock_s))
    return f"{statistics.median(cpu_ms):.1f} ({statistics.median(clock_ms):.1f})"


def listed(folder: str) -> None:
    with MatchStore(folder) as store:
        store.recent(20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="+", default=[200, 2000], help="sizes of log to measure")
    sizes, dice = sorted(parser.parse_args().matches), random.Random(0)
    game = played(64, dice)
    print("Median ms of CPU time (by the clock). Each stored match is four rounds of 16 shots.\n")
    print("| Stored matches | File, MB | Open and list 20 | Append a shot |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder, MatchStore(folder) as store:
        for before, size in zip([0, *sizes], sizes, strict=False):
            for _ in range(size - before):
                store.keep(Match(game.game, game.header.but(id=str(uuid.uuid4())), game.records))
            listing = timed(lambda: listed(folder))
            live = store.keep(played(0, dice))
            appending = timed(partial(shoot, live, dice), 64)
            print(f"| {size} | {store.path.stat().st_size / 1e6:.0f} | {listing} | {appending} |")
    print("\n| Shots so far in one match | Add a shot, in memory |\n| --- | --- |")
    for shots in (64, 640, 3200):
        long = played(shots, dice)
        print(f"| {shots} | {timed(partial(shoot, long, dice), 64)} |")


if __name__ == "__main__":
    main()
