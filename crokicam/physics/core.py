"""The simulator's arithmetic: find the next event, slide every piece up to it, and resolve it.

Between events a piece slides in a straight line and slows at a constant rate a, so after time t it has gone
s = v t - a t^2 / 2, and it stops after v^2 / 2a. Units are millimetres, seconds and grams.

These functions run as plain Python on the classes below, and compiled by Numba on NumPy records with the same fields.
So they use only numbers, tuples, `math` and each other. They all stay in this file, because Numba's cache is
renewed only when the file of the function that it compiled changes.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from crokicam.physics.constants import Constants

# Where a piece is.
SURFACE, DITCH, SUNK = range(3)
# What can happen to it. NOTHING ends a step that was cut short.
NOTHING, STOPPED, HIT_PIECE, HIT_FIXTURE, HIT_CUSHION, SANK, LEFT, HIT_DITCH_WALL, RETURNED = range(9)
# What has happened to it in a shot, as bits.
MOVED, HAS_LEFT, HIT_AFTER_LEAVING, TOUCHED_SHOT_PIECE = 1, 2, 4, 8

# Far more than any shot has. It bounds the work for pieces that are wedged together.
MOST_EVENTS = 5000
# Pieces part at least this fast, or one that pushes another would collide with it infinitely often.
_PARTING_MM_S = 1.0
_TOUCHING_MM = 1e-6
# A slower piece cannot climb back out of the ditch.
_REBOUNDS_ABOVE_MM_S = 600.0
# A curved path is made of straight steps that last no longer than this.
_BENDING_STEP_S = 0.02


@dataclass(slots=True)
class SlidingBody:
    x: float
    y: float
    ux: float  # (ux, uy) is the unit vector that it slides along
    uy: float
    speed: float
    spin: float  # the speed of its rim, anticlockwise
    radius: float
    mass: float
    place: int
    history: int


@dataclass(slots=True)
class Post:
    """A fixture."""

    x: float
    y: float
    radius: float


@dataclass(slots=True)
class Well:
    """A sink."""

    x: float
    y: float
    radius: float
    is_shallow: bool


@dataclass(slots=True)
class Edge:
    half: float
    is_round: bool
    has_cushions: bool
    ditch_width: float


@dataclass(slots=True)
class Launch:
    """How the shot piece sets off."""

    x: float
    y: float
    heading: float  # in radians
    speed: float
    constants: int  # which of a batch's sets of constants it is played with


@dataclass(slots=True)
class Rest:
    """Where a piece ended, and what happened on the way."""

    x: float
    y: float
    place: int
    history: int


def play_batch(
    start: Sequence[SlidingBody],
    launches: Sequence[Launch],
    edge: Edge,
    posts: Sequence[Post],
    wells: Sequence[Well],
    constants: Sequence[Constants],
    bodies: Sequence[SlidingBody],
    rests: Sequence[Rest],
) -> None:
    """Play each launch of the first body of `start` to its end. `bodies` is scratch space, as long as `start`.

    Body b of launch n is written to `rests[n * len(start) + b]`.
    """
    count = len(start)
    for number in range(len(launches)):
        launch = launches[number]
        for index in range(count):
            body, before = bodies[index], start[index]
            body.x, body.y, body.radius, body.mass = before.x, before.y, before.radius, before.mass
            body.speed, body.spin, body.place, body.history = 0.0, 0.0, before.place, 0
        shot = bodies[0]
        shot.x, shot.y, shot.speed, shot.history = launch.x, launch.y, launch.speed, MOVED
        shot.ux, shot.uy = math.cos(launch.heading), math.sin(launch.heading)
        for _ in range(MOST_EVENTS):
            if step(bodies, edge, posts, wells, constants[launch.constants], math.inf)[0] == math.inf:
                break
        for index in range(count):
            body, rest = bodies[index], rests[number * count + index]
            rest.x, rest.y, rest.place, rest.history = body.x, body.y, body.place, body.history


def step(
    bodies: Sequence[SlidingBody],
    edge: Edge,
    posts: Sequence[Post],
    wells: Sequence[Well],
    constants: Constants,
    longest_s: float,
) -> tuple[float, int, int, int]:
    """Advance to the next event, or by `longest_s` if that comes first.

    Returns the time taken, which is infinite if all was at rest; what happened; the body's index; and the index of
    the body, fixture or sink that it met, or -1.
    """
    friction = constants.friction_mm_s2
    time, what, first, second = math.inf, NOTHING, -1, -1
    sliding = 0
    for index in range(len(bodies)):
        body = bodies[index]
        if body.speed > 0:
            sliding += 1
            distance, event, other = _next_on_path(body, bodies, edge, posts, wells, constants)
            when = (body.speed - math.sqrt(max(body.speed * body.speed - 2 * friction * distance, 0.0))) / friction
            if when < time:
                time, what, first, second = when, event, index, other
    if sliding == 0:
        return math.inf, NOTHING, -1, -1

    for index in range(len(bodies) if sliding > 1 else 0):
        if bodies[index].speed > 0 and bodies[index].place == SURFACE:
            for other in range(index + 1, len(bodies)):
                if bodies[other].speed > 0 and bodies[other].place == SURFACE:
                    when = _time_to_meet(bodies[index], bodies[other], friction, time)
                    if when < time:
                        time, what, first, second = when, HIT_PIECE, index, other

    is_warped = constants.tilt_x_mm_s2 != 0 or constants.tilt_y_mm_s2 != 0 or constants.dish_per_s2 != 0
    bends = is_warped or constants.curl != 0
    limit = min(longest_s, _BENDING_STEP_S) if bends else longest_s
    if limit < time:
        time, what, first, second = limit, NOTHING, -1, -1
    for index in range(len(bodies)):
        if bodies[index].speed > 0:
            _slide(bodies[index], friction, time)
    if what != NOTHING:
        _resolve(what, first, second, bodies, edge, posts, wells, constants)
    for index in range(len(bodies) if bends else 0):
        if bodies[index].speed > 0 and bodies[index].place == SURFACE:
            _bend(bodies[index], constants, time)
    return time, what, first, second


def _next_on_path(
    body: SlidingBody,
    bodies: Sequence[SlidingBody],
    edge: Edge,
    posts: Sequence[Post],
    wells: Sequence[Well],
    constants: Constants,
) -> tuple[float, int, int]:
    """How far a body slides until it stops or meets something that is still; what happens then; and with which."""
    nearest, what, which = body.speed * body.speed / (2 * constants.friction_mm_s2), STOPPED, -1
    distance, event = _next_at_edge(body, edge)
    if distance < nearest:
        nearest, what = distance, event
    if body.place != SURFACE:
        return nearest, what, which
    for index in range(len(posts)):
        distance = _distance_to_touch(body, posts[index].x, posts[index].y, posts[index].radius)
        if distance < nearest:
            nearest, what, which = distance, HIT_FIXTURE, index
    for index in range(len(bodies)):
        other = bodies[index]
        if other.speed == 0 and other.place == SURFACE:
            distance = _distance_to_touch(body, other.x, other.y, other.radius)
            if distance < nearest:
                nearest, what, which = distance, HIT_PIECE, index
    for index in range(len(wells)):
        distance = _distance_to_sink(body, wells[index], constants)
        if distance < nearest and not _is_full(wells[index], bodies):
            nearest, what, which = distance, SANK, index
    return nearest, what, which


def _next_at_edge(body: SlidingBody, edge: Edge) -> tuple[float, int]:
    """How far a body slides until it meets a cushion, crosses the outline or meets the ditch's wall, and which."""
    if edge.has_cushions:
        return max(_span_inside(body, edge, edge.half - body.radius)[1], 0.0), HIT_CUSHION
    enters, leaves = _span_inside(body, edge, edge.half)
    if body.place == SURFACE:
        return max(leaves, 0.0), LEFT
    if leaves > max(enters, 0.0) + _TOUCHING_MM:
        return max(enters, 0.0), RETURNED
    return max(_span_inside(body, edge, edge.half + edge.ditch_width - body.radius)[1], 0.0), HIT_DITCH_WALL


