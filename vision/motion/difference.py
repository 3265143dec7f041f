"""Finds where a view differs from an earlier one by more than light, noise and a trembling camera explain."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.overhead import CELL_PX, Overhead, channels_of
from vision.motion.parameters import CHANGE
from vision.motion.shade import UNITY, shade_between

# The middles of the printed lines take up about this share of a surface.
PRINTED_SHARE = 0.03
# Added to every level before a ratio is taken, to keep the ratios of black cells steady.
BLACK_LEVELS = 12
BURNT_LEVELS = 250
_SQUARE, _HALO = np.ones((3, 3), np.uint8), np.ones((9, 9), np.uint8)


@dataclass(frozen=True)
class Lighting:
    """A change of light. Either part is None if it changes nothing."""

    overall: Array | None  # (3, 4): a gain and an offset for each channel, as `cv2.transform` takes them
    shade: Image | None  # a further gain for each cell

    def applied_to(self, view: Image) -> Image:
        """Return a view in this light. It is the same array if nothing changes."""
        lit = view if self.overall is None else cv2.transform(view, self.overall)
        if self.shade is None:
            return lit
        gains = cv2.cvtColor(cv2.resize(self.shade, view.shape[:2]), cv2.COLOR_GRAY2BGR)
        return cv2.multiply(lit, gains, scale=1 / UNITY)

    def errors(self) -> Image | None:
        """Return for each pixel how far off the shade may be, in levels, or None if that is within the noise.

        It is a share of the step at a shadow's edge, and a smaller share of the shadow's depth.
        """
        if self.shade is None:
            return None
        steps = cv2.morphologyEx(self.shade, cv2.MORPH_GRADIENT, _SQUARE)
        depths = cv2.absdiff(self.shade, np.full_like(self.shade, UNITY))
        errors = cv2.addWeighted(steps, CHANGE.shade_edge_share, depths, CHANGE.shade_depth_share, -CHANGE.least_levels)
        return cv2.resize(errors, None, fx=CELL_PX, fy=CELL_PX) if cv2.hasNonZero(errors) else None

    def removed_from(self, view: Image) -> Image:
        """Take the shade out of a view, and leave its overall light."""
        if self.shade is None:
            return view
        return cv2.divide(view, cv2.cvtColor(cv2.resize(self.shade, view.shape[:2]), cv2.COLOR_GRAY2BGR), scale=UNITY)


class Reference:
    """A view that later ones are compared with."""

    def __init__(self, overhead: Overhead, view: Image) -> None:
        self.overhead, self.view = overhead, view
        self.lit = view  # in the light of the last view that it was compared with
        self._cells = _cells(view)
        self._grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
        self._edges = cv2.morphologyEx(self._grey, cv2.MORPH_GRADIENT, _SQUARE)
        # The overall light is fitted between two samples of cells: the surface, and the darkest quarter of the view.
        usual = np.flatnonzero(overhead.surface_cells)[::23]
        dark = np.argsort(self._cells[..., 1], axis=None, kind="stable")[: self._cells.size // 12]
        self._sampled = np.stack([usual, dark[np.arange(len(usual)) * len(dark) // len(usual)]])  # (2, n)
        self._samples = self._samples_of(self._cells)
        self._levels = _middles(self._samples).tolist()

    @cached_property
    def lines(self) -> Image:
        """A mask of the sharpest marks on the surface, which are mostly its printed lines."""
        ridges = cv2.bitwise_and(cv2.absdiff(self._grey, cv2.blur(self._grey, (5, 5))), self.overhead.surface)
        levels = np.sort(self.overhead.sample(ridges))
        least = max(float(levels[-round(PRINTED_SHARE * len(levels))]), CHANGE.least_levels / 2)
        return cv2.threshold(ridges, least, 255, cv2.THRESH_BINARY)[1]

    @cached_property
    def _burnt_out(self) -> Image | None:
        """A mask of the channels at full brightness, if any. In less light, they may stay as bright."""
        mask = cv2.threshold(self.view, BURNT_LEVELS, 255, cv2.THRESH_BINARY)[1]
        return mask if mask.any() else None

    def lighting(self, view: Image) -> Lighting:
        """Measure how the light has changed from this view to another."""
        cells = _cells(view)
        overall = self._overall(cells)
        earlier = self._cells if overall is None else cv2.transform(self._cells, overall)
        return Lighting(overall, shade_between(self.overhead, cells, earlier))

    def changes(
        self, view: Image, tremble_share: float = CHANGE.tremble_share, least_levels: float = CHANGE.least_levels
    ) -> Image:
        """Return a mask of what is different in `view`, and leave this view, in that one's light, in `lit`."""
        lighting = self.lighting(view)
        self.lit = lighting.applied_to(self.view)
        if self.lit is not self.view and self._burnt_out is not None:
            self.lit = cv2.max(self.lit, cv2.bitwise_and(view, self._burnt_out))
        differences = cv2.addWeighted(difference(view, self.lit), 1, self._edges, -tremble_share, 0)
        if (errors := lighting.errors()) is not None:
            differences = cv2.subtract(differences, errors)
        return self._standing_out(differences, least_levels)

    def _samples_of(self, cells: Image) -> Array:
        """Return the (2, n, 3) levels of the sampled cells."""
        return np.asarray(cells.reshape(-1, 3).take(self._sampled, axis=0) + np.float32(BLACK_LEVELS))

    def _overall(self, cells: Image) -> Array | None:
        """Fit now = gain * then + offset for each channel, through the usual and the dark level. None for no change.

        Exposure scales the levels and flicker in some recorders shifts them, so the gain is kept between the two.
        """
        ratios = self._samples_of(cells) / self._samples
        usual_ratios, dark_ratios = _middles(ratios).tolist()
        if abs(change := math.log(usual_ratios[1])) >= CHANGE.shade_tint_share:
            usual_ratios = _unshaded(ratios[0], change) or usual_ratios
        matrix, most_levels = np.zeros((3, 4)), 0.0
        for channel, (usual, dark) in enumerate(zip(*self._levels, strict=True)):
            scale = usual_ratios[channel]
            gain = (usual * scale - dark * dark_ratios[channel]) / max(usual - dark, BLACK_LEVELS)
            gain = min(max(gain, min(scale, 1)), max(scale, 1))
            offset = usual * scale - BLACK_LEVELS - gain * (usual - BLACK_LEVELS)
            matrix[channel, channel], matrix[channel, 3] = gain, offset
            most_levels = max(most_levels, abs((gain - 1) * 200 + offset))
        return matrix if most_levels > 1 else None

    def _standing_out(self, differences: Image, least_levels: float) -> Image:
        """Return a mask of the differences that exceed the noise, are no halo of a stronger one, and are not alone."""
        levels = np.sort(self.overhead.sample(differences), kind="stable")
        middle, quartile = int(levels[len(levels) // 2]), int(levels[3 * len(levels) // 4])
        # An arm can lift the quartile too, but it leaves the median low.
        noise = max(CHANGE.noise_multiple * middle, middle + CHANGE.spread_multiple * min(quartile - middle, middle))
        least = least_levels + min(noise, CHANGE.most_noise_levels)
        halo = cv2.convertScaleAbs(cv2.dilate(differences, _HALO), alpha=CHANGE.halo_share)
        mask = cv2.threshold(differences, least, 255, cv2.THRESH_BINARY)[1]
        cv2.bitwise_and(mask, self.overhead.watched, mask)
        cv2.bitwise_and(mask, cv2.compare(differences, halo, cv2.CMP_GT), mask)
        has_company = cv2.threshold(cv2.blur(mask, (3, 3)), 255 / 3 - 1, 255, cv2.THRESH_BINARY)[1]
        return cv2.bitwise_and(mask, has_company, mask)


def _middles(samples: Array) -> Array:
    """Return the (..., 3) medians of (..., n, 3) samples."""
    return np.asarray(np.sort(samples, axis=-2)[..., samples.shape[-2] // 2, :])


def _unshaded(ratios: Array, change: float) -> list[float] | None:
    """Return the overall change of light among the surface's (n, 3) ratios, if a shadow has hold of their median.

    Under a large shadow they fall into groups. Of the groups that hold a fifth of them, take the least changed.
    `change` is the logarithm of the median green.
    """
    greens = np.sort(ratios[:, 1])
    middles = greens[np.arange(1, 10, 2) * len(greens) // 10, None]
    groups = np.abs(ratios[:, 1] - middles) < 2 * CHANGE.even_light_share * middles  # (5, n)
    changes = np.where(groups.mean(axis=1) > 0.2, np.abs(np.log(middles[:, 0])), np.inf)
    if abs(change) - changes.min() < CHANGE.shade_tint_share:
        return None
    return list(_middles(ratios[groups[changes.argmin()]]).tolist())


def difference(first: Image, second: Image) -> Image:
    """Return each pixel's largest difference in any channel."""
    blue, green, red = channels_of(cv2.absdiff(first, second))
    return cv2.max(cv2.max(blue, green), red)


def _cells(view: Image) -> Array:
    """Shrink a view to one pixel for each cell."""
    side = view.shape[0] // CELL_PX
    while view.shape[0] > side:  # halving is several times quicker than one step
        view = cv2.resize(view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return view
