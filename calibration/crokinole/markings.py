"""What else is measured once the rings are fitted: line widths, quadrant lines, strays and the surface's edge."""

from __future__ import annotations

import math

import numpy as np

from calibration.arrays import Array, Image
from calibration.crokinole.board import directions
from calibration.crokinole.fit import Fit
from calibration.crokinole.trace import profiles
from calibration.plan import sample

STRAY_STEPS = 72
STRAY_SMOOTHING_DEGREES = 5.0
# In its darkest channel, printing ink takes about this share of the light that the board gives back.
INK_DEPTH, INK_DEPTH_SPREAD = 0.93, 0.1
QUADRANT_STEPS = 1440
# The hole's rim lies between these radii; a regulation one at 17.5 mm.
HOLE_RIMS_MM = (12.0, 26.0)
# The surface ends between these distances past the outer line; a regulation one at 25.4 mm.
MARGINS_MM = (7.0, 48.0)


def quadrant_lines(image: Image, fit: Fit) -> tuple[float, float]:
    """The angle of one quadrant line, and how deep the typical one is as a share of the middle ring."""
    radii = np.linspace(fit.rings_mm[1] + 8, fit.rings_mm[2] - 8, 15)
    inkiness = _levels(image, fit, radii[:, None, None] * directions(QUADRANT_STEPS)) @ fit.trace.ink.astype(np.float32)
    side = 3 + round(1 / float(fit.camera.px_per_mm()))
    depths = inkiness - np.maximum(np.roll(inkiness, side, axis=1), np.roll(inkiness, -side, axis=1))
    depths = np.median(np.maximum(depths, np.roll(depths, 1, axis=1)), axis=0).clip(0, fit.trace.usual_depths[1])
    quarters = depths.reshape(4, -1)
    # Hand-drawn lines are a degree or so out of square.
    nearby = np.max([np.roll(depths, shift) for shift in range(-5, 6)], axis=0).reshape(4, -1)
    best = int((nearby + 0.3 * quarters).sum(axis=0).argmax())
    depth = np.sort(nearby[:, best])[1:3].mean() - np.median(nearby)
    return (best - 0.5) * 2 * math.pi / QUADRANT_STEPS, float(depth / fit.trace.usual_depths[1])


def hole_share(image: Image, fit: Fit) -> float:
    """On how much of the way round the centre there is a rim, stronger than anything in the wood just outside it."""
    steps_mm = np.arange(HOLE_RIMS_MM[0], HOLE_RIMS_MM[1] + 10, 0.8)
    levels = _levels(image, fit, steps_mm[:, None] * directions(36)[:, None])
    changes = np.linalg.norm(levels[:, 2:] - levels[:, :-2], axis=-1)
    on_rim = steps_mm[1:-1] < HOLE_RIMS_MM[1]
    return float(np.mean(changes[:, on_rim].max(axis=1) > 2 * np.median(changes[:, ~on_rim].max(axis=1)) + 0.02))


def step_across_outer_line(image: Image, fit: Fit) -> float:
    """How much the board's colour usually differs between the two sides of the outer line, in log levels."""
    inside, outside = _levels(image, fit, (fit.rings_mm[2] + np.array([-6, 6]))[:, None, None] * directions(36))
    return float(np.median(np.abs(inside - outside).mean(axis=-1)))


def _levels(image: Image, fit: Fit, points_mm: Array) -> Array:
    return np.log(sample(image, fit.camera.to_px(points_mm)).astype(np.float32) + 16)


def strays(fit: Fit, turn_rad: float) -> Array:
    """Each line's smoothed offset from its circle, for axes turned by `turn_rad`."""
    count = fit.on_line.shape[1]
    apart = (np.arange(STRAY_STEPS) / STRAY_STEPS + turn_rad / (2 * math.pi))[:, None] - np.arange(count) / count
    kernel = np.exp(-0.5 * (((apart + 0.5) % 1 - 0.5) * 360 / STRAY_SMOOTHING_DEGREES) ** 2).T
    offsets_mm, smoothed = fit.trace.offsets_mm, np.zeros((3, STRAY_STEPS))
    # Beside a disc, its shadow pulls the trace aside; the second round leaves such places out.
    for reach_mm in (1.0, 0.3):
        misses = offsets_mm - smoothed @ (kernel / kernel.sum(axis=1, keepdims=True)).T
        weights = fit.trace.found / (1 + (misses / reach_mm) ** 2) ** 2
        smoothed = (weights * offsets_mm) @ kernel / (weights @ kernel + 0.5)
    return smoothed


def line_widths(image: Image, fit: Fit) -> Array:
    """Blur makes a thin line look wide and pale, but does not change how much light it takes."""
    mm_per_px = 1 / float(fit.camera.px_per_mm())
    steps_mm = np.linspace(-1, 1, 41) * (3.0 + 3.0 * mm_per_px)
    headings = directions(fit.on_line.shape[1])
    starts = (fit.rings_mm[:, None] + fit.trace.offsets_mm)[..., None] * headings
    light = (profiles(image, fit.camera, starts, headings, steps_mm)[0] / 255 + 0.01) ** 2.2
    shares = light / np.concatenate([light[:, :, :4], light[:, :, -4:]], axis=2).mean(axis=2, keepdims=True)
    channel = int(np.abs(fit.trace.ink).argmax())
    shapes = [np.median(ring[on, :, channel], axis=0) - 1 for ring, on in zip(shares, fit.on_line, strict=True)]
    return np.array([_width(shape, steps_mm, mm_per_px) for shape in shapes])


def _width(shape: Array, steps_mm: Array, mm_per_px: float) -> float:
    """The width of the blurred band that best explains a profile."""
    widths, blurs = np.meshgrid(np.arange(0.6, 5.5, 0.05), np.geomspace(0.45, 3, 24) * mm_per_px)
    edges = [(steps_mm + sign * widths[..., None] / 2) / blurs[..., None] for sign in (1, -1)]
    rise, fall = (np.tanh(0.7979 * edge * (1 + 0.0447 * edge * edge)) for edge in edges)  # nearly erf
    bands = (rise - fall) / 2
    depths = bands @ shape / (bands * bands).sum(axis=-1)
    misfit = ((bands * depths[..., None] - shape) ** 2).mean(axis=-1)
    costs = misfit / (misfit.min() + (0.012 * np.abs(shape).max()) ** 2)
    if shape[len(shape) // 2] < 0:
        costs += ((depths + INK_DEPTH) / INK_DEPTH_SPREAD) ** 2
    costs += (np.log(widths / 2.2) / 0.5) ** 2
    return float(widths.flat[costs.argmin()])


def surface_radius(image: Image, fit: Fit) -> float:
    """Where the board's colour ends, most of the way round."""
    headings, steps_mm = directions(90), np.arange(MARGINS_MM[0] - 2, MARGINS_MM[1] + 2)
    points = fit.camera.to_px((fit.rings_mm[2] + steps_mm)[:, None] * headings[:, None])
    levels = np.log(sample(image, points).astype(np.float32) + 16)[fit.camera.sees(points[:, -1])]
    if not len(levels):
        return float(fit.rings_mm[2] + 25.4)
    changes = np.quantile(np.linalg.norm(levels[:, 4:] - levels[:, :-4], axis=-1), 0.4, axis=0)
    first = int(np.argmax(changes > 0.6 * changes.max()))
    return float(fit.rings_mm[2] + steps_mm[2 + first + changes[first : first + 4].argmax()])
