"""Seeded pictures of boards that the product has never seen. Each kind varies one thing on top of an ordinary photo."""

import colorsys
import json
import math
import zlib
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from tests.scenes.crokinole import Board, Disc, Scene, pegs_of, scatter
from tests.scenes.film import develop, save_jpeg
from tests.scenes.hands import SKIN_TONES, Cue, Hand
from tests.scenes.shapes import heading
from tests.scenes.stage import Light
from tests.scenes.view import View

BLACK, WHITE, NATURAL = (32, 30, 30), (236, 234, 226), (226, 196, 148)
RED, BLUE, GREEN, YELLOW = (200, 40, 38), (36, 80, 185), (36, 135, 70), (235, 200, 45)
USUAL_PAIRS = ((RED, BLACK), (WHITE, BLACK), (WHITE, BLUE), (RED, BLUE), (YELLOW, GREEN), (WHITE, RED))
ALIKE_PAIRS = (((228, 120, 35), RED), ((28, 38, 84), BLACK), (WHITE, NATURAL), (GREEN, (36, 110, 150)))
WOODS = ((236, 214, 172), (214, 160, 100), (190, 116, 72), (140, 96, 62), (226, 220, 205), (170, 140, 104))


@dataclass
class Recipe:
    board: Board
    view: View
    light: Light
    placed: list = field(default_factory=list)  # discs besides the scattered ones
    scattered: tuple[int, int] = (6, 14)  # at least and at most
    in_ditch: tuple[int, int] = (0, 6)
    hands: list = field(default_factory=list)
    blur_px: float = 0.7
    noise: float = 2.0
    quality: int = 90
    has_exif: bool = True


def ordinary(rng):
    board = Board(
        line_mm=rng.uniform(1.6, 3.2),
        octagonal=rng.random() < 0.3,
        numbers=rng.random() < 0.4,
        ditch=pick(rng, ((58, 42, 36), (30, 30, 32), (28, 34, 70), (120, 44, 36), (170, 130, 85))),
        table=paint(rng, (0, 0.3), (0.2, 0.9)),
        peg=pick(rng, ((150, 125, 65), BLACK, (190, 190, 190))),
        peg_mm=rng.uniform(2, 5),
        colours=pick(rng, USUAL_PAIRS),
    )
    view = View(
        size_px=pick(rng, ((1440, 1080), (1080, 1440))),
        distance_mm=rng.uniform(700, 1150),
        tilt_degrees=rng.uniform(0, 20),
        azimuth_degrees=rng.uniform(0, 360),
        roll_degrees=rng.uniform(-10, 10),
        span_mm=rng.uniform(760, 920),
        aim_mm=tuple(rng.uniform(-25, 25, 2)),
    )
    lean = tuple((rng.uniform(0.1, 0.8) * heading(rng.uniform(0, 360))).tolist())
    return Recipe(board, view, Light(lean, rng.uniform(0.2, 0.6), falloff=rng.uniform(-0.2, 0.2)))


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def paint(rng, saturation=(0.4, 0.9), value=(0.3, 0.95), hue=None):
    rgb = colorsys.hsv_to_rgb(rng.random() if hue is None else hue % 1, rng.uniform(*saturation), rng.uniform(*value))
    return tuple(round(255 * part) for part in rgb)


def somewhere(rng, low_mm, high_mm, degrees=None):
    return tuple((rng.uniform(low_mm, high_mm) * heading(rng.uniform(0, 360) if degrees is None else degrees)).tolist())


def _dark_paint(rng):
    ink = pick(rng, (WHITE, (235, 170, 60)))
    return {"wood": paint(rng, (0.2, 0.8), (0.15, 0.45)), "grain": 0.01, "ink": ink, "colours": (NATURAL, RED)}


def _ring_ratios(rng):
    rings_mm = (304.8 * rng.uniform(0.3, 0.39), 304.8 * rng.uniform(0.64, 0.73), 304.8)
    return {"rings_mm": rings_mm, "surface_mm": rng.uniform(320, 345)}


def _any_two_colours(rng):
    hue = rng.random()
    return {"colours": (paint(rng, hue=hue), paint(rng, hue=hue + rng.uniform(0.25, 0.75)))}


