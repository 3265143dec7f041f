"""Whole training scenes: a square of board with its pieces, as a camera would record it."""

from dataclasses import dataclass
from itertools import pairwise
from multiprocessing import Pool

import cv2
import numpy as np

from benchmarks.training import canvas as c
from benchmarks.training.solids import HOLE_DEPTH_MM, Light, Solid, cast_shadows, draw_hand, draw_hole, draw_solid
from benchmarks.training.surface import draw_ditch, draw_surface
from vision import proposals

# A disc with fewer Hough votes is lost in the picture. Teaching it would teach the network to guess.
FAINTEST_VOTES = 0.17
FACES = {"flat": 0.52, "dished": 0.25, "turned": 0.13, "printed": 0.07, "ring": 0.03}


@dataclass
class Tile:
    picture: np.ndarray
    discs: np.ndarray  # rows of x and y halfway up the disc, radius, and the share of it that shows (NaN if too faint)
    lures: np.ndarray  # places that might pass for a disc
    hole: np.ndarray | None  # x, y, 1 if a disc lies in it, and a disc's radius
    lean: float


def draw_tiles(count):
    with Pool() as pool:
        return pool.map(draw_tile, range(count), chunksize=100)


def draw_tile(seed):
    rng = np.random.default_rng(seed)
    lures, light = [], Light.draw(rng)
    board, base = draw_surface(rng, lures)
    past_edge = draw_ditch(rng, board) if rng.random() < 0.25 else None
    make_disc = _disc_maker(rng, base)
    discs, hole = [], None
    if past_edge is None and rng.random() < 0.6:
        hole, discs = _hole(rng, board, light, base, make_disc)
        lures += [hole[:2]] * 2
    pegs = _pegs(rng, hole)
    _scatter(rng, discs, pegs, make_disc, hole)
    solids = discs + pegs
    cast_shadows(board, solids, light)
    if rng.random() < 0.2:
        _mirror(rng, board, discs, light)
    for solid in sorted(solids, key=lambda s: (s.hole is None, -s.centre[0])):
        draw_solid(rng, board, solid, light)
    hidden = np.zeros(board.shape[:2], np.float32)
    if past_edge is not None and rng.random() < 0.35:
        hidden = c.step(past_edge - rng.uniform(0, 6))
        c.lay(board, hidden, c.pick(rng, (1, c.black), (1, c.wood), (1, c.red)) * rng.uniform(0.2, 1))
    if rng.random() < (0.16 if hole is None else 0.03):
        hidden = np.maximum(hidden, draw_hand(rng, board, light, lures))
    _room_light(rng, board, lures)
    picture, rows = _record(rng, board, light), []
    size_px = round(c.SIZE_MM / proposals.MM_PER_PX)
    votes = proposals.votes_for_circles(cv2.resize(picture, (size_px, size_px), interpolation=cv2.INTER_AREA))
    best_nearby = cv2.resize(cv2.dilate(votes, np.ones((5, 5), np.uint8)), picture.shape[:2])
    peaks = proposals.propose(votes, np.pad(np.ones((size_px - 20,) * 2, bool), 10), len(discs) + 4)
    lures += list((peaks + 0.5) * c.SIZE_MM / size_px)
    for disc in discs:
        middle = disc.centre + np.array([light.lean * (disc.floor_mm + disc.height_mm / 2), 0])
        reach = c.distance(middle)
        showing = 1 - hidden[reach < disc.radius_mm].mean() if reach.min() < 1 else 0
        faint = showing > 0.25 and best_nearby.flat[reach.argmin()] < FAINTEST_VOTES
        rows.append([*middle, disc.radius_mm, np.nan if faint else showing])
        lures += [middle + c.unit(rng.uniform(0, 7)) * rng.uniform(10, 32)]
    lures += [(a.centre + b.centre) / 2 for a, b in pairwise(solids)] + [p.centre for p in pegs]
    return Tile(picture, np.array(rows).reshape(-1, 4), np.array(lures).reshape(-1, 2), hole, light.lean)


def _disc_maker(rng, base):
    """Discs of one set: two colours and one shape."""

    def like_the_board(rng):
        return np.minimum(base * rng.uniform(0.7, 1.35) * rng.uniform(0.9, 1.1, 3), 0.95).astype(np.float32)

    tints = [
        c.pick(rng, (4, like_the_board), (3, c.wood), (4, c.black), (3, c.white), (4, c.paint), (3, c.red))
        for _ in "ab"
    ]
    radius_mm = rng.uniform(14.8, 16.5) if rng.random() < 0.55 else rng.uniform(12, 20)
    height_mm, rounding_mm = rng.uniform(7, 11), rng.choice([0.8, 1.5, 1.5, 2, 2.5, 3.4])
    face, gloss, grain = (
        rng.choice(list(FACES), p=list(FACES.values())),
        rng.choice([0, 0.05, 0.2, 0.6, 1.2]),
        rng.choice([0, 0, 0.05, 0.18]),
    )

    def make(centre, may_be_striker=True):
        if may_be_striker and rng.random() < 0.06:
            tint = c.pick(rng, (2, c.paint), (1, c.white))
            return Solid(centre, rng.uniform(18, 22), 8, 2, tint, 0, gloss, 0, rng.choice(["flat", "printed"]))
        tint = tints[rng.integers(2)] * np.float32(rng.uniform(0.88, 1.1))
        return Solid(centre, radius_mm, height_mm, rounding_mm, tint, 0, gloss, grain, face)

    return make


