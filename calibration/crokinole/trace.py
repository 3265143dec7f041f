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

# A line's sides are read this far from its middle: clear of a wide line and its blur.
SIDE_MM, SIDE_PX = 2.0, 1.6
# A line fainter than this share of the ring's usual depth is hidden, worn or not there.
FAINTEST_SHARE = 0.3


@dataclass(frozen=True)
class Trace:
    """Each array has a row per ring and a column per direction."""

    offsets_mm: Array  # outward from the ring's radius
    depths: Array  # in log brightness along the ink's colour, against the weaker side
    in_view: Array
    ink: Array  # unit vector in log BGR, from the board's colour to the line's

    @cached_property
    def usual_depths(self) -> Array:
        """Each ring's depth where it shows well."""
        return np.array(
            [quantile(d[v], 0.6) if v.any() else 0.0 for d, v in zip(self.depths, self.in_view, strict=True)]
        )

    @property
    def found(self) -> Array:
        return np.asarray(self.in_view & (self.depths > FAINTEST_SHARE * np.maximum(self.usual_depths, 0.01)[:, None]))


def profiles(image: Image, camera: Camera, starts_mm: Array, headings: Array, steps_mm: Array) -> tuple[Array, Array]:
    """Colours at `steps_mm` along each heading from each start, and whether the start is in view."""
    # Over a few millimetres the view is as good as linear.
    origins = camera.to_px(starts_mm)
    slopes = (camera.to_px(starts_mm + headings) - origins).astype(np.float32)
    points = origins.astype(np.float32)[..., None, :] + steps_mm.astype(np.float32)[:, None] * slopes[..., None, :]
    return sample(image, points).astype(np.float32), camera.sees(points[..., 0, :]) & camera.sees(points[..., -1, :])


def trace(
    image: Image,
    camera: Camera,
    rings_mm: Array,
    window_mm: float,
    count: int,
    width: int = 3,
    ink: Array | None = None,
) -> Trace:
    """Look `window_mm` either side of each ring, in `count` directions, averaging `width` profiles for each."""
    mm_per_px = 1 / float(camera.px_per_mm())
    step_mm = max(0.4, 0.5 * mm_per_px)
    side, reach = round((SIDE_MM + SIDE_PX * mm_per_px) / step_mm), round(window_mm / step_mm) + 1
    headings = np.roll(directions(count * width), width // 2, axis=0)
    steps_mm = np.arange(-reach - side, reach + side + 1) * step_mm
    colours, in_view = profiles(image, camera, rings_mm[:, None, None] * headings, headings, steps_mm)
    colours = cv2.resize(
        colours.reshape(-1, len(steps_mm), 3), (len(steps_mm), len(rings_mm) * count), interpolation=cv2.INTER_AREA
    )
    in_view = np.asarray(in_view.reshape(len(rings_mm), count, width).all(axis=2))
    levels = cv2.GaussianBlur(cv2.log(colours + 16), (9, 1), max(0.5, 0.5 * mm_per_px) / step_mm)
    if ink is None:
        ink = _ink(levels[in_view.ravel()], side)
    inkiness = levels @ ink.astype(np.float32)
    middle, before, after = inkiness[:, side:-side], inkiness[:, : -2 * side], inkiness[:, 2 * side :]
    depths = middle - np.maximum(before, after)
    rows, peaks = np.arange(len(depths)), depths[:, 1:-1].argmax(axis=1) + 1
    # A wide line has a flat top, so its middle comes from the balance of its two flanks.
    flanks = np.arange(-side, side + 1)
    window = inkiness[rows[:, None], peaks[:, None] + side + flanks]
    above = np.maximum(window - (window[:, side] - 0.65 * depths[rows, peaks])[:, None], 0)
    offsets_mm = (peaks - reach + above @ flanks / (above.sum(axis=1) + 1e-9)) * step_mm
    return Trace(offsets_mm.reshape(in_view.shape), depths[rows, peaks].reshape(in_view.shape), in_view, ink)


def _ink(levels: Array, side: int) -> Array:
    """The colour in which most profiles have their strongest ridge."""
    if not len(levels):
        return np.full(3, -(3**-0.5))
    rise, fall = levels[:, side:-side] - levels[:, : -2 * side], levels[:, side:-side] - levels[:, 2 * side :]
    strongest = np.einsum("ijc,ijc->ij", rise, fall).argmax(axis=1)
    rows = np.arange(len(levels))
    ink = median(rise[rows, strongest] + fall[rows, strongest])
    return np.asarray(ink / (np.linalg.norm(ink) + 1e-9))
