"""Drawing in ems, the unit of the overlay's style sheet, so that one layout serves any size of picture."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFilter

from crokicam.broadcast.fonts import font_at, runs_of
from crokicam.match.scoreboard import Look

Colour = str | tuple[int, int, int] | tuple[int, int, int, int]
Point = tuple[float, float]

# As in base.css.
PAGE, TEXT, QUIET, GOLD = "#0e1517", "#f5f1e8", "#a5b4b9", "#ffc24b"
# Pillow does not smooth the edges of shapes, so they are drawn with at least this many pixels to an em, and shrunk.
DRAWN_EM_PX = 72
MEASURING_PX = 100
# From the middle of a line of Outfit down to its baseline.
BASELINE_EM = 0.37
SHADOW_EM = 0.9
# Black and white type contrast equally with a colour about this bright, of 255.
LIGHT_ENOUGH_FOR_BLACK = 145

# Strokes on a 24 by 24 grid, after the pages' icons. Those that end where they start are filled.
_ICONS: dict[str, list[list[Point]]] = {
    "play": [[(7, 4.5), (7, 19.5), (19, 12), (7, 4.5)]],
    "hammer": [[(4, 20), (13.5, 10.5)], [(10, 7), (14, 3), (21, 10), (17, 14), (10, 7)]],
    "crown": [[(4, 18), (3, 7), (8.5, 11), (12, 5), (15.5, 11), (21, 7), (20, 18), (4, 18)]],
    "cup": [
        [(7, 4), (17, 4), (17, 10), (15.5, 13.5), (12, 15), (8.5, 13.5), (7, 10), (7, 4)],
        [(7, 6), (4, 6), (4.8, 9.8), (7.5, 11.5)],
        [(17, 6), (20, 6), (19.2, 9.8), (16.5, 11.5)],
        [(12, 15), (12, 20)],
        [(8, 20), (16, 20)],
    ],
}


def text_width(text: str, size: float, weight: int = 600) -> float:
    lengths_px = (font_at(run.font, MEASURING_PX, weight).getlength(run.text) for run in runs_of(text))
    return sum(lengths_px) * size / MEASURING_PX


def fitted_size(text: str, width: float, size: float, weight: int = 600) -> float:
    """Returns `size`, or the smaller one at which the text is no wider than `width`."""
    needed = text_width(text, size, weight)
    return size * width / needed if needed > width else size


def wrapped(text: str, width: float, size: float, weight: int = 600) -> list[str]:
    """Breaks the text at spaces. A word that is wider than `width` has a line to itself."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, weight) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def ink_on(look: Look) -> str:
    """Choose dark or white type, whichever reads better on a piece."""
    red, green, blue = look.rgb
    return "#17110a" if 0.299 * red + 0.587 * green + 0.114 * blue > LIGHT_ENOUGH_FOR_BLACK else "#ffffff"


class Canvas:
    """A transparent picture. Places and sizes are in ems, from its top left corner."""

    def __init__(self, width: float, height: float, em_px: float) -> None:
        self.width, self.height, self._em_px = width, height, em_px
        self._oversampling = max(2, math.ceil(DRAWN_EM_PX / em_px))
        self._scale = em_px * self._oversampling
        size_px = (round(width * em_px) * self._oversampling, round(height * em_px) * self._oversampling)
        self._image = Image.new("RGBA", size_px)
        self._pen = ImageDraw.Draw(self._image)

    def box(self, left: float, top: float, width: float, height: float, fill: Colour, corner: float = 0) -> None:
        corners = [self._scale * value for value in (left, top, left + width, top + height)]
        self._pen.rounded_rectangle(corners, corner * self._scale, fill)

    def circle(
        self, centre: Point, radius: float, fill: Colour | None, edge: Colour | None = None, edge_width: float = 0
    ) -> None:
        """Draw a circle whose edge straddles the radius, as in SVG."""
        self._pen.circle(self._px(centre), (radius + edge_width / 2) * self._scale, fill, edge, self._width(edge_width))

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        self._pen.line([self._px(point) for point in points], colour, self._width(width), "curve")
        for end in points[0], points[-1]:
            self.circle(end, width / 2, colour)

    def text(self, at: Point, text: str, size: float, colour: Colour, weight: int = 600, align: float = 0) -> float:
        """Draw one line with its middle at the height of `at`, and return its width. `align` 1 is to the right."""
        width = text_width(text, size, weight)
        x, y = self._px((at[0] - align * width, at[1] + BASELINE_EM * size))
        for run in runs_of(text):
            font = font_at(run.font, max(1, round(size * self._scale)), weight)
            self._pen.text((x, y), run.text, colour, font, "ls")
            x += font.getlength(run.text)
        return width

    def icon(self, name: str, left: float, middle: float, size: float, colour: Colour) -> None:
        for stroke in _ICONS[name]:
            points = [(left + x * size / 24, middle + (y - 12) * size / 24) for x, y in stroke]
            if stroke[0] == stroke[-1]:
                self._pen.polygon([self._px(point) for point in points], colour)
            self.line(points, colour, size / 12)

    def disc(self, centre: Point, radius: float, look: Look, edge: Colour) -> None:
        self.circle(centre, radius, look.rgb, edge, radius * 0.12)
        if look.notched:
            x, y = self._px(centre)
            reach = radius * 0.95 * self._scale
            for degrees in range(0, 360, 45):
                bounds = (x - reach, y - reach, x + reach, y + reach)
                self._pen.arc(bounds, degrees, degrees + 18, ink_on(look), self._width(radius * 0.185))

    def picture(self, picture: Image.Image, left: float, top: float, width: float, height: float) -> None:
        size_px = self._width(width), self._width(height)
        place = round(left * self._scale), round(top * self._scale)
        self._image.alpha_composite(picture.resize(size_px, Image.Resampling.LANCZOS), place)

    def finished(self, corner: float = 0) -> Image.Image:
        """Return the picture at its true size, with rounded corners and a shadow that adds SHADOW_EM on every side."""
        outline = Image.new("L", self._image.size)
        right, bottom = (side - 1 for side in outline.size)
        ImageDraw.Draw(outline).rounded_rectangle((0, 0, right, bottom), corner * self._scale, 255)
        face = Image.composite(self._image, Image.new("RGBA", outline.size), outline).reduce(self._oversampling)
        margin_px = round(SHADOW_EM * self._em_px)
        shade = Image.new("L", (face.width + 2 * margin_px, face.height + 2 * margin_px))
        shade.paste(102, (margin_px, margin_px + round(0.15 * self._em_px)), face.getchannel("A"))
        whole = Image.new("RGBA", shade.size)
        whole.putalpha(shade.filter(ImageFilter.GaussianBlur(0.33 * self._em_px)))
        whole.alpha_composite(face, (margin_px, margin_px))
        return whole

    def _px(self, point: Point) -> Point:
        return point[0] * self._scale, point[1] * self._scale

    def _width(self, width: float) -> int:
        return max(1, round(width * self._scale))
