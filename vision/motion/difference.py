"""Where a view differs from an earlier one by more than light, noise and a trembling camera explain."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image, median
from vision.motion.overhead import Overhead
from vision.motion.parameters import CHANGE

# Light is measured in cells of this many pixels a side, a little under the width of a piece.
CELL_PX = 8
# The middles of the printed lines take up about this share of a surface.
PRINTED_SHARE = 0.03
# Added to every level before a ratio is taken, to keep the ratios of black cells steady.
BLACK_LEVELS = 12
_SQUARE, _HALO = np.ones((3, 3), np.uint8), np.ones((9, 9), np.uint8)


class Reference:
    """A view that later ones are held against."""

    def __init__(self, overhead: Overhead, view: Image) -> None:
        self.overhead, self.view = overhead, view
        self.lit = view  # in the light of the last view that it was compared with
        self._cells = _cells(view)
        self._grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
        self._edges = cv2.morphologyEx(self._grey, cv2.MORPH_GRADIENT, _SQUARE)
        self._surface = overhead.surface[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX] > 0
        # The middle of the surface's brightness and the darkest quarter of all, between which light is fitted.
        self._usual = np.flatnonzero(self._surface)[::5]
        self._dark = np.argsort(self._cells[..., 1], axis=None)[: self._surface.size // 4 : 3]
        self._levels = self._levels_of(self._cells)

    @cached_property
    def lines(self) -> Image:
        """A mask of the sharpest marks on the surface, which are mostly its printed lines."""
        ridges = cv2.bitwise_and(cv2.absdiff(self._grey, cv2.blur(self._grey, (5, 5))), self.overhead.surface)
        levels = np.sort(self.overhead.sample(ridges))
        least = max(float(levels[-round(PRINTED_SHARE * len(levels))]), CHANGE.least_levels / 2)
        return cv2.threshold(ridges, least, 255, cv2.THRESH_BINARY)[1]

    def light(self, view: Image) -> Array:
        """The gain and offset for each channel that take this view's light to another's, for `cv2.transform`."""
        return self._light(_cells(view))

    def changes(
        self, view: Image, tremble_share: float = CHANGE.tremble_share, least_levels: float = CHANGE.least_levels
    ) -> Image:
        """A mask of what is different in `view`."""
        self.lit = self._lit_like(view)
        differences = cv2.addWeighted(difference(view, self.lit), 1, self._edges, -tremble_share, 0)
        return self._standing_out(differences, least_levels)

    def _levels_of(self, cells: Array) -> tuple[Array, Array]:
        flat = cells.reshape(-1, 3)
        return median(flat[self._usual]), median(flat[self._dark])

    def _light(self, cells: Array) -> Array:
        """Exposure scales the levels and flicker in some recorders shifts them. The truth lies between the two."""
        (usual, dark), (usual_now, dark_now) = self._levels, self._levels_of(cells)
        scaled = usual_now / usual
        fitted = (usual_now - dark_now) / np.maximum(usual - dark, BLACK_LEVELS)
        gains = np.clip(fitted, np.minimum(scaled, 1), np.maximum(scaled, 1))
        return np.column_stack([np.diag(gains), usual_now - BLACK_LEVELS - gains * (usual - BLACK_LEVELS)])

    def _lit_like(self, view: Image) -> Image:
        cells = _cells(view)
        light, lit = self._light(cells), self.view
        if np.abs(light @ (200, 200, 200, 1) - 200).max() > 1:
            lit = cv2.transform(lit, light)
        blue, green, red = cv2.split(cells / (cv2.transform(self._cells - BLACK_LEVELS, light) + BLACK_LEVELS) - 1)
        is_shade = (np.abs(green) < CHANGE.deepest_shade_share) & (np.abs(red - blue) < CHANGE.shade_tint_share)
        # The median passes over anything as small as a piece.
        shade = cv2.medianBlur(green * is_shade, 3)
        if np.count_nonzero((np.abs(shade) > CHANGE.even_light_share) & self._surface) < CELL_PX:
            return lit
        gains = cv2.resize(cv2.convertScaleAbs(shade, alpha=128, beta=128), view.shape[:2])
        return cv2.multiply(lit, cv2.cvtColor(gains, cv2.COLOR_GRAY2BGR), scale=1 / 128)

    def _standing_out(self, differences: Image, least_levels: float) -> Image:
        levels = np.sort(self.overhead.sample(differences), kind="stable")
        middle, quartile = int(levels[len(levels) // 2]), int(levels[3 * len(levels) // 4])
        # An arm can lift the quartile too, but it leaves the median low.
        noise = max(CHANGE.noise_multiple * middle, middle + CHANGE.spread_multiple * min(quartile - middle, middle))
        least = least_levels + min(noise, CHANGE.most_noise_levels)
        halo = cv2.convertScaleAbs(cv2.dilate(differences, _HALO), alpha=CHANGE.halo_share)
        mask = cv2.compare(differences, cv2.threshold(halo, least, 0, cv2.THRESH_TOZERO)[1], cv2.CMP_GT)
        mask = cv2.bitwise_and(mask, cv2.threshold(differences, least, 255, cv2.THRESH_BINARY)[1])
        mask = cv2.bitwise_and(mask, self.overhead.watched)
        has_company = cv2.threshold(cv2.blur(mask, (3, 3)), 255 / 3 - 1, 255, cv2.THRESH_BINARY)[1]
        return cv2.bitwise_and(mask, has_company)


def difference(first: Image, second: Image) -> Image:
    """The largest difference in any channel."""
    blue, green, red = cv2.split(cv2.absdiff(first, second))
    return cv2.max(cv2.max(blue, green), red)


def _cells(view: Image) -> Array:
    side = view.shape[0] // CELL_PX
    while view.shape[0] > side:  # halving is several times quicker than one step
        view = cv2.resize(view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return view.astype(np.float32) + BLACK_LEVELS
