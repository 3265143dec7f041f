"""Crokinole boards and discs, with their right answers."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.crokinole.board import CrokinoleCalibration
from tests.scenes import shapes, textures
from tests.scenes.hands import draw_hand
from tests.scenes.pucks import Puck, draw_pucks
from tests.scenes.stage import Light, Stage
from tests.scenes.view import View

HOLE_MM, HOLE_DEPTH_MM = 17.45, 6.0
DITCH_MM, DITCH_DEPTH_MM = 51.0, 13.0
RAIL_MM, RAIL_TOP_MM, TABLE_MM = 12.0, 14.0, -25.0
LEAN_RAD = 0.24

Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class Board:
    rings_mm: tuple[float, float, float] = (101.6, 203.2, 304.8)
    line_mm: float = 2.2
    surface_mm: float = 330.2
    octagonal: bool = False
    wood: Rgb = (222, 184, 128)
    grain: float = 0.05
    ink: Rgb = (40, 30, 25)
    ditch: Rgb = (58, 42, 36)
    table: Rgb = (150, 150, 155)
    hole: Rgb | None = None  # its paint
    peg: Rgb = (120, 100, 60)
    peg_mm: float = 4.0  # radius; 0 for none
    numbers: bool = False
    artwork: float = 0.0  # 0 to 1
    wear: float = 0.0  # 0 to 1
    clutter: int = 0  # things on the table
    colours: tuple[Rgb, Rgb] = ((205, 45, 40), (32, 30, 30))  # by team; the product lists the lighter first
    disc_radius_mm: float = 15.875
    disc_height_mm: float = 9.5
    edge_mm: float = 1.5


@dataclass(frozen=True)
class Disc:
    mm: tuple[float, float]
    team: int = 0
    place: str = "surface"  # or "hole", "leaner" (about 9 mm from the centre), "ditch" (about 355 mm)


@dataclass(frozen=True)
class Answer:
    team: int
    points: int
    margin_mm: float | None
    px: tuple[float, float]
    radius_px: float


class Scene:
    """Draws the empty board once; each picture then costs only its discs and hands."""

    def __init__(self, board=None, view=None, light=None, seed=0):
        self.board, self.view = board or Board(), view or View()
        self.stage = Stage(self.view, light or Light())
        rng = np.random.default_rng(seed)
        self._paint_frame(rng)
        self._paint_surface(rng)
        self._empty = self.stage.picture()

    def picture(self, discs=(), hands=()):
        image = self._empty.copy()
        board = self.board
        pegs = [Puck(mm, board.peg, board.peg_mm, 18.0, edge_mm=board.peg_mm / 2, dish=0) for mm in pegs_of(board)]
        draw_pucks(self.stage, image, [*pegs, *map(self.puck, discs)])
        for hand in hands:
            draw_hand(self.stage, image, hand)
        return image

    def calibration(self):
        board = self.board
        return CrokinoleCalibration(
            camera=self.view.camera(),
            fit_mm=0.05,
            rings_mm=board.rings_mm,
            line_widths_mm=(board.line_mm,) * 3,
            strays_mm=np.zeros((3, 36)),
            surface_mm=board.surface_mm,
        )

    def answer(self, disc):
        puck = self.puck(disc)
        height_mm = puck.base_mm + puck.height_mm / 2
        centre = self.view.to_px(disc.mm, height_mm)
        rim = self.view.to_px([disc.mm + puck.radius_mm * shapes.heading(a) for a in range(0, 360, 45)], height_mm)
        radius_px = float(np.linalg.norm(rim - centre, axis=1).mean())
        return Answer(disc.team, *value_of(self.board, disc), tuple(centre.tolist()), radius_px)

    def totals(self, discs):
        return [sum(value_of(self.board, disc)[0] for disc in discs if disc.team == team) for team in (0, 1)]

    def puck(self, disc):
        board, dip = self.board, (0.0, 0.0)
        base_mm = {"surface": 0.0, "hole": -HOLE_DEPTH_MM, "ditch": -DITCH_DEPTH_MM, "leaner": -2.0}[disc.place]
        if disc.place == "leaner":
            dip = tuple(np.multiply(disc.mm, -LEAN_RAD / math.hypot(*disc.mm)).tolist())
        rgb = board.colours[disc.team]
        return Puck(disc.mm, rgb, board.disc_radius_mm, board.disc_height_mm, base_mm, board.edge_mm, dip)

    def _paint_frame(self, rng):
        stage, board = self.stage, self.board
        outline = shapes.octagon if board.octagonal else shapes.circle
        inside, outside = (outline(board.surface_mm + DITCH_MM + rail) for rail in (0, RAIL_MM))
        table = textures.wood(rng, board.table)
        textures.add_clutter(table, rng, board.clutter)
        stage.paint(1.0, stage.texture(table, TABLE_MM, 2.0), dim=stage.shadow(outside, 30, TABLE_MM))
        body = stage.wall(outside, TABLE_MM, RAIL_TOP_MM)
        opening = stage.cover(inside, RAIL_TOP_MM)
        stage.paint(body, board.ditch, dim=0.5)
        stage.paint(stage.cover(outside, RAIL_TOP_MM) - opening, board.ditch, dim=1.25)
        surface = shapes.circle(board.surface_mm)
        floor_light = stage.shadow(surface, DITCH_DEPTH_MM, -DITCH_DEPTH_MM)
        stage.paint(stage.cover(inside, -DITCH_DEPTH_MM) * opening, board.ditch, dim=0.85 * floor_light)
        stage.paint(stage.cover(surface, -DITCH_DEPTH_MM) * opening, board.wood, dim=0.4)
        stage.unhidden = opening

    def _paint_surface(self, rng):
        stage, board = self.stage, self.board
        texture = textures.wood(rng, board.wood, board.grain)
        if board.artwork:
            textures.add_artwork(texture, rng, board.artwork)
        if board.numbers:
            for degrees in range(0, 360, 90):
                for text, ring_mm in zip(("15", "10", "5"), board.rings_mm, strict=True):
                    textures.write(texture, text, (ring_mm - 45) * shapes.heading(degrees), 15, board.ink, degrees + 90)
        if board.wear:
            textures.add_wear(texture, rng, board.wear)
        wood = stage.texture(texture)
        surface = stage.cover(shapes.circle(board.surface_mm))
        stage.paint(surface * stage.unhidden, wood)

        ink = sum(stage.line(shapes.circle(ring_mm), board.line_mm) for ring_mm in board.rings_mm)
        five_ring = stage.cover(shapes.circle(board.rings_mm[2])) - stage.cover(shapes.circle(board.rings_mm[1]))
        for sign in (1, -1):
            ink += five_ring * stage.line(lambda x, y, sign=sign: (x + sign * y) / math.sqrt(2), board.line_mm)
        stage.paint(np.minimum(ink, 1) * stage.unhidden, board.ink)

        stage.sunken = 1 - surface
        if window := stage.window((0, 0), HOLE_MM + 2):
            hole = shapes.circle(HOLE_MM)
            mouth = stage.cover(hole, 0, window)
            lit = stage.shadow(lambda x, y: -hole(x, y), HOLE_DEPTH_MM, -HOLE_DEPTH_MM, window)
            stage.paint(mouth, board.hole or wood, window, dim=0.4)
            stage.paint(mouth * stage.cover(hole, -HOLE_DEPTH_MM, window), board.hole or wood, window, dim=0.75 * lit)
            stage.sunken[window] += mouth


def value_of(board, disc):
    """Points and margin, straight from the rulebook, apart from `rules` so that each checks the other."""
    if disc.place != "surface":
        return {"hole": 20, "leaner": 15, "ditch": 0}[disc.place], None
    reach_mm = math.hypot(*disc.mm) + board.disc_radius_mm - board.edge_mm
    gaps_mm = [ring_mm - board.line_mm / 2 - reach_mm for ring_mm in board.rings_mm]
    return 5 * sum(gap > 0 for gap in gaps_mm), min(map(abs, gaps_mm))


def pegs_of(board):
    return [
        tuple((board.rings_mm[0] * shapes.heading(22.5 + 45 * n)).tolist()) for n in range(8 if board.peg_mm else 0)
    ]


def beside_line(board, ring, gap_mm, degrees, team=0):
    """A disc whose bottom edge is `gap_mm` inside ring 0, 1 or 2. A negative gap touches the line."""
    out_mm = board.rings_mm[ring] - board.line_mm / 2 - (board.disc_radius_mm - board.edge_mm) - gap_mm
    return Disc(tuple((out_mm * shapes.heading(degrees)).tolist()), team)


def scatter(board, rng, count, in_ditch=0, near_line=0.0, clear_mm=0.0, placed=()):
    """Discs of alternate teams that overlap nothing, added to `placed`.

    A share `near_line` of them lie within 4 mm of a change of value, and none lies within `clear_mm` of one.
    """
    discs, radius_mm = list(placed), board.disc_radius_mm
    while (made := len(discs) - len(placed)) < count + in_ditch:
        degrees, team = rng.uniform(0, 360), made % 2
        if made >= count:
            out_mm = board.surface_mm + rng.uniform(radius_mm + 1, DITCH_MM - radius_mm - 1)
            disc = Disc(tuple((out_mm * shapes.heading(degrees)).tolist()), team, "ditch")
        elif rng.random() < near_line:
            disc = beside_line(board, rng.integers(3), rng.uniform(-4, 4), degrees, team)
        else:
            out_mm = rng.uniform(HOLE_MM + radius_mm + 3, board.rings_mm[2] - 5)
            disc = Disc(tuple((out_mm * shapes.heading(degrees)).tolist()), team)
        if (
            (disc.place == "ditch" or value_of(board, disc)[1] >= clear_mm)
            and all(math.dist(disc.mm, other.mm) >= 2 * radius_mm for other in discs)
            and all(math.dist(disc.mm, peg) >= radius_mm + board.peg_mm for peg in pegs_of(board))
        ):
            discs.append(disc)
    return discs
