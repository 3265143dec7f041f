"""What else is measured once the rings are fitted: line widths, quadrant lines, strays and the surface's edge."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.crokinole.board import MARGINS_MM, SURFACE_MM, directions
from calibration.crokinole.fit import Fit
from calibration.crokinole.trace import Trace, profiles, trace
from calibration.filters import log_levels
from calibration.plan import sample


@dataclass(frozen=True)
class MarkingParameters:
    stray_steps: int = 72
    stray_smoothing_degrees: float = 5.0
    # A line that does not show for this far round may have wandered this far from its circle.
    unseen_degrees: float = 15.0
    unseen_wander_mm: float = 0.5
    least_line_points: int = 8  # to measure a line's width or the fit from
    unmeasured_fit_mm: float = 1.0
    # In its darkest channel, printing ink takes about this share of the light that the board gives back.
    ink_depth: float = 0.93
    ink_depth_spread: float = 0.1
    usual_width_mm: float = 2.2
    width_spread: float = 0.5  # of its log
    rim_window_mm: float = 3.0
    quadrant_steps: int = 1440
    sure_quadrant_lines: float = 0.4  # their depth, as a share of a ring's; grain reaches over half of this
    hole_rims_mm: tuple[float, float] = (12.0, 26.0)  # the hole's rim lies between these radii


MARKINGS = MarkingParameters()


def quadrant_angle(image: Image, fit: Fit, before_rad: float | None = None) -> float:
    """Return the angle of one quadrant line.

    Where they are too faint to be sure of, it is tied to the pegs, and kept near what it was in an earlier fit.
    """
    angle, depth = quadrant_lines(image, fit)
    pegs = fit.landmarks.pegs if fit.landmarks else None
    if depth >= MARKINGS.sure_quadrant_lines:
        return angle
    if pegs is None:
        return angle if before_rad is None else before_rad
    x, y = (fit.camera.to_mm(pegs.points_px) - fit.camera.to_mm(pegs.centre_px)).T
    peg_rad = float(np.angle(np.exp(8j * np.arctan2(y, x)).sum())) / 8
    # Quadrant lines run midway between two pegs, or on some boards through them.
    if before_rad is None:
        from_peg = np.arange(MARKINGS.quadrant_steps // 4) * 2 * math.pi / MARKINGS.quadrant_steps - peg_rad
        favour = np.maximum(np.cos(16 * from_peg), 0) * (0.75 - 0.25 * np.cos(8 * from_peg))
        before_rad = quadrant_lines(image, fit, favour)[0]
    return peg_rad + round((before_rad - peg_rad) / (math.pi / 8)) * math.pi / 8


def quadrant_lines(image: Image, fit: Fit, favour: Array | float = 1.0) -> tuple[float, float]:
    """Return the angle of one quadrant line, and how deep the typical one is as a share of the middle ring."""
    radii = np.linspace(fit.rings_mm[1] + 8, fit.rings_mm[2] - 8, 15)
    points_mm = radii[:, None, None] * directions(MARKINGS.quadrant_steps)
    inkiness = _levels(image, fit, points_mm) @ fit.trace.ink.astype(np.float32)
    side = 3 + round(1 / float(fit.camera.px_per_mm()))
    depths = inkiness - np.maximum(np.roll(inkiness, side, axis=1), np.roll(inkiness, -side, axis=1))
    depths = np.median(np.maximum(depths, np.roll(depths, 1, axis=1)), axis=0).clip(0, fit.trace.usual_depths[1])
    quarters = depths.reshape(4, -1)
    # Hand-drawn lines are a degree or so out of square.
    nearby = np.max([np.roll(depths, shift) for shift in range(-5, 6)], axis=0).reshape(4, -1)
    best = int((((nearby + 0.3 * quarters).sum(axis=0) + 1e-4) * favour).argmax())
    depth = np.sort(nearby[:, best])[1:3].mean() - np.median(nearby)
    return (best - 0.5) * 2 * math.pi / MARKINGS.quadrant_steps, float(depth / max(fit.trace.usual_depths[1], 0.04))


def hole_share(image: Image, fit: Fit) -> float:
    """Return the share of the way round the centre that has a rim stronger than anything in the wood just outside."""
    steps_mm = np.arange(MARKINGS.hole_rims_mm[0], MARKINGS.hole_rims_mm[1] + 10, 0.8)
    levels = _levels(image, fit, steps_mm[:, None] * directions(36)[:, None])
    changes = np.linalg.norm(levels[:, 2:] - levels[:, :-2], axis=-1)
    on_rim = steps_mm[1:-1] < MARKINGS.hole_rims_mm[1]
    return float(np.mean(changes[:, on_rim].max(axis=1) > 2 * np.median(changes[:, ~on_rim].max(axis=1)) + 0.02))


def step_across_outer_line(image: Image, fit: Fit) -> float:
    """Return how much the board's colour usually differs between the two sides of the outer line, in log levels."""
    inside, outside = _levels(image, fit, (fit.rings_mm[2] + np.array([-6, 6]))[:, None, None] * directions(36))
    return float(np.median(np.abs(inside - outside).mean(axis=-1)))


