"""Where the printed lines really lie, from colour profiles across where they should."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image, median, quantile
from calibration.camera import Camera
from calibration.crokinole.board import directions
from calibration.plan import sample


@dataclass(frozen=True)
class TraceParameters:
    # A line's sides are read this far from its middle: clear of a wide line and its blur.
    side_mm: float = 2.0
    side_px: float = 1.6
    finest_step_mm: float = 0.4
    # A line fainter than this share of the ring's usual depth is hidden, worn or not there.
    faintest_share: float = 0.3
    # A line must be this many times as deep as the grain beside it, and this deep in log brightness.
    over_grain: float = 1.7
    faintest_depth: float = 0.008
    grain_degrees: float = 24.0  # the stretch of the ring over which the grain is judged


TRACE = TraceParameters()


@dataclass(frozen=True)
class Trace:
    """What was found across the rings. Each array has a row for each ring and a column for each direction."""

    offsets_mm: Array  # outward from the ring's radius
    depths: Array  # in log brightness along the ink's colour, against the weaker side
    grain: Array  # the depth that the wood just inside the ring reaches by itself
    mm_per_px: Array  # across the line
    in_view: Array
    ink: Array  # unit vector in log BGR, from the board's colour to the line's

    @cached_property
    def blur(self) -> Array:
        """How many times coarser each place is seen than the finest on its ring. It is 1 from straight above."""
        sides_mm = side_mm(self.mm_per_px)
        return np.asarray(sides_mm / sides_mm.min(axis=1, keepdims=True))

    @cached_property
    def usual_depths(self) -> Array:
        """Each ring's depth where it shows well."""
        rings = zip(self.depths * self.blur, self.in_view, strict=True)
        return np.array([max(quantile(depths[seen], 0.6), 0.01) if seen.any() else 0.01 for depths, seen in rings])

    @cached_property
    def found(self) -> Array:
        least = np.maximum(TRACE.over_grain * self.grain, TRACE.faintest_depth)
        least = np.maximum(least, TRACE.faintest_share * self.usual_depths[:, None] / self.blur)
        return np.asarray(self.in_view & (self.depths > least))


def side_mm(mm_per_px: Array) -> Array:
    return TRACE.side_mm + TRACE.side_px * mm_per_px


def profiles(image: Image, camera: Camera, starts_mm: Array, strides_mm: Array, steps: Array) -> tuple[Array, Array]:
    """Return the colours at `steps` strides from each start, and whether all of each profile is in view."""
    # Over a few millimetres the view is as good as linear.
    origins = camera.to_px(starts_mm)
    strides_px = camera.to_px(starts_mm + strides_mm) - origins
    start, stride = (each.view(complex).astype(np.complex64) for each in (origins, strides_px))
    points = (start + stride * np.float32(steps))[..., None].view(np.float32)
    return sample(image, points).astype(np.float32), camera.sees(points[..., 0, :]) & camera.sees(points[..., -1, :])


def trace(
    image: Image,
    camera: Camera,
    rings_mm: Array,
    window_mm: float,
    count: int,
    width: int = 3,
    ink: Array | None = None,
    edges: bool = False,
) -> Trace:
    """Look `window_mm` either side of each ring, in `count` directions, averaging `width` profiles for each.

    Where a pixel is deeper the window is wider in proportion. With `edges`, a ring is a change of colour, not a line.
    """
    mm_per_px = camera.mm_per_px_along(rings_mm[:, None, None] * directions(count), directions(count))
    finest = float(mm_per_px.min())
    side = round(float(side_mm(mm_per_px).min()) / max(TRACE.finest_step_mm, 0.5 * finest))
    step_mm = side_mm(mm_per_px) / side
    reach = round(window_mm / float(step_mm.min())) + 1
    grain_steps = 3 * side
    steps = np.arange(-reach - side - grain_steps, reach + side + 1)
    headings = np.roll(directions(count * width), width // 2, axis=0)
    strides_mm = np.repeat(step_mm, width, axis=1)[..., None] * headings
    colours, in_view = profiles(image, camera, rings_mm[:, None, None] * headings, strides_mm, steps)
    colours = cv2.resize(colours.reshape(-1, len(steps), 3), (len(steps), step_mm.size), interpolation=cv2.INTER_AREA)
    in_view = np.asarray(in_view.reshape(len(rings_mm), count, width).all(axis=2))
    levels = cv2.GaussianBlur(cv2.log(colours + 16), (9, 1), max(0.5, 0.5 * finest) / float(step_mm.min()))
    if ink is None:
        ink = _ink(levels[in_view.ravel(), grain_steps:], side)
    inkiness = _changes(levels) if edges else levels @ ink.astype(np.float32)
    middle, before, after = inkiness[:, side:-side], inkiness[:, : -2 * side], inkiness[:, 2 * side :]
    depths = middle - np.maximum(before, after)
    rows, peaks = np.arange(len(depths)), depths[:, grain_steps + 1 : -1].argmax(axis=1) + grain_steps + 1
    # A wide line has a flat top, so its middle comes from the balance of its two flanks.
    flanks = np.arange(-side, side + 1)
    window = inkiness[rows[:, None], peaks[:, None] + side + flanks]
    above = np.maximum(window - (window[:, side] - 0.65 * depths[rows, peaks])[:, None], 0)
    offsets = peaks - grain_steps - reach + above @ flanks / (above.sum(axis=1) + 1e-9)
    return Trace(
        offsets_mm=offsets.reshape(step_mm.shape) * step_mm,
        depths=depths[rows, peaks].reshape(step_mm.shape),
        grain=_running_median(depths[:, :grain_steps].max(axis=1).reshape(step_mm.shape)),
        mm_per_px=mm_per_px,
        in_view=in_view,
        ink=ink,
    )


def _changes(levels: Array) -> Array:
    """Return how fast the colour changes along each profile. An edge is a line in this."""
    colours = cv2.exp(levels)  # in log levels an edge would seem to lie on its dark side
    steps = np.linalg.norm(cv2.Sobel(colours, -1, 1, 0, ksize=1), axis=-1)
    return np.asarray(steps / colours.mean(axis=(1, 2))[:, None])


def _running_median(values: Array) -> Array:
    half = round(TRACE.grain_degrees / 360 * values.shape[1] / 2)
    neighbours = (np.arange(values.shape[1])[:, None] + np.arange(-half, half + 1)) % values.shape[1]
    return np.asarray(np.sort(values[:, neighbours], axis=-1)[..., half])


def _ink(levels: Array, side: int) -> Array:
    """Return the colour in which most profiles have their strongest ridge."""
    if not len(levels):
        return np.full(3, -(3**-0.5))
    rise, fall = levels[:, side:-side] - levels[:, : -2 * side], levels[:, side:-side] - levels[:, 2 * side :]
    strongest = np.einsum("ijc,ijc->ij", rise, fall).argmax(axis=1)
    rows = np.arange(len(levels))
    ink = median(rise[rows, strongest] + fall[rows, strongest])
    return np.asarray(ink / (np.linalg.norm(ink) + 1e-9))
