"""Where two overhead views differ by more than light, noise and a trembling camera explain."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image
from vision.motion.field import Overhead

# The rim of a white disc on a white board differs by about 15 levels; a new key frame by up to 5.
LEAST_CHANGE_LEVELS = 6
# Of the median difference, which is nearly all noise.
NOISE_MULTIPLE = 2.5
# Of the step from there to the upper quartile. It comes to the same for a sensor's even noise, and to more for a
# codec's, which is smoothed away in some blocks and kept in others.
SPREAD_MULTIPLE = 4.3
# A median beyond this is no noise: the whole picture has changed.
WORST_NOISE_LEVELS = 12
# A tremble of a fraction of a pixel changes a printed line by this share of its contrast.
TREMBLE_SHARE = 0.2
# The middles of the printed lines take up about this share of a surface.
PRINTED_SHARE = 0.04
# Shading is measured in cells of this many pixels a side, and smoothed over a few discs' widths.
SHADE_CELL_PX = 8
SHADE_SPAN_CELLS = 7
# A cell that is brighter or darker by more than this share holds an object, not shade.
DEEPEST_SHADE = 0.12
# The light is as it was if no more than the second share of cells differ by the first.
EVEN_LIGHT, UNEVEN_SHARE = 0.015, 0.06
# Beside a strong change, one under this share of it is its shadow or the codec's smear.
HALO_SHARE = 0.22
# A wider reach would hide the fingers that hold a piece, when they are the colour of the board.
HALO = np.ones((9, 9), np.uint8)
# A patch has a pattern if its standard deviation is this many times the noise, and at least this.
PATTERN_NOISE_MULTIPLE, FAINTEST_PATTERN_LEVELS = 3.0, 3.0
# The least correlation between two views of one pattern. A line that a faint piece touched keeps it from falling far.
SAME_PATTERN = 0.8
SQUARE = np.ones((3, 3), np.uint8)


class Reference:
    """A view that later ones are held against."""

    def __init__(self, overhead: Overhead, view: Image) -> None:
        self.overhead = overhead
        self.view = view
        self._cells = _cells(view)
        self._on_surface = (
            overhead.surface[SHADE_CELL_PX // 2 :: SHADE_CELL_PX, SHADE_CELL_PX // 2 :: SHADE_CELL_PX] > 0
        )
        self._grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
        self._slack = cv2.convertScaleAbs(cv2.morphologyEx(self._grey, cv2.MORPH_GRADIENT, SQUARE), alpha=TREMBLE_SHARE)

    @cached_property
    def lines(self) -> Image:
        """A mask of the sharpest marks on the surface, which are mostly its printed lines."""
        ridges = cv2.bitwise_and(cv2.absdiff(self._grey, cv2.blur(self._grey, (5, 5))), self.overhead.surface)
        least = max(float(np.quantile(self.overhead.sample(ridges), 1 - PRINTED_SHARE)), LEAST_CHANGE_LEVELS)
        return cv2.threshold(ridges, least, 255, cv2.THRESH_BINARY)[1]

    def changes(self, view: Image) -> Image:
        """A mask of what is different in `view`."""
        return marked(self.overhead, self.difference(view))

    def difference(self, view: Image) -> Image:
        lit, slack = self._lit_like(view)
        return cv2.subtract(difference(view, lit), slack)

    def _lit_like(self, view: Image) -> tuple[Image, Image]:
        """This view, and its slack, as they would be in the light of another."""
        ratios = _cells(view) / self._cells
        on_surface = ratios[self._on_surface]
        # Pieces and a shooting hand take up only a few cells, so most frames need no relighting.
        if np.count_nonzero(np.abs(on_surface - 1) > EVEN_LIGHT) < UNEVEN_SHARE * on_surface.size:
            return self.view, self._slack
        shares = ratios / (gain := np.median(on_surface, axis=0)) - 1
        plain = (largest_channel(np.abs(shares)) < DEEPEST_SHADE).astype(np.float32)
        span = (SHADE_SPAN_CELLS, SHADE_SPAN_CELLS)
        # Where few cells are plain, the shade falls back on none.
        shade = cv2.blur(shares * plain[..., None], span) / (cv2.blur(plain, span)[..., None] + 0.05)
        lit = cv2.multiply(self.view, cv2.resize((1 + shade) * gain, view.shape[:2]), dtype=cv2.CV_8U)
        return lit, cv2.convertScaleAbs(self._slack, alpha=float(gain.mean()))


def difference(first: Image, second: Image) -> Image:
    return largest_channel(cv2.absdiff(first, second))


def largest_channel(image: Array) -> Array:
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red)


def threshold_levels(overhead: Overhead, differences: Image) -> float:
    """The least difference that is not noise."""
    levels = np.sort(overhead.sample(differences), kind="stable")
    median, quartile = int(levels[len(levels) // 2]), int(levels[3 * len(levels) // 4])
    # An arm can lift the quartile too, but it leaves the median low.
    noise = max(NOISE_MULTIPLE * median, median + SPREAD_MULTIPLE * min(quartile - median, 0.7 * median))
    return LEAST_CHANGE_LEVELS + min(noise, NOISE_MULTIPLE * WORST_NOISE_LEVELS)


def marked(overhead: Overhead, differences: Image, least_levels: float = 0) -> Image:
    """A mask of the differences that stand out, without lone specks."""
    mask = cv2.threshold(
        differences, max(threshold_levels(overhead, differences), least_levels), 255, cv2.THRESH_BINARY
    )[1]
    if not cv2.hasNonZero(mask):
        return mask
    halo = cv2.convertScaleAbs(cv2.dilate(differences, HALO), alpha=HALO_SHARE)
    mask = cv2.bitwise_and(mask, cv2.compare(differences, halo, cv2.CMP_GT))
    return cv2.bitwise_and(mask, cv2.threshold(cv2.blur(mask, (3, 3)), 255 * 2.5 / 9, 255, cv2.THRESH_BINARY)[1])


def patterns_differ(overhead: Overhead, earlier: Image, later: Image, mm: Array) -> bool:
    """Whether a piece's place shows more than noise in one view, and something else in the other, in any light."""
    greys = [cv2.cvtColor(view, cv2.COLOR_BGR2GRAY) for view in (earlier, later)]
    first, second = (overhead.patch(grey, mm, 1.2 * overhead.field.radius_mm).astype(float) for grey in greys)
    # For two views with normal noise, the median difference is about the standard deviation of one.
    now, then = (overhead.sample(grey).astype(float) + 1 for grey in reversed(greys))
    noise_levels = float(np.median(np.abs(now * np.median(then / now) - then)))
    if max(first.std(), second.std()) < max(PATTERN_NOISE_MULTIPLE * noise_levels, FAINTEST_PATTERN_LEVELS):
        return False
    return bool(np.mean((first - first.mean()) * second) <= SAME_PATTERN * first.std() * second.std())


def _cells(view: Image) -> Array:
    side = view.shape[0] // SHADE_CELL_PX
    while view.shape[0] > side:  # halving is several times quicker than one step
        view = cv2.resize(view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return view.astype(np.float32) + 8  # the offset keeps the ratios of black cells steady
