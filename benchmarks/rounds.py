"""Seeded recordings of crokinole on boards that the product has never seen, with their right answers.

Whatever happens is filmed: no shot is played again. Each board has its own friction, bounce, grip and warp.
"""

import json
import math
import zlib
from dataclasses import replace

import cv2
import numpy as np

from benchmarks import variations
from benchmarks.variations import paint, pick, somewhere
from crokicam.sources.pictures import ArrayFrame
from tests.scenes.crokinole import Scene, value_of
from tests.scenes.hands import SKIN_TONES, Cue, Hand
from tests.scenes.play import CONSTANTS, Table, film, save_video
from tests.scenes.shapes import heading
from tests.scenes.sliding import another_board

FIELDS = ("team", "foul", "damage", "twenties", "points")
SHOTS = 16
# A disc that stops this near a line is a close call, which the referee may make either way if it asks.
CLOSE_MM = 1.2
LOOKS = (
    *("ordinary", "steep-tilt", "barrel-lens", "woods", "light-paint", "dark-paint", "artwork", "powder-scratches"),
    *("alike-colours", "wood-on-wood", "disc-sizes", "painted-hole", "dim-light", "glare", "shadow", "low-resolution"),
)
USUAL_WAY = {
    "fps": 30,
    "exposure_s": 1 / 60,
    "quality": 23,
    "players": 2,
    "rules": "tournament",
    "has_cue": False,
    "speeds_mm_s": (600, 2200),
    "rest_s": 0.5,
    "rebounding_share": 0.4,  # of shots, in which the ditch's wall sends fast discs back
}
WAYS = {
    "25-fps": {"fps": 25, "exposure_s": 1 / 50},
    "60-fps": {"fps": 60, "exposure_s": 1 / 120},
    "cue": {"has_cue": True},
    "doubles": {"players": 4},
    "casual": {"rules": "casual"},
    "soft-shots": {"speeds_mm_s": (200, 900)},
    "hard-shots": {"speeds_mm_s": (1500, 5000)},
    "quick-hands": {"rest_s": 0.1},
    "heavy-codec": {"quality": 33},
}
KINDS = (*LOOKS, "side", *WAYS)


def record(kind, seed, folder, rounds=1, **changes):
    """Save `<kind>-<rounds>-<seed>.mp4` and its answer, unless the folder holds them already. Returns the video."""
    path = folder / f"{kind}-{rounds}-{seed}.mp4"
    if path.exists() and path.with_suffix(".json").exists():
        return path
    rng = np.random.default_rng([zlib.crc32(kind.encode()), seed])
    way = USUAL_WAY | WAYS.get(kind, {}) | changes
    recipe, scene, table = set_up(kind, rng, way["fps"])
    played = [{"shots": shots} for shots in play(table, rng, rounds, way)]
    save_grainy(path, film(table, scene, way["exposure_s"]), recipe, rng, way["fps"], way["quality"])
    answer = {"rules": way["rules"], "players": way["players"], "rounds": played}
    path.with_suffix(".json").write_text(json.dumps(answer))
    return path


def set_up(kind, rng, fps):
    """A board of this kind: its recipe, the scene that draws it, and the table that plays on it."""
    recipe = variations.varied(variations.ordinary(rng), {"size_px": (960, 720)})
    recipe = variations.varied(recipe, _look(kind, rng))
    scene = Scene(recipe.board, recipe.view, recipe.light, seed=rng.integers(2**32))
    return recipe, scene, Table(recipe.board, fps, another_board(CONSTANTS, rng.uniform))


def _look(kind, rng):
    if kind == "side":
        return variations.from_the_side(rng, 58, 74) | {"size_px": (1280, 720)}
    return variations.KINDS[kind](rng) if kind in LOOKS else {}


def save_grainy(path, frames, recipe, rng, fps, quality=23):
    grains = rng.normal(0, recipe.noise, (5, *recipe.view.size_px[::-1], 3)).astype(np.int8)
    images = (cv2.GaussianBlur(frame.image(), (0, 0), 0.6) for frame in frames)
    grainy = (ArrayFrame(cv2.add(image, pick(rng, grains), dtype=cv2.CV_8U), 0) for image in images)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_video(path, grainy, fps, quality)


def play(table, rng, rounds, way):
    """Play whole rounds on the table, and clear each away. Returns each round's right answers, shot by shot."""
    hands = [Hand((0, 0), skin=pick(rng, SKIN_TONES), sleeve=paint(rng), height_mm=rng.uniform(15, 40)) for _ in "ab"]
    table.wait(0.4)
    return [list(_play_round(table, rng, start_seat, hands, way)) for start_seat in range(rounds)]


