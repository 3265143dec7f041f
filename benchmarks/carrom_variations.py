"""Seeded pictures of carrom boards that the product has never seen. The room and the camera vary as for crokinole."""

import json
import zlib
from dataclasses import replace

import numpy as np

from benchmarks import variations
from benchmarks.variations import WOODS, paint, pick, varied
from tests.scenes.carrom import Board, Coin, Scene, rosette, scatter
from tests.scenes.film import develop, save_jpeg

ROOM_KINDS = ("no-exif", "coloured-light", "dim-light", "glare", "shadow", "blur", "noise", "heavy-jpeg", "hand")
KINDS = {
    "ordinary": lambda rng: {},
    "steep-tilt": lambda rng: {"tilt_degrees": rng.uniform(25, 45), "span_mm": 1150},
    "barrel-lens": lambda rng: {"barrel": rng.uniform(0.04, 0.15)},
    "woods": lambda rng: {"wood": pick(rng, WOODS), "grain": rng.uniform(0.06, 0.12)},
    "worn-print": lambda rng: {"print_left": rng.uniform(0.15, 0.5), "wear": rng.uniform(0.3, 1)},
    "hand-drawn": lambda rng: {"hand_drawn": True, "star_points": 0},
    "clutter": lambda rng: {"clutter": 40, "span_mm": rng.uniform(1150, 1400)},
    "tight-crop": lambda rng: {"span_mm": 745, "tilt_degrees": 2, "azimuth_degrees": 0, "roll_degrees": 0},
    "wooden-whites": lambda rng: {"white": paint(rng, (0.3, 0.5), (0.65, 0.9), rng.uniform(0.08, 0.11))},
    "pale-striker": lambda rng: {"striker": paint(rng, (0, 0.2), (0.85, 0.95))},
    "coin-sizes": lambda rng: {"coin_mm": (mm := rng.uniform(14, 19)), "striker_mm": mm * rng.uniform(1.3, 1.7)},
    "few-coins": lambda rng: {"scattered": (0, 1)},
    "rosette": lambda rng: {"placed": rosette(Board(), rng.uniform(0, 60)), "scattered": (0, 0)},
    "queen-at-centre": lambda rng: {"placed": [Coin(tuple(rng.normal(0, 1.5, 2)), "queen")]},
    "brown-coins": lambda rng: {"black": paint(rng, (0.4, 0.7), (0.25, 0.42), rng.uniform(0.03, 0.08))},
    "tan-and-grey": lambda rng: {
        "white": paint(rng, (0.35, 0.6), (0.55, 0.75), rng.uniform(0.05, 0.1)),
        "black": paint(rng, (0, 0.1), (0.3, 0.48)),
        "queen": paint(rng, (0.45, 0.7), (0.4, 0.6), rng.uniform(0.92, 0.99)),
    },
    "brown-whites": lambda rng: {"white": paint(rng, (0.3, 0.6), (0.42, 0.58), rng.uniform(0.05, 0.09))},
    "side": lambda rng: variations.from_the_side(rng, 45, 60) | {"span_mm": rng.uniform(900, 1000)},
    "low-resolution": lambda rng: {"size_px": (800, 600), "blur_px": 0.5},
} | {kind: variations.KINDS[kind] for kind in ROOM_KINDS}


def ordinary(rng):
    recipe, outer_mm = variations.ordinary(rng), rng.uniform(255, 280)
    board = Board(
        base_lines_mm=(outer_mm - rng.uniform(27, 33), outer_mm),
        frame=paint(rng, (0.1, 0.7), (0.12, 0.55), rng.uniform(0, 0.1)),
        table=recipe.board.table,
        star_points=pick(rng, (0, 8, 16)),
        striker=paint(rng, hue=rng.uniform(0.14, 0.75)),
    )
    # The square must fit the picture whichever way it is turned.
    view = replace(recipe.view, span_mm=rng.uniform(1100, 1200), distance_mm=rng.uniform(900, 1400))
    return replace(recipe, board=board, view=view, scattered=(1, 9))


def draw(kind, seed, folder):
    """Save `carrom-<kind>-<seed>.jpg` and its answer, unless the folder holds them already. Returns the picture."""
    path = folder / f"carrom-{kind}-{seed}.jpg"
    if path.exists() and path.with_suffix(".json").exists():
        return path
    rng = np.random.default_rng([zlib.crc32(kind.encode()), seed])
    recipe = varied(ordinary(rng), KINDS[kind](rng))
    scene = Scene(recipe.board, recipe.view, recipe.light, seed=rng.integers(2**32))
    whites, blacks = rng.integers(*recipe.scattered, 2, endpoint=True)
    queens, strikers = int(not recipe.placed and rng.random() < 0.7), int(rng.random() < 0.7)
    kinds = ["white"] * whites + ["black"] * blacks + ["queen"] * queens + ["striker"] * strikers
    coins = scatter(recipe.board, rng, kinds, recipe.placed)
    image = develop(scene.picture(coins, recipe.hands), recipe.blur_px, recipe.noise, seed=seed)
    folder.mkdir(parents=True, exist_ok=True)
    save_jpeg(path, image, recipe.view.focal_px if recipe.has_exif else None, recipe.quality)
    path.with_suffix(".json").write_text(json.dumps({"discs": [scene.answer(coin) for coin in coins]}))
    return path
