"""How quickly a server answers for a player's page, with a long match log.

python -m benchmarks.player_pages --matches 10000

The log's matches are copies of a few, under other names and dates. To save minutes, the cache is first filled by
playing each of those through once. The cost of reading a match afresh is measured apart.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from benchmarks.club_log import write_log
from crokicam.match.header import Header
from crokicam.stats import cache_file
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
from tests.crokicam.web.boards import command

NAMES = [f"Player {number}" for number in range(1, 41)]
PAGE_LIMIT_MS = 200
REPEATS = 20
AFRESH_S = 10


class CopyingStore(MatchStore):
    """Gives a copy's state without playing it through again."""

    def __init__(self, folder):
        super().__init__(folder)
        self._last_records = {stamp.id: stamp.last_record for stamp in self.stamps().matches}
        self._originals = {}

    def load(self, id):
        last_record = self._last_records[id]
        original = self._originals[last_record] = self._originals.get(last_record) or super().load(id).state
        header = Header.model_validate_json(self.database.rows("SELECT header FROM matches WHERE id = ?", id)[0][0])
        teams = tuple(replace(team, players=names) for team, names in zip(original.teams, header.players, strict=True))
        return SimpleNamespace(state=replace(original, id=id, started=header.started, teams=teams))


def fill_cache(home):
    with MatchStore(home) as store:
        began_s = time.process_time()
        total, pending = len(store.stamps().matches), Statistics(store, patience_s=AFRESH_S).players().pending
        each_ms = 1000 * (time.process_time() - began_s) / (total - pending)
        print(f"Reading a match afresh: {each_ms:.0f} ms of processor time, over {total - pending} matches", flush=True)
    with CopyingStore(home) as store:
        Statistics(store).players()


def timed(label, request, before=lambda: None, repeats=REPEATS):
    """Prints the time by the clock, and returns the worst."""
    wall_ms = []
    for _ in range(repeats):
        before()
        wall_s = time.perf_counter()
        request()
        wall_ms.append(1000 * (time.perf_counter() - wall_s))
    print(f"{label}: median {statistics.median(wall_ms):,.0f} ms, worst {max(wall_ms):,.0f} ms", flush=True)
    return max(wall_ms)


def measure(home):
    with command("serve", "--home", home, "--port", 0) as board:

        def get(path):
            return board.api.get(path).raise_for_status().json()

        def rename(path, name):
            board.api.patch(path, json={"name": name}).raise_for_status()

        def finish_a_match():
            board.post("/match", players=[NAMES[:1], NAMES[1:2]], rules={"preset": "tournament", "rounds": 1})
            board.record("totals", points=[20, 5])

        players = {each["name"]: f"/players/{each['id']}" for each in get("/players")["players"]}
        busiest, usual = players[NAMES[0]], players[NAMES[2]]
        timed("The list of players", lambda: get("/players"))
        worst_ms = max(
            timed(f"The page of a player in 1 match in {len(NAMES) - 1}", lambda: get(usual)),
            timed("The page of a player in every match", lambda: get(busiest)),
            timed("The same, just after a new result", lambda: get(busiest), before=finish_a_match),
        )
        for name in "Renamed", NAMES[0]:
            timed("Renaming that player", partial(rename, busiest, name), repeats=1)
        print(f"Every page came within {PAGE_LIMIT_MS} ms." if worst_ms <= PAGE_LIMIT_MS else "A page was too slow.")
    sizes_mb = [(home / name).stat().st_size / 1e6 for name in ("matches.db", cache_file.PATH)]
    print("The log is {:,.0f} MB, and the cache {:,.0f} MB.".format(*sizes_mb))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the log and its cache for the next run")
    asked = parser.parse_args()
    home = asked.keep or Path(tempfile.mkdtemp())
    try:
        if not (home / "matches.db").exists():
            write_log(home, asked.matches, NAMES)
        if not (home / cache_file.PATH).exists():
            fill_cache(home)
        measure(home)
    finally:
        if not asked.keep:
            shutil.rmtree(home)


if __name__ == "__main__":
    main()
