"""Rule again on a bug report's observations, and print where the events now differ from those that were logged.

python -m benchmarks.bug_report crokicam-bug-report.zip
"""

import sys
import zipfile

from crokicam.games import game_named
from crokicam.referee.records import ShotRecords, replayed
from crokicam.store.imports import read_matches

if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as report:
        records = ShotRecords.from_json(report.read("observations.json"))
        (logged,) = read_matches(report.read("match.json").decode(), "match.json")
    again = replayed(game_named(logged.game.name).referee, logged, records)
    for old, new in zip(logged.state.as_json()["rounds"], again.state.as_json()["rounds"], strict=False):
        for was, now in zip(old["shots"], new["shots"], strict=False):
            print(f"{was['time_s']}: {was['reason']}" + ("" if was == now else f"\n  now {now}"))
