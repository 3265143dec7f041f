"""Seeded recordings of a carrom board from the break on, with their right answers."""

import copy
import json
import math
import zlib
from dataclasses import replace

import numpy as np

from benchmarks import carrom_variations
from benchmarks.rounds import save_grainy
from benchmarks.variations import pick, somewhere, varied
from rules.carrom import CASUAL, Board, Piece, Stroke, rule_on
from tests.scenes.carrom import HALF_MM, Scene, rosette
from tests.scenes.carrom_play import CONSTANTS, NORTH, SOUTH, Table
from tests.scenes.sliding import another_board

FIELDS = ("team", "foul", "pocketed", "returned")
KINDS = (
    *("ordinary", "steep-tilt", "woods", "worn-print", "hand-drawn", "wooden-whites", "pale-striker", "dim-light"),
    *("glare", "shadow"),
)
FPS, MOST_STROKES = 30, 30
# Players pocket more than aiming by geometry does, so most strokes are tried again until something falls.
TRIES = 12


def record(kind, seed, folder):
    """Save `carrom-<kind>-<seed>.mp4` and its answer, unless the folder holds them already. Returns the video."""
    path = folder / f"carrom-{kind}-{seed}.mp4"
    if path.exists() and path.with_suffix(".json").exists():
        return path
    rng = np.random.default_rng([zlib.crc32(kind.encode()), seed])
    recipe = carrom_variations.ordinary(rng)
    view = replace(recipe.view, size_px=(1120, 840), span_mm=1000, azimuth_degrees=90 * rng.integers(4))
    recipe = varied(replace(recipe, view=view), carrom_variations.KINDS[kind](rng))
    scene = Scene(recipe.board, recipe.view, recipe.light, seed=rng.integers(2**32))
    coins = rosette(recipe.board, rng.uniform(0, 60))
    table, shots = _play(Table(recipe.board, coins, FPS, another_board(CONSTANTS, rng.uniform)), rng)
    save_grainy(path, table.film(scene, exposure_s=0.5 / FPS), recipe, rng, FPS)
    answer = {"game": "carrom", "rules": "casual", "players": 2, "rounds": [{"shots": shots}]}
    path.with_suffix(".json").write_text(json.dumps(answer))
    return path


def _play(table, rng):
    board, team, shots = Board(), 0, []
    while len(shots) < MOST_STROKES:
        seat, tries = (SOUTH, NORTH)[team], TRIES if rng.random() < 0.75 else 1
        for _ in range(tries):
            trial = copy.copy(table)
            trial.bodies, trial.moments = copy.deepcopy(table.bodies), list(table.moments)
            if set(trial.strike(seat, *_aim(trial, rng, seat, board.colour_of(team)))) - {"striker"}:
                break
        table, ruling = trial, rule_on(Stroke(team, tuple(map(Piece, trial.fallen))), board, CASUAL)
        facts = {"foul": ruling.foul, "pocketed": sorted(table.fallen), "returned": sorted(ruling.returned)}
        shots.append({"time_s": table.flicks_s[-1], "team": team, **facts})
        if ruling.awarded:
            break
        for piece in ruling.returned:
            places = (np.array(somewhere(rng, 0, 60 + tried)) for tried in range(200))
            table.put(piece.value, seat + 180, next(mm for mm in places if _is_free(table, mm)))
        board, team = ruling.board, team if ruling.turn_goes_on else 1 - team
    table.wait(1)
    return table, shots


def _aim(table, rng, seat, colour):
    """Where the striker stands, where it is sent and how fast."""
    along_mm = next(mm for mm in rng.uniform(-190, 190, 200) if _is_free(table, table.on_line(seat, mm)))
    start = table.on_line(seat, along_mm)
    coin = pick(rng, [body for body in table.bodies if colour is None or body.kind in (colour, "queen")])
    ways = [np.array([x, y]) * (HALF_MM - table.board.pocket_mm) - coin.mm for x in (-1, 1) for y in (-1, 1)]
    way = max((each / math.hypot(*each) for each in ways), key=lambda each: each @ (coin.mm - start))
    contact_mm = coin.mm - way * (table.board.coin_mm + table.board.striker_mm)
    return along_mm, contact_mm + somewhere(rng, 0, 1.5), rng.uniform(1200, 3000)


def _is_free(table, mm):
    return all(math.dist(mm, body.mm) > 40 for body in table.bodies)
