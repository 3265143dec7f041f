"""A board of each game with its pieces set out, before anything comes between it and the camera."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from calibration.arrays import Array
from training import palette as p
from training.canvas import Canvas, Pen, clouds, grain, heading, lay, step, unit
from training.palette import one_of
from training.prints import SEATS, carrom_print, crokinole_print, draw_surface
from training.recording import draw_sheen
from training.solids import Light, Shape, Sprite

# In the order of the verifier's outputs.
WHITE, BLACK, QUEEN, STRIKER = range(4)


@dataclass(frozen=True)
class Solid:
    mm: complex  # its foot, on the ground
    sprite: Sprite
    tint: Array
    kind: int | None = None  # in carrom
    sunk_mm: float = 0.0
    opening: Array | None = None  # what its sunken part is seen through

    @property
    def radius_mm(self) -> float:
        return self.sprite.shape.radius_mm


class Table:
    def __init__(self, rng: Generator, lean: float, centre_mm: complex, base: Array) -> None:
        self.base = base  # the bare board's colour
        self.rng, self.canvas, self.light = rng, Canvas(rng, lean, centre_mm), Light.draw(rng)
        self.sheen = draw_sheen(rng, self.canvas)
        self.picture: Array = np.zeros(0)
        self.hidden = np.zeros_like(self.sheen)  # by the rail or the frame
        self.pieces: list[Solid] = []
        self.pegs: list[Solid] = []
        self.pockets: list[tuple[complex, float]] = []  # places and radii
        self.hole: tuple[complex, bool, float] | None = None  # its place, whether it holds a 20, and a disc's radius

    def sprite(self, shape: Shape, tip: float = 0.0) -> Sprite:
        return Sprite(self.rng, self.canvas, self.light, shape, tip)

    def foot_px(self, solid: Solid) -> complex:
        px = self.canvas.to_px(solid.mm - self.canvas.lean * solid.sunk_mm)
        return complex(round(px.real), round(px.imag))

    def add(self, piece: Solid) -> None:
        """Set a piece down, if it shows and there is room for it."""
        others = self.pieces + self.pegs
        if self.canvas.shows(piece.mm, 15) and all(
            abs(piece.mm - o.mm) >= piece.radius_mm + o.radius_mm for o in others
        ):
            self.pieces.append(piece)

    def scatter(self, make: Callable[[complex], Solid], settle: Callable[[Solid], Solid | None]) -> None:
        """Add pieces, many of them touching another or a peg. `settle` says how one lies, if it can lie there."""
        rng = self.rng
        wanted, huddle = len(self.pieces) + one_of(rng, 0, 1, 2, 3, 4, 5, 6, 8, 11), one_of(rng, 0.1, 0.4, 0.9)
        for _ in range(4 * wanted):
            if len(self.pieces) >= wanted:
                return
            piece, others = make(self.canvas.anywhere(rng, 18)), self.pieces + self.pegs
            if others and rng.random() < huddle:
                other = one_of(rng, *others)
                gap_mm = other.radius_mm + piece.radius_mm + one_of(rng, 0.1, 0.1, 1, 3, 10)
                piece = replace(piece, mm=other.mm + unit(int(rng.integers(12)) * math.pi / 6 + 0.3) * gap_mm)
            elif self.canvas.lures and rng.random() < 0.2:
                piece = replace(piece, mm=one_of(rng, *self.canvas.lures) + heading(rng) * rng.uniform(0, 25))
            if settled := settle(piece):
                self.add(settled)

    def draw_solids(self) -> None:
        rng, solids = self.rng, sorted(self.pieces + self.pegs, key=lambda solid: (-solid.sunk_mm, -solid.mm.real))
        mirroring = one_of(rng, 0, 0.3, 0.6, 1.0) * min(0.4 + self.canvas.lean / 2, 1)
        on_tops = self.sheen * one_of(rng, 0.1, 0.5, 1.0, 1.3)
        for solid in solids:
            if solid.opening is None:
                solid.sprite.shadow(self.picture, self.foot_px(solid))
                if mirroring:
                    solid.sprite.reflect(self.picture, self.sheen, self.foot_px(solid), solid.tint, mirroring)
            else:
                shaded = self.picture.copy()
                solid.sprite.shadow(shaded, self.foot_px(solid))
                lay(self.picture, np.maximum(solid.opening, 0.3 * (solid.sunk_mm < 7)), shaded)
        self.picture += self.sheen * p.near(rng, np.ones_like(self.base), 0.8, 0.8, one_of(rng, 0.03, 0.2))
        for solid in solids:
            solid.sprite.stamp(
                rng, self.picture, self.foot_px(solid), solid.tint, on_tops, solid.opening, solid.sunk_mm
            )

    def draw_streak(self, piece: Solid) -> None:
        """Draw a piece that runs several of its widths during the exposure. It is no piece at rest."""
        stamped = self.picture.copy()
        piece.sprite.stamp(self.rng, stamped, self.foot_px(piece), piece.tint, self.sheen, None, 0)
        end_px, path = heading(self.rng) * self.rng.uniform(30, 60), np.zeros((121, 121), np.float32)
        cv2.line(path, *[(60 + way * round(end_px.real), 60 + way * round(end_px.imag)) for way in (1, -1)], (1,))
        for plane, change in zip(self.picture, stamped - self.picture, strict=True):
            plane += cv2.filter2D(change, -1, path / path.sum(), borderType=cv2.BORDER_CONSTANT)
        self.canvas.lures.append(piece.mm)

    def draw_rail(self, reach_mm: Callable[[float], Array], inside_mm: float, floor_mm: float, colour: Array) -> None:
        """`reach_mm(z)` is how far from the board's centre each pixel's ray is at height z."""
        rng, top_mm = self.rng, self.rng.uniform(8, 24)
        width_mm = one_of(rng, 8, 14, 50, 70)
        if (at_top := reach_mm(top_mm)).max() < inside_mm - 70:
            return
        at_floor, timber = reach_mm(floor_mm), colour * grain(rng, 0.08)
        self.picture *= 1 - step(at_floor - inside_mm + rng.uniform(0, 8), rng.uniform(2, 14)) * rng.uniform(0, 0.5)
        behind = step(at_floor - inside_mm) * (1 - self._covered())
        lay(self.picture, behind, timber * rng.uniform(0.3, 0.9))
        self.hidden = step(at_top - inside_mm)
        lay(self.picture, self.hidden, timber + self.sheen)
        room = p.anything(rng) * np.exp(clouds(rng, one_of(rng, 3, 10, 40)) * one_of(rng, 0.05, 0.3, 0.8))
        lay(self.picture, step(at_top - inside_mm - width_mm), room)

    def _covered(self) -> Array:
        """Where the pieces are, so that a wall behind them is not painted over them."""
        covered = np.zeros_like(self.sheen)
        for piece in self.pieces:
            piece.sprite.silhouette(covered, self.foot_px(piece))
        return covered


def crokinole_table(rng: Generator, lean: float) -> Table:
    base = p.pick(rng, (7, p.wood), (7, p.pale_wood), (2, p.white), (2, p.paint), (1, p.brown), (1, p.black))
    out_mm = rng.uniform(*one_of(rng, (0, 45), (0, 45), (0, 55), (60, 150), (150, 290), (270, 370)))
    table = Table(rng, lean, heading(rng) * out_mm, base)
    canvas = table.canvas
    table.picture = draw_surface(rng, canvas, base, crokinole_print)
    centre_mm, surface_mm, ditch_mm = canvas.to_ground(0), rng.uniform(312, 340), rng.uniform(8, 15)
    rail_mm = surface_mm + rng.uniform(40, 62)

    def reach_mm(height_mm: float) -> Array:
        return canvas.distance(centre_mm + lean * height_mm)

    ditch, past_edge = (
        p.pick(rng, (3, p.black), (3, p.wood), (2, p.paint), (2, p.red), (1, p.white)),
        step(reach_mm(0) - surface_mm),
    )
    if past_edge.any():
        floor = ditch * grain(rng, 0.06) * (1 - step(surface_mm + 6 - reach_mm(-ditch_mm), 10) * rng.uniform(0, 0.7))
        lay(floor, step(surface_mm - reach_mm(-ditch_mm)), one_of(rng, base, ditch) * rng.uniform(0.3, 0.8))
        lay(table.picture, past_edge, floor)

    like_the_board = partial(p.near, colour=base, darkest=0.6, lightest=1.4)
    palettes = (5, like_the_board), (2, p.wood), (2, p.pale_wood), (4, p.black), (3, p.white), (4, p.paint), (3, p.red)
    tints = [p.pick(rng, *palettes, (1, p.brown), (1, p.slate)) for _ in range(2)]
    radius_mm = rng.uniform(14.8, 16.5) if rng.random() < 0.6 else rng.uniform(11.5, 20)
    face = one_of(rng, *["flat"] * 9, *["dished"] * 7, "turned", "turned", "printed", "ring")
    rounding_mm, gloss = one_of(rng, 0.8, 1.5, 1.5, 2, 2.5, 3.4, 3.9), one_of(rng, 0, 0.05, 0.2, 0.6, 1.2)
    sprite = table.sprite(Shape(radius_mm, rng.uniform(8, 11.5), rounding_mm, gloss, face))

    def make(mm: complex) -> Solid:
        return Solid(mm, sprite, p.near(rng, one_of(rng, *tints), 0.88, 1.1, 0.02))

    def settle(disc: Solid) -> Solid | None:
        out_mm = abs(disc.mm - centre_mm)
        if surface_mm + radius_mm < out_mm < rail_mm - radius_mm:
            return replace(disc, sunk_mm=ditch_mm, opening=past_edge)
        return disc if 24 < out_mm < surface_mm else None

    _add_pegs(table, centre_mm)
    if canvas.shows(centre_mm, 20):
        _add_hole(table, make(centre_mm), base, tints)
    table.scatter(make, settle)
    table.draw_solids()
    table.draw_rail(reach_mm, rail_mm, -ditch_mm, one_of(rng, ditch, p.wood(rng)))
    return table


def _add_pegs(table: Table, centre_mm: complex) -> None:
    rng, ring_mm, way = table.rng, table.rng.uniform(72, 106), heading(table.rng)
    places = [centre_mm + way * unit(n * math.pi / 4) * ring_mm for n in range(8)]
    if places := [mm for mm in places if table.canvas.shows(mm, 25)]:
        radius_mm, tint = rng.uniform(2, 6), p.pick(rng, (3, p.black), (2, p.white), (3, p.wood), (1, p.red))
        shape = Shape(radius_mm, rng.uniform(12, 26), radius_mm * rng.uniform(0.3, 0.9), one_of(rng, 0.1, 1.5))
        sprite = table.sprite(shape)
        table.pegs = [Solid(mm, sprite, tint) for mm in places]
        table.canvas.lures += [mm + table.canvas.lean * shape.height_mm / 2 for mm in places[::2]]


def _add_hole(table: Table, disc: Solid, base: Array, tints: list[Array]) -> None:
    """Cut the hole, bare or painted, often in a disc's colour. It is left empty, or with `disc` in or over it."""
    rng, canvas, light, centre_mm = table.rng, table.canvas, table.light, disc.mm
    play_mm = rng.uniform(1.0, 2.3) if rng.random() < 0.8 else rng.uniform(2.3, 6)
    radius_mm, depth_mm = disc.radius_mm + play_mm, rng.uniform(4, 7.5)
    opening = step(radius_mm - canvas.distance(centre_mm))
    if rng.random() < 0.2:  # a worn or bevelled lip
        lip = step(radius_mm + rng.uniform(0.7, 2) - canvas.distance(centre_mm))
        lay(table.picture, lip, p.pick(rng, (2, p.wood), (1, p.white), (1, p.black)))
    paint = one_of(
        rng, p.near(rng, one_of(rng, *tints), 0.7, 1.2), p.pick(rng, (3, p.red), (3, p.black), (2, p.anything))
    )
    floor = one_of(rng, base, p.near(rng, base, 0.5, 1.2), paint)
    bottom_mm = centre_mm - canvas.lean * depth_mm
    from_bottom_mm = canvas.distance(bottom_mm)
    inside = floor * grain(rng, 0.04)
    if rng.random() < 0.15:  # a screw, or the mark of the drill
        lay(inside, step(rng.uniform(1, 4) - from_bottom_mm), p.pick(rng, (3, p.black), (1, p.white)))
    if rng.random() < 0.08:
        pen = Pen(canvas)
        pen.write(rng, "20", canvas.to_board(bottom_mm), heading(rng) * rng.uniform(9, 16))
        lay(inside, pen.coverages()[0], p.anything(rng))
    lit = light.ambient * (1 - light.contact * np.exp(np.minimum(from_bottom_mm - radius_mm, 0) / 3))
    for lamp in light.lamps:
        lit += lamp.share * step(
            radius_mm - canvas.distance(bottom_mm + lamp.shadow * depth_mm), 2.5 * lamp.softness_mm
        )
    wall = step(from_bottom_mm - radius_mm)
    inside *= lit
    lay(inside, wall, one_of(rng, floor, floor, base, p.wood(rng)) * rng.uniform(0.25, 1.0))
    lay(table.picture, opening, inside)
    table.sheen *= 1 - opening * np.maximum(wall, one_of(rng, 0.0, 0.5, 1.0))

    state = one_of(rng, *["empty"] * 5, *["twenty"] * 4, *["leaner"] * 2)
    if state == "twenty":
        place_mm = centre_mm + heading(rng) * min(play_mm, 3) * rng.random()
        table.pieces.append(replace(disc, mm=place_mm, sunk_mm=depth_mm, opening=opening))
    elif state == "leaner":
        way, out_mm = heading(rng), play_mm + one_of(rng, rng.uniform(2, 8), rng.uniform(5, 18))
        tip = rng.uniform(0.1, 0.26) * (out_mm < radius_mm * 0.8)
        sprite = table.sprite(disc.sprite.shape, -tip * way.real)
        table.pieces.append(replace(disc, mm=centre_mm + way * out_mm, sprite=sprite, sunk_mm=6 * tip))
    table.hole = (centre_mm, state == "twenty", disc.radius_mm)
    canvas.lures += [centre_mm] * 2


