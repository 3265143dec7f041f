"""The base lines and corner marks that tell a carrom board from any other square."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.carrom.board import BASE_LINES_MM, EIGHT_TURNS, OUTER_BASE_LINE_MM
from calibration.carrom.symmetry import PRINT_MM, Print, agreement, common
from calibration.plan import sample


@dataclass(frozen=True)
class MarkingParameters:
    cell_mm: float = 3.0
    # The inner base line's distance from the centre, as a share of the outer's: 0.885 by regulation.
    base_line_ratios: tuple[float, float] = (0.82, 0.925)
    # A guess may have the scale wrong by taking the frame for the base lines, or the other way round.
    outer_line_range_mm: tuple[float, float] = (150.0, 400.0)
    faintest_ink: float = 0.004  # ink fainter than this is the wood's own
    chance_agreement: float = 0.18  # aligning makes the views of any picture agree this well


MARKINGS = MarkingParameters()


@dataclass(frozen=True)
class Markings:
    """The print that was found. Each kind of evidence runs from 0 for none to 1 for bold print on plain ground."""

    inner_mm: float
    outer_mm: float
    base_lines: float
    arrows: float  # along the diagonals
    circles: float  # at the ends of the base lines
    red_circles: float  # the same, counting only red
    agreement: float

    @property
    def merit(self) -> float:
        """How like a board it is, from 0 to 1.

        Lines with marks at their corners count, and so do red circles with a trace of line.
        """
        agreed = max(0.0, self.agreement - MARKINGS.chance_agreement) / (1 - MARKINGS.chance_agreement)
        lined = self.base_lines**2 * max(self.arrows, self.circles) * math.sqrt(agreed)
        return max(lined, self.red_circles * max(self.arrows, self.base_lines) * agreed)


def markings(ink: Print, camera: Camera, within_mm: tuple[float, float] = MARKINGS.outer_line_range_mm) -> Markings:
    """Return the best pair of base lines whose outer line is `within_mm` of the centre."""
    plan, seen = ink.view(camera, MARKINGS.cell_mm, within_mm[1] * PRINT_MM / OUTER_BASE_LINE_MM)
    printed = common(seen)

    def look(x_mm: Array, y_mm: Array) -> Array:
        return sample(printed, plan.to_px(np.stack(np.broadcast_arrays(x_mm, y_mm), axis=-1)))

    steps_mm = np.arange(0.0, within_mm[1] * 1.12, 1.0)
    across = np.sort(look(steps_mm[:, None], steps_mm[:, None] * np.linspace(0, 0.7, 40)), axis=1)
    inner_mm, outer_mm, base_lines = _base_lines(across[:, :32].mean(axis=1), within_mm)
    along_mm = np.linspace(0.7, 1.08, 40)[:, None] * outer_mm
    diagonal = look(along_mm, along_mm + np.array([0, 0.06 * outer_mm])).astype(float)
    arrows = _contrast(np.median(diagonal[:, 0]), np.median(diagonal[:, 1]))
    band_mm = np.stack(np.broadcast_arrays((inner_mm + outer_mm) / 2, np.linspace(0.2, 0.86, 40) * outer_mm), axis=-1)
    circles, red_circles = (
        _contrast(np.sort(band[-10:])[-3], np.median(band[:-10]) + 0.02)
        for layer in (ink.all, ink.red)
        for band in [np.median(sample(layer, camera.to_px(band_mm @ EIGHT_TURNS)), axis=0)]
    )
    margin = max(0, round(plan.size_px / 2 - outer_mm * PRINT_MM / OUTER_BASE_LINE_MM / MARKINGS.cell_mm))
    inside = slice(margin, plan.size_px - margin)
    # Beside faint print, the coins' outlines would drown the agreement.
    boldest = 2 * float(across[round(outer_mm)].mean()) + 0.5 * circles + MARKINGS.faintest_ink
    agreed = float(agreement(np.minimum(seen[inside, inside, None] / boldest, 1))[0])
    return Markings(inner_mm, outer_mm, base_lines, arrows, circles, red_circles, agreed)


def _base_lines(profile: Array, within_mm: tuple[float, float]) -> tuple[float, float, float]:
    """Find two lines with bare wood inside and outside them, in a profile with a step of 1 mm."""
    peaks = np.flatnonzero((profile[1:-1] > profile[:-2]) & (profile[1:-1] >= profile[2:])) + 1
    best = (*BASE_LINES_MM, 0.0)
    boldest = 0.0
    for outer in peaks[(peaks >= within_mm[0]) & (peaks <= within_mm[1])]:
        for inner in peaks[
            (peaks >= MARKINGS.base_line_ratios[0] * outer) & (peaks <= MARKINGS.base_line_ratios[1] * outer)
        ]:
            inside = profile[int(0.45 * outer) : int(inner - 0.04 * outer)]
            outside = profile[int(1.05 * outer) : int(1.11 * outer)]
            ground = max(float(np.percentile(inside, 96)), float(outside.mean()))
            line = float(np.sqrt(profile[inner] * profile[outer]))
            evidence = _contrast(line, ground)
            if evidence * line**0.1 > boldest:
                boldest, best = evidence * line**0.1, (_middle(profile, inner), _middle(profile, outer), evidence)
    return best


def _middle(profile: Array, peak: int) -> float:
    """Return the centre of a peak, as the mean of what lies above half its height."""
    steps = np.arange(peak - 5, peak + 6)
    return float(np.average(steps, weights=np.maximum(profile[steps] - profile[peak] / 2, 0)))


def _contrast(mark: float, ground: float) -> float:
    return max(0.0, float((mark - ground) / (mark + ground + MARKINGS.faintest_ink)))
