"""One shot, simulated in plain Python, with its events and paths."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from crokicam.physics import core
from crokicam.physics.constants import Constants
from rules.layout import Layout, Point


class Whereabouts(IntEnum):
    SURFACE = core.SURFACE
    DITCH = core.DITCH
    SUNK = core.SUNK


class Happening(IntEnum):
    STOPPED = core.STOPPED
    HIT_PIECE = core.HIT_PIECE
    HIT_FIXTURE = core.HIT_FIXTURE
    HIT_CUSHION = core.HIT_CUSHION
    SANK = core.SANK
    LEFT = core.LEFT  # its centre crossed the outline, into the ditch
    HIT_DITCH_WALL = core.HIT_DITCH_WALL
    RETURNED = core.RETURNED  # from the ditch to the surface


@dataclass(frozen=True)
class Slider:
    """A piece at one moment."""

    mm: Point
    velocity_mm_s: Point = (0.0, 0.0)
    kind: str = ""  # as `Layout.piece` takes it
    spin_mm_s: float = 0.0  # the speed of its rim, anticlockwise
    place: Whereabouts = Whereabouts.SURFACE


@dataclass(frozen=True)
class MotionEvent:
    time_s: float
    what: Happening
    piece: int  # its index among those simulated
    other: int | None  # the index of the piece, or of the layout's fixture or sink, that it met
    mm: Point  # of the piece's centre


@dataclass(frozen=True)
class Motion:
    events: tuple[MotionEvent, ...]
    times_s: tuple[float, ...]  # 0, and the end of each step
    moments: tuple[tuple[Slider, ...], ...]  # the pieces at those times
    friction_mm_s2: float

    @property
    def end(self) -> tuple[Slider, ...]:
        return self.moments[-1]

    def mm_at(self, piece: int, time_s: float) -> Point:
        """Where a piece is at any time, counted from the start."""
        number = max(bisect_right(self.times_s, time_s) - 1, 0)
        slider = self.moments[number][piece]
        (x, y), (vx, vy) = slider.mm, slider.velocity_mm_s
        speed = math.hypot(vx, vy)
        if not speed:
            return x, y
        elapsed_s = min(max(time_s - self.times_s[number], 0), speed / self.friction_mm_s2)
        share = elapsed_s * (1 - self.friction_mm_s2 * elapsed_s / (2 * speed))
        return x + vx * share, y + vy * share


def simulate(
    layout: Layout, pieces: Sequence[Slider], constants: Constants | None = None, until_s: float = math.inf
) -> Motion:
    """Slide the pieces until all are at rest, or for `until_s`. The end of one call may start the next."""
    constants = constants or Constants()
    edge, posts, wells = scenery_of(layout)
    bodies = [body_of(piece, layout) for piece in pieces]
    events, times_s, moments = [], [0.0], [tuple(pieces)]
    for _ in range(core.MOST_EVENTS):
        was_sliding = [body.speed > 0 for body in bodies]
        if times_s[-1] >= until_s or not any(was_sliding):
            break
        step_s, what, piece, other = core.step(bodies, edge, posts, wells, constants, until_s - times_s[-1])
        times_s.append(times_s[-1] + step_s)
        moments.append(
            tuple(
                _slider_of(body, before.kind) if slid or body.speed else before
                for body, before, slid in zip(bodies, moments[-1], was_sliding, strict=True)
            )
        )
        if what != core.NOTHING:
            mm = moments[-1][piece].mm
            events.append(MotionEvent(times_s[-1], Happening(what), piece, None if other < 0 else other, mm))
    return Motion(tuple(events), tuple(times_s), tuple(moments), constants.friction_mm_s2)


def scenery_of(layout: Layout) -> tuple[core.Edge, list[core.Post], list[core.Well]]:
    """A board's fixed parts, as the core takes them."""
    ditch_mm = layout.ditch.width_mm if layout.ditch else 0.0
    return (
        core.Edge(layout.outline.half_mm, layout.outline.is_round, layout.has_cushions, ditch_mm),
        [core.Post(*fixture.mm, fixture.radius_mm) for fixture in layout.fixtures],
        [core.Well(*sink.mm, sink.radius_mm, sink.is_shallow) for sink in layout.sinks],
    )


def body_of(piece: Slider, layout: Layout) -> core.SlidingBody:
    kind, (x, y), (vx, vy) = layout.piece(piece.kind), piece.mm, piece.velocity_mm_s
    speed = math.hypot(vx, vy)
    ux, uy = (vx / speed, vy / speed) if speed else (1.0, 0.0)
    return core.SlidingBody(x, y, ux, uy, speed, piece.spin_mm_s, kind.radius_mm, kind.mass_g, int(piece.place), 0)


def _slider_of(body: core.SlidingBody, kind: str) -> Slider:
    velocity = (body.ux * body.speed, body.uy * body.speed) if body.speed else (0.0, 0.0)
    return Slider((body.x, body.y), velocity, kind, body.spin, Whereabouts(body.place))
