"""Watching overhead views for the start and the end of each shot."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.change import SQUARE, Reference, difference, marked
from vision.motion.field import Overhead
from vision.motion.flicks import Flick, Glimpse, find_flick
from vision.motion.shapes import Hands, Shape, centred, shapes_in

# What has not changed for this long is part of the backdrop, be it a piece or an aiming hand.
BACKDROP_S = 0.2
# Nothing moves again after this long a stillness, but for a piece that has run off: that may take the second.
# The wait runs on to a whole frame, and with a tenth of a second's work the ruling is still due within half a second.
REST_S, RETURN_S = 0.22, 0.33
# A fast piece is last seen within this of the edge that it runs over.
EDGE_MM = 120.0
# No piece slides for so long; whatever still moves is something else.
LONGEST_PLAY_S = 6.0
# A flick is recognised within this of its start.
MEMORY_S = 0.8
# Fingers, and a piece held in them, lie within twice this of the rest of the hand.
JOINING_PX = 3
# Changed pixels that show that a shape is moving: a sliver of a piece's rim.
MOVING_PX = 4
# Anything thinner than this share of a radius is the flicker of a printed line.
THINNEST_SHARE = 0.45
# An arm covers up to a quarter of the board's lines; a jolt changes most of them.
JOLTED_SHARE = 0.4


@dataclass(frozen=True)
class Play:
    """Everything seen from just before a flick until all was at rest."""

    overhead: Overhead
    flick: Flick
    rest_s: float
    before: Glimpse
    glimpses: tuple[Glimpse, ...]  # after `before`, and on past `rest_s`


class Watcher:
    """Takes the views in order. A frame in which nothing changed may be reported by `wait` instead."""

    def __init__(self, overhead: Overhead, time_s: float, view: Image) -> None:
        self.flick: Flick | None = None  # while a shot is in play
        self.stirred_s = time_s  # when anything last moved on the surface
        self.changed_lines_share = 0.0
        self._ran_s = time_s  # when a piece last moved
        self._ran_off_s = time_s  # when one may last have left the surface
        self._glimpses: deque[Glimpse] = deque()
        self.reframe(overhead, time_s, view)

    @property
    def latest(self) -> Glimpse:
        return self._glimpses[-1]

    @property
    def is_jolted(self) -> bool:
        """The whole board seems to have moved, and the last view was not taken in."""
        return self.changed_lines_share > JOLTED_SHARE

    def reframe(self, overhead: Overhead, time_s: float, view: Image) -> None:
        """Go on under a new calibration. A shot in play stays in play."""
        self.overhead = overhead
        self.changed_lines_share = 0.0
        self._backdrop = Reference(overhead, view)
        self._changed_s = np.full(view.shape[:2], -np.inf, np.float32)  # counted from `_epoch_s`, to stay exact
        self._epoch_s = self._absorbed_s = time_s
        self._glimpses.append(Glimpse(time_s, view, (), Hands(overhead, ())))

    def see(self, time_s: float, view: Image) -> Play | None:
        """Returns the play that has just come to rest, if one has."""
        moving = marked(self.overhead, difference(view, self.latest.view))
        if cv2.countNonZero(moving) < MOVING_PX:
            return self.wait(time_s)  # which also passes over the repeated frames of a converted video
        self._absorb(time_s)
        differences = self._backdrop.difference(view)
        changes = marked(self.overhead, differences)
        self._changed_s[cv2.dilate(moving, SQUARE) > 0] = time_s - self._epoch_s
        self.changed_lines_share = cv2.mean(changes, self._backdrop.lines)[0] / 255
        if self.is_jolted:
            self.stirred_s = time_s
            return None
        shapes = shapes_in(self.overhead, changes, JOINING_PX)
        movers = tuple(centred(self.overhead, shape, differences) for shape in shapes if self._is_mover(shape, moving))
        if self.flick and any(self._may_have_run_off(mover, shapes) for mover in self.latest.movers):
            self._ran_off_s = self.latest.time_s
        self._glimpses.append(Glimpse(time_s, view, movers, Hands.among(self.overhead, shapes)))
        if cv2.countNonZero(cv2.bitwise_and(moving, self.overhead.surface)) >= MOVING_PX:
            self.stirred_s = time_s
        if movers and not self.flick:
            self.flick = find_flick(self.overhead.field, list(self._glimpses))
        if movers:
            self._ran_s = time_s
        while not self.flick and time_s - self._glimpses[1].time_s > MEMORY_S:
            self._glimpses.popleft()
        return self.wait(time_s)

    def wait(self, time_s: float) -> Play | None:
        """Let time pass with no change."""
        is_at_rest = time_s - self._ran_s >= REST_S and time_s - self._ran_off_s >= RETURN_S
        if self.flick and (is_at_rest or time_s - self.flick.time_s > LONGEST_PLAY_S):
            return self.close()
        return None

    def stirred_map_s(self) -> Array:
        """When each pixel of the view last changed."""
        return np.asarray(self._changed_s.astype(float) + self._epoch_s)

    def close(self) -> Play | None:
        """End the play that is open, at rest or not."""
        if not (flick := self.flick):
            return None
        glimpses = list(self._glimpses)
        flick = replace(flick, time_s=max(flick.time_s, glimpses[0].time_s))
        first = max((index for index, glimpse in enumerate(glimpses) if glimpse.time_s < flick.time_s), default=0)
        self.flick, self._glimpses = None, deque([self.latest])
        return Play(self.overhead, flick, self._ran_s, glimpses[first], tuple(glimpses[first + 1 :]))

    def _absorb(self, time_s: float) -> None:
        if time_s - self._absorbed_s >= BACKDROP_S / 2:
            still = (self._changed_s <= time_s - self._epoch_s - BACKDROP_S).astype(np.uint8)
            self._backdrop = Reference(self.overhead, cv2.copyTo(self.latest.view, still, self._backdrop.view.copy()))
            self._changed_s -= time_s - self._epoch_s
            self._epoch_s = self._absorbed_s = time_s

    def _may_have_run_off(self, mover: Shape, shapes: list[Shape]) -> bool:
        field = self.overhead.field
        stays = (math.dist(shape.mm, mover.mm) < field.radius_mm and field.depth_mm(shape.mm) > 0 for shape in shapes)
        return bool(field.depth_mm(mover.mm) < EDGE_MM) and not any(stays)

    def _is_mover(self, shape: Shape, moving: Image) -> bool:
        field = self.overhead.field
        if shape.is_hand or shape.width_mm < THINNEST_SHARE * field.radius_mm or field.depth_mm(shape.mm) < 0:
            return False
        left, top, width, height = cv2.boundingRect(shape.outline_px)
        return cv2.countNonZero(moving[top : top + height, left : left + width]) >= MOVING_PX