def _hole(rng, board, light, base, make_disc):
    centre = c.anywhere(rng, 45)
    disc = make_disc(centre, may_be_striker=False)
    slack_mm = rng.uniform(1.1, 2.3) if rng.random() < 0.8 else rng.uniform(2.3, 6)
    opening = draw_hole(rng, board, centre, disc.radius_mm + slack_mm, light, base)
    state = rng.choice(["empty", "twenty", "leaner"], p=[0.44, 0.36, 0.2])
    if state == "twenty":
        disc.centre = centre + c.unit(rng.uniform(0, 7)) * slack_mm * rng.random()
        disc.floor_mm, disc.hole = -HOLE_DEPTH_MM, opening
    else:
        disc.centre = centre + c.unit(rng.uniform(0, 7)) * (slack_mm + rng.uniform(3, 16))
    return np.array([*centre, state == "twenty", disc.radius_mm]), [] if state == "empty" else [disc]


def _pegs(rng, hole):
    tint = c.pick(rng, (2, c.black), (1, c.white), (2, c.wood))
    radius_mm, height_mm = rng.uniform(1.8, 5.5), rng.uniform(12, 26)
    places = [c.anywhere(rng) for _ in range(rng.choice([0, 0, 1, 2]) if hole is None else 0)]
    return [Solid(place, radius_mm, height_mm, radius_mm * 0.6, tint, gloss=rng.choice([0.1, 1.5])) for place in places]


def _scatter(rng, discs, pegs, make_disc, hole):
    """Add discs, many of them touching another or a peg."""
    wanted, huddle = rng.choice([0, 2, 3, 4, 5, 9], p=[0.08, 0.2, 0.27, 0.22, 0.13, 0.1]), rng.choice([0.1, 0.4, 0.95])
    for _ in range(wanted * 8):
        if len(discs) >= wanted:
            return
        disc, others = make_disc(c.anywhere(rng, 24)), discs + pegs
        if others and rng.random() < huddle:
            other = others[rng.integers(len(others))]
            gap_mm = other.radius_mm + disc.radius_mm + rng.choice([0.1, 0.1, 1, 3])
            disc.centre = other.centre + c.unit(rng.integers(12) * np.pi / 6 + 0.3) * gap_mm
        clear = all(np.linalg.norm(disc.centre - o.centre) >= disc.radius_mm + o.radius_mm for o in others)
        if clear and (hole is None or np.linalg.norm(disc.centre - hole[:2]) > 24):
            discs.append(disc)


def _mirror(rng, board, discs, light):
    """Varnish shows each disc's side again, upside down."""
    strength = rng.uniform(0.05, 0.3)
    for disc in discs:
        reach = c.segment_distance(disc.centre, disc.centre - (light.lean * disc.height_mm, 0))
        c.lay(board, c.step(disc.radius_mm - 0.5 - reach, 2) * strength, disc.tint * 0.6)


def _room_light(rng, picture, lures):
    picture *= np.exp(c.clouds(rng, 90) * 0.1)[..., None]
    if rng.random() < 0.2:
        shade = c.step(c.clouds(rng, rng.uniform(35, 90)), rng.choice([0.1, 0.4, 1]))
        picture *= 1 - shade[..., None] * rng.uniform(0.2, 0.65)
    if rng.random() < 0.25:
        centre, radius_mm = c.anywhere(rng, 25), rng.choice([8, 15, 25, 60])
        reach = c.distance(centre) + c.clouds(rng, 6) * rng.uniform(0.5, 3)
        glare = np.exp(-((reach / radius_mm) ** rng.choice([2, 2, 4]))) * c.grain(rng, rng.choice([0.02, 0.2]))
        picture += glare[..., None] * np.float32(rng.uniform(0.1, 0.9) if radius_mm < 30 else rng.uniform(0.05, 0.5))
        lures.append(centre)


def _record(rng, picture, light):
    """Lens, sensor, sharpening and JPEG at a camera's own scale, then back to the tile's."""
    picture = picture * np.float32(rng.uniform(0.85, 1.15, 3) * rng.choice([0.2, 0.5, 0.8, 1, 1, 1.2]))
    blur_first = rng.random() < 0.5
    picture = picture if blur_first else cv2.pow(np.clip(picture, 0, 1), 1 / 2.2)
    picture = c.blur(picture, rng.choice([0.1, 0.3, 0.6, 1.0, 1.6], p=[0.3, 0.3, 0.22, 0.12, 0.06]))
    scale = rng.choice([0.36, 0.5, 0.7, 0.85, 1.0], p=[0.08, 0.17, 0.3, 0.2, 0.25])
    size = (int(c.SIZE_PX * scale / np.hypot(1, light.lean * rng.random())), int(c.SIZE_PX * scale))
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    picture = 255 * (cv2.pow(np.clip(picture, 0, 1), 1 / 2.2) if blur_first else picture)
    picture += rng.standard_normal(picture.shape, np.float32) * rng.choice(
        [0.5, 1.5, 3, 6, 10], p=[0.3, 0.3, 0.2, 0.13, 0.07]
    )
    picture += (picture - picture.mean(axis=2, keepdims=True)) * np.float32(rng.choice([-0.3, 0, 0, 0, 0.3]))
    if rng.random() < 0.3:
        picture += (picture - cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 1.8))) * rng.uniform(0.3, 1.3)
    _, packed = cv2.imencode(
        ".jpg", np.clip(picture, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(55, 100))]
    )
    return cv2.resize(cv2.imdecode(packed, cv2.IMREAD_COLOR), (c.SIZE_PX, c.SIZE_PX), interpolation=cv2.INTER_CUBIC)
