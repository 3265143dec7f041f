"""Seeded recordings of crokinole rounds on boards that the product has never seen, with their right answers."""

import copy
import json
import math
import zlib
from dataclasses import replace

import cv2
import numpy as np

from benchmarks import variations
from benchmarks.variations import paint, pick, somewhere
from crokicam.sources.pictures import ArrayFrame
from tests.scenes.crokinole import HOLE_MM, Scene, value_of
from tests.scenes.hands import SKIN_TONES, Cue, Hand
from tests.scenes.play import Table, film, save_video

FIELDS = ("team", "foul", "damage", "twenties", "points")
SHOTS = 16
# A disc that stops this near a change of value is a test of the line call, which the photos measure.
CLEAR_OF_LINES_MM = 1.2
LOOKS = (
    *("ordinary", "steep-tilt", "barrel-lens", "woods", "light-paint", "dark-paint", "artwork", "powder-scratches"),
    *("alike-colours", "wood-on-wood", "disc-sizes", "painted-hole", "dim-light", "glare", "shadow", "low-resolution"),
)
# Each gives new values for the settings in `record`.
WAYS = {
    "25-fps-blur": {"fps": 25, "exposure_s": 0.016},
    "60-fps": {"fps": 60},
    "cue": {"has_cue": True},
    "doubles": {"players": 4},
    "casual": {"rules": "casual"},
    "soft-shots": {"speeds_mm_s": (200, 900)},
    "hard-shots": {"speeds_mm_s": (1500, 3500)},
    "quick-hands": {"rest_s": 0.1},
    "heavy-codec": {"quality": 33},
}
KINDS = (*LOOKS, *WAYS)


def record(kind, seed, folder):
    """Save `<kind>-<seed>.mp4` and its answer beside it, unless the folder holds them already. Returns the video."""
    path = folder / f"{kind}-{seed}.mp4"
    if path.exists() and path.with_suffix(".json").exists():
        return path
    rng = np.random.default_rng([zlib.crc32(kind.encode()), seed])
    way = {"fps": 30, "exposure_s": 0.0, "quality": 23, "players": 2, "rules": "tournament"} | WAYS.get(kind, {})
    recipe = variations.ordinary(rng)
    recipe = replace(recipe, view=replace(recipe.view, size_px=(960, 720)))
    recipe = variations.varied(recipe, variations.KINDS[kind](rng) if kind in LOOKS else {})
    scene = Scene(recipe.board, recipe.view, recipe.light, seed=rng.integers(2**32))
    table, shots = _play(Table(recipe.board, way["fps"]), rng, **way)
    save_grainy(path, film(table, scene, way["exposure_s"]), recipe, rng, way["fps"], way["quality"])
    answer = {"rules": way["rules"], "players": way["players"], "rounds": [{"shots": shots}]}
    path.with_suffix(".json").write_text(json.dumps(answer))
    return path


def save_grainy(path, frames, recipe, rng, fps, quality=23):
    grains = rng.normal(0, recipe.noise, (5, *recipe.view.size_px[::-1], 3)).astype(np.int8)
    images = (cv2.GaussianBlur(frame.image(), (0, 0), 0.6) for frame in frames)
    grainy = (ArrayFrame(cv2.add(image, pick(rng, grains), dtype=cv2.CV_8U), 0) for image in images)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_video(path, grainy, fps, quality)


def _play(table, rng, players, rules, has_cue=False, speeds_mm_s=(600, 2200), rest_s=0.5, **_):
    hands = [Hand((0, 0), skin=pick(rng, SKIN_TONES), sleeve=paint(rng), height_mm=rng.uniform(15, 40)) for _ in "ab"]
    shots, twenties = [], np.zeros(2, int)
    table.wait(0.4)
    while len(shots) < SHOTS:
        team, seat = len(shots) % 2, len(shots) % players * 360 / players
        trial = copy.copy(table)
        trial.bodies, trial.moments = copy.deepcopy(table.bodies), list(table.moments)
        targets = [body for body in trial.bodies if body.team != team and body.place == "surface"]
        aim_mm = np.add(pick(rng, targets).mm, somewhere(rng, 0, 36)) if targets else somewhere(rng, 0, 14)
        speed = rng.uniform(*speeds_mm_s) if targets else rng.uniform(min(speeds_mm_s[0], 680), 830)
        rebound, tool = rng.uniform(0.4, 0.8) * (rng.random() < 0.4), Cue((0, 0)) if has_cue else hands[team]
        shooter = trial.flick(team, seat + rng.uniform(-40, 40), aim_mm, speed, rebound, tool, rest_s)
        if all(_is_plain(trial.board, body) for body in trial.bodies):
            table = trial
            shot, off = _ruled(table, shooter, bool(targets), rules, twenties)
            shots.append({"time_s": table.flicks_s[-1], "team": team, **shot})
            for body in off:
                table.take(body, seat + rng.uniform(-40, 40), to_ditch=body.place != "hole", hand=hands[team])
            if rng.random() < 0.15:
                table.point_at(somewhere(rng, 0, 200), seat, hands[team])
    table.wait(0.5)
    table.sweep()
    return table, shots


def _is_plain(board, body):
    margin_mm = value_of(board, body.disc())[1]
    is_on_an_edge = abs(math.hypot(*body.mm) - board.surface_mm) < 8 or 0 < math.hypot(*body.mm) < HOLE_MM + 2
    return not is_on_an_edge and (margin_mm is None or margin_mm > CLEAR_OF_LINES_MM)


def _ruled(table, shooter, had_target, rules, twenties):
    """Straight from the rulebook, apart from `rules` so that each checks the other. Also the discs to take off."""
    board, bodies = table.board, [body for body in table.bodies if body.place != "ditch"]
    own = [body for body in table.bodies if body is shooter or (body.team == shooter.team and body.touched)]
    damage, foul = any(body.caused_damage for body in table.bodies), None
    if had_target and not damage:
        touched = [other for body in (own if rules == "tournament" else [shooter]) for other in body.touched]
        foul = None if any(other.team != shooter.team for other in touched) else "no_contact"
    elif rules == "tournament" and not damage:
        reach_mm = board.rings_mm[0] + board.line_mm / 2 + board.disc_radius_mm - board.edge_mm
        foul = (
            None if any(math.hypot(*body.mm) <= reach_mm and not body.has_left for body in own) else "short_of_centre"
        )
    out = [body for body in bodies if body.has_left or not value_of(board, body.disc())[0] or (foul and body in own)]
    sunk = [body for body in bodies if body.place == "hole" and body not in out]
    made = [sum(body.team == team for body in sunk) for team in (0, 1)]
    twenties += made
    left = [body for body in bodies if body not in out and body not in sunk]
    points = [
        int(20 * twenties[team]) + sum(value_of(board, body.disc())[0] for body in left if body.team == team)
        for team in (0, 1)
    ]
    return {"foul": foul, "damage": damage, "twenties": made, "points": points}, out + sunk