def _levels(image: Image, fit: Fit, points_mm: Array) -> Array:
    return log_levels(sample(image, fit.camera.to_px(points_mm)))


def strays(fit: Fit, turn_rad: float) -> Array:
    """Return each line's smoothed offset from its circle, for axes turned by `turn_rad`."""
    kernel = _kernel(fit, turn_rad, MARKINGS.stray_smoothing_degrees)
    offsets_mm, smoothed = fit.trace.offsets_mm, np.zeros((3, MARKINGS.stray_steps))
    # Beside a disc, its shadow pulls the trace aside; the second round leaves such places out.
    for reach_mm in (1.0, 0.3):
        misses = offsets_mm - smoothed @ (kernel / kernel.sum(axis=1, keepdims=True)).T
        weights = fit.trace.found / (1 + (misses / reach_mm) ** 2) ** 2 / fit.trace.blur**2
        smoothed = (weights * offsets_mm) @ kernel / (weights @ kernel + 0.5)
    return smoothed


def line_doubts(fit: Fit, turn_rad: float) -> Array:
    """Return the model's own error at each line, and how far the line may stray where it does not show.

    The steps are those of `strays`.
    """
    kernel = _kernel(fit, turn_rad, MARKINGS.unseen_degrees)
    unseen = np.clip(1 - 2 * fit.on_line @ (kernel / kernel.sum(axis=0)), 0, 1)
    angles = turn_rad + np.arange(MARKINGS.stray_steps) * 2 * math.pi / MARKINGS.stray_steps
    errors_mm = fit.line_errors_mm(np.stack([np.cos(angles), np.sin(angles)], axis=-1))
    return np.asarray(np.hypot(errors_mm, MARKINGS.unseen_wander_mm * unseen))


def _kernel(fit: Fit, turn_rad: float, spread_degrees: float) -> Array:
    """Return Gaussian weights from each traced direction to each step of the turned axes, as (directions, steps)."""
    count, steps = fit.on_line.shape[1], MARKINGS.stray_steps
    apart = (np.arange(steps) / steps + turn_rad / (2 * math.pi))[:, None] - np.arange(count) / count
    return np.asarray(np.exp(-0.5 * (((apart + 0.5) % 1 - 0.5) * 360 / spread_degrees) ** 2).T)


def misfit_mm(fit: Fit) -> float:
    """Return the root mean square distance from the lines that show to the model."""
    offsets_mm = fit.trace.offsets_mm[fit.on_line]
    if len(offsets_mm) < MARKINGS.least_line_points:
        return MARKINGS.unmeasured_fit_mm
    return float(np.sqrt(np.mean(offsets_mm**2)))


