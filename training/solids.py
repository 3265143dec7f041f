"""Discs and pegs, with their light, shadows and reflections.

The pieces of a set share one shape and one light, so each shape is worked out once and stamped wherever it stands.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from calibration.arrays import Array
from training import palette as p
from training.canvas import MM_PER_PX, SIZE_PX, Canvas, blur, heading, lay, speckle, step
from training.faces import draw_pattern
from training.palette import one_of

_SLICES = 14
Box = tuple[slice, slice]


@dataclass(frozen=True)
class Lamp:
    shadow: complex  # where it throws the shadow of a point, per millimetre of the point's height
    share: float  # of all the light
    softness_mm: float


@dataclass(frozen=True)
class Light:
    lamps: list[Lamp]
    ambient: float
    contact: float  # how much darker it is right beside a disc
    wall: float  # the share of the ambient light that an upright face gets

    @classmethod
    def draw(cls, rng: Generator) -> Light:
        ambient = rng.uniform(0.2, 0.97)
        shares = rng.dirichlet(np.ones(one_of(rng, 1, 1, 2, 3))) * (1 - ambient)
        lamps = [
            Lamp(heading(rng) * one_of(rng, 0.3, 0.7, 1.4) * rng.random() ** 0.5, share, one_of(rng, 0.3, 0.8, 2.5))
            for share in shares.tolist()
        ]
        return cls(lamps, ambient, one_of(rng, 0, 0.12, 0.3, 0.3, 0.5, 0.7), rng.uniform(0.4, 0.85))

    def shade(self, normals: tuple[Array, Array, Array], lean: float) -> tuple[Array, Array]:
        """Diffuse and mirrored light on a surface."""
        nx, ny, nz = normals
        diffuse, mirrored = self.ambient * (self.wall + (1 - self.wall) * nz), np.zeros_like(nz)
        view = np.array([-lean, 0, 1]) / math.hypot(lean, 1)
        for lamp in self.lamps:
            sx, sy = lamp.shadow.real, lamp.shadow.imag
            diffuse = diffuse + lamp.share * np.maximum(nz - nx * sx - ny * sy, 0)
            half = view + np.array([-sx, -sy, 1]) / math.hypot(1, sx, sy)
            hx, hy, hz = (half / np.linalg.norm(half)).tolist()
            mirrored += np.exp(np.minimum(nx * hx + ny * hy + nz * hz - 1, 0) * 45) * lamp.share
        return np.maximum(diffuse, 0.03), mirrored


@dataclass(frozen=True)
class Shape:
    """An upright cylinder with rounded edges."""

    radius_mm: float
    height_mm: float
    rounding_mm: float
    gloss: float = 0.0
    face: str = "flat"  # or "dished", "turned", "ridged", "printed", "patterned", "ring", "clear"


class Sprite:
    """A shape as it looks on one canvas, standing at the centre of a pixel."""

    def __init__(self, rng: Generator, canvas: Canvas, light: Light, shape: Shape, tip: float = 0.0) -> None:
        """`tip` is how far it is tipped away from the camera, as the tangent of the angle."""
        self.shape, self._canvas, self._light = shape, canvas, light
        lean, radius_mm, edge_mm = canvas.lean, shape.radius_mm, shape.rounding_mm
        self._x, self._y = x, y = self._grid(radius_mm + 2, lean * shape.height_mm + abs(tip) * lean * radius_mm)
        x = x / max(1 - tip * lean, 0.4)
        # Slices from the top down, each with the slope of its edge. A slice shows what those above it do not cover.
        slope = np.linspace(np.pi / 2, -np.pi / 2, _SLICES, dtype=np.float32)
        slope[_SLICES // 2 - 1 : _SLICES // 2 + 1] = 0
        z = np.where(np.arange(_SLICES) < _SLICES // 2, shape.height_mm - edge_mm, edge_mm) + edge_mm * np.sin(slope)
        z = z.astype(np.float32)[:, None, None]
        shifts = np.clip(x, z * lean, np.concatenate([z[:1], z[:-1]]) * lean)
        radii_mm = (radius_mm - edge_mm * (1 - np.cos(slope)))[:, None, None]
        covers = np.maximum.accumulate(step(radii_mm - np.sqrt((x - shifts) ** 2 + y * y)))
        shown = np.diff(covers, axis=0, prepend=np.float32(0)) / (covers[-1] + 1e-6)
        outward, upward, self._z = np.tensordot(np.stack([np.cos(slope), np.sin(slope), z.ravel()]), shown, 1)
        x = x - (shown * shifts).sum(axis=0)
        self.cover, self._top, self._reach = covers[-1], shown[0], np.sqrt(x * x + y * y) + 1e-3
        self._places = (x + 1j * y) / radius_mm
        relief, pattern = self._face(rng)
        outward = outward + relief
        self._diffuse, mirrored = light.shade((outward * x / self._reach, outward * y / self._reach, upward), lean)
        self._diffuse *= pattern
        self._mirrored, self._upward = mirrored * shape.gloss, np.maximum(upward, 0) ** 2
        if shape.face == "ridged":  # polished crests catch the room's light
            self._mirrored += np.maximum(pattern - 1, 0) * one_of(rng, 0, 0.1, 0.25, 0.45)
        self._shadow = self._cast_shadow()

    def shadow(self, picture: Array, px: complex) -> None:
        there, here = _overlap(px, self._shadow)
        picture[:, *there] *= self._shadow[here]

    def silhouette(self, covered: Array, px: complex) -> None:
        there, here = _overlap(px, self.cover)
        covered[there] = np.maximum(covered[there], self.cover[here])

    def reflect(self, picture: Array, sheen: Array, px: complex, tint: Array, strength: float) -> None:
        """Varnish shows the piece's side again, upside down, in place of the room."""
        there, here = _overlap(px, self.cover)
        mirror = blur(self.cover[:, ::-1] * np.float32(strength), 1.0)[here]
        sheen[there] *= 1 - mirror
        lay(picture[:, *there], mirror * 0.25, tint * 0.5)

    def stamp(
        self,
        rng: Generator,
        picture: Array,
        px: complex,
        tint: Array,
        sheen: Array,
        opening: Array | None,
        sunk_mm: float,
    ) -> None:
        """Draw the piece. Its lowest `sunk_mm` are below the surface, and show only through `opening`."""
        there, here = _overlap(px, self.cover)
        under, cover = picture[:, *there], self.cover[here]
        if opening is not None:
            cover = cover * np.maximum(opening[there], step(self._z[here] - sunk_mm, 0.5))
        colour = tint * self._stain(rng)[here]
        reach = self._reach[here] / self.shape.radius_mm
        if self.shape.face == "printed":
            bands = np.sin(reach * rng.uniform(5, 16) + rng.uniform(0, 7)) + speckle(rng, *reach.shape) * rng.random()
            lay(colour, (bands > 0.2) * (reach < rng.uniform(0.3, 0.9)) * self._top[here], p.anything(rng))
        elif self.shape.face == "patterned":
            draw_pattern(rng, colour, self._places[here], self._top[here])
        elif self.shape.face == "ring":
            lay(colour, step(rng.uniform(0.3, 0.6) - reach, 0.05) * self._top[here], under * rng.uniform(0.3, 0.9))
        elif self.shape.face == "clear":  # a pattern set in clear plastic
            lay(colour, step(rng.uniform(0.15, 0.45) - reach, 0.05), p.anything(rng))
            lay(colour, step(reach - rng.uniform(0.6, 0.85), 0.05), under * rng.uniform(0.7, 1.3))
        lay(under, cover, colour * self._diffuse[here] + self._mirrored[here] + sheen[there] * self._upward[here])

    def _grid(self, reach_mm: float, more_along_mm: float) -> tuple[Array, Array]:
        along_px = math.ceil((reach_mm + more_along_mm) / MM_PER_PX / self._canvas.squeeze)
        across_px = math.ceil(reach_mm / MM_PER_PX)
        x = np.arange(-along_px, along_px + 1, dtype=np.float32) * (MM_PER_PX * self._canvas.squeeze)
        return x[None, :], np.arange(-across_px, across_px + 1, dtype=np.float32)[:, None] * MM_PER_PX

    def _face(self, rng: Generator) -> tuple[Array | float, Array | float]:
        """The top's slope outward, and how dirt darkens it."""
        share = self._reach / self.shape.radius_mm
        if self.shape.face == "dished":
            return -self._top * share * rng.uniform(0.08, 0.4) * (share < rng.uniform(0.6, 0.85)), 1.0
        if self.shape.face == "turned":
            grooves = np.sin(self._reach * rng.uniform(0.7, 2.2) + rng.uniform(0, 7)) * self._top
            return grooves * rng.uniform(0.1, 0.6), 1 - np.maximum(grooves, 0) ** 2 * rng.uniform(0, 0.7)
        if self.shape.face == "ridged":  # a rim, a ring or two, and often a boss in the middle
            crests = [rng.uniform(0.7, 0.9), *rng.uniform(0.25, 0.65, one_of(rng, 1, 1, 2)), one_of(rng, 0, 0, 0.15)]
            off = (share - np.array(crests, np.float32)[:, None, None]) / rng.uniform(0.05, 0.13)
            bumps = np.exp(-(off**2)) * self._top
            wear = (bumps.max(axis=0) - 0.4 * self._top) * rng.uniform(0.1, 0.9)
            return (bumps * off).sum(axis=0) * rng.uniform(0.3, 1.5), 1 + wear
        return 0.0, 1.0

    def _stain(self, rng: Generator) -> Array:
        """Each piece's own grain."""
        way = heading(rng) * rng.uniform(0.3, 2.5)
        across = self._x * way.real + self._y * way.imag
        return np.asarray(
            1 + np.sin(across + 2 * np.sin(across * 0.37 + rng.uniform(0, 7))) * one_of(rng, 0, 0, 0.04, 0.14)
        )

    def _cast_shadow(self) -> Array:
        light, shape = self._light, self.shape
        longest_mm = shape.height_mm * max(abs(lamp.shadow) for lamp in light.lamps)
        x, y = self._grid(shape.radius_mm + longest_mm + 9, 0)
        gap_mm = np.maximum(np.sqrt(x * x + y * y) - shape.radius_mm + 0.6, 0)
        lit = light.ambient * (1 - light.contact * np.exp(-gap_mm / min(2.5, shape.radius_mm / 3)))
        for lamp in light.lamps:
            end = lamp.shadow * (shape.height_mm - 1)
            share = np.clip((x * end.real + y * end.imag) / (abs(end) ** 2 + 1e-6), 0, 1)
            off_mm = np.sqrt((x - share * end.real) ** 2 + (y - share * end.imag) ** 2) - shape.radius_mm + 0.5
            lit += lamp.share * step(off_mm, 0.6 + 2.5 * lamp.softness_mm)
        return np.asarray(lit)


def _overlap(px: complex, sprite: Array) -> tuple[Box, Box]:
    """The part of the canvas that a sprite centred on a pixel covers, and the same part of the sprite."""
    there, here = [], []
    for centre, size in zip((px.imag, px.real), sprite.shape, strict=True):
        start = round(centre) - size // 2
        low = min(max(start, 0), SIZE_PX)
        high = max(min(start + size, SIZE_PX), low)
        there.append(slice(low, high))
        here.append(slice(max(low - start, 0), max(low - start, 0) + high - low))
    return (there[0], there[1]), (here[0], here[1])
