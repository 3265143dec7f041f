"""What lies flat on a board: wood, paint, lines, numbers, stars, artwork and wear."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from calibration.arrays import Array
from training import palette as p
from training.canvas import (
    ACCENT,
    BARE,
    INK,
    SECOND,
    Canvas,
    Pen,
    circle,
    clouds,
    grain,
    heading,
    lay,
    step,
    streaks,
    unit,
)
from training.palette import one_of

WORDS = ("5", "10", "15", "20", "0", "CLUB", "O", "G&C", "Q8", "@", "CHAMPION", "Deluxe", "PRO 2000", "MADE IN", "Oo")
# How much darker heartwood can be, in log blue, green and red.
HEARTWOOD = np.array([0.3, 0.22, 0.14], np.float32)[:, None, None]
SEATS = (1, 1j, -1, -1j)


def draw_surface(rng: Generator, canvas: Canvas, base: Array, draw_print: Callable[[Generator, Pen], None]) -> Array:
    """The board's own colours, before any light falls on them."""
    board = base * grain(rng, one_of(rng, 0.01, 0.02, 0.04, 0.05, 0.08, 0.12, 0.2))
    if rng.random() < 0.12:  # a seam in the veneer
        other = p.near(rng, np.ones_like(base), 0.45, 0.95, 0.14) ** one_of(rng, 1, 1, -0.5)
        lay(board, step(canvas.along(canvas.anywhere(rng), heading(rng))), board * other)
    if rng.random() < 0.3:  # heartwood, and uneven stain
        board *= np.exp(streaks(rng, rng.uniform(15, 60), 4, rng.uniform(0, 3)) * HEARTWOOD * rng.random())
    if rng.random() < 0.07:  # rings stained in different colours
        stain = step(one_of(rng, 50, 102, 203, 305) - canvas.distance(canvas.to_ground(0)))
        lay(board, stain * rng.uniform(0.5, 1), p.anything(rng))
    if rng.random() < 0.16:
        _artwork(rng, canvas, board)
    if rng.random() < 0.08:
        _knot(rng, canvas, board)

    pen = Pen(canvas)
    draw_print(rng, pen)
    for _ in range(one_of(rng, 0, 0, 0, 0, 1, 2)):
        one_of(rng, _lettering, _lettering, _emblem)(rng, pen, canvas.to_board(canvas.anywhere(rng, 25)))
    if base.mean() > 0.08:
        inks = p.pick(rng, (8, p.black), (1, p.red), (1, p.brown)), p.pick(rng, (9, p.red), (1, p.paint), (1, p.black))
    else:
        inks = p.pick(rng, (3, p.white), (1, p.red), (1, p.wood)), p.pick(rng, (1, p.white), (1, p.red))
    strength = np.full((1, 1), one_of(rng, 1, 1, 1, 0.95, 0.9, 0.75, 0.5, 0.2), np.float32)
    if rng.random() < 0.25:  # worn away in places
        strength = strength * np.clip(0.8 + 0.35 * clouds(rng, 40) + 0.25 * clouds(rng, rng.uniform(1, 4)), 0, 1)
    for coverage, ink in zip(pen.coverages(), (*inks, p.anything(rng)), strict=True):
        lay(board, coverage * strength, ink)
    if rng.random() < 0.25:  # scratches and powder
        wear = streaks(rng, rng.uniform(0.8, 2), one_of(rng, 1, 1, 15), rng.uniform(0, 3)) + clouds(rng, 30) * 0.6
        lay(board, np.clip(wear - rng.uniform(1.0, 2.4), 0, 1) * rng.uniform(0.1, 0.7), p.white(rng))
    return np.asarray(board)


def crokinole_print(rng: Generator, pen: Pen) -> None:
    width_mm = one_of(rng, 0.8, 1.2, 1.6, 1.6, 2.2, 3.0, 4.0)
    rings_mm = rng.uniform(75, 108), rng.uniform(185, 210), 304.8
    for ring_mm in rings_mm:
        pen.ring(0, ring_mm, width_mm)
    numbers, size_mm, out_mm = rng.random() < 0.4, rng.uniform(9, 30), rng.uniform(35, 60)
    start_mm = one_of(rng, rings_mm[1], rings_mm[1], rings_mm[0])
    for seat in SEATS:
        pen.line([seat * unit(math.pi / 4) * reach_mm for reach_mm in (start_mm, rings_mm[2])], width_mm)
        if numbers:
            for text, ring_mm in zip(("15", "10", "5"), rings_mm, strict=True):
                pen.write(rng, text, seat * (ring_mm - out_mm), seat * 1j * size_mm)
    if rng.random() < 0.12:
        for seat in SEATS:
            pen.write(rng, "20", seat * (20 + size_mm / 2), seat * 1j * min(size_mm, 22))
    if rng.random() < 0.2:
        pen.ring(0, one_of(rng, 18, 19, 20, rng.uniform(20, 50)), width_mm, one_of(rng, INK, INK, ACCENT))
    if rng.random() < 0.05:
        _star(rng, pen, 0, rng.uniform(40, 95))


