"""Moves the bodies of a scripted table with the product's simulator, a frame at a time."""

import cmath
import math
from dataclasses import replace

from crokicam.physics import Happening, Whereabouts, simulate

PLACES = {"surface": Whereabouts.SURFACE, "ditch": Whereabouts.DITCH, "hole": Whereabouts.SUNK}
_NAMES = {place: name for name, place in PLACES.items()}


def advance(layout, constants, bodies, seconds):
    """Slide the bodies on, and note on each what happens to it. Returns those that sank, in order.

    A body has `slider()` and `move_to(slider)`, and `place`, `touched`, `has_left` and `caused_damage`.
    """
    motion = simulate(layout, [body.slider() for body in bodies], constants, seconds)
    for body, before, after in zip(bodies, motion.moments[0], motion.end, strict=True):
        if after != before:
            body.move_to(after)
            body.place = _NAMES[after.place]
    for event in motion.events:
        if event.what is Happening.LEFT:
            bodies[event.piece].has_left = True
        elif event.what is Happening.HIT_PIECE:
            one, other = bodies[event.piece], bodies[event.other]
            for body, touched in (one, other), (other, one):
                body.touched.append(touched)
                body.caused_damage |= body.has_left
    return [bodies[event.piece] for event in motion.events if event.what is Happening.SANK]


def another_board(constants, uniform):
    """Constants for a board that is faster or slower, livelier or deader, warped, and on which spin tells.

    A benchmark plays on such boards, so that the product is never judged in its own physics alone.
    """
    tilt = cmath.rect(uniform(0, 25), uniform(0, math.tau))
    return replace(
        constants,
        friction_mm_s2=uniform(550, 1150),
        piece_restitution=uniform(0.78, 0.94),
        fixture_restitution=uniform(0.55, 0.85),
        cushion_restitution=uniform(0.6, 0.8),
        sinks_within_mm=uniform(7, 11),
        sinks_below_mm_s=uniform(330, 520),
        grip=uniform(0.03, 0.15),
        curl=uniform(0, 0.15),
        tilt_x_mm_s2=tilt.real,
        tilt_y_mm_s2=tilt.imag,
        dish_per_s2=uniform(-0.08, 0.08),
    )
