"""How often and how well the board is found in seeded renders from the side, with print from bold to none."""

import argparse
import time
from dataclasses import dataclass, replace

import cv2
import numpy as np

from benchmarks.variations import WOODS, pick
from calibration import crokinole
from calibration.board import CalibrationError
from calibration.carrom import find as carrom
from calibration.crokinole.board import directions
from tests.scenes import carrom as carrom_scenes
from tests.scenes import crokinole as crokinole_scenes
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.shapes import heading
from tests.scenes.stage import Light
from tests.scenes.view import View

# The share of the wood's brightness that the print takes away.
PRINTS = {"bold": (0.5, 0.9), "faint": (0.06, 0.2), "no": (0.0, 0.0)}
# A fit that puts a line or the frame farther than this from its place is of no use: it is a disc's radius.
MISPLACED_MM = 16.0


@dataclass(frozen=True)
class Outcome:
    misses_mm: np.ndarray | None  # None if refused
    covered: np.ndarray | None  # whether each is within two of the calibration's own standard deviations
    cpu_s: float


def crokinole_case(rng, depth):
    wood = np.array(pick(rng, WOODS))
    board = crokinole_scenes.Board(
        wood=tuple(wood),
        ink=tuple(wood * (1 - depth)),
        line_mm=rng.uniform(1.4, 2.4),
        octagonal=rng.random() < 0.25,
        clutter=int(rng.integers(12)),
        ditch=pick(rng, ((58, 42, 36), (150, 40, 40), (110, 110, 110), tuple(wood * 0.8))),
        peg=pick(rng, ((25, 25, 25), (120, 100, 60), (200, 200, 200), tuple(wood * 0.8))),
        peg_mm=rng.uniform(2.5, 5),
        hole=pick(rng, (None, None, (150, 30, 30))),
    )
    view = side_view(rng, (1280, 720), tilts=(60, 74), distances_mm=(1200, 2600), spans_mm=(520, 800))
    scene = crokinole_scenes.Scene(board, view, Light(glare=rng.uniform(0, 1)), rng.integers(2**32))
    image = scene.picture(crokinole_scenes.scatter(board, rng, int(rng.integers(14)), 3), hands(rng))

    def misses(found):
        points_mm = found.camera.to_mm(view.to_px(np.multiply.outer(board.rings_mm, directions(36))))
        misses_mm = np.abs(np.linalg.norm(points_mm, axis=-1) - np.array(found.rings_mm)[:, None])
        return misses_mm, misses_mm < 2 * found.line_error_mm(np.arange(3)[:, None], points_mm)

    return image, crokinole.calibrate, misses


def carrom_case(rng, depth):
    wood, outer_mm = np.array(pick(rng, WOODS)), rng.uniform(248, 285)
    board = carrom_scenes.Board(
        base_lines_mm=(outer_mm - rng.uniform(25, 34), outer_mm),
        wood=tuple(wood),
        frame=pick(rng, ((70, 38, 30), (25, 25, 25), (130, 80, 45), tuple(wood * 0.75))),
        pocket_mm=rng.uniform(22, 32),
        print_left=depth,
        wear=rng.uniform(0, 0.6),
        clutter=int(rng.integers(16)),
    )
    board = replace(board, hand_drawn=rng.random() < 0.15, star_points=pick(rng, (0, 8)))
    view = side_view(rng, (1280, 860), tilts=(35, 60), distances_mm=(1000, 1900), spans_mm=(900, 1150))
    scene = carrom_scenes.Scene(board, view, Light(glare=rng.uniform(0, 0.5)), rng.integers(2**32))
    image = scene.picture(carrom_scenes.scatter(board, rng, ["white", "black"] * int(rng.integers(9))), hands(rng))

    def misses(found):
        frame_mm = found.camera.to_mm(view.to_px(np.concatenate(scene.calibration().lines_mm()[-4:])))
        return np.abs(np.abs(frame_mm).max(axis=1) - found.half_mm), None

    return image, carrom.calibrate, misses


def side_view(rng, size_px, tilts, distances_mm, spans_mm):
    return View(
        size_px=size_px,
        distance_mm=rng.uniform(*distances_mm),
        tilt_degrees=rng.uniform(*tilts),
        azimuth_degrees=rng.uniform(0, 360),
        roll_degrees=rng.uniform(-4, 4),
        span_mm=rng.uniform(*spans_mm),
        aim_mm=tuple(rng.uniform(-50, 50, 2)),
    )


def hands(rng):
    return [Hand(tuple(300 * heading(degrees)), degrees) for degrees in rng.uniform(0, 360, rng.integers(3))]


def outcome(case, rng, depths):
    image, calibrate, misses = case(rng, rng.uniform(*depths))
    image = develop(image, jpeg_quality=75)
    start_s = time.process_time()
    try:
        found = calibrate(image)
    except CalibrationError:
        return Outcome(None, None, time.process_time() - start_s)
    cpu_s = time.process_time() - start_s
    return Outcome(*misses(found), cpu_s)


def row(name, outcomes):
    accepted = [one for one in outcomes if one.misses_mm is not None]
    placed = [one for one in accepted if one.misses_mm.max() < MISPLACED_MM]
    error = f"{np.percentile([one.misses_mm for one in placed], 95):.1f} mm" if placed else ""
    covered = [one.covered for one in accepted if one.covered is not None]
    cells = [
        name,
        f"{len(placed)} of {len(outcomes)}",
        len(outcomes) - len(accepted),
        len(accepted) - len(placed),
        error,
    ]
    cells += [f"{np.mean(covered):.0%}" if covered else "", f"{np.median([one.cpu_s for one in outcomes]):.2f} s"]
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=20, help="pictures for each row (default 20)")
    parser.add_argument("--seed", type=int, default=0, help="of the first picture of each row")
    flags = parser.parse_args()
    cv2.setNumThreads(1)
    print("| Board | Found | Refused | Misplaced | Error, 95th percentile | Errors covered | Median processor time |")
    print("| --- " * 7 + "|")
    for game, case in (("Crokinole, 60 to 74 degrees", crokinole_case), ("Carrom, 35 to 60 degrees", carrom_case)):
        for number, (name, depths) in enumerate(PRINTS.items()):
            seeds = range(flags.seed, flags.seed + flags.each)
            outcomes = [outcome(case, np.random.default_rng([number, seed]), depths) for seed in seeds]
            print(row(f"{game}, {name} print", outcomes), flush=True)


if __name__ == "__main__":
    main()