def carrom_print(rng: Generator, pen: Pen) -> None:
    thin_mm, radius_mm = rng.uniform(0.6, 2.2), rng.uniform(12.5, 19)
    thick_mm, outline_mm = one_of(rng, thin_mm, rng.uniform(3, 7), rng.uniform(3, 7)), one_of(rng, thin_mm, 2.0, 3.5)
    middle_mm = 270 - radius_mm
    end_mm = middle_mm - radius_mm * rng.uniform(1.42, 1.9)
    filled_mm = radius_mm - one_of(rng, 0, 0, 0, 2, 3, 4, 6)
    fill, style = one_of(rng, *[ACCENT] * 9, BARE, INK), rng.random()
    curl_mm, curl_at_mm = rng.uniform(15, 34), rng.uniform(140, 190)
    for seat in SEATS:
        for out_mm, width_mm in ((270 - thick_mm / 2, thick_mm), (middle_mm - radius_mm, thin_mm)):
            pen.line([seat * complex(out_mm, way * end_mm) for way in (1, -1)], width_mm)
        for way in (1, -1):
            centre_mm = seat * complex(middle_mm, way * end_mm)
            pen.spot(centre_mm, filled_mm, fill)
            if style < 0.9:
                pen.ring(centre_mm, radius_mm - outline_mm / 2, outline_mm)
            if style < 0.12:
                pen.spot(centre_mm, radius_mm * 0.3, BARE if style < 0.06 else INK)
            pen.lure(centre_mm)
            pen.lure(centre_mm)
        diagonal = seat * unit(math.pi / 4)
        pen.line([diagonal * (curl_at_mm - curl_mm), diagonal * 440], thin_mm)
        pen.line(diagonal * (curl_at_mm + curl_mm * circle(40)[5:-5]), thin_mm)
        pen.ring(diagonal * (middle_mm + end_mm) / math.sqrt(2), 5, thin_mm)
        pen.lure(diagonal * curl_at_mm)
        if rng.random() < 0.2:  # the maker's name, in large letters by the frame
            size_mm = seat * 1j * rng.uniform(25, 48)
            pen.write(rng, one_of(rng, *WORDS[5:]), seat * 315, size_mm, one_of(rng, INK, INK, ACCENT))
        if rng.random() < 0.5:
            size_mm = seat * 1j * rng.uniform(10, 24)
            pen.write(rng, one_of(rng, *WORDS[5:]), seat * middle_mm, size_mm, one_of(rng, INK, ACCENT))
    outer_mm = rng.uniform(65, 105)
    if pen.reaches(0, outer_mm):
        one_of(rng, _star, _star, _star, _mandala, _mandala, _rings)(rng, pen, 0, outer_mm)
        pen.ring(0, outer_mm, one_of(rng, thin_mm, thin_mm, 5), one_of(rng, INK, INK, ACCENT))
        if rng.random() < 0.35:  # a bold band of colour
            band_mm = rng.uniform(6, 22)
            pen.ring(0, outer_mm - band_mm / 2 - one_of(rng, 0, 4, 9), band_mm, one_of(rng, ACCENT, ACCENT, SECOND))
        pen.spot(0, radius_mm + one_of(rng, 0, 0, 2, 5), one_of(rng, INK, BARE, BARE))
        pen.spot(0, one_of(rng, filled_mm, radius_mm), one_of(rng, fill, fill, ACCENT))
        if style < 0.85:
            pen.ring(0, radius_mm, outline_mm)
        for _ in range(4):
            pen.lure(0)


def _star(rng: Generator, pen: Pen, centre_mm: complex, reach_mm: float) -> None:
    points, waist = one_of(rng, 4, 6, 8, 8, 8, 12, 16, 24), rng.uniform(0.2, 0.55)
    inks, halved = one_of(rng, (INK, ACCENT), (INK, ACCENT), (INK, BARE), (ACCENT, SECOND)), rng.random() < 0.6
    for n in range(points):
        way = unit(2 * math.pi * n / points) * reach_mm
        for side in (0, 1):
            corners = [centre_mm, centre_mm + way, centre_mm + way * waist * unit((2 * side - 1) * math.pi / points)]
            pen.fill(corners, inks[side if halved else n % 2])
            pen.line(corners[1:], 0.7)


