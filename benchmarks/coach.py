"""How good the coach is. Run it with OPENBLAS_NUM_THREADS=1.

last-shots   against a brute-force search, both played with errors in Pymunk
calibration  stated chances against the results of self-played rounds, and the hammer's share
straight     against an equally accurate player who aims straight at a disc or the hole
"""

import argparse
import math
import time
from dataclasses import replace

import numpy as np

from benchmarks.judging import print_table
from benchmarks.pymunk_board import PymunkShot
from crokicam.games.coach import Accuracy
from crokicam.games.crokinole.coach.search import FULL, best_shot
from crokicam.games.crokinole.coach.situation import LAUNCH_LINE, Conditions, open_twenty
from crokicam.games.crokinole.coach.trials import Trials
from crokicam.games.crokinole.coach.value import features_of, trained
from crokicam.physics import Constants
from rules.crokinole import TOURNAMENT
from rules.crokinole.layout import REGULATION
from training.coach import coach, empty_board, play_round

PLAYERS = (Accuracy(2.2, 0.14), Accuracy(1.5, 0.10), Accuracy(1.0, 0.08), Accuracy(0.6, 0.06))
STARTS_MM = np.array([LAUNCH_LINE.point(share * LAUNCH_LINE.half_length_mm) for share in np.linspace(-1, 1, 31)])
PLAYS = 100


def evenly_matched(accuracy):
    return Conditions(TOURNAMENT, Constants(), accuracy, accuracy)


def label(accuracy):
    open_twenties = open_twenty(Constants(), accuracy)[1]
    return f"{accuracy.heading_degrees} degrees, {accuracy.speed_share:.0%}: {open_twenties:.0%} of open 20s"


def straight(trials):
    """Full at the best opposing disc that has a clear line, or else at the hole, from the start with most room."""
    situation, conditions = trials.situation, trials.conditions
    opposing = np.flatnonzero(~situation.is_own)
    targets = [(situation.mm[disc], situation.points[disc]) for disc in opposing] or [(np.zeros(2), 0)]
    obstacles = [(np.array(peg.mm), peg.radius_mm) for peg in REGULATION.fixtures]
    obstacles += [(mm, REGULATION.radius_mm) for mm in situation.mm]
    choices = []
    for target_mm, points in targets:
        lines = target_mm - STARTS_MM
        lengths_mm, room_mm = np.hypot(*lines.T), np.full(len(lines), 15.0)
        for mm, radius_mm in (each for each in obstacles if math.dist(each[0], target_mm) > 0):
            shares = (((mm - STARTS_MM) * lines).sum(axis=1) / lengths_mm**2).clip(0, 1 - 30 / lengths_mm)
            gaps_mm = np.hypot(*(STARTS_MM + shares[:, None] * lines - mm).T)
            room_mm = np.minimum(room_mm, gaps_mm - radius_mm - REGULATION.radius_mm)
        start = np.argmax(room_mm - lengths_mm / 100)
        choices.append((room_mm[start] > 3, points, room_mm[start], *STARTS_MM[start], math.atan2(*lines[start][::-1])))
    speed = 1400 if len(opposing) else open_twenty(conditions.constants, conditions.shooter)[0]
    return np.array([*max(choices)[3:], speed]), math.nan


