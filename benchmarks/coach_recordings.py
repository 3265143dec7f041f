"""The coach on recordings: the fitted board, how well it predicts where discs stop, and the time of an analysis.

A free run is the last straight stretch of a disc that ends at rest on the surface. Its stop is predicted from its
first five tracked points, with the friction fitted to the recording's other shots.
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np

import crokicam
from benchmarks.judging import print_table
from crokicam import coach
from crokicam.games import CROKINOLE
from crokicam.games.crokinole.coach.fits import tracked
from crokicam.match import Match
from crokicam.physics import Slider, simulate
from crokicam.physics.fitting import fit_board
from crokicam.physics.legs import leg_through
from rules.crokinole.layout import REGULATION

KNOWN_POINTS = 5
# Less than this left to slide would make the prediction too easy.
SHORTEST_MM = 40.0


def stopping_errors(state):
    """(error, distance predicted, whether the shot touched no other disc) for each free run."""
    shots = [tracked(shot) for played in state.rounds for shot in played.shots if shot.trails]
    for shot in shots:
        constants = None
        for trail, legs in zip(shot.trails, shot.legs, strict=True):
            leg, stop_mm = max(legs, key=lambda leg: len(leg.times_s), default=None), trail[-1][1:]
            if leg is None or len(leg.times_s) <= KNOWN_POINTS or not _ends_at_rest(leg, stop_mm):
                continue
            seen = np.array([point for point in trail[1:-1] if point[0] in leg.times_s[:KNOWN_POINTS]])
            if (to_go_mm := math.dist(seen[-1, 1:], stop_mm)) < SHORTEST_MM:
                continue
            constants = constants or fit_board([other for other in shots if other is not shot], REGULATION).constants
            start = leg_through(seen)
            velocity = start.direction * start.speed_at(0, constants.friction_mm_s2)
            end = simulate(REGULATION, [Slider(tuple(start.middle_mm), tuple(velocity))], constants).end[0]
            yield math.dist(end.mm, stop_mm), to_go_mm, len(shot.trails) == 1


def _ends_at_rest(leg, stop_mm):
    """Whether the leg was tracked to within a disc's radius of a stop that is clear of the hole and the edge."""
    last_mm = leg.middle_mm + leg.along_mm[-1] * leg.direction
    is_clear = REGULATION.sink_gap_mm(stop_mm) > 0 and REGULATION.depth_mm(stop_mm) > 10
    return is_clear and math.dist(last_mm, stop_mm) < REGULATION.radius_mm


def row_of(name, state):
    started_s = time.process_time()
    analysis = coach.analyse(state)
    seconds, runs = time.process_time() - started_s, list(stopping_errors(state))
    board = analysis.fits.board
    fitted = (board.friction_mm_s2, board.piece_restitution, board.fixture_restitution, board.sinks_within_mm)
    cells = [f"{each.value:.3g} ({each.shots})" for each in fitted]
    return [name, len(analysis.shots), f"{seconds:.1f}", *cells, *_errors(runs)], runs


def _errors(runs):
    if not runs:
        return [0, "", "", ""]
    errors, distances, _ = zip(*runs, strict=True)
    alone = [error for error, _, is_alone in runs if is_alone]
    of_alone = f"{np.median(alone):.1f} ({len(alone)})" if alone else ""
    return [len(runs), f"{np.median(distances):.0f}", f"{np.median(errors):.1f}", of_alone]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+", help="of tournament singles")
    rows, all_runs = [], []
    for video in parser.parse_args().videos:
        match = Match.start(CROKINOLE.match, "tournament", play_on=True)
        for event in crokicam.replay(video, rules="tournament"):
            match.add(event)
        row, runs = row_of(video.stem, match.state)
        rows.append(row)
        all_runs += runs
    heads = ["recording", "shots analysed", "CPU s", "friction (shots)", "disc bounce", "peg bounce", "sinks within"]
    heads += ["free runs", "median mm to go", "median error, mm", "of shots that touched no disc"]
    print_table(heads, [*rows, ["all", *[""] * 6, *_errors(all_runs)]])


if __name__ == "__main__":
    main()