def line_widths(image: Image, fit: Fit) -> Array:
    """Return each line's width.

    Blur makes a thin line look wide and pale, but does not change how much light it takes.
    """
    if fit.model.painted:
        return np.zeros(3)
    # From the side, only the stretches that run away from the camera are sharp enough.
    sharp = fit.on_line & (fit.trace.blur < 1.35)
    if not sharp.any():
        return np.full(3, MARKINGS.usual_width_mm)
    mm_per_px = float(np.median(fit.trace.mm_per_px[sharp]))
    steps_mm = np.linspace(-1, 1, 41) * (3.0 + 3.0 * mm_per_px)
    headings = directions(fit.on_line.shape[1])
    starts = (fit.rings_mm[:, None] + fit.trace.offsets_mm)[..., None] * headings
    light = (profiles(image, fit.camera, starts, headings, steps_mm)[0] / 255 + 0.01) ** 2.2
    shares = light / np.concatenate([light[:, :, :4], light[:, :, -4:]], axis=2).mean(axis=2, keepdims=True)
    channel = int(np.abs(fit.trace.ink).argmax())
    widths_mm = np.full(3, MARKINGS.usual_width_mm)
    for ring in np.flatnonzero(sharp.sum(axis=1) >= MARKINGS.least_line_points):
        widths_mm[ring] = _width(np.median(shares[ring, sharp[ring], :, channel], axis=0) - 1, steps_mm, mm_per_px)
    return widths_mm


def _width(shape: Array, steps_mm: Array, mm_per_px: float) -> float:
    """Return the width of the blurred band that best explains a profile across a line.

    A band of width w, blurred by s, has the shape depth * (erf((x + w / 2) / s') - erf((x - w / 2) / s')) / 2, where s'
    = s sqrt(2). Every w and s on a grid is tried, with priors on the depth and the width.
    """
    widths, blurs = np.meshgrid(np.arange(0.6, 5.5, 0.05), np.geomspace(0.45, 3, 24) * mm_per_px)
    edges = [(steps_mm + sign * widths[..., None] / 2) / blurs[..., None] for sign in (1, -1)]
    rise, fall = (np.tanh(0.7979 * edge * (1 + 0.0447 * edge * edge)) for edge in edges)  # nearly erf
    bands = (rise - fall) / 2
    depths = bands @ shape / (bands * bands).sum(axis=-1)
    misfit = ((bands * depths[..., None] - shape) ** 2).mean(axis=-1)
    costs = misfit / (misfit.min() + (0.012 * np.abs(shape).max()) ** 2)
    if shape[len(shape) // 2] < 0:
        costs += ((depths + MARKINGS.ink_depth) / MARKINGS.ink_depth_spread) ** 2
    costs += (np.log(widths / MARKINGS.usual_width_mm) / MARKINGS.width_spread) ** 2
    return float(widths.flat[costs.argmin()])


def trace_rim(image: Image, camera: Camera, surface_mm: float, count: int = MARKINGS.stray_steps) -> Trace:
    """Return where the surface's edge lies. Any ink serves, as it is traced as a change of colour."""
    return trace(image, camera, np.array([surface_mm]), MARKINGS.rim_window_mm, count, ink=np.ones(3), edges=True)


def surface_radius(image: Image, fit: Fit) -> float:
    """Return where the board's colour ends, most of the way round."""
    if fit.landmarks and fit.landmarks.rim:
        return fit.model.surface_mm
    headings, steps_mm = directions(90), np.arange(MARGINS_MM[0] - 2, MARGINS_MM[1] + 2)
    points = fit.camera.to_px((fit.rings_mm[2] + steps_mm)[:, None] * headings[:, None])
    levels = log_levels(sample(image, points))[fit.camera.sees(points[:, -1])]
    if not len(levels):
        return float(SURFACE_MM)
    changes = np.quantile(np.linalg.norm(levels[:, 4:] - levels[:, :-4], axis=-1), 0.4, axis=0)
    first = int(np.argmax(changes > 0.6 * changes.max()))
    return float(fit.rings_mm[2] + steps_mm[2 + first + changes[first : first + 4].argmax()])
