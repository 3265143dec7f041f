"""Whole drills on rendered video, counted by a live table and compared with what was played.

python -m benchmarks.practice --seed 1
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from tests.crokicam.practice.filmed import counted, open_shot, takeout
from tests.crokicam.watch.refereeing import BOARD, FPS, TO_THE_HOLE, scene, table_with
from tests.scenes import carrom, carrom_play
from tests.scenes.play import film, save_video
from tests.scenes.view import View

SEATS_DEGREES = (0, 90, 180, 270)
CROKINOLE_VIEW = View(size_px=(640, 640), span_mm=800)
CARROM_VIEW = View(size_px=(640, 640), span_mm=880)
CARROM_BOARD = carrom.Board(white=(245, 240, 228))
POCKET_MM = 348
EASY_MM = (232.0, 147.7)  # in line with a far pocket from the middle of the base lines
EASY_MM_S = 1100


def open_twenties(chance):
    table, seat = table_with(), chance.choice(SEATS_DEGREES)
    truth = [
        open_shot(
            table,
            chance.gauss(TO_THE_HOLE + 20, 45),
            team=number // 10,
            seat=seat + chance.uniform(-6, 6),
            towards_mm=(chance.gauss(0, 7), chance.gauss(0, 7)),
        )
        for number in range(20)
    ]
    return truth, film(table, scene(BOARD, CROKINOLE_VIEW)), FPS


def takeouts(chance):
    table, seat = table_with(), chance.choice(SEATS_DEGREES)

    def scatter(mm):
        return chance.uniform(-mm, mm), chance.uniform(-mm, mm)

    truth = [
        takeout(table, number, chance.uniform(1000, 2600), (0, number % 2), seat, scatter(12), scatter(20))
        for number in range(8)
    ]
    return truth, film(table, scene(BOARD, CROKINOLE_VIEW)), FPS


def clearance(chance):
    """Two strokes into the pack. Then, to save minutes, the board is swept and two coins are left to pocket."""
    south = carrom_play.SOUTH
    table = carrom_play.Table(CARROM_BOARD, carrom.rosette(CARROM_BOARD), FPS)
    table.wait(0.5)
    fallen = [table.strike(south, chance.uniform(-150, 150), (0, 0), speed_mm_s) for speed_mm_s in (1800, 1200)]
    table.wait(0.5)
    table.bodies.clear()
    for kind, x in ("white", 1), ("black", -1):
        table.put(kind, south, (x * EASY_MM[0], EASY_MM[1]))
    fallen += [table.strike(south, 0, (x * POCKET_MM, POCKET_MM), EASY_MM_S) for x in (1, -1)]
    table.wait(0.5)
    truth = [sum(kind != "striker" for kind in kinds) for kinds in fallen]
    return truth, table.film(carrom.Scene(CARROM_BOARD, CARROM_VIEW)), FPS


def wait_for(condition):
    while not condition():
        time.sleep(0.1)


def main():
    drills = {play.__name__: play for play in (open_twenties, takeouts, clearance)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--drills", nargs="+", choices=drills, default=list(drills))
    asked = parser.parse_args()
    for drill in asked.drills:
        with tempfile.TemporaryDirectory() as folder:
            truth, frames, fps = drills[drill](random.Random(asked.seed))
            video = save_video(Path(folder, "practice.mp4"), frames, fps)
            scores, sets, _ = counted(video, drill, Path(folder), wait_for)
        results = [each.score for each in sets if each.complete]
        print(f"{drill}: {'right' if scores == truth else 'WRONG'}, finished sets {results}", flush=True)
        print(f"  played  {truth}\n  counted {scores}", flush=True)


if __name__ == "__main__":
    main()
