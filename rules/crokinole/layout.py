"""The crokinole board."""

from __future__ import annotations

import math

from rules.crokinole.value import DISC_RADIUS_MM, Rings
from rules.layout import Circle, Ditch, LaunchLine, Layout, Outline, PieceKind, Sink

SURFACE_MM, DITCH_MM = 330.2, 51.0
HOLE_MM, PEG_MM = 17.45, 4.5  # radii
DISC_MASS_G = 5.5
_RINGS = Rings()


def layout(
    rings_mm: tuple[float, float, float] = _RINGS.radii_mm,
    line_widths_mm: tuple[float, float, float] = _RINGS.widths_mm,
    surface_mm: float = SURFACE_MM,
    *,
    disc_mm: float | None = None,
    peg_mm: float = PEG_MM,
    quadrant_degrees: float = 0.0,
) -> Layout:
    """Describe a board of these measured radii. The hole, and the discs unless given, scale with the outer line.

    `quadrant_degrees` is the direction of the middle of any quadrant. A `peg_mm` of 0 leaves the pegs out, as for a
    board on which their places are not known.
    """
    inner_mm, _, outer_mm = rings_mm
    scale = outer_mm / _RINGS.radii_mm[2]
    peg_angles = [math.radians(quadrant_degrees + 22.5 + 45 * number) for number in range(8 if peg_mm else 0)]
    seats = [quadrant_degrees + 90.0 * number for number in range(4)]
    return Layout(
        outline=Outline(surface_mm, is_round=True),
        ditch=Ditch(DITCH_MM),
        sinks=(Sink((0.0, 0.0), HOLE_MM * scale, is_shallow=True),),
        fixtures=tuple(Circle((inner_mm * math.cos(a), inner_mm * math.sin(a)), peg_mm) for a in peg_angles),
        launch_lines=tuple(LaunchLine(seat, outer_mm, outer_mm * math.pi / 4, is_arc=True) for seat in seats),
        pieces=(PieceKind("disc", disc_mm or DISC_RADIUS_MM * scale, DISC_MASS_G, is_shot=True),),
        rings_mm=rings_mm,
        line_widths_mm=line_widths_mm,
    )


def rings_of(board: Layout) -> Rings:
    """Return a board's lines, as `disc_value` takes them."""
    inner, middle, outer = board.rings_mm
    inner_width, middle_width, outer_width = board.line_widths_mm
    return Rings((inner, middle, outer), (inner_width, middle_width, outer_width))


REGULATION = layout()
