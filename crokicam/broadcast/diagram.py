"""The board from above, as the overlay's diagram shows it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

from PIL import Image

from calibration.camera import Camera
from crokicam.broadcast.canvas import Canvas, Point, ink_on
from crokicam.broadcast.timeline import Cue
from crokicam.match.scoreboard import Shape

# As in base.css.
PAINTS = {
    "rail": "#5a3520",
    "sunk": "#20130b",
    "surface": "#e9c893",
    "inlay": "#f1d7a9",
    "line": "#6b4222",
    "red-print": "#c0664a",
}
OUTLINE, TRAIL = "#2b190c", "#644e35"
LINE_MM, DOT_MM, DOT_SPACING_MM, VALUE_MM, CORNER_SHARE = 2.5, 2.5, 12.0, 22.0, 0.075


def turn_like(camera: Camera | None, shapes: Sequence[Shape]) -> complex:
    """Return the rotation that lays the diagram as the board lies in the picture. A square only takes quarter turns."""
    if camera is None:
        return 1
    across, down = camera.to_px((100, 0)) - camera.to_px((-100, 0))
    angle = math.atan2(-down, across)
    return cmath.rect(1, round(angle / (math.pi / 2)) * math.pi / 2 if shapes[0].kind == "square" else angle)


def draw_diagram(cue: Cue, shapes: Sequence[Shape], turn: complex, side: float, em_px: float) -> Image.Image:
    canvas, scale = Canvas(side, side, em_px), side / 2 / shapes[0].size_mm

    def place(mm: Sequence[float]) -> Point:
        turned = complex(*mm) * turn * scale
        return side / 2 + turned.real, side / 2 - turned.imag

    for shape in shapes:
        paint, size, points = PAINTS[shape.paint], shape.size_mm * scale, [place(mm) for mm in shape.points_mm]
        if shape.kind == "square":
            canvas.box(side / 2 - size, side / 2 - size, 2 * size, 2 * size, paint, CORNER_SHARE * size)
        elif shape.kind == "line":
            canvas.line(points, paint, LINE_MM * scale)
        elif shape.kind == "ring":
            canvas.circle(points[0], size, None, paint, LINE_MM * scale)
        else:
            canvas.circle(points[0], size, paint)
    for trail in cue.shot.trails if cue.shot else ():
        for dot in _dots([complex(*point[1:]) for point in trail.points]):
            canvas.circle(place((dot.real, dot.imag)), DOT_MM * scale, TRAIL)
    for piece in cue.pieces:
        canvas.disc(place(piece.mm), piece.radius_mm * scale, piece.look, OUTLINE)
        canvas.text(place(piece.mm), piece.text, VALUE_MM * scale, ink_on(piece.look), align=0.5)
    return canvas.finished()


def _dots(path: Sequence[complex]) -> list[complex]:
    """Return evenly spaced points along a path."""
    dots = [path[0]]
    for point in path:
        while abs(point - dots[-1]) >= DOT_SPACING_MM:
            dots.append(dots[-1] + DOT_SPACING_MM * (point - dots[-1]) / abs(point - dots[-1]))
    return dots
