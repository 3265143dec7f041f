"""Whether a fit is a crokinole board, and how plainly. Plates, targets and table mats have rings too."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Image
from calibration.crokinole import markings
from calibration.crokinole.board import OUTER_LINE_MM, oddness
from calibration.crokinole.fit import Fit
from calibration.crokinole.trace import trace


@dataclass(frozen=True)
class EvidenceParameters:
    # Shares of the way round on which lines must be found to make a board by themselves: each, and on average.
    least_cover: float = 0.25
    least_mean_cover: float = 0.45
    faint_cover: float = 0.2  # at which a line backs up the rim and the pegs; chance gives a third of this
    astray_by_chance: float = 0.12  # the share of the way round on which grain passes for a line off the model
    plain_quadrant_lines: float = 0.3  # their depth, as a share of a ring's
    least_hole: float = 0.4  # the share of the way round on which the hole's rim must show
    least_rim: float = 0.45  # and the surface's
    off_model_mm: float = 5.0  # a landmark farther than this, and two pixels, from where the model has it is not one
    landmark_merits: tuple[float, float, float] = (0.6, 0.3, 0.6)  # of the rim, hole and pegs; a whole line has 1
    regular_oddness: float = 0.12  # rings this near the regulation proportions are a sign in themselves
    # Merits: see Evidence.
    least_merit: float = 1.3
    convincing_merit: float = 3.3
    plain_landmarks: float = 1.33
    slight_doubts: float = 0.4
    faint_depth: float = 0.03  # in log brightness; lines fainter than this cannot be told apart by their ink


EVIDENCE = EvidenceParameters()


@dataclass(frozen=True)
class FitEvidence:
    lines: float  # up to 3 for the rings, and 1 for the quadrant lines
    landmarks: float  # up to 1.5
    doubts: float

    @property
    def merit(self) -> float:
        return self.lines + self.landmarks - self.doubts

    @property
    def is_convincing(self) -> bool:
        """Whether no other kind of search need be tried. Plain landmarks leave no room for a better fit."""
        return self.merit >= EVIDENCE.convincing_merit or (
            self.landmarks >= EVIDENCE.plain_landmarks and self.doubts < EVIDENCE.slight_doubts
        )


def weigh(image: Image, fit: Fit) -> FitEvidence | None:
    """Weigh the evidence for and against a fit. Return None if it is no board."""
    covers, (rim, hole, pegs) = fit.covers, _landmarks_on_model(fit)
    has_lines = covers.min() >= EVIDENCE.least_cover and covers.mean() >= EVIDENCE.least_mean_cover
    if not has_lines and rim < EVIDENCE.least_rim:
        return None
    quadrants = min(max(markings.quadrant_lines(image, fit)[1] / EVIDENCE.plain_quadrant_lines, 0), 1)
    has_quadrants = quadrants >= 0.8
    has_centre = pegs >= 6 or markings.hole_share(image, fit) >= EVIDENCE.least_hole
    if has_lines:
        is_plain = has_quadrants and (has_centre or oddness(fit.rings_mm) < EVIDENCE.regular_oddness)
        is_board = is_plain or ((has_quadrants or has_centre) and not _has_more_rings(image, fit))
    else:
        # Six spots in an octagon turn up by chance, but seven seldom do.
        signs = (pegs >= 6) + (pegs >= 7) + hole + has_quadrants + int((covers >= EVIDENCE.faint_cover).sum())
        is_board = has_centre and signs >= 3 + (pegs < 6) and not _has_more_rings(image, fit)
    if not is_board:
        return None
    # Where the lines are ample the landmarks are not looked for, and are taken to show as well as the lines do.
    shown = (rim**2, hole, max(pegs - 4, 0) / 4) if fit.landmarks else np.full(3, covers.mean())
    landmarks = float(np.dot(EVIDENCE.landmark_merits, shown))
    evidence = FitEvidence(float(covers.sum() + quadrants), landmarks, _doubts(image, fit))
    return evidence if evidence.merit >= EVIDENCE.least_merit else None


def _doubts(image: Image, fit: Fit) -> float:
    """Return the evidence for another reading of the rings, such as the board's edge taken for its outer line."""
    if fit.model.painted:
        return oddness(fit.rings_mm)
    depths = np.maximum(fit.trace.usual_depths, EVIDENCE.faint_depth)
    unlike_ink = 0.3 * abs(math.log(depths[2] / depths[1]))
    # Lines that show beside the model, and not on it, mean that the model is askew.
    astray = 3 * max(float((fit.trace.found & ~fit.on_line).mean()) - EVIDENCE.astray_by_chance, 0)
    return astray + unlike_ink + min(markings.step_across_outer_line(image, fit), 0.8) + oddness(fit.rings_mm)


def _landmarks_on_model(fit: Fit) -> tuple[float, bool, int]:
    """Check the landmarks against the fit: the share of the rim, the hole, and the count of pegs that agree."""
    marks, camera = fit.landmarks, fit.camera
    if marks is None:
        return 0.0, False, 0

    def on_circle(points_mm: Array, radius_mm: float) -> Array:
        radii_mm = np.linalg.norm(points_mm, axis=-1, keepdims=True) + 1e-9
        limits_mm = EVIDENCE.off_model_mm + 2 * camera.mm_per_px_along(points_mm, points_mm / radii_mm)
        return np.asarray(np.abs(radii_mm[..., 0] - radius_mm) < limits_mm)

    rim, pegs = 0.0, 0
    if marks.rim:
        rim = marks.rim.cover * float(on_circle(camera.to_mm(marks.rim.points_px), fit.model.surface_mm).mean())
    if marks.pegs:
        # The pegs' height shifts their whole ring.
        feet_mm = camera.to_mm(marks.pegs.points_px) - camera.to_mm(marks.pegs.centre_px)
        pegs = int(on_circle(feet_mm, 1.01 * fit.rings_mm[0]).sum())
    return rim, marks.hole_px is not None and bool(on_circle(camera.to_mm(marks.hole_px), 0.0)), pegs


def _has_more_rings(image: Image, fit: Fit) -> bool:
    """Check for rings of the same ink in both zones, or two more outside, as a target has."""
    radii_mm = OUTER_LINE_MM * np.array([3, 5, 8, 10]) / 6
    traced = trace(image, fit.camera, radii_mm, 42, 36, width=1, ink=fit.trace.ink, edges=fit.model.painted)
    ringed = np.quantile(traced.depths, 0.2, axis=1) > max(0.5 * fit.trace.usual_depths[1], EVIDENCE.faint_depth)
    # From the side a wide window takes in the next ring, and the rail.
    return bool(ringed.reshape(2, 2).all(axis=1).any() and traced.blur.max() < 1.2)
