"""What gets between the camera and the board: hands, cues, cards, cups and a broadcast's graphics.

Each is drawn in pixels, and returns how much of each pixel it hides.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from calibration.arrays import Array
from training import palette as p
from training.canvas import MM_PER_PX, SIZE_PX, STEPS_MM, Canvas, blur, clouds, heading, lay, step, streaks, unit
from training.palette import one_of
from training.solids import Light

_X, _Y = STEPS_MM[None, :], STEPS_MM[:, None]


def draw_hand(rng: Generator, canvas: Canvas, picture: Array, light: Light, near_mm: complex) -> Array:
    """Jointed fingers of any skin tone with their tips about `near_mm`, a palm, and an arm that may have a sleeve."""
    way, size = heading(rng), one_of(rng, 0.85, 1.0, 1.0, 1.15, 1.4)
    tip = _squeezed(canvas, near_mm) + heading(rng) * rng.uniform(0, 30) - way * one_of(rng, 0, 0, 0, 0, 60, 130, 200)
    knuckles, spread, curl = tip + way * size * rng.uniform(45, 85), rng.uniform(0, 0.3), rng.random()
    wrist = knuckles + way * size * 80
    limbs = [(knuckles + way * 25 * size, wrist - way * 15, 38 * size), (wrist, wrist + way * 400, 31 * size)]
    tips, bend = [], one_of(rng, 0, rng.normal(0, 0.5))
    for n in (-1.5, -0.5, 0.5, 1.5, 2.4):
        root = knuckles + way * size * (1j * n * 19 + (55 if n > 2 else 0))
        length_mm = abs(knuckles - tip) * (rng.uniform(0.25, 0.6) if rng.random() < curl * 0.7 else 1 - 0.1 * abs(n))
        end, bone = root, -way * unit(-n * spread + rng.normal(0, 0.1)) * length_mm
        radius_mm = size * rng.uniform(8, 11.5)
        for share in (0.45, 0.3, 0.25):
            limbs.append((end + bone * share, end, radius_mm))
            end, bone, radius_mm = end + bone * share, bone * unit(bend + rng.normal(0, 0.12)), radius_mm * 0.92
        tips.append((end, radius_mm))
        canvas.lures.append(complex(end.real * canvas.squeeze, end.imag))
    bulges = [_bulge(*limb) for limb in limbs]
    height = np.max(bulges, axis=0) + clouds(rng, 14) * 0.03
    cover = step(np.max(bulges, axis=0), 0.14)
    flesh = p.skin(rng) * _rounded(rng, height * 8, light) * np.exp(clouds(rng, 16) * 0.08)
    flesh[2] *= np.exp(clouds(rng, 25) * 0.07)
    if rng.random() < 0.5:
        nail = p.pick(rng, (3, p.white), (2, p.pink), (1, p.paint))
        for end, radius_mm in tips:
            lay(flesh, step(_bulge(end, end + way * 3, radius_mm * 0.6), 0.4) * 0.35, nail)
    if rng.random() < 0.5:
        sleeve = step((_X - wrist.real) * way.real + (_Y - wrist.imag) * way.imag)
        lay(flesh, sleeve, p.anything(rng) * np.exp(streaks(rng, 9, 4, rng.uniform(0, 3)) * 0.3))
    return _place(rng, picture, cover, flesh, light)


def draw_hard_shadow(rng: Generator, canvas: Canvas, picture: Array, light: Light, near_mm: complex) -> Array:
    """The shadow that one lamp throws of a hand outside the tile. It hides nothing."""
    shadow = draw_hand(rng, canvas, picture.copy(), light, near_mm)
    picture *= 1 - blur(shadow, one_of(rng, 0.5, 1, 3)) * rng.uniform(0.3, 0.7)
    return np.zeros_like(shadow)


def draw_cue(rng: Generator, canvas: Canvas, picture: Array, light: Light, near_mm: complex) -> Array:
    way, radius_mm = heading(rng), rng.uniform(3.5, 11)
    through = _squeezed(canvas, near_mm) + heading(rng) * rng.uniform(0, 18)
    height = _bulge(through - way * one_of(rng, 0, 30, 300, 300), through + way * 400, radius_mm)
    colour = p.pick(rng, (4, p.wood), (2, p.brown), (1, p.black), (1, p.paint))
    shaded = colour * (_rounded(rng, height * radius_mm, light) if rng.random() < 0.8 else 1)
    return _place(rng, picture, step(height, 2 * MM_PER_PX / radius_mm), shaded, light)


def draw_object(rng: Generator, canvas: Canvas, picture: Array, light: Light, near_mm: complex) -> Array:
    """A phone, a score card, a mug or a head."""
    centre, way = _squeezed(canvas, near_mm) + heading(rng) * rng.uniform(20, 90), heading(rng)
    along, across = (np.abs((_X - centre.real) * w.real + (_Y - centre.imag) * w.imag) for w in (way, way * 1j))
    if rng.random() < 0.6:
        inside_mm = np.minimum(rng.uniform(35, 110) - along, rng.uniform(22, 60) - across)
        colour = p.pick(rng, (3, p.black), (3, p.white), (1, p.paint))
    else:
        inside_mm = rng.uniform(40, 90) - np.hypot(along, across) + clouds(rng, 12) * one_of(rng, 0, 3)
        colour = p.pick(rng, (2, p.black), (2, p.brown), (1, p.white), (1, p.skin))
    texture = np.exp(streaks(rng, rng.uniform(1, 6), 8, rng.uniform(0, 3)) * one_of(rng, 0.02, 0.1, 0.3))
    rim = 1 - step(2 - inside_mm, 3) * rng.uniform(0, 0.5)
    return _place(rng, picture, step(inside_mm), colour * texture * rim, light)


def draw_cup(rng: Generator, canvas: Canvas, picture: Array, light: Light, near_mm: complex) -> Array:
    """Clear plastic, which hazes what is behind it and hides nothing."""
    foot, radius_mm = near_mm + heading(rng) * 30, rng.uniform(22, 36)
    mouth = foot + min(canvas.lean, 2) * rng.uniform(50, 90)
    body = step(_bulge(_squeezed(canvas, foot), _squeezed(canvas, mouth), radius_mm), 0.08)
    rims = np.maximum(step(1 - np.abs(canvas.distance(mouth) - radius_mm)), body * (1 - body) * 3)
    rims = np.maximum(rims, step(1 - np.abs(canvas.distance(foot) - radius_mm * 0.7)))
    glints = np.clip(0.5 + 0.4 * clouds(rng, 12), 0, 1)
    lay(picture, (body * rng.uniform(0.05, 0.4) + rims * 0.5) * glints, p.white(rng) * light.wall)
    canvas.lures += [foot, mouth]
    return np.zeros_like(body)


def draw_graphic(rng: Generator, canvas: Canvas, picture: Array, light: Light, near_mm: complex) -> Array:
    """A score panel, solid or tinted, with figures and dots on it."""
    way = one_of(rng, -1 + 0j, heading(rng))
    edge_mm = canvas.along(near_mm, way) + rng.uniform(-30, 20)
    panel = step(np.minimum(edge_mm, canvas.along(near_mm, way * 1j) + one_of(rng, 20, 300)))
    opacity = one_of(rng, 0.7, 0.85, 1.0, 1.0)
    lay(picture, panel * opacity, p.pick(rng, (4, p.black), (1, p.white), (1, p.paint)))
    marks = np.zeros((SIZE_PX, SIZE_PX), np.uint8)
    for row in range(40, SIZE_PX, 55):
        text = one_of(rng, "20 Count", "Game 2", "0   4", "FINAL 8")
        cv2.putText(marks, text, (int(rng.uniform(-40, 90)), row), 0, rng.uniform(0.8, 1.6), (255,), 3, cv2.LINE_AA)
    lay(picture, marks.T / np.float32(255) * panel * (edge_mm > 6), p.pick(rng, (3, p.white), (1, p.paint)))
    return np.asarray(panel * (opacity > 0.9))


def _squeezed(canvas: Canvas, ground_mm: complex) -> complex:
    return complex(ground_mm.real / canvas.squeeze, ground_mm.imag)


def _bulge(start: complex, end: complex, radius_mm: float) -> Array:
    """1 along a rod's axis, 0 at its outline and negative outside."""
    run, x, y = end - start, _X - start.real, _Y - start.imag
    share = np.clip((x * run.real + y * run.imag) / (abs(run) ** 2 + 1e-6), 0, 1)
    return np.asarray(1 - ((x - share * run.real) ** 2 + (y - share * run.imag) ** 2) / radius_mm**2)


def _rounded(rng: Generator, height_mm: Array, light: Light) -> Array:
    """The light on a rounded thing."""
    height_mm = np.maximum(height_mm, 0)
    slope = light.lamps[0].shadow * rng.uniform(0.1, 0.7)
    down, across = np.gradient(height_mm)
    facing = np.clip(1 + across * slope.real + down * slope.imag, 0.3, 1.5)
    return np.asarray(facing * np.clip(height_mm / 7, 0.03, 1) ** rng.uniform(0.03, 0.45))


def _place(rng: Generator, picture: Array, cover: Array, colours: Array, light: Light) -> Array:
    """Lay a thing over the picture, with its shadow, blurred if it is moving."""
    shift = light.lamps[0].shadow * rng.uniform(3, 45)
    move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
    shadow = cv2.warpAffine(cover, move, cover.shape, borderMode=cv2.BORDER_REPLICATE)
    picture *= 1 - cv2.blur(shadow, (one_of(rng, 5, 11, 25),) * 2) * (1 - light.ambient * 0.8) * rng.uniform(0.3, 0.9)
    lay(picture, blur(cover, 2.5) if rng.random() < 0.12 else cover, colours)
    return cover
