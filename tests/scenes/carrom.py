"""Carrom boards and coins, with their right answers."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.carrom.board import POCKET_REACH, CarromCalibration
from calibration.carrom.frame import seen_edges
from tests.scenes import shapes, textures
from tests.scenes.hands import draw_hand
from tests.scenes.pucks import Puck, draw_pucks
from tests.scenes.stage import Light, Stage
from tests.scenes.view import View

HALF_MM, TABLE_MM = 370.0, -25.0
COIN_HEIGHT_MM = 8.0

Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class Board:
    base_lines_mm: tuple[float, float] = (238.0, 268.0)
    frame_mm: tuple[float, float] = (60.0, 22.0)  # width, height
    pocket_mm: float = 22.25  # radius
    wood: Rgb = (226, 200, 148)
    grain: float = 0.04
    frame: Rgb = (70, 38, 30)
    table: Rgb = (110, 125, 120)
    ink: Rgb = (35, 28, 25)
    red: Rgb = (200, 45, 40)
    print_left: float = 1.0  # the strength of the black print; the red lasts longer
    hand_drawn: bool = False  # thin lines that meet at the corners, and no red
    star_points: int = 0
    wear: float = 0.0
    clutter: int = 0
    white: Rgb = (236, 222, 190)
    black: Rgb = (38, 35, 36)
    queen: Rgb = (196, 44, 52)
    striker: Rgb = (60, 140, 210)
    coin_mm: float = 15.5  # radius
    striker_mm: float = 20.5


@dataclass(frozen=True)
class Coin:
    mm: tuple[float, float]
    kind: str = "white"
    rgb: Rgb | None = None  # if not the board's own for its kind
    velocity_mm_s: tuple[float, float] = (0.0, 0.0)


class Scene:
    """Draws the empty board once; each picture then costs only its coins and hands."""

    def __init__(self, board=None, view=None, light=None, seed=0):
        self.board, self.view = board or Board(), view or View(span_mm=900)
        self.stage = Stage(self.view, light or Light())
        rng = np.random.default_rng(seed)
        self._paint_surface(rng)
        self._paint_frame(rng)
        self._empty = self.stage.picture()

    def picture(self, coins=(), hands=()):
        image = self._empty.copy()
        draw_pucks(self.stage, image, [self.puck(coin) for coin in coins])
        for hand in hands:
            draw_hand(self.stage, image, hand)
        return image

    def puck(self, coin):
        return Puck(coin.mm, coin.rgb or getattr(self.board, coin.kind), radius_of(self.board, coin), COIN_HEIGHT_MM)

    def calibration(self):
        camera = self.view.camera()
        edges_mm = tuple(seen_edges(camera, np.array([HALF_MM]))[0].tolist())
        pocket_mm = self.board.pocket_mm * POCKET_REACH
        return CarromCalibration(camera, 0.05, HALF_MM, self.board.base_lines_mm, edges_mm, pocket_mm)

    def answer(self, coin):
        """As a label file gives it."""
        px = self.view.to_px(coin.mm, COIN_HEIGHT_MM / 2)
        radius_px = radius_of(self.board, coin) * float(self.view.camera().px_per_mm(coin.mm))
        return {"kind": coin.kind, "px": px.round(1).tolist(), "radius_px": round(radius_px, 1)}

    def _paint_surface(self, rng):
        stage, board = self.stage, self.board
        texture = textures.wood(rng, board.wood, board.grain)
        if board.wear:
            textures.add_wear(texture, rng, board.wear)
        stage.paint(1.0, stage.texture(texture))
        black, red = self._hand_drawn_print() if board.hand_drawn else self._regulation_print()
        stage.paint(np.minimum(red, 1) * math.sqrt(board.print_left), board.red)
        stage.paint(np.minimum(black, 1) * board.print_left, board.ink)
        pocket = _all_round(shapes.circle(board.pocket_mm, (HALF_MM - board.pocket_mm,) * 2))
        stage.paint(stage.cover(pocket), board.wood, dim=0.3)
        stage.paint(stage.cover(pocket) * stage.cover(pocket, -10), (22, 20, 20))

    def _regulation_print(self):
        stage, (inner, outer) = self.stage, self.board.base_lines_mm
        end, radius = ((inner + outer) / 2, 0.82 * outer), (outer - inner) / 2
        black = self._strokes(((outer, 0), (outer, end[1]), 2.2), ((inner, 0), (inner, end[1]), 0.6))
        black += self._strokes(((0.4 * outer,) * 2, (1.1 * outer,) * 2, 0.6))
        for centre, size in ((end, radius), ((0.48 * outer,) * 2, 31), ((0, 0), 85)):
            black += stage.line(_all_round(shapes.circle(size, centre)), 1.2)
        red = stage.cover(_all_round(shapes.circle(radius - 3, end))) + stage.cover(shapes.circle(15.9))
        for n in range(self.board.star_points):
            way = shapes.heading(360 * n / self.board.star_points)
            ray = stage.cover(shapes.capsule(27 * way, 76 * way, 8, 0.2))
            black, red = (black + ray, red) if n % 2 else (black, red + ray)
        return black, red

    def _hand_drawn_print(self):
        inner, outer = self.board.base_lines_mm
        black = self._strokes(*(((at, 0), (at, at), 0.5) for at in (inner, outer)))
        black += self._strokes(((inner - 35,) * 2, (outer + 28,) * 2, 0.5))
        black += sum(self.stage.line(shapes.circle(radius), 1.0) for radius in (16, 55, 80))
        return black, np.zeros_like(black)

    def _strokes(self, *strokes):
        return sum(
            self.stage.line(_all_round(shapes.capsule(start, end, half / 2, half / 2)), half)
            for start, end, half in strokes
        )

    def _paint_frame(self, rng):
        stage, board = self.stage, self.board
        width_mm, height_mm = board.frame_mm
        inside, outside = shapes.square(HALF_MM), shapes.square(HALF_MM + width_mm)
        opening = stage.cover(inside, height_mm)
        stage.canvas *= stage.shadow(lambda x, y: -inside(x, y), height_mm)
        stage.paint(1 - stage.cover(inside), board.frame, dim=0.5)
        table = textures.wood(rng, board.table)
        textures.add_clutter(table, rng, board.clutter)
        stage.paint(1 - stage.wall(outside, TABLE_MM, height_mm), stage.texture(table, TABLE_MM, 2.0))
        stage.paint(stage.cover(outside, height_mm) - opening, board.frame)
        stage.unhidden = opening


def _all_round(shape):
    """A shape drawn between the x axis and the diagonal, repeated for every seat and in the mirror."""
    return lambda x, y: shape(np.maximum(np.abs(x), np.abs(y)), np.minimum(np.abs(x), np.abs(y)))


def radius_of(board, coin):
    return board.striker_mm if coin.kind == "striker" else board.coin_mm


def rosette(board, turn_degrees=10.0):
    step_mm = 2 * board.coin_mm + 0.2
    coins = [Coin((0.0, 0.0), "queen")]
    for n in range(6):
        spoke, between = (shapes.heading(turn_degrees + 60 * n + more) for more in (0, 30))
        coins.append(Coin(tuple(spoke * step_mm), "black" if n % 2 else "white"))
        coins.append(Coin(tuple(spoke * 2 * step_mm), "white"))
        coins.append(Coin(tuple(between * math.sqrt(3) * step_mm), "black"))
    return coins


def scatter(board, rng, kinds, placed=(), at_frame=0.15):
    """Coins of these kinds that overlap nothing, added to `placed`. A share of them touch the frame."""
    coins = list(placed)
    for kind in kinds:
        while True:
            radius_mm = radius_of(board, Coin((0, 0), kind))
            mm = rng.uniform(-1, 1, 2) * (HALF_MM - radius_mm) * rng.choice([0.4, 1])
            if rng.random() < at_frame:
                mm[rng.integers(2)] = rng.choice([-1, 1]) * (HALF_MM - radius_mm)
            clear = all(math.dist(mm, other.mm) >= radius_mm + radius_of(board, other) for other in coins)
            if clear and math.dist(np.abs(mm), (HALF_MM - board.pocket_mm,) * 2) > board.pocket_mm + 12:
                coins.append(Coin(tuple(mm.tolist()), kind))
                break
    return coins
