"""A square of board as a camera sees it once perspective is undone, and the means to paint on it.

Ground millimetres run from the tile's centre along its axes. The camera stands off to the left, so a point at height z
appears `lean * z` to the right of its foot. The tile is squeezed along x as `vision.patches` squeezes a picture.
Board millimetres run from the board's centre. Pictures are planes of linear blue, green and red.
"""

from __future__ import annotations

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from calibration.arrays import Array
from training.palette import one_of
from vision.patches import squeeze_for

MM_PER_PX = 0.8
SIZE_PX = 224
SIZE_MM = SIZE_PX * MM_PER_PX
CENTRE_PX = (SIZE_PX - 1) / 2
STEPS_MM = (np.arange(SIZE_PX, dtype=np.float32) - CENTRE_PX) * MM_PER_PX
# What a `Pen` draws in: the lines' ink, two more colours, or bare board.
INK, ACCENT, SECOND, BARE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
Ink = tuple[int, int, int]

_NOISE = np.random.default_rng(0).standard_normal((1024, 1024), np.float32)


def unit(angle: float) -> complex:
    return complex(math.cos(angle), math.sin(angle))


def heading(rng: Generator) -> complex:
    return unit(rng.uniform(0, 2 * math.pi))


def step(inside_mm: Array, soft_mm: float = MM_PER_PX) -> Array:
    """Coverage from a signed distance."""
    return np.asarray(np.clip(inside_mm / float(soft_mm) + 0.5, 0, 1))


def lay(picture: Array, coverage: Array, tint: Array) -> None:
    picture += coverage * (tint - picture)


def blur(layer: Array, sigma_mm: float) -> Array:
    return np.asarray(cv2.GaussianBlur(layer, (0, 0), max(sigma_mm / MM_PER_PX, 0.1)))


def speckle(rng: Generator, rows: int = SIZE_PX, columns: int = SIZE_PX) -> Array:
    """White noise of unit spread."""
    top, left = rng.integers(0, len(_NOISE) - max(rows, columns), 2)
    return _NOISE[top : top + rows, left : left + columns]


def clouds(rng: Generator, size_mm: float) -> Array:
    """Smooth noise of about unit spread."""
    cells = min(int(SIZE_MM / size_mm) + 2, SIZE_PX)
    return np.asarray(cv2.resize(speckle(rng, cells, cells), (SIZE_PX, SIZE_PX), interpolation=cv2.INTER_CUBIC))


def streaks(rng: Generator, size_mm: float, stretch: float, angle: float) -> Array:
    """Noise drawn out `stretch` times in one direction."""
    turn = cv2.getRotationMatrix2D((0, 0), math.degrees(angle), MM_PER_PX / size_mm)
    turn[0] /= stretch
    turn[:, 2] = rng.uniform(350, 670, 2)
    return np.asarray(cv2.warpAffine(_NOISE, turn, (SIZE_PX, SIZE_PX), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR))


def grain(rng: Generator, strength: float) -> Array:
    """A brightness factor that looks like wood."""
    angle = rng.uniform(0, math.pi)
    across_mm = STEPS_MM[:, None] * math.cos(angle) - STEPS_MM * math.sin(angle)
    figure = np.sin(across_mm * rng.uniform(0.15, 1.5) + clouds(rng, rng.uniform(18, 70)) * rng.uniform(2, 12))
    if rng.random() < 0.3:  # growth rings cut at a slant, as thin dark arches and eyes
        figure = 1 - 3 * np.abs(np.sin(across_mm * rng.uniform(0, 0.12) + clouds(rng, 55) * rng.uniform(2, 9))) ** 6
    fibres = streaks(rng, rng.uniform(0.7, 3), rng.uniform(4, 40), angle)
    return np.asarray(np.exp(strength * (fibres * rng.uniform(0.4, 1.2) + figure * rng.random())))