def _span_inside(body: SlidingBody, edge: Edge, half: float) -> tuple[float, float]:
    """The distances along a body's line at which its centre enters and leaves an outline of this size."""
    if edge.is_round:
        return _span_in_circle(body, 0.0, 0.0, half)
    enters_x, leaves_x = _span_in_band(body.x, body.ux, half)
    enters_y, leaves_y = _span_in_band(body.y, body.uy, half)
    return max(enters_x, enters_y), min(leaves_x, leaves_y)


def _span_in_band(at: float, direction: float, half: float) -> tuple[float, float]:
    """The range of s for which |at + s direction| < half."""
    if direction == 0:
        return -math.inf, math.inf
    middle, reach = -at / direction, half / abs(direction)
    return middle - reach, middle + reach


def _span_in_circle(body: SlidingBody, x: float, y: float, radius: float) -> tuple[float, float]:
    """The distances along a body's line at which its centre enters and leaves a circle: (inf, -inf) if it misses."""
    ahead = (x - body.x) * body.ux + (y - body.y) * body.uy
    aside = (x - body.x) * body.uy - (y - body.y) * body.ux
    if abs(aside) >= radius:
        return math.inf, -math.inf
    half_chord = math.sqrt(radius * radius - aside * aside)
    return ahead - half_chord, ahead + half_chord