def _mandala(rng: Generator, pen: Pen, centre_mm: complex, reach_mm: float) -> None:
    """Bands of petals, some of them round and as large as a coin."""
    while reach_mm > 18:
        band_mm, ink = min(one_of(rng, 6, 9, 14, 22, 32), reach_mm - 10), one_of(rng, INK, INK, ACCENT, SECOND)
        if rng.random() < 0.35:
            pen.spot(centre_mm, reach_mm, one_of(rng, INK, ACCENT, BARE, SECOND))
        pen.ring(centre_mm, reach_mm, rng.uniform(0.6, 2.5))
        middle_mm = reach_mm - band_mm / 2
        petal = circle(one_of(rng, 3, 4, 20, 20)) * band_mm / 2
        petal = petal.real + 1j * petal.imag * one_of(rng, 0.4, 0.6, 0.95)
        filled = rng.random() < 0.6
        for way in circle(min(32, 4 * max(1, round(1.5 * middle_mm / band_mm))))[:-1]:
            if filled:
                pen.fill(centre_mm + way * (middle_mm + petal), ink)
            pen.line(centre_mm + way * (middle_mm + petal), 0.8, BARE if filled and ink == INK else INK)
        pen.lure(centre_mm + middle_mm)
        reach_mm -= band_mm


def _rings(rng: Generator, pen: Pen, centre_mm: complex, reach_mm: float) -> None:
    for _ in range(one_of(rng, 0, 1, 1, 2)):
        pen.ring(centre_mm, reach_mm * rng.uniform(0.35, 0.95), rng.uniform(0.6, 3), one_of(rng, INK, ACCENT))


def _lettering(rng: Generator, pen: Pen, centre_mm: complex) -> None:
    size_mm = heading(rng) * one_of(rng, 10, 15, 22, 30, 45)
    pen.write(rng, one_of(rng, *WORDS), centre_mm, size_mm, one_of(rng, INK, INK, ACCENT, SECOND))


def _emblem(rng: Generator, pen: Pen, centre_mm: complex) -> None:
    """A maker's mark: a ring, bare or with a star or letters in it, or a painted leaf."""
    radius_mm, style = rng.uniform(11, 36), rng.random()
    pen.lure(centre_mm)
    if style < 0.3:
        corners = circle(one_of(rng, 3, 4, 5, 10, 14))[:-1] * heading(rng) * radius_mm * 1.3
        corners[::2] *= rng.uniform(0.4, 0.8)
        pen.fill(centre_mm + corners, one_of(rng, INK, ACCENT, SECOND))
        return
    pen.ring(centre_mm, radius_mm, rng.uniform(0.8, 3))
    if style < 0.45:
        _star(rng, pen, centre_mm, radius_mm)
    elif style < 0.65:
        pen.write(rng, one_of(rng, "20", "G", "CB"), centre_mm, heading(rng) * radius_mm * 0.8)


def _artwork(rng: Generator, canvas: Canvas, board: Array) -> None:
    for _ in range(one_of(rng, 1, 2, 3)):
        if rng.random() < 0.6:
            coverage = step(clouds(rng, rng.uniform(16, 70)) - rng.uniform(0.3, 1.3), 0.04)
        else:
            centre_mm, way = canvas.anywhere(rng), heading(rng)
            long_mm, wide_mm = rng.uniform(32, 100), rng.uniform(10, 55)
            reach = np.hypot(canvas.along(centre_mm, way) / long_mm, canvas.along(centre_mm, way * 1j) / wide_mm)
            coverage = step(1 - reach, 0.03)
            canvas.lures.append(centre_mm + way * (long_mm - 16))
        detail = np.exp(clouds(rng, one_of(rng, 3, 8, 25)) * one_of(rng, 0, 0, 0.15, 0.5))
        lay(board, coverage * rng.uniform(0.2, 1), p.pick(rng, (4, p.paint), (1, p.brown), (1, p.white)) * detail)


def _knot(rng: Generator, canvas: Canvas, board: Array) -> None:
    centre_mm = canvas.anywhere(rng, 28)
    reach_mm = canvas.distance(centre_mm) + clouds(rng, 12) * 2.5
    stain = step(rng.uniform(4, 18) - reach_mm, rng.uniform(3, 14)) * (1 + 0.3 * np.sin(reach_mm * 1.5))
    board *= 1 - stain * rng.uniform(0.15, 0.6)
    canvas.lures.append(centre_mm)