def against_straight(rounds, rng):
    rows = []
    for accuracy in PLAYERS:
        results = []
        for number in range(rounds // len(PLAYERS)):
            players = (straight, coach) if number % 2 else (coach, straight)
            result = play_round(empty_board(16), evenly_matched(accuracy), trained(), rng, players)[1]
            results.append(1 - result if number % 2 else result)
        rows.append([label(accuracy), len(results), _share(results)])
    print_table(["players", "rounds", "the coach's share, ties as halves"], rows)


def calibration(rounds, rng):
    stated, rows = [], []
    for accuracy in PLAYERS:
        hammers = []
        for _ in range(rounds // len(PLAYERS)):
            turns, result = play_round(empty_board(16), evenly_matched(accuracy), trained(), rng)
            guesses = trained().chances(np.vstack([features_of(turn.situation, turn.conditions) for turn in turns]))
            for number, (turn, guess) in enumerate(zip(turns, guesses, strict=True)):
                stated.append((turn.chance, guess, 1 - result if number % 2 else result))
            hammers.append(1 - result)
        won, tied = (np.mean(np.equal(hammers, result)) for result in (1, 0.5))
        rows.append([label(accuracy), len(hammers), f"{won:.0%}", f"{tied:.0%}", _share(hammers)])
    print_table(["players", "rounds", "hammer wins", "ties", "hammer's share, ties as halves"], rows)
    *sources, results = np.array(stated).T
    for name, chances in zip(("the search", "the network alone"), sources, strict=True):
        tenths = [np.minimum(chances * 10, 9).astype(int) == tenth for tenth in range(10)]
        means = [(within.sum(), chances[within].mean(), results[within].mean()) for within in tenths]
        rows = [[count, f"{said:.1%}", f"{won:.1%}", f"{100 * (won - said):+.1f}"] for count, said, won in means]
        print_table(["positions", f"stated by {name}", "won", "points off"], rows)


def brute_force(trials):
    """The best of a grid of 6,300 shots, each tried 32 times with errors, and the best 50 of them 400 times more."""
    shots = np.array(
        [
            (x, y, math.atan2(-y, -x) + math.radians(degrees), speed)
            for x, y in STARTS_MM[::5]
            for degrees in np.linspace(-60, 60, 150)
            for speed in (650, 760, 950, 1300, 1900, 2800)
        ]
    )
    shots = shots[np.argsort(-trials.chance_of(shots, 32))[:50]]
    return shots[trials.chance_of(shots, 400).argmax()]


def in_pymunk(shot, trials, constants, errors):
    situation, accuracy, results = trials.situation, trials.conditions.shooter, []
    for wide, hard in errors:
        heading = shot[2] + math.radians(accuracy.heading_degrees) * wide
        played = PymunkShot(constants, situation.mm, shot[:2], heading, shot[3] * (1 + accuracy.speed_share * hard))
        margin = 20 * situation.lead + played.margin([0, *(~situation.is_own).astype(int)], trials.conditions.rules)
        results.append((1 + np.sign(margin)) / 2)
    return np.mean(results)


def last_shot(rng):
    """From a round between straight players, with an opposing disc in play and the result in doubt by the score."""
    while True:
        conditions = evenly_matched(PLAYERS[rng.integers(2)])
        situation = play_round(empty_board(16), conditions, trained(), rng, (straight, straight))[0][-1].situation
        margin = 20 * situation.lead + situation.points @ np.where(situation.is_own, 1, -1)
        if not situation.is_own.all() and -35 <= margin <= -10:
            return situation


def last_shots(positions, rng):
    results = {"as stated": [], "unlike what was stated, with spin": []}
    seconds = []
    for number in range(positions):
        stated = Constants(
            friction_mm_s2=rng.uniform(600, 1000),
            piece_restitution=rng.uniform(0.8, 0.92),
            fixture_restitution=rng.uniform(0.6, 0.8),
            sinks_within_mm=rng.uniform(8, 11),
            sinks_below_mm_s=rng.uniform(380, 540),
        )
        unlike = replace(
            stated,
            friction_mm_s2=stated.friction_mm_s2 * rng.uniform(0.9, 1.1),
            piece_restitution=stated.piece_restitution + rng.uniform(-0.05, 0.05),
            fixture_restitution=stated.fixture_restitution + rng.uniform(-0.1, 0.1),
            grip=0.1,
        )
        conditions = replace(evenly_matched(PLAYERS[1 + number % 3]), constants=stated)
        trials, started_s = Trials(last_shot(rng), conditions, trained(), rng), time.process_time()
        advised, win = best_shot(trials, FULL.among(len(trials.situation.mm)))
        seconds.append(time.process_time() - started_s)
        shots, errors = (advised, brute_force(trials)), rng.normal(size=(PLAYS, 2))
        for rows, constants in zip(results.values(), (stated, unlike), strict=True):
            rows.append((win, *(in_pymunk(shot, trials, constants, errors) for shot in shots)))
    table = []
    for name, rows in results.items():
        win, advised, brute = np.array(rows).T
        shares = (f"{each.mean():.1%}" for each in (win, advised, brute))
        table.append([name, len(rows), *shares, _share(advised - brute), f"{np.abs(win - advised).mean():.1%}"])
    print_table(["Pymunk's board", "positions", "stated", "advice", "brute force", "lead", "stated is off by"], table)
    print(
        f"\nA search took {np.median(seconds):.2f} s of processor time at the median, and {max(seconds):.2f} at most."
    )


def _share(results):
    """The mean and its standard error."""
    return f"{np.mean(results):.1%} +- {np.std(results) / math.sqrt(len(results)):.1%}"


if __name__ == "__main__":
    parts = {"last-shots": (last_shots, 40), "calibration": (calibration, 2000), "straight": (against_straight, 800)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--count", type=int, help="of positions or rounds")
    parser.add_argument("--seed", type=int, default=1000, help="training uses 0")
    flags = parser.parse_args()
    measure, count = parts[flags.part]
    measure(flags.count or count, np.random.default_rng(flags.seed))