def _one_colour(rng):
    team = int(rng.integers(2))
    placed = [replace(disc, team=team) for disc in scatter(Board(peg_mm=5), rng, rng.integers(2, 9))]
    return {"placed": placed, "scattered": (0, 0), "in_ditch": (0, 0), "shade": rng.uniform(0, 0.5)}


def _twenty(rng):
    hole = pick(rng, (None, BLACK, (150, 30, 30)))
    return {"hole": hole, "placed": [Disc(somewhere(rng, 0, 1.4), int(rng.integers(2)), "hole")]}


def _touching(rng):
    """A chain of discs that leads away from a peg."""
    board, number = Board(), int(rng.integers(8))
    degrees = 22.5 + 45 * number
    centres = [pegs_of(board)[number] + (board.disc_radius_mm + board.peg_mm) * heading(degrees)]
    for _ in range(4):
        centres.append(centres[-1] + 2 * board.disc_radius_mm * heading(degrees + rng.uniform(-55, 55)))
    return {"peg_mm": board.peg_mm, "placed": [Disc(tuple(mm.tolist()), int(rng.integers(2))) for mm in centres]}


def _hand(rng):
    degrees = rng.uniform(0, 360)
    sleeve = paint(rng, (0, 0.8), (0.1, 0.9)) if rng.random() < 0.7 else None
    tip_mm, skin = somewhere(rng, 20, 240, degrees), pick(rng, SKIN_TONES)
    return {
        "hands": [Hand(tip_mm, degrees + rng.uniform(-30, 30), skin, sleeve, rng.uniform(20, 80), rng.random() < 0.5)]
    }


