"""How quickly a hall answers for each page, after years of weekly nights.

python -m benchmarks.seasons --years 10 --players 60

A few nights are played through, each five rotations of Swiss and a knockout of eight. The others are copies, with the
players shuffled and another day. The hall runs as `crokicam hall` runs it.
"""

import argparse
import statistics
import tempfile
import time
import uuid
from datetime import date, timedelta
from pathlib import Path
from random import Random

from benchmarks.judging import print_table
from crokicam.hall import drawing, events
from crokicam.hall.changes import Begin
from crokicam.hall.hall import Hall
from crokicam.hall.log import FOLDER
from crokicam.hall.nights import StoredNights
from crokicam.hall.seasons import Season
from crokicam.stats.statistics import Statistics
from tests.crokicam.hall.evening import KNOCKOUT, SWISS, Evening
from tests.crokicam.hall.halls import hall_command

PAGE_LIMIT_MS = 200
REPEATS = 7
NIGHTS_PLAYED_THROUGH = 3
WEEKS = 52
FIRST_NAMES = ["Ada", "Bashir", "Chloé", "Dmitri", "Esi", "Finn", "Greta", "Hiro", "Inés", "Jonah", "Kavya", "Liam"]
SURNAMES = ["Okafor", "Lindqvist", "Tremblay", "Nakamura", "Brown", "Kowalski", "Haddad", "Silva", "Moreau", "Patel"]


def play_night(hall, names, random):
    evening = Evening(hall)
    settings = {"boards": len(names) // 2, "stages": [SWISS | {"rounds": 5}, KNOCKOUT | {"top": 8}]}
    hall.begin(Begin(settings=settings, entrants=[[name] for name in names]))
    while not drawing.is_over(hall.current):
        if not drawing.awaited(hall.current):
            evening.call_next()
        for fixture in drawing.awaited(hall.current):
            points = random.choice([(5, 1), (2, 6)] if fixture.tie else [(own, 8 - own) for own in range(9)])
            evening.report(fixture, points, twenties=(random.randrange(9), random.randrange(9)))
    return hall.log.entries(hall.current.id)


def copy_of(entries, day, ids, random):
    shuffled = iter(random.sample(ids, len(ids)))

    def moved(event):
        if isinstance(event, events.Configured):
            return event.but(settings=event.settings.but(day=day))
        return event.but(ids=(next(shuffled),)) if isinstance(event, events.Named) else event

    return [entry.but(at=f"{day}{entry.at[10:]}", events=tuple(map(moved, entry.events))) for entry in entries]


def write_hall(home, years, players):
    random = Random(0)
    names = [f"{first} {last}" for last in SURNAMES for first in FIRST_NAMES][:players]
    with Hall(home / FOLDER) as hall:
        played = [play_night(hall, names, random) for _ in range(NIGHTS_PLAYED_THROUGH)]
        ids, nights = [player.id for player in hall.store.players.load().players], hall.log.ids()
        with hall.log._database.writing():
            for weeks_ago in range(years * WEEKS - len(played), 0, -1):
                nights.insert(-len(played), id := str(uuid.uuid4()))
                day = date.today() - timedelta(weeks=weeks_ago)
                for number, entry in enumerate(copy_of(random.choice(played), day, ids, random), 1):
                    hall.log.append(id, number, entry)
        for year in range(years):
            season = Season(name=f"Year {year + 1}", events=nights[year * WEEKS : (year + 1) * WEEKS], best=20)
            hall.log.save_season(f"year-{year + 1}", season)
        hall.log.save_season("all", Season(name="All time", events=nights))
        began_s = time.process_time()
        Statistics(hall.store, nights=StoredNights(home)).catch_up()
        print(f"Reading {len(nights)} nights afresh: {time.process_time() - began_s:.0f} s of processor time")


def processor_time_s(process):
    """Of the server, where Linux tells it. The time by the clock means little on a busy machine."""
    tasks = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def timed(hall, label, path, before=lambda: None, repeats=REPEATS):
    wall_ms, processor_ms = [], []
    for _ in range(repeats):
        before()
        began_s, used_s = time.perf_counter(), processor_time_s(hall.process)
        hall.api.get(path).raise_for_status()
        wall_ms.append(1000 * (time.perf_counter() - began_s))
        processor_ms.append(1000 * (processor_time_s(hall.process) - used_s))
    figures = (f"{each(times):.0f}" for times in (wall_ms, processor_ms) for each in (statistics.median, max))
    return label, *figures


def measure(home):
    with hall_command(home) as hall:
        while hall.api.get("/players").json()["pending"]:  # left by an earlier run on this folder
            time.sleep(1)
        listed, first = hall.api.get("/players").json(), hall.api.get("/tournaments").json()[-1]["id"]
        player, results = listed["players"][0]["id"], Random(1)
        hall.api.get(f"/players/{player}")

        def correct(event):
            game = hall.api.get(f"/tournaments/{event}").json()["stages"][0]["sittings"][0]["fixtures"][0]
            own = results.choice([each for each in range(9) if each != game["result"]["points"][0]])
            rule = {"type": "rule", "fixture": game["id"], "result": {"kind": "card", "points": [own, 8 - own]}}
            hall.api.post(f"/changes?event={event}", json=rule).raise_for_status()

        latest = hall.tournament()["id"]
        rows = [
            timed(hall, "Seasons and events", "/seasons"),
            timed(hall, "A season's table", "/seasons/year-1"),
            timed(hall, "A table of all the years", "/seasons/all"),
            timed(hall, "An earlier night", f"/tournaments/{first}"),
            timed(hall, "Its results.html", f"/tournaments/{first}/exports/results.html"),
            timed(hall, "The list of players", "/players"),
            timed(hall, "A player's page", f"/players/{player}"),
            timed(hall, "The same, after a new result", f"/players/{player}", lambda: correct(latest)),
            timed(hall, "A season's site, as a ZIP file (no page)", "/site.zip?season=year-1", repeats=1),
            timed(hall, "A season, after its first night is corrected", "/seasons/year-1", lambda: correct(first)),
            timed(hall, "A player's page, while all is rated again", f"/players/{player}"),
            timed(hall, "The list of players, meanwhile", "/players"),
        ]
    print_table(("Page", "Median ms", "Worst ms", "Median processor ms", "Worst processor ms"), rows)
    print(f"A page should come within {PAGE_LIMIT_MS} ms.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--players", type=int, default=60)
    parser.add_argument("--home", type=Path, help="Keep the hall in this folder, and use it again if it is there.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch)
        if not (home / FOLDER).exists():
            write_hall(home, options.years, options.players)
        measure(home)


if __name__ == "__main__":
    main()
