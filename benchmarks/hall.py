"""How soon a shot on one of many boards is drawn on the hall's big screen in Chromium.

The hall and Mosquitto run as `crokicam hall` runs them. Each board is a real table with its own log and its own
connection to the broker, and has no camera: its shots are made up.
"""

import argparse
import multiprocessing
import shutil
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.judging import print_table
from crokicam.hall.mqtt.hall_link import HallLink
from crokicam.live import Setup, Table
from crokicam.store import MatchStore
from tests.crokicam.hall.halls import hall_command
from tests.waiting import until

# paho-mqtt uses select(), which fails in a process with over 1024 open files.
BOARDS_PER_PROCESS = 25
# Notes each change in the discs that a board on show has left, once the frame that shows it has been drawn.
NOTE_FRAMES = """
drawn = [];
new MutationObserver((changes) => {
  const seen = changes.map(({ target }) => [Number(target.dataset.board), target.dataset.left]);
  requestAnimationFrame(() => setTimeout(() => drawn.push(...seen.map((each) => [...each, Date.now() / 1000]))));
}).observe(document, { subtree: true, attributeFilter: ["data-left"] });
"""


def play(table, number, seconds, pace_s, shots):
    random, end = Random(number), time.monotonic() + seconds
    time.sleep(random.uniform(0, pace_s))
    while time.monotonic() < end and table.snapshot.state.match.status == "playing":
        state, started = table.snapshot.state, time.time()
        id = 1 + sum(len(played.shots) for played in state.match.rounds)
        team, mm = state.play.turn.team, [random.uniform(-250, 250), random.uniform(-100, 100)]
        path = [[at / 30, mm[0] * at / 30, mm[1] * at / 30] for at in range(30)]
        shooter = {"id": id, "team": team, "points": random.choice((10, 15, 20)), "mm": mm, "moved": True}
        shot = {"type": "shot", "team": team, "shooter": id, "discs": [shooter], "trails": [{"points": path}] * 2}
        left = table.correct(shot).state.play.shots_left
        shots.append((number, ",".join(map(str, left)), started))
        time.sleep(random.uniform(0.5, 1.5) * pace_s)


def run_boards(folder, codes, seconds, pace_s, ready, results):
    with ExitStack() as opened:
        tables, shots = {}, []
        for number, code in codes.items():
            tables[number] = table = opened.enter_context(Table(Setup(home=folder / str(number))))
            opened.enter_context(HallLink(table, opened.enter_context(MatchStore(table.home)))).join(code)
        until(lambda: all(table.snapshot.state.match.status == "playing" for table in tables.values()))
        ready.wait()
        players = [
            threading.Thread(target=play, args=(table, number, seconds, pace_s, shots))
            for number, table in tables.items()
        ]
        for each in players:
            each.start()
        for each in players:
            each.join()
        results.put(shots)
        ready.wait()


def measure(chromium, boards, seconds, pace_s):
    context = multiprocessing.get_context("spawn")
    with TemporaryDirectory() as scratch, hall_command(Path(scratch)) as hall, sync_playwright() as playwright:
        names = "\n".join(f"Entrant {number}" for number in range(1, 2 * boards + 1))
        hall.post(
            "/tournaments",
            names=names,
            settings={"boards": boards, "stages": [{"kind": "swiss", "length": "4-rounds"}]},
        )
        codes = [(board["number"], board["code"]) for board in hall.api.get("/links").json()["boards"]]
        shares = [dict(codes[at : at + BOARDS_PER_PROCESS]) for at in range(0, boards, BOARDS_PER_PROCESS)]
        ready, results = context.Barrier(len(shares) + 1), context.Queue()
        processes = [
            context.Process(
                target=run_boards, args=(Path(scratch), share, seconds, pace_s, ready, results), daemon=True
            )
            for share in shares
        ]
        for process in processes:
            process.start()
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 1920, "height": 1080})
        page.add_init_script(NOTE_FRAMES)
        page.goto(f"{hall.links['screen']}?show=boards")
        page.wait_for_selector(".tile")
        ready.wait()
        shots = [shot for _ in shares for shot in results.get(timeout=seconds + 120)]
        drawn = page.evaluate("drawn")
        shown = {number: ",".join(map(str, hall.camera(number)["live"]["left"])) for number, _ in codes}
        ready.wait()
        for process in processes:
            process.join()
    report(shots, drawn, shown, boards, seconds)


def report(shots, drawn, shown, boards, seconds):
    delays_ms = []
    for number, left, drawn_s in drawn:
        started = [at for board, own, at in shots if (board, own) == (number, left) and at <= drawn_s]
        delays_ms += [1000 * (drawn_s - max(started))] if started else []
    figures = (f"{each:.0f}" for each in np.percentile(delays_ms, (50, 95, 100)))
    print_table(
        ("Boards", "Shots a second", "Shots timed", "Median, ms", "95th percentile, ms", "Most, ms"),
        [(boards, f"{len(shots) / seconds:.1f}", len(delays_ms), *figures)],
    )
    last = {number: left for number, left, _ in shots}
    print("\nTimed from before a board writes the shot to its log, for the boards on the screen's page at that moment.")
    print(f"At the end the hall had the last shot of {sum(shown[each] == last.get(each) for each in shown)} boards.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pace", type=float, default=4, help="mean seconds between shots on one board")
    given = parser.parse_args()
    program = shutil.which("chromium") or sys.exit("This needs Chromium: sudo apt install chromium")
    measure(program, given.boards, given.seconds, given.pace)
