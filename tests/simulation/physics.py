"""Pieces sliding on either board. Places and velocities are complex numbers, in millimetres and seconds."""

import cmath
import math
from dataclasses import dataclass, field
from itertools import count

FRICTION_MM_S2 = 850.0
PIECE_BOUNCE, PEG_BOUNCE, FRAME_BOUNCE = 0.87, 0.7, 0.72
LONGEST_STEP_MM = 3.0
SURFACE_MM, DITCH_WALL_MM, PEG_MM = 330.2, 365.0, 4.8
PEGS = [cmath.rect(101.6, math.pi * (2 * n + 1) / 8) for n in range(8)]
# A disc drops into the hole if it comes this near the centre this slowly.
DROP_MM, DROP_MM_S = 11.0, 380.0
HALF_MM, POCKET_MM = 370.0, 22.25
_FALLS = count(1)


@dataclass(eq=False)
class Body:
    """A piece, and what happened to it in the last shot. A disc's kind is its team."""

    kind: int | str
    at: complex
    place: str = "surface"  # or hole, ditch or pocket
    fall_number: int = 0  # coins that fall later have higher ones
    velocity: complex = 0j
    touched: list = field(default_factory=list)
    has_left: bool = False
    caused_damage: bool = False

    @property
    def radius_mm(self):
        return 20.65 if self.kind == "striker" else 15.5 if isinstance(self.kind, str) else 15.875

    @property
    def mass(self):
        return 2.7 if self.kind == "striker" else 1.0


def slide(bodies, fps, rebound=0.0):
    """Run until all is at rest. Yields, for each frame, where the pieces on the surface or in the hole are.

    The ditch's wall gives back the share `rebound` of a fast disc's speed.
    """
    for body in bodies:
        body.touched, body.has_left, body.caused_damage = [], False, False
    while moving := [body for body in bodies if body.velocity]:
        steps = math.ceil(max(abs(body.velocity) for body in moving) / fps / LONGEST_STEP_MM)
        for _ in range(steps):
            for body in [body for body in bodies if body.velocity]:
                step_s, speed = 1 / fps / steps, abs(body.velocity)
                body.at += body.velocity * step_s
                body.velocity *= max(0.0, 1 - FRICTION_MM_S2 * step_s / speed)
                _meet_frame(body) if isinstance(body.kind, str) else _meet_round_board(body, bodies, rebound)
                for other in bodies if body.place == "surface" else ():
                    if abs(other.at - body.at) < body.radius_mm + other.radius_mm and other is not body:
                        _collide(body, other)
        yield {body: body.at for body in bodies if body.place in ("surface", "hole")}


def _meet_round_board(body, bodies, rebound):
    out_mm, speed = abs(body.at), abs(body.velocity)
    if out_mm < DROP_MM and speed < DROP_MM_S and all(other.place != "hole" for other in bodies):
        body.at, body.velocity, body.place = 0j, 0j, "hole"
    elif out_mm > SURFACE_MM:
        body.has_left, body.place = True, "ditch"
        if out_mm > DITCH_WALL_MM and _dot(body.velocity, body.at) > 0:
            body.velocity = _bounced(body.velocity, -body.at / out_mm, 1.0) * rebound * (speed > 600)
    else:
        body.place = "surface"
        for peg in PEGS if abs(out_mm - abs(PEGS[0])) < body.radius_mm + PEG_MM else ():
            if abs(body.at - peg) < body.radius_mm + PEG_MM:
                body.velocity = _bounced(body.velocity, (body.at - peg) / abs(body.at - peg), PEG_BOUNCE)


def _meet_frame(body):
    if abs(complex(abs(body.at.real), abs(body.at.imag)) - (HALF_MM - POCKET_MM) * (1 + 1j)) < POCKET_MM:
        body.place, body.velocity, body.fall_number = "pocket", 0j, next(_FALLS)
    for inward in (1, 1j, -1, -1j):
        if _dot(body.at, -inward) > HALF_MM - body.radius_mm:
            body.velocity = _bounced(body.velocity, inward, FRAME_BOUNCE)


def _collide(first, second):
    normal = (second.at - first.at) / abs(second.at - first.at)
    if second.place == "surface" and (closing := _dot(first.velocity - second.velocity, normal)) > 0:
        push = normal * closing * (1 + PIECE_BOUNCE) / (first.mass + second.mass)
        first.velocity, second.velocity = first.velocity - push * second.mass, second.velocity + push * first.mass
        for body, other in (first, second), (second, first):
            body.touched.append(other)
            body.caused_damage |= body.has_left


def _bounced(velocity, normal, bounce):
    return velocity - normal * min(_dot(velocity, normal), 0) * (1 + bounce)


def _dot(one, other):
    return (one * other.conjugate()).real