def _distance_to_touch(body: SlidingBody, x: float, y: float, radius: float) -> float:
    """How far a body slides before it touches a still circle that it is closing on."""
    enters, leaves = _span_in_circle(body, x, y, radius + body.radius)
    return max(enters, 0.0) if leaves > -enters else math.inf


def _distance_to_sink(body: SlidingBody, well: Well, constants: Constants) -> float:
    """How far a body slides before it is both near enough to a sink and slow enough to fall in."""
    enters, leaves = _span_in_circle(
        body, well.x, well.y, constants.sinks_within_mm if well.is_shallow else well.radius
    )
    distance = max(enters, 0.0)
    if well.is_shallow:
        excess = body.speed * body.speed - constants.sinks_below_mm_s * constants.sinks_below_mm_s
        distance = max(distance, excess / (2 * constants.friction_mm_s2))
    return distance if distance <= leaves else math.inf


def _is_full(well: Well, bodies: Sequence[SlidingBody]) -> bool:
    for index in range(len(bodies) if well.is_shallow else 0):
        body = bodies[index]
        if body.place == SUNK and abs(body.x - well.x) < well.radius and abs(body.y - well.y) < well.radius:
            return True
    return False


def _time_to_meet(one: SlidingBody, other: SlidingBody, friction: float, within_s: float) -> float:
    """When two sliding bodies first touch, or infinity if not within a time in which neither stops.

    Their offset is r(t) = r + w t + A t^2 / 2. For the unit vector n along r(t), |r(t + h)| >= n . r(t + h), which is
    quadratic in h. So they cannot touch before that quadratic's root, and stepping to it converges from below.
    """
    rx, ry = other.x - one.x, other.y - one.y
    wx, wy = other.ux * other.speed - one.ux * one.speed, other.uy * other.speed - one.uy * one.speed
    ax, ay = friction * (one.ux - other.ux), friction * (one.uy - other.uy)
    time = 0.0
    for _ in range(50):
        x, y = rx + (wx + ax * time / 2) * time, ry + (wy + ay * time / 2) * time
        apart = math.sqrt(x * x + y * y)
        if apart == 0:
            break
        gap = apart - one.radius - other.radius
        rate = (x * (wx + ax * time) + y * (wy + ay * time)) / apart
        if gap < _TOUCHING_MM and rate < 0:
            return time
        gap = max(gap, _TOUCHING_MM)
        discriminant = rate * rate - 2 * gap * (x * ax + y * ay) / apart
        if discriminant < 0 or math.sqrt(discriminant) <= rate:
            break
        time += 2 * gap / (math.sqrt(discriminant) - rate)
        if time >= within_s:
            break
    return math.inf


def _slide(body: SlidingBody, friction: float, time: float) -> None:
    speed = max(body.speed - friction * time, 0.0)
    distance = (body.speed + speed) / 2 * time
    body.x += body.ux * distance
    body.y += body.uy * distance
    # A disc stops spinning at the moment that it stops sliding.
    body.spin *= speed / body.speed
    body.speed = speed


def _bend(body: SlidingBody, constants: Constants, time: float) -> None:
    """Add the velocity that the board's slope and the body's curl gave it over a step."""
    leftward = constants.curl * constants.friction_mm_s2 * body.spin / (abs(body.spin) + body.speed)
    pull_x = constants.tilt_x_mm_s2 - constants.dish_per_s2 * body.x - leftward * body.uy
    pull_y = constants.tilt_y_mm_s2 - constants.dish_per_s2 * body.y + leftward * body.ux
    _add_velocity(body, pull_x * time, pull_y * time)


