"""Training scenes: squares of board as a camera would record them, with their answers.

python -m training.tiles tiles.pickle --count 48000
"""

from __future__ import annotations

import argparse
import math
import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from calibration.arrays import Array, Image
from training import intruders, recording
from training.canvas import MM_PER_PX, SIZE_MM, SIZE_PX, heading
from training.palette import one_of
from training.tables import Solid, Table, carrom_table, crokinole_table
from vision.patches import LOG_LEVELS, MID_HEIGHT_MM, SCAN_MM_PER_PX
from vision.proposals import circles_in

CARROM_SHARE = 0.36
# The camera's angle from overhead is drawn from one of these ranges, in degrees.
CROKINOLE_TILTS = ((0, 15), (0, 25), (10, 35), (25, 55), (50, 72), (64, 77))
CARROM_TILTS = ((0, 12), (0, 25), (10, 35), (25, 50), (45, 68))
INTRUDERS = (
    *[intruders.draw_hand] * 6,
    *[intruders.draw_hard_shadow] * 2,
    *[intruders.draw_cue] * 3,
    *[intruders.draw_object] * 2,
    intruders.draw_cup,
    intruders.draw_graphic,
)
INTRUDED_SHARE, CUT_OFF_SHARE = 0.3, 0.05
# A piece whose picture varies by fewer levels than this is burnt out. Teaching it would teach the networks to guess.
FAINTEST_LEVELS = 1.5
COVER_PX = 56


@dataclass(frozen=True)
class Tile:
    """Places are in millimetres from the tile's corner, squeezed as its picture is."""

    jpeg: Image
    lean: float
    is_carrom: bool
    board_bgr: Image  # the bare board's usual colour, as recorded
    # A row per piece: x and y at `MID_HEIGHT_MM`, radius, the share that shows (NaN if unfair to ask), carrom kind or
    # NaN, height, and 1 if it stands flat on the surface.
    pieces: Array
    lures: Array  # places that might pass for a piece
    centre: complex  # the board's
    pockets: Array  # x, y and radius. They look like coins, and are known by their places
    hole: Array | None  # x, y, 1 if a disc lies in it, and a disc's radius
    cover: Image  # 255 where a hand or an object hides the board

    def picture(self) -> Image:
        picture = cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR)
        assert picture is not None
        return picture


def draw_tile(seed: int, carrom_share: float = CARROM_SHARE) -> Tile:
    rng = np.random.default_rng(seed)
    is_carrom = rng.random() < carrom_share
    lean = math.tan(math.radians(rng.uniform(*one_of(rng, *(CARROM_TILTS if is_carrom else CROKINOLE_TILTS)))))
    table = (carrom_table if is_carrom else crokinole_table)(rng, lean)
    canvas, picture = table.canvas, table.picture

    def somewhere() -> complex:
        return one_of(rng, canvas.anywhere(rng), *(piece.mm for piece in table.pieces[-3:]))

    cover = np.zeros_like(table.hidden)
    if rng.random() < INTRUDED_SHARE:
        cover = one_of(rng, *INTRUDERS)(rng, canvas, picture, table.light, somewhere())
    recording.light_unevenly(rng, picture)
    hidden = np.maximum(cover, table.hidden)
    if rng.random() < CUT_OFF_SHARE:
        hidden = np.maximum(hidden, recording.cut_off(rng, canvas, picture, somewhere()))
    jpeg, board_bgr = recording.record(rng, canvas, picture, table.base + np.median(table.sheen[::16, ::16]))

    def place(ground_mm: complex) -> tuple[float, float]:
        px = canvas.to_px(ground_mm)
        return (px.real + 0.5) * MM_PER_PX, (px.imag + 0.5) * MM_PER_PX

    recorded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    grey = recorded[..., 1]
    rows, lures = [], canvas.lures + [canvas.from_px(px) for px in _round_places_px(recorded, len(table.pieces) + 3)]
    for piece in table.pieces:
        middle_mm = canvas.from_px(table.foot_px(piece)) + lean * MID_HEIGHT_MM
        showing = _showing(table, piece, hidden) if _contrast(grey, place(middle_mm)) > FAINTEST_LEVELS else np.nan
        kind, height_mm = np.nan if piece.kind is None else piece.kind, piece.sprite.shape.height_mm
        rows.append([*place(middle_mm), piece.radius_mm, showing, kind, height_mm, piece.sunk_mm == 0])
        lures.append(middle_mm + heading(rng) * rng.uniform(10, 32))
    hole = None
    if table.hole and canvas.shows(table.hole[0], -22) and hidden[canvas.distance(table.hole[0]) < 18].mean() < 0.3:
        hole = np.array([*place(table.hole[0]), *table.hole[1:]], np.float32)
    return Tile(
        jpeg,
        lean,
        is_carrom,
        board_bgr,
        np.array(rows, np.float32).reshape(-1, 7),
        np.array([place(mm) for mm in lures if canvas.shows(mm, -20)], np.float32).reshape(-1, 2),
        complex(*place(canvas.to_ground(0))),
        np.array([(*place(mm), radius_mm) for mm, radius_mm in table.pockets], np.float32).reshape(-1, 3),
        hole,
        cv2.resize((cover * 255).astype(np.uint8), (COVER_PX, COVER_PX), interpolation=cv2.INTER_AREA),
    )


def _showing(table: Table, piece: Solid, hidden: Array) -> float:
    """The share of a piece that is in sight; none for a 20, which is asked about as part of the hole."""
    if table.hole and table.hole[1] and piece is table.pieces[0]:
        return 0.0
    outline = np.zeros((SIZE_PX, SIZE_PX), np.float32)
    piece.sprite.silhouette(outline, table.foot_px(piece))
    seen = 1 - hidden if piece.opening is None else (1 - hidden) * piece.opening
    return float(np.vdot(outline, seen) / piece.sprite.cover.sum())


def _round_places_px(recorded: Image, most: int) -> list[complex]:
    """Where Hough would propose circles."""
    side_px = round(SIZE_MM / SCAN_MM_PER_PX)
    view = cv2.resize(recorded, (side_px, side_px), interpolation=cv2.INTER_AREA)
    circles = circles_in(LOG_LEVELS[view], np.ones((side_px, side_px), bool), least_votes=0.1)[:most]
    return [complex(x, y) for x, y in (circles + 0.5) * SIZE_PX / side_px - 0.5]


def _contrast(grey: Image, mm: tuple[float, float]) -> float:
    low, high = (np.maximum((np.add(mm, side) / SIZE_MM * grey.shape[::-1]).astype(int), 0) for side in (-18, 18))
    box = grey[low[1] : high[1], low[0] : high[0]]
    return float(box.std()) if box.size else 0.0


def load_tiles(paths: list[Path]) -> list[Tile]:
    return [Tile(**fields) for path in paths for fields in pickle.loads(path.read_bytes())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=48000)
    parser.add_argument("--carrom-share", type=float, default=CARROM_SHARE)
    chosen = parser.parse_args()
    cv2.setNumThreads(1)
    seeds = range(chosen.first_seed, chosen.first_seed + chosen.count)
    chosen.output.write_bytes(pickle.dumps([vars(draw_tile(seed, chosen.carrom_share)) for seed in seeds]))
