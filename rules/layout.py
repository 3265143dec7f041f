"""A board as plain data, in millimetres from its centre. Angles are degrees anticlockwise from the x axis.

Each game builds its own in `rules/NAME/layout.py`, at regulation or measured sizes. Shared code asks this
description, and never which game it is.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Outline:
    """The playing surface: a circle, or a square whose sides lie along the axes."""

    half_mm: float  # the radius, or half the side
    is_round: bool

    def depth_mm(self, mm: Point) -> float:
        """Return how far a point is inside the edge; negative outside."""
        return self.half_mm - (math.hypot(*mm) if self.is_round else max(abs(mm[0]), abs(mm[1])))


@dataclass(frozen=True)
class Ditch:
    """A trough round the surface. A piece that reaches it is off the board, though its far wall may send it back."""

    width_mm: float


@dataclass(frozen=True)
class Circle:
    mm: Point
    radius_mm: float

    def gap_mm(self, mm: Point) -> float:
        """Return how far a point is from the rim; negative inside."""
        return math.dist(mm, self.mm) - self.radius_mm


@dataclass(frozen=True)
class Sink(Circle):
    """A hole or a pocket."""

    is_shallow: bool = False  # it holds one piece, which stays in view, and a fast piece skims over it


@dataclass(frozen=True)
class LaunchLine:
    """Where the centre of a piece lies when it is shot from one seat."""

    seat_degrees: float
    distance_mm: float  # from the board's centre to the middle of the line
    half_length_mm: float
    is_arc: bool  # it curves round the board's centre; otherwise it is straight

    def point(self, along_mm: float) -> Point:
        """Return the point this far from the line's middle, towards the shooter's right."""
        seat = math.radians(self.seat_degrees)
        if self.is_arc:
            angle = seat + along_mm / self.distance_mm
            return self.distance_mm * math.cos(angle), self.distance_mm * math.sin(angle)
        cos, sin = math.cos(seat), math.sin(seat)
        return self.distance_mm * cos - along_mm * sin, self.distance_mm * sin + along_mm * cos

    def along_mm(self, mm: Point) -> float:
        """Return how far along the line its nearest point to `mm` is."""
        seat = math.radians(self.seat_degrees)
        outward = mm[0] * math.cos(seat) + mm[1] * math.sin(seat)
        sideways = mm[1] * math.cos(seat) - mm[0] * math.sin(seat)
        along = self.distance_mm * math.atan2(sideways, outward) if self.is_arc else sideways
        return max(-self.half_length_mm, min(along, self.half_length_mm))

    def gap_mm(self, mm: Point) -> float:
        return math.dist(mm, self.point(self.along_mm(mm)))


@dataclass(frozen=True)
class PieceKind:
    name: str
    radius_mm: float
    mass_g: float
    is_shot: bool  # players flick this kind


@dataclass(frozen=True)
class Layout:
    outline: Outline
    ditch: Ditch | None  # None where cushions run along the outline
    sinks: tuple[Sink, ...]
    fixtures: tuple[Circle, ...]  # fixed things that pieces bounce off
    launch_lines: tuple[LaunchLine, ...]  # alike and evenly spaced, anticlockwise from the x axis
    pieces: tuple[PieceKind, ...]  # the commonest first
    rings_mm: tuple[float, ...] = ()  # the printed circles that score, innermost first, each to its line's middle
    line_widths_mm: tuple[float, ...] = ()  # of those circles

    @property
    def has_cushions(self) -> bool:
        return self.ditch is None

    @property
    def radius_mm(self) -> float:
        """The radius of the commonest piece."""
        return self.pieces[0].radius_mm

    @property
    def shot_piece(self) -> PieceKind:
        return next(kind for kind in self.pieces if kind.is_shot)

    @property
    def shot_radius_mm(self) -> float:
        return self.shot_piece.radius_mm

    def piece(self, name: str) -> PieceKind:
        """Return the kind of piece with this name. Any other name, such as a side's, stands for the commonest kind."""
        return next((kind for kind in self.pieces if kind.name == name), self.pieces[0])

    def depth_mm(self, mm: Point) -> float:
        """Return how far a point is inside the edge of the surface; negative outside."""
        return self.outline.depth_mm(mm)

    def launch_gap_mm(self, mm: Point) -> float:
        """Return how far a point is from the nearest place that a shot may be played from."""
        lines = self.launch_lines
        seats_round = (math.degrees(math.atan2(mm[1], mm[0])) - lines[0].seat_degrees) * len(lines) / 360
        return lines[round(seats_round) % len(lines)].gap_mm(mm)

    def sink_gap_mm(self, mm: Point) -> float:
        """Return how far a point is from the rim of the nearest sink; negative over it."""
        return min(sink.gap_mm(mm) for sink in self.sinks)