def carrom_table(rng: Generator, lean: float) -> Table:
    anywhere_mm = complex(*rng.uniform(-330, 330, 2))
    aim_mm = one_of(rng, 0j, 0j, 0j, 235 + 235j, 235 + 235j, 325 + 325j, 335 + 0j, 255 + 0j, anywhere_mm, anywhere_mm)
    base = p.pick(rng, (14, p.pale_wood), (4, p.wood), (2, p.white), (2, p.black), (1, p.paint))
    table = Table(rng, lean, aim_mm + heading(rng) * rng.uniform(0, 50), base)
    canvas, half_mm = table.canvas, rng.uniform(335, 385)
    table.picture = draw_surface(rng, canvas, base, carrom_print)
    pocket_mm = rng.uniform(19, 36)
    inset_mm = pocket_mm * one_of(rng, 1, 1, 1.1, 0.6)
    pockets = [canvas.to_ground(seat * (1 + 1j) * (half_mm - inset_mm)) for seat in SEATS]
    for mm in (mm for mm in pockets if canvas.shows(mm, pocket_mm)):
        net = np.exp(clouds(rng, one_of(rng, 2, 4, 9)) * one_of(rng, 0.1, 0.5, 1.0))
        inside = p.pick(rng, (3, p.black), (2, p.anything)) * net * 0.7
        lay(inside, step(canvas.distance(mm - lean * 10) - pocket_mm), base * 0.4)
        lay(table.picture, step(pocket_mm - canvas.distance(mm)), inside)
        table.pockets.append((mm, pocket_mm))

    radius_mm = rng.uniform(14.3, 16.8) if rng.random() < 0.65 else rng.uniform(12.5, 19.5)
    face, gloss = one_of(rng, "flat", "dished", "turned", "ridged", "ridged"), one_of(rng, 0, 0.05, 0.2, 0.6)
    coin = table.sprite(Shape(radius_mm, rng.uniform(4.5, 9.5), one_of(rng, 0.8, 1.5, 2, 2.2), gloss, face))
    is_pale = base.mean() > 0.25 and base[2] > base[0]
    like_the_board = partial(p.near, colour=base, darkest=0.42, lightest=1.35) if is_pale else p.white
    tints = {
        WHITE: p.pick(rng, (3, p.white), (3, p.pale_wood), (4, like_the_board), (5, p.tan)),
        BLACK: p.pick(rng, (5, p.black), (2, p.brown), (2, p.slate), (3, p.grey)),
        QUEEN: p.pick(rng, (5, p.red), (2, p.pink), (2, p.maroon), (3, p.faded_red)),
    }
    share = rng.uniform(1.2, 1.45) if rng.random() < 0.62 else min(rng.uniform(1.45, 2.25), 36 / radius_mm)
    face = one_of(rng, "flat", "flat", "dished", "turned", "printed", "clear", *["patterned"] * 8)
    striker = table.sprite(Shape(radius_mm * share, rng.uniform(5, 9), one_of(rng, 1, 2.4), gloss, face))

    def make(mm: complex, kind: int | None = None) -> Solid:
        kind = one_of(rng, *[WHITE] * 5, *[BLACK] * 3, QUEEN, QUEEN, STRIKER) if kind is None else kind
        if kind == STRIKER:
            tint = p.pick(rng, (5, p.cool_paint), (5, p.white), (1, p.red), (2, p.black), (2, p.pale_wood))
            return Solid(mm, striker, tint, kind)
        return Solid(mm, coin, p.near(rng, tints[kind], 0.85, 1.12, 0.03), kind)

    def settle(piece: Solid) -> Solid | None:
        """One that would be in the frame lies against it."""
        mm, limit_mm = canvas.to_board(piece.mm), half_mm - piece.radius_mm
        mm = canvas.to_ground(complex(*np.clip((mm.real, mm.imag), -limit_mm, limit_mm)))
        return replace(piece, mm=mm) if all(abs(mm - pocket) > pocket_mm for pocket in pockets) else None

    centre_mm, opening = canvas.to_ground(0), rng.random()
    if opening < 0.35:
        table.add(make(centre_mm + heading(rng) * one_of(rng, 0.5, 1.5, 3, 7), one_of(rng, QUEEN, QUEEN, QUEEN, None)))
    if opening < 0.15:  # the pack, as set up or just broken
        way, loose_mm = heading(rng) * (2 * radius_mm + one_of(rng, 0.3, 1, 3)), one_of(rng, 0, 0, 2)
        for n in range(6):
            for offset in (1, 2, 1 + unit(math.pi / 3)):
                mm = centre_mm + way * unit(n * math.pi / 3) * offset + heading(rng) * loose_mm
                table.add(make(mm, one_of(rng, WHITE, BLACK)))
    if rng.random() < 0.45 and (placed := settle(make(canvas.anywhere(rng, 40), STRIKER))):
        table.add(placed)
    table.scatter(make, settle)
    table.draw_solids()
    if rng.random() < 0.06:
        table.draw_streak(make(canvas.anywhere(rng, 30)))

    def reach_mm(height_mm: float) -> Array:
        along, across = (canvas.along(centre_mm + lean * height_mm, way / canvas.turn) for way in (1, 1j))
        return np.asarray(np.maximum(np.abs(along), np.abs(across)))

    table.draw_rail(reach_mm, half_mm, 0, p.pick(rng, (4, p.black), (3, p.brown), (2, p.wood), (1, p.paint)))
    return table
