"""The simulator beside Pymunk on the same shots: processor time, and how often all discs rest within 1 mm."""

import argparse
import math
import time

import numpy as np

from benchmarks.judging import print_table
from benchmarks.pymunk_board import PymunkShot
from crokicam.physics import Constants, Slider, core, simulate
from crokicam.physics.batch import Batch
from rules.crokinole.layout import REGULATION

LYING_MM = [(40.0, 62.5), (-150.0, 20.0), (10.0, -150.0), (-30.0, -45.0), (180.0, -120.0)]
STEPS_S = (1e-3, 2.5e-4, 6e-5, 1.5e-5, 3e-6)


def shots(count, rng):
    """Starts, headings and speeds of shots at the discs and the hole."""
    angles = np.radians(rng.uniform(-135, -45, count))
    starts = 304.8 * np.column_stack([np.cos(angles), np.sin(angles)])
    aims = np.array([(0, 0), *LYING_MM])[rng.integers(len(LYING_MM) + 1, size=count)] + rng.normal(0, 12, (count, 2))
    return starts, np.arctan2(*(aims - starts).T[::-1]), rng.uniform(650, 2500, count)


def timed(work, clock=time.process_time):
    started_s = clock()
    return work(), clock() - started_s


def agrees(other, rest):
    for body, (x, y, place, _) in zip(other.discs, rest.tolist(), strict=True):
        other_place = core.SUNK if body in other.sunk else core.DITCH if body in other.left else core.SURFACE
        if other_place != place or (place == core.SURFACE and math.dist(body.position, (x, y)) > 1):
            return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=60, help="for Pymunk; the batches have 500,000")
    count, constants, lying = parser.parse_args().shots, Constants(), [Slider(mm) for mm in LYING_MM]
    many = shots(500_000, np.random.default_rng(0))
    few = list(zip(*(each[:count].tolist() for each in many), strict=True))
    one_core, all_cores = Batch(REGULATION, [constants], threads=1), Batch(REGULATION, [constants])
    rests = one_core.play(lying, *(each[:count] for each in many))
    batch_s = timed(lambda: one_core.play(lying, *many))[1] / len(many[0])
    wall_s = timed(lambda: all_cores.play(lying, *many), time.perf_counter)[1] / len(many[0])
    sliders = [Slider(tuple(mm), (speed * math.cos(heading), speed * math.sin(heading))) for mm, heading, speed in few]
    plain_s = timed(lambda: [simulate(REGULATION, [shot, *lying]) for shot in sliders])[1] / count
    rows = [["compiled, one core", batch_s, ""], ["compiled, all cores, wall", wall_s, ""], ["plain", plain_s, ""]]
    for step_s in STEPS_S:
        played, seconds = timed(lambda step_s=step_s: [PymunkShot(constants, LYING_MM, *shot, step_s) for shot in few])
        share = np.mean([agrees(other, rest) for other, rest in zip(played, rests, strict=True)])
        rows.append([f"Pymunk, steps of {step_s * 1000:g} ms", seconds / count, f"{share:.0%}"])
    print_table(
        ["simulator", "microseconds a shot", "times one core's", "shots within 1 mm"],
        [[name, f"{seconds * 1e6:,.1f}", f"{seconds / batch_s:,.1f}", share] for name, seconds, share in rows],
    )


if __name__ == "__main__":
    main()
