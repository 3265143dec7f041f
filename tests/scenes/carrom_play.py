"""Carrom played out frame by frame: sliding coins, and the hands that strike, catch and return them."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from crokicam.physics import Constants, Slider
from crokicam.sources.pictures import ArrayFrame
from rules.carrom.layout import layout
from rules.layout import Outline
from tests.scenes import shapes
from tests.scenes.carrom import HALF_MM, Coin
from tests.scenes.hands import Hand, draw_hand
from tests.scenes.pucks import exposed
from tests.scenes.sliding import advance

CONSTANTS = Constants(friction_mm_s2=800, piece_restitution=0.9, cushion_restitution=0.7)
OUT_OF_SIGHT_MM = 520.0
SOUTH, EAST, NORTH, WEST = 270, 0, 90, 180


@dataclass(eq=False)
class Body:
    kind: str
    mm: np.ndarray
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    jumps: bool = False  # over the frame, when it gets there
    spin_mm_s: float = 0.0
    place: str = "surface"
    touched: list = field(default_factory=list)
    has_left: bool = False
    caused_damage: bool = False

    def slider(self):
        return Slider(tuple(self.mm.tolist()), tuple(self.velocity.tolist()), self.kind, self.spin_mm_s)

    def coin(self):
        return Coin(tuple(self.mm.tolist()), self.kind, velocity_mm_s=tuple(self.velocity.tolist()))

    def move_to(self, slider):
        self.mm, self.velocity, self.spin_mm_s = np.array(slider.mm), np.array(slider.velocity_mm_s), slider.spin_mm_s


class Table:
    """Each method adds moments, one a frame, which `film` turns into pictures. Seats are given in degrees."""

    def __init__(self, board, coins=(), fps=30, constants=CONSTANTS):
        self.board, self.fps, self.constants = board, fps, constants
        self.layout = layout(
            HALF_MM, board.base_lines_mm, board.pocket_mm, coin_mm=board.coin_mm, striker_mm=board.striker_mm
        )
        self.bodies = [Body(coin.kind, np.array(coin.mm, float)) for coin in coins]
        self.moments, self.flicks_s, self.fallen = [], [], []
        self.wait(0.2)

    def wait(self, seconds, hands=()):
        for _ in range(round(seconds * self.fps)):
            self.moments.append((tuple(body.coin() for body in self.bodies), tuple(hands)))

    def on_line(self, seat, along_mm):
        return shapes.heading(seat) * np.mean(self.board.base_lines_mm) + shapes.heading(seat + 90) * along_mm

    def bring(self, kind, seat, to_mm):
        """Carry a piece in. Returns it and the hand that is still at it."""
        self.bodies.append(body := Body(kind, self._outside(seat, to_mm)))
        return body, self.move(Hand((0, 0), seat), body.mm, to_mm, 0.2, body)

    def put(self, kind, seat, to_mm):
        _, hand = self.bring(kind, seat, to_mm)
        self.move(hand, to_mm, self._outside(seat, to_mm), 0.2)
        self.wait(0.5)

    def take(self, body, seat):
        hand, outside = Hand((0, 0), seat), self._outside(seat, body.mm)
        self.move(hand, outside, body.mm, 0.2)
        self.move(hand, body.mm, outside, 0.2, body)
        self.bodies.remove(body)

    def strike(self, seat, along_mm, towards_mm, speed_mm_s, fetch=True, **running):
        """A whole stroke, after which the striker is taken off. Returns the kinds that fell."""
        striker, hand = self.bring("striker", seat, self.on_line(seat, along_mm))
        self.wait(0.3, [hand])
        self.flick(striker, hand, towards_mm, speed_mm_s, **running)
        if fetch and striker in self.bodies:
            self.take(striker, seat)
        return self.fallen

    def flick(self, body, hand, towards_mm, speed_mm_s, caught_s=None, hand_stays=False, jumps=False):
        """Run until all is at rest. With `caught_s`, a hand from the east takes the piece as it runs."""
        self.flicks_s.append(len(self.moments) / self.fps)
        aim = np.subtract(towards_mm, body.mm)
        body.velocity, body.jumps, self.fallen = aim / math.hypot(*aim) * speed_mm_s, jumps, []
        elapsed_s = 0.0
        while any(each.velocity.any() for each in self.bodies):
            self._slide_a_frame()
            elapsed_s += 1 / self.fps
            back_mm = 0 if hand_stays else max(0.0, elapsed_s - 0.15) * 1000
            hands = [replace(hand, tip_mm=tuple(hand.tip_mm + shapes.heading(hand.from_degrees) * back_mm))]
            if caught_s and elapsed_s > caught_s - 0.2 and body in self.bodies:
                short_mm = max(0.0, caught_s - elapsed_s) * 1500 - 40
                hands.append(Hand((body.mm[0] + short_mm, body.mm[1] - 15), EAST))
                if elapsed_s >= caught_s:
                    self.bodies.remove(body)
                    self.wait(0.1, hands[1:])
                    self.move(hands[1], body.mm, self._outside(EAST, body.mm), 0.2)
                    continue
            self.wait(1 / self.fps, hands[back_mm > 300 :])
        self.wait(0.5, [hand] if hand_stays else [])

    def move(self, hand, from_mm, to_mm, seconds, carried=None):
        """The fingertip stays just behind the place that it points at."""
        for at in np.linspace(from_mm, to_mm, round(seconds * self.fps) + 1)[1:]:
            hand = replace(hand, tip_mm=tuple(at + shapes.heading(hand.from_degrees) * 21))
            if carried:
                carried.mm = at
            self.wait(1 / self.fps, [hand])
        return hand

    def film(self, scene, exposure_s=0.0):
        """The table's frames. What lies still is drawn once."""
        last = resting = backdrop = picture = None
        for number, moment in enumerate(self.moments):
            if moment != last:
                coins, hands = last = moment
                still = [coin for coin in coins if not any(coin.velocity_mm_s)]
                if still != resting:
                    resting, backdrop = still, scene.picture(still)
                running = [(coin, coin.velocity_mm_s) for coin in coins if any(coin.velocity_mm_s)]
                picture = exposed(scene, backdrop, running, exposure_s)
                for hand in hands:
                    draw_hand(scene.stage, picture, hand)
            yield ArrayFrame(picture, number / self.fps)

    def _outside(self, seat, mm):
        outward = shapes.heading(seat)
        return mm + outward * (OUT_OF_SIGHT_MM - outward @ mm)

    def _slide_a_frame(self):
        sliding = [body for body in self.bodies if not body.jumps]
        for body in advance(self.layout, self.constants, sliding, 1 / self.fps):
            self.fallen.append(body.kind)
            self.bodies.remove(body)
        # A piece that jumps meets neither the frame nor another piece.
        unframed = replace(self.layout, outline=Outline(10 * HALF_MM, is_round=False), sinks=())
        for body in [body for body in self.bodies if body.jumps]:
            advance(unframed, self.constants, [body], 1 / self.fps)
            if np.abs(body.mm).max() > OUT_OF_SIGHT_MM:
                self.bodies.remove(body)