class Canvas:
    """Places are complex numbers, x + iy."""

    def __init__(self, rng: Generator, lean: float, centre_mm: complex) -> None:
        self.lean, self.squeeze = lean, float(squeeze_for(lean))
        self.centre_mm, self.turn = centre_mm, heading(rng)
        self.x, self.y = STEPS_MM[None, :] * self.squeeze, STEPS_MM[:, None]
        # Places on the ground that might pass for a piece.
        self.lures: list[complex] = []

    def to_ground(self, board_mm: complex) -> complex:
        return (board_mm - self.centre_mm) / self.turn

    def to_board(self, ground_mm: complex) -> complex:
        return ground_mm * self.turn + self.centre_mm

    def to_px(self, ground_mm: complex) -> complex:
        return complex(ground_mm.real / self.squeeze, ground_mm.imag) / MM_PER_PX + CENTRE_PX * (1 + 1j)

    def from_px(self, px: complex) -> complex:
        mm = (px - CENTRE_PX * (1 + 1j)) * MM_PER_PX
        return complex(mm.real * self.squeeze, mm.imag)

    def shows(self, ground_mm: complex, margin_mm: float = 0.0) -> bool:
        return max(abs(ground_mm.real) / self.squeeze, abs(ground_mm.imag)) < SIZE_MM / 2 + margin_mm

    def anywhere(self, rng: Generator, inset_mm: float = 15.0) -> complex:
        reach_mm = SIZE_MM / 2 - inset_mm
        return complex(rng.uniform(-reach_mm, reach_mm) * self.squeeze, rng.uniform(-reach_mm, reach_mm))

    def distance(self, ground_mm: complex) -> Array:
        return np.asarray(np.sqrt((self.x - ground_mm.real) ** 2 + (self.y - ground_mm.imag) ** 2))

    def along(self, ground_mm: complex, direction: complex) -> Array:
        return np.asarray((self.x - ground_mm.real) * direction.real + (self.y - ground_mm.imag) * direction.imag)


class Pen:
    """Draws print, in board millimetres, at twice the canvas's resolution."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._inks = np.zeros((2 * SIZE_PX, 2 * SIZE_PX, 3), np.uint8)

    def reaches(self, board_mm: complex, radius_mm: float) -> bool:
        return self.canvas.shows(self.canvas.to_ground(board_mm), radius_mm)

    def line(self, points_mm: Array | list[complex], width_mm: float, ink: Ink = INK) -> None:
        width_px = max(1, round(2 * width_mm / MM_PER_PX - 0.7))
        cv2.polylines(self._inks, [self._fixed(points_mm)], False, ink, width_px, cv2.LINE_AA, 4)

    def fill(self, points_mm: Array | list[complex], ink: Ink = INK) -> None:
        cv2.fillPoly(self._inks, [self._fixed(points_mm)], ink, cv2.LINE_AA, 4)

    def ring(self, centre_mm: complex, radius_mm: float, width_mm: float, ink: Ink = INK) -> None:
        if self.reaches(centre_mm, radius_mm):
            self.line(centre_mm + radius_mm * circle(24 + int(radius_mm / 2)), width_mm, ink)

    def spot(self, centre_mm: complex, radius_mm: float, ink: Ink = INK) -> None:
        if self.reaches(centre_mm, radius_mm):
            self.fill(centre_mm + radius_mm * circle(24 + int(radius_mm / 2)), ink)

    def write(self, rng: Generator, text: str, centre_mm: complex, size_mm: complex, ink: Ink = INK) -> None:
        """`size_mm` is the letters' height, and points the way that they run."""
        if self.reaches(centre_mm, abs(size_mm) * len(text) / 2):
            outlines = _outlines(text, one_of(rng, 0, 2, 3, 4, 7, 16), one_of(rng, 0, 1, 3, 5))
            cv2.fillPoly(self._inks, [self._fixed(centre_mm + size_mm * each) for each in outlines], ink, 16, 4)
            self.lure(centre_mm)

    def lure(self, board_mm: complex) -> None:
        self.canvas.lures.append(self.canvas.to_ground(board_mm))

    def coverages(self) -> list[Array]:
        """Of INK, ACCENT and SECOND."""
        inks = cv2.resize(self._inks, (SIZE_PX, SIZE_PX), interpolation=cv2.INTER_AREA)
        return [plane * np.float32(1 / 255) for plane in cv2.split(inks)]

    def _fixed(self, points_mm: Array | list[complex]) -> Array:
        """Pixels in sixteenths, as OpenCV takes them."""
        ground = ((np.asarray(points_mm, complex) - self.canvas.centre_mm) / self.canvas.turn).view(float)
        px = ground.reshape(-1, 2) * (2 / MM_PER_PX / self.canvas.squeeze, 2 / MM_PER_PX) + SIZE_PX - 0.5
        return np.asarray(px * 16, np.int32)


@cache
def circle(sides: int) -> Array:
    return np.exp(2j * np.pi * np.arange(sides + 1) / sides)


@cache
def _outlines(text: str, font: int, boldness_px: int) -> list[Array]:
    """The outlines of a text of unit height, about its centre."""
    mask = np.zeros((110, 60 * len(text) + 40), np.uint8)
    cv2.putText(mask, text, (15, 75), font, 2, (255,), 2)
    bold = cv2.dilate((mask > 127).astype(np.uint8), np.ones((boldness_px + 1,) * 2, np.uint8))
    left, top, width, height = cv2.boundingRect(bold)
    contours, _ = cv2.findContours(bold, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [(each[:, 0] @ (1, 1j) - complex(left + width / 2, top + height / 2)) / height for each in contours]
