"""Carrom played out frame by frame: sliding coins, and the hands that strike, catch and return them."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from crokicam.sources.pictures import ArrayFrame
from tests.scenes import shapes
from tests.scenes.carrom import HALF_MM, Coin, radius_of
from tests.scenes.hands import Hand, draw_hand

FRICTION_MM_S2 = 800.0
COIN_BOUNCE, FRAME_BOUNCE = 0.9, 0.7
STRIKER_MASS = 2.7  # in coins
STEPS_A_FRAME = 20
OUT_OF_SIGHT_MM = 520.0
SOUTH, EAST, NORTH, WEST = 270, 0, 90, 180


@dataclass(eq=False)
class Body:
    kind: str
    mm: np.ndarray
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    jumps: bool = False  # over the frame, when it gets there


class Table:
    """Each method adds moments, one a frame, which `film` turns into pictures. Seats are given in degrees."""

    def __init__(self, board, coins=(), fps=30):
        self.board, self.fps = board, fps
        self.bodies = [Body(coin.kind, np.array(coin.mm, float)) for coin in coins]
        self.moments, self.flicks_s, self.fallen = [], [], []
        self.wait(0.2)

    def wait(self, seconds, hands=()):
        for _ in range(round(seconds * self.fps)):
            self.moments.append((tuple(Coin(tuple(body.mm.tolist()), body.kind) for body in self.bodies), tuple(hands)))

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
            for _ in range(STEPS_A_FRAME):
                self._step(1 / self.fps / STEPS_A_FRAME)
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

    def film(self, scene):
        last = picture = None
        for number, moment in enumerate(self.moments):
            if not last or moment[0] != last[0]:
                board = scene.picture(moment[0])
            if moment != last:
                picture = board.copy()
                for hand in moment[1]:
                    draw_hand(scene.stage, picture, hand)
            last = moment
            yield ArrayFrame(picture, number / self.fps)

    def _outside(self, seat, mm):
        outward = shapes.heading(seat)
        return mm + outward * (OUT_OF_SIGHT_MM - outward @ mm)

    def _step(self, step_s):
        pocket_mm = HALF_MM - self.board.pocket_mm
        for body in [body for body in self.bodies if body.velocity.any()]:
            body.mm = body.mm + body.velocity * step_s
            body.velocity = body.velocity * max(0.0, 1 - FRICTION_MM_S2 * step_s / math.hypot(*body.velocity))
            radius_mm = radius_of(self.board, body)
            if math.dist(np.abs(body.mm), (pocket_mm, pocket_mm)) < self.board.pocket_mm - 2:
                self.fallen.append(body.kind)
                self.bodies.remove(body)
            elif np.abs(body.mm).max() > OUT_OF_SIGHT_MM:
                self.bodies.remove(body)
            elif not body.jumps:
                meets = (np.abs(body.mm) > HALF_MM - radius_mm) & (body.mm * body.velocity > 0)
                body.velocity = body.velocity * np.where(meets, -FRAME_BOUNCE, 1)
                for other in self.bodies:
                    if 0 < math.dist(body.mm, other.mm) < radius_mm + radius_of(self.board, other):
                        _collide(body, other)


def _collide(first, second):
    normal = (second.mm - first.mm) / math.dist(first.mm, second.mm)
    if (closing := (first.velocity - second.velocity) @ normal) > 0:
        masses = [STRIKER_MASS if body.kind == "striker" else 1.0 for body in (first, second)]
        push = normal * closing * (1 + COIN_BOUNCE) / sum(masses)
        first.velocity, second.velocity = first.velocity - push * masses[1], second.velocity + push * masses[0]
