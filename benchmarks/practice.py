"""Whole drills on rendered video, counted by a live table and compared with what was played.

python -m benchmarks.practice --seed 1
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.crokicam.practice.filmed import counted, open_shot, takeout
from tests.crokicam.watch.refereeing import BOARD, FPS, TO_THE_HOLE, scene, table_with
from tests.scenes import carrom, carrom_play
from tests.scenes.play import film, save_video
from tests.scenes.view import View

SEATS_DEGREES = (0, 90, 180, 270)
CROKINOLE_VIEW = View(size_px=(640, 640), span_mm=800)
CARROM_VIEW = View(size_px=(640, 640), span_mm=880)
CARROM_BOARD = carrom.Board(white=(245, 240, 228))
POCKETS_MM = np.array([(x, y) for x in (-348, 348) for y in (-348, 348)])
CONTACT_MM = 36  # between the centres of the striker and a coin
MOST_STROKES = 60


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
    """Each stroke is the best of many that are tried in private, so that the board does get cleared."""
    table, truth = carrom_play.Table(CARROM_BOARD, carrom.rosette(CARROM_BOARD), FPS), []
    table.wait(0.5)

    def tried(stroke):
        trial = carrom_play.Table(CARROM_BOARD, table.moments[-1][0], FPS)
        return sum(kind != "striker" for kind in trial.strike(carrom_play.SOUTH, *stroke))

    def aimed():
        coin, along_mm = chance.choice(table.bodies).mm, chance.uniform(-200, 200)
        line = chance.choice(POCKETS_MM) - coin
        return along_mm, coin - line / np.hypot(*line) * CONTACT_MM, chance.uniform(1500, 2600)

    def is_legal(stroke):
        return all(np.hypot(*(table.on_line(carrom_play.SOUTH, stroke[0]) - coin.mm)) > 45 for coin in table.bodies)

    while table.bodies and len(truth) < MOST_STROKES:
        strokes = [stroke for stroke in (aimed() for _ in range(12)) if is_legal(stroke)]
        if strokes:
            fallen = table.strike(carrom_play.SOUTH, *next(filter(tried, strokes), strokes[0]))
            truth.append(sum(kind != "striker" for kind in fallen))
            table.wait(0.4)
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