def _play_round(table, rng, start_seat, hands, way):
    twenties = np.zeros(2, int)
    for turn in range(start_seat, start_seat + SHOTS):
        team, seat = turn % 2, turn % way["players"] * 360 / way["players"]
        targets = [body for body in table.bodies if body.team != team and body.place == "surface"]
        shooter = shoot(table, rng, team, seat, targets, Cue((0, 0)) if way["has_cue"] else hands[team], way)
        shot, off = _ruled(table, shooter, bool(targets), way["rules"], twenties)
        yield {"time_s": table.flicks_s[-1], "team": team, **shot}
        for body in off:
            table.take(body, seat + rng.uniform(-40, 40), to_ditch=body.place != "hole", hand=hands[team])
        if rng.random() < 0.15:
            table.point_at(somewhere(rng, 0, 200), seat, hands[team])
    table.wait(0.5)
    table.sweep()


def shoot(table, rng, team, seat, targets, hand, way):
    outer_mm = table.board.rings_mm[2]
    places = seat + rng.uniform(-40, 40, 100)
    degrees = next(each for each in places if _is_free(table, outer_mm * heading(each)))
    if targets:
        aim_mm, speed = np.add(pick(rng, targets).mm, somewhere(rng, 0, 36)), rng.uniform(*way["speeds_mm_s"])
    else:
        to_the_hole_mm_s = math.sqrt(2 * table.constants.friction_mm_s2 * outer_mm)
        softest_mm_s = min(way["speeds_mm_s"][0], 0.92 * to_the_hole_mm_s)
        aim_mm, speed = somewhere(rng, 0, 14), rng.uniform(softest_mm_s, 1.15 * to_the_hole_mm_s)
    rebound = rng.uniform(0.4, 0.8) * (rng.random() < way["rebounding_share"])
    return table.flick(team, degrees, aim_mm, speed, rebound, hand, way["rest_s"], rng.normal(0, 0.2) * speed)


def _is_free(table, mm):
    lying = (body.mm for body in table.bodies if body.place == "surface")
    return all(math.dist(mm, other) > 2 * table.board.disc_radius_mm for other in lying)


def _close_calls(board, bodies):
    """[team, change of points] for each of these discs that would score otherwise if it lay a little off."""
    for body in bodies:
        disc = body.disc()
        points = value_of(board, disc)[0]
        for shift_mm in (-CLOSE_MM, CLOSE_MM) if disc.place == "surface" else ():
            shifted = replace(disc, mm=(math.hypot(*disc.mm) + shift_mm, 0))
            if change := value_of(board, shifted)[0] - points:
                yield [body.team, change]


def _ruled(table, shooter, had_target, rules, twenties):
    """Straight from the rulebook, apart from `rules` so that each checks the other. Also the discs to take off."""
    board, bodies = table.board, [body for body in table.bodies if body.place != "ditch"]
    own = [body for body in table.bodies if body is shooter or (body.team == shooter.team and body.touched)]
    damage, foul, is_foul_close = any(body.caused_damage for body in table.bodies), None, False
    if had_target and not damage:
        touched = [other for body in (own if rules == "tournament" else [shooter]) for other in body.touched]
        foul = None if any(other.team != shooter.team for other in touched) else "no_contact"
    elif rules == "tournament" and not damage:
        reach_mm = board.rings_mm[0] + board.line_mm / 2 + board.disc_radius_mm - board.edge_mm
        nearest_mm = min((math.hypot(*body.mm) for body in own if not body.has_left), default=math.inf)
        foul = None if nearest_mm <= reach_mm else "short_of_centre"
        is_foul_close = abs(nearest_mm - reach_mm) < CLOSE_MM
    out = [body for body in bodies if body.has_left or not value_of(board, body.disc())[0] or (foul and body in own)]
    sunk = [body for body in bodies if body.place == "hole" and body not in out]
    made = [sum(body.team == team for body in sunk) for team in (0, 1)]
    twenties += made
    left = [body for body in bodies if body not in out and body not in sunk]
    points = [
        int(20 * twenties[team]) + sum(value_of(board, body.disc())[0] for body in left if body.team == team)
        for team in (0, 1)
    ]
    judged_by_line = [body for body in bodies if not body.has_left and not (foul and body in own)]
    close = {"close_calls": list(_close_calls(board, judged_by_line)), "is_foul_close": is_foul_close}
    return {"foul": foul, "damage": damage, "twenties": made, "points": points, **close}, out + sunk