def _low_resolution(rng):
    height_px = 6 * round(rng.uniform(400, 620) / 6)  # so that both sides are even, as H.264 needs
    return {"size_px": (height_px * 4 // 3, height_px), "blur_px": 0.5}


def from_the_side(rng, low_degrees, high_degrees):
    """A video frame from a tripod."""
    return {
        "size_px": pick(rng, ((1280, 720), (1920, 1080))),
        "tilt_degrees": rng.uniform(low_degrees, high_degrees),
        "distance_mm": rng.uniform(1400, 2400),
        "span_mm": rng.uniform(560, 700),
        "roll_degrees": rng.uniform(-2, 2),
        "has_exif": False,
        "quality": int(rng.uniform(60, 90)),
    }


def _twenty_in_its_own_colour(rng):
    colours, team = pick(rng, (*USUAL_PAIRS, (NATURAL, BLACK))), int(rng.integers(2))
    hole = None if colours[team] == NATURAL else colours[team]
    return {"colours": colours, "hole": hole, "placed": [Disc(somewhere(rng, 0, 1.4), team, "hole")]}


# Each gives new values for fields of the Recipe, or of its board, view or light.
KINDS = {
    "ordinary": lambda rng: {},
    "steep-tilt": lambda rng: {"tilt_degrees": rng.uniform(30, 50)},
    "barrel-lens": lambda rng: {"barrel": rng.uniform(0.04, 0.2), "distance_mm": rng.uniform(550, 800)},
    "no-exif": lambda rng: {
        "has_exif": False,
        "tilt_degrees": rng.uniform(0, 6),
        "distance_mm": rng.uniform(600, 1400),
    },
    "woods": lambda rng: {"wood": pick(rng, WOODS), "grain": rng.uniform(0.06, 0.14)},
    "light-paint": lambda rng: {
        "wood": paint(rng, (0, 0.4), (0.7, 0.95)),
        "grain": 0.01,
        "ink": paint(rng, value=(0.2, 0.6)),
    },
    "dark-paint": _dark_paint,
    "artwork": lambda rng: {"artwork": rng.uniform(0.4, 0.9)},
    "ring-ratios": _ring_ratios,
    "clutter": lambda rng: {"clutter": 40, "span_mm": rng.uniform(950, 1200)},
    "powder-scratches": lambda rng: {"wear": rng.uniform(0.5, 1)},
    "disc-colours": _any_two_colours,
    "alike-colours": lambda rng: {"colours": pick(rng, ALIKE_PAIRS)},
    "wood-on-wood": lambda rng: {"colours": (NATURAL, pick(rng, (BLACK, RED, (110, 70, 44))))},
    "disc-sizes": lambda rng: {"disc_radius_mm": rng.uniform(13.9, 16.6), "disc_height_mm": rng.uniform(7.5, 11)},
    "few-discs": lambda rng: {"scattered": (0, 3), "in_ditch": (0, 1)},
    "one-colour": _one_colour,
    "full-board": lambda rng: {"scattered": (22, 24), "in_ditch": (0, 0)},
    "cut-off": lambda rng: {"span_mm": rng.uniform(560, 620)},
    "touching": _touching,
    "painted-hole": lambda rng: {"hole": pick(rng, (BLACK, RED))},
    "twenty": _twenty,
    "leaner": lambda rng: {"placed": [Disc(somewhere(rng, 6, 11), int(rng.integers(2)), "leaner")]},
    "coloured-light": lambda rng: {
        "tint": pick(rng, ((1, 0.7, 0.35), (0.55, 0.75, 1), (0.7, 1, 0.65), (1, 0.55, 0.9)))
    },
    "dim-light": lambda rng: {"tint": (rng.uniform(0.06, 0.2),) * 3, "noise": 4.0},
    "glare": lambda rng: {"glare": rng.uniform(0.4, 1), "glare_mm": somewhere(rng, 0, 260)},
    "shadow": lambda rng: {"shade": rng.uniform(0.4, 0.75)},
    "blur": lambda rng: {"blur_px": rng.uniform(1.4, 2.8)},
    "noise": lambda rng: {"noise": rng.uniform(8, 18)},
    "low-resolution": _low_resolution,
    "heavy-jpeg": lambda rng: {"quality": int(rng.uniform(12, 35))},
    "hand": _hand,
    "cue": lambda rng: {"hands": [Cue(somewhere(rng, 0, 200), rng.uniform(0, 360))]},
    "twenty-in-its-colour": _twenty_in_its_own_colour,
    "side": lambda rng: from_the_side(rng, 50, 64),
    "low": lambda rng: from_the_side(rng, 64, 74),
    "side-wood-on-wood": lambda rng: from_the_side(rng, 55, 74) | {"colours": (NATURAL, BLACK)},
    "side-twenty": lambda rng: from_the_side(rng, 55, 74) | _twenty(rng),
    "side-hand": lambda rng: from_the_side(rng, 55, 74) | _hand(rng),
    "side-glare": lambda rng: from_the_side(rng, 55, 74) | KINDS["glare"](rng),
}


def draw(kind, seed, folder):
    """Save `<kind>-<seed>.jpg` and its answer beside it, unless the folder holds them already. Returns the picture."""
    path = folder / f"{kind}-{seed}.jpg"
    if path.exists() and path.with_suffix(".json").exists():
        return path
    rng = np.random.default_rng([zlib.crc32(kind.encode()), seed])
    recipe = varied(ordinary(rng), KINDS[kind](rng))
    scene = Scene(recipe.board, recipe.view, recipe.light, seed=rng.integers(2**32))
    counts = [rng.integers(*span, endpoint=True) for span in (recipe.scattered, recipe.in_ditch)]
    discs = scatter(recipe.board, rng, *counts, near_line=0.3, placed=recipe.placed)
    image = develop(scene.picture(discs, recipe.hands), recipe.blur_px, recipe.noise, seed=seed)
    folder.mkdir(parents=True, exist_ok=True)
    save_jpeg(path, image, recipe.view.focal_px if recipe.has_exif else None, recipe.quality)
    answers = [asdict(disc) | asdict(scene.answer(disc)) for disc in sorted(discs, key=lambda d: math.hypot(*d.mm))]
    path.with_suffix(".json").write_text(json.dumps({"discs": answers, "recipe": asdict(recipe)}, default=bool))
    return path


def varied(recipe, changes):
    for name, value in changes.items():
        if part := next((part for part in ("board", "view", "light") if hasattr(getattr(recipe, part), name)), None):
            name, value = part, replace(getattr(recipe, part), **{name: value})
        recipe = replace(recipe, **{name: value})
    return recipe
