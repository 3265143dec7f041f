"""One look at a board at rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from crokicam.sources.frame import Frame
from crokicam.watch.board_tracker import Viewpoint
from vision.motion.change import Reference, patterns_differ
from vision.motion.shapes import Hands
from vision.motion.spots import spots_in
from vision.sighting import Sighting

# A piece of the board's own colour changes only its rim, which is more than this share of its place.
CHANGED_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Look:
    """The pieces are read only when they are asked for, as that is the costly part."""

    viewpoint: Viewpoint
    time_s: float
    frames: Sequence[Frame]  # of the same resting board
    view: Image  # the last of them, from overhead
    hands: Hands
    stirred_map_s: Array  # when each pixel of the view last changed
    known: Sighting[Any] | None = None  # what lies there, if it is known without reading

    @cached_property
    def image(self) -> Image:
        """The frames averaged, at full size."""
        mean = self.frames[0].image()
        for count, frame in enumerate(self.frames[1:], 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, frame.image(), 1 / count, 0)
        return mean

    @cached_property
    def sighting(self) -> Sighting[Any]:
        return self.known or self.viewpoint.reader.read(self.image)

    def to_keep(self) -> Look:
        """The same with its pieces read and without its pictures, which are large."""
        return replace(self, frames=(), known=self.sighting)

    def stirred_s(self, mm: ArrayLike) -> float:
        """When a piece at this place stopped, if nothing has passed over it since."""
        overhead = self.viewpoint.overhead
        return float(np.median(overhead.patch(self.stirred_map_s, np.asarray(mm), overhead.field.radius_mm)))

    def hides(self, mm: ArrayLike) -> bool:
        """Whether a hand lies over any part of a piece at this place."""
        return self.hands.gap_mm(np.asarray(mm)) < self.viewpoint.overhead.field.radius_mm


class Changes:
    """Where one look differs from an earlier overhead view. With no earlier view, it differs everywhere."""

    def __init__(self, earlier: Image | None, look: Look) -> None:
        self._earlier, self._look, self._overhead = earlier, look, look.viewpoint.overhead
        if earlier is None or earlier.shape != look.view.shape:
            self._mask = np.full_like(self._overhead.surface, 255)
        else:
            self._mask = Reference(self._overhead, earlier).changes(look.view).astype(np.uint8)

    def at(self, mm: ArrayLike) -> bool:
        """Whether a piece may have come to this place, or left it."""
        patch = self._overhead.patch(self._mask, np.asarray(mm), 1.2 * self._overhead.field.radius_mm)
        return bool(patch.mean() > 255 * CHANGED_SHARE)

    def at_piece(self, mm: ArrayLike) -> bool:
        """The same where only one of the two looks has a piece. A faint one changes too little for the mask."""
        if self._earlier is None or self.at(mm):
            return True
        return patterns_differ(self._overhead, self._earlier, self._look.view, np.asarray(mm))

    def pieces_mm(self) -> Array:
        """Where pieces have come or gone, clear of any hand."""
        return spots_in(self._overhead, self._look.time_s, self._look.view, self._mask).mm
