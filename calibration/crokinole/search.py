"""The search of a whole picture: guesses from one kind of sign after another, until one is plainly a board."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.camera import Camera
from calibration.crokinole.board import OUTER_LINE_MM, directions
from calibration.crokinole.evidence import FitEvidence, weigh
from calibration.crokinole.fit import FIT, Fit, Model, refine
from calibration.crokinole.from_lines import guesses_from_edges, guesses_from_lines
from calibration.crokinole.from_rim import guess_from_outline, guess_from_pegs
from calibration.crokinole.landmarks import Landmarks, landmarks_near
from calibration.crokinole.pegs import find_peg_rings

Guesses = Iterable[tuple[Model, Landmarks | None]]


@dataclass(frozen=True)
class SearchParameters:
    beyond_doubt: float = 4.7  # a fit of this merit is taken without another guess
    rival_merit: float = 1.7  # of two boards of this merit, the nearer is taken
    # With every line showing on this share of the way round, landmarks would add nothing.
    ample_cover: float = 0.6
    # With the lines showing on less than this on average, a guess from them is not worth a search for landmarks.
    hopeless_cover: float = 0.15
    # A hall seen from the side has many boards. One that spans this share of the picture has no nearer neighbour.
    dominant_span: float = 0.45
    side_view_flatness: float = 0.75  # minor over major axis
    # The user's four points are each this near the outer line, and this near on average, as shares of its radius.
    point_slack: float = 0.2
    mean_point_slack: float = 0.07


SEARCH = SearchParameters()


@dataclass(frozen=True)
class CandidateFit:
    fit: Fit
    evidence: FitEvidence

    @property
    def spans_px(self) -> tuple[float, float]:
        """The board's shortest and longest way across."""
        outline_px = self.fit.camera.to_px(directions(24) * OUTER_LINE_MM)
        spans_px = np.linalg.norm(outline_px[:12] - outline_px[12:], axis=1)
        return float(spans_px.min()), float(spans_px.max())

    @property
    def could_have_neighbours(self) -> bool:
        shortest, longest = self.spans_px
        is_small = longest < SEARCH.dominant_span * max(self.fit.camera.size_px)
        return is_small and shortest < SEARCH.side_view_flatness * longest

    def beats(self, other: CandidateFit) -> bool:
        """Check whether this is to be preferred.

        Of two fits to one board the better wins, and of two boards the nearer.
        """
        apart_mm = np.linalg.norm(other.fit.camera.to_mm(self.fit.camera.to_px((0, 0))))
        if apart_mm > OUTER_LINE_MM and min(self.evidence.merit, other.evidence.merit) > SEARCH.rival_merit:
            return self.spans_px[1] > other.spans_px[1]
        return self.evidence.merit > other.evidence.merit


def search(image: Image, pointed: Camera | None = None) -> Fit | None:
    """Return the best board in the picture. `pointed` takes the unit circle to the outer line that the user gave."""
    best = _best_of(image, _guesses(image, pointed), pointed)
    if best and not pointed and best.could_have_neighbours:
        # The plainest board draws every guess to itself, so a neighbour is looked for with that one painted out.
        rest = _without(image, best)
        rival = _best_of(rest, _guesses(rest, None), None)
        best = rival if rival and rival.beats(best) else best
    return best.fit if best else None


def _best_of(image: Image, kinds: Iterable[Guesses], pointed: Camera | None) -> CandidateFit | None:
    """Fit each kind of guess in turn, until one is convincing. Return the best fit."""
    best: CandidateFit | None = None
    for guesses in kinds:
        for model, landmarks in guesses:
            found = settle(image, model, landmarks)
            if found and _agrees(found.fit, pointed) and (best is None or found.beats(best)):
                best = found
            if best and best is found and best.evidence.merit >= SEARCH.beyond_doubt:
                break
        if best and best.evidence.is_convincing:
            break
    return best


def _without(image: Image, board: CandidateFit) -> Image:
    """Return the picture with a board painted out."""
    outline_px = board.fit.camera.to_px(directions(24) * board.fit.model.surface_mm).round().astype(np.int32)
    rest = image.copy()
    cv2.fillPoly(rest, [outline_px], cv2.mean(image))
    return rest


def settle(
    image: Image, model: Model, landmarks: Landmarks | None = None, windows_mm: tuple[float, ...] = FIT.windows_mm
) -> CandidateFit | None:
    """Fit a guess to the picture, with the landmarks where its lines are not enough. None if it is no board."""
    if landmarks is None:
        fit = refine(image, model, None, windows_mm)
        if fit is None or fit.covers.mean() < SEARCH.hopeless_cover:
            return None
        if fit.covers.min() >= SEARCH.ample_cover:
            return _judged(image, fit)
        return settle(image, fit.model, landmarks_near(image, fit.camera, fit.rings_mm), FIT.windows_mm[1:])
    return _judged(image, refine(image, model, landmarks, windows_mm))


def _judged(image: Image, fit: Fit | None) -> CandidateFit | None:
    return CandidateFit(fit, evidence) if fit and (evidence := weigh(image, fit)) else None


def _guesses(image: Image, pointed: Camera | None) -> Iterator[Guesses]:
    """Yield one kind of guess after another, the cheap and likely first. Each is worked out only when asked for."""
    from_lines = ([(model, None) for model in models] for models in guesses_from_lines(image, pointed))
    yield from islice(from_lines, 1)
    yield filter(None, (guess_from_pegs(image, pegs) for pegs in find_peg_rings(image)))
    yield from islice(from_lines, 1)
    painted, outlines = guesses_from_edges(image)
    yield [(model, None) for model in painted]
    yield filter(None, (guess_from_outline(image, outline) for outline in outlines))
    yield from from_lines


def _agrees(fit: Fit, pointed: Camera | None) -> bool:
    """Check whether the outer line is the one that the user pointed at."""
    if pointed is None:
        return True
    misses = np.linalg.norm(fit.camera.to_mm(pointed.to_px(directions(4))), axis=1) / OUTER_LINE_MM - 1
    return bool(abs(misses.mean()) < SEARCH.mean_point_slack and np.abs(misses).max() < SEARCH.point_slack)