def _resolve(
    what: int,
    first: int,
    second: int,
    bodies: Sequence[SlidingBody],
    edge: Edge,
    posts: Sequence[Post],
    wells: Sequence[Well],
    constants: Constants,
) -> None:
    body = bodies[first]
    if what == STOPPED:
        body.speed, body.spin = 0.0, 0.0
    elif what == HIT_PIECE:
        other = bodies[second]
        _collide(body, other, constants)
        _note_touch(body, second == 0)
        _note_touch(other, first == 0)
    elif what == HIT_FIXTURE:
        nx, ny = _unit(posts[second].x - body.x, posts[second].y - body.y)
        _bounce(body, nx, ny, constants.fixture_restitution, constants.grip)
    elif what == HIT_CUSHION:
        nx, ny = _outward(body, edge)
        _bounce(body, nx, ny, constants.cushion_restitution, constants.grip)
    elif what == SANK:
        body.x, body.y = wells[second].x, wells[second].y
        body.speed, body.spin, body.place = 0.0, 0.0, SUNK
    elif what == LEFT:
        body.place = DITCH
        body.history |= HAS_LEFT
    elif what == RETURNED:
        body.place = SURFACE
    elif body.speed > _REBOUNDS_ABOVE_MM_S and constants.ditch_rebound > 0:
        nx, ny = _outward(body, edge)
        _bounce(body, nx, ny, 1.0, 0.0)
        body.speed *= constants.ditch_rebound
    else:
        body.speed, body.spin = 0.0, 0.0


def _note_touch(body: SlidingBody, is_by_shot_piece: bool) -> None:
    body.history |= MOVED
    if body.history & HAS_LEFT:
        body.history |= HIT_AFTER_LEAVING
    if is_by_shot_piece:
        body.history |= TOUCHED_SHOT_PIECE


def _outward(body: SlidingBody, edge: Edge) -> tuple[float, float]:
    """The outward normal of the wall that a body has run into."""
    if edge.is_round:
        return _unit(body.x, body.y)
    sign_x, sign_y = math.copysign(1.0, body.ux), math.copysign(1.0, body.uy)
    if body.uy == 0 or (body.ux != 0 and body.x * sign_x > body.y * sign_y):
        return sign_x, 0.0
    return 0.0, sign_y


def _collide(one: SlidingBody, other: SlidingBody, constants: Constants) -> None:
    nx, ny = _unit(other.x - one.x, other.y - one.y)
    wx, wy = one.ux * one.speed - other.ux * other.speed, one.uy * one.speed - other.uy * other.speed
    closing, slip = wx * nx + wy * ny, wy * nx - wx * ny + one.spin + other.spin
    normal, tangential = _velocity_changes(closing, slip, constants.piece_restitution, constants.grip)
    share = other.mass / (one.mass + other.mass)
    _push(one, nx, ny, normal * share, tangential * share)
    _push(other, -nx, -ny, normal * (1 - share), tangential * (1 - share))


def _bounce(body: SlidingBody, nx: float, ny: float, restitution: float, grip: float) -> None:
    """Bounce a body off something fixed that touches it in the direction (nx, ny)."""
    closing = (body.ux * nx + body.uy * ny) * body.speed
    slip = (body.uy * nx - body.ux * ny) * body.speed + body.spin
    normal, tangential = _velocity_changes(closing, slip, restitution, grip)
    _push(body, nx, ny, normal, tangential)


def _velocity_changes(closing: float, slip: float, restitution: float, grip: float) -> tuple[float, float]:
    """How much a collision changes the relative velocity of the centres, along and across the line between them.

    Along, by (1 + e) times the closing speed. Across, by Coulomb friction, but no more than stops the rims slipping:
    with I = m r^2 / 2 the slip changes three times as much as the centres' velocity.
    """
    normal = closing + max(restitution * closing, _PARTING_MM_S)
    return normal, math.copysign(min(grip * normal, abs(slip) / 3), slip)


def _push(body: SlidingBody, nx: float, ny: float, normal: float, tangential: float) -> None:
    """Push a body's rim at the direction (nx, ny): inward by `normal`, and clockwise by `tangential`."""
    _add_velocity(body, tangential * ny - normal * nx, -tangential * nx - normal * ny)
    body.spin -= 2 * tangential


def _add_velocity(body: SlidingBody, dx: float, dy: float) -> None:
    vx, vy = body.ux * body.speed + dx, body.uy * body.speed + dy
    body.speed = math.sqrt(vx * vx + vy * vy)
    if body.speed > 0:
        body.ux, body.uy = vx / body.speed, vy / body.speed


def _unit(x: float, y: float) -> tuple[float, float]:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length > 0 else (1.0, 0.0)
