"""How a board plays, as opposed to its shape."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """The defaults are a flat, waxed board. A restitution is the share of the closing speed that is given back."""

    friction_mm_s2: float = 750.0  # a sliding piece slows at this rate
    piece_restitution: float = 0.88
    fixture_restitution: float = 0.75
    cushion_restitution: float = 0.72
    # A shallow sink takes a piece whose centre comes this near its own this slowly. A deep one takes any piece whose
    # centre is over it.
    sinks_within_mm: float = 9.0
    sinks_below_mm_s: float = 480.0
    ditch_rebound: float = 0.0  # the share of a fast piece's speed that the ditch's far wall gives back

    grip: float = 0.0  # the coefficient of friction in a collision, which throws pieces aside and spins them
    curl: float = 0.0  # the sideways pull on a piece that spins much faster than it slides, as a share of friction
    # A warped board pulls a sliding piece at (x, y) by tilt - dish * (x, y). The pull must be less than friction.
    tilt_x_mm_s2: float = 0.0
    tilt_y_mm_s2: float = 0.0
    dish_per_s2: float = 0.0
